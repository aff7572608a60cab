#include "fuzz/targets.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "control/journal_lines.hpp"
#include "core/links/frame_stream.hpp"
#include "core/monitor/config.hpp"
#include "core/notify/notification.hpp"
#include "core/saved_connections.hpp"
#include "core/shared/shared_record.hpp"
#include "core/target.hpp"
#include "etcd/access.hpp"
#include "etcd/gateway.hpp"
#include "etcd/layout.hpp"
#include "fuzz/recording_targets.hpp"
#include "jvm/bytecode/class_edits.hpp"
#include "model/packing.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"
#include "protocol/sample_messages.hpp"
#include "server/clients_file.hpp"
#include "support/temp_home.hpp"
#include "wire/address.hpp"
#include "wire/announcement.hpp"
#include "wire/codec.hpp"
#include "wire/files.hpp"
#include "wire/jvm_request.hpp"
#include "wire/shared_json.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

void check(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", what);
  std::abort();
}

void use(const Slice& slice) {
  Slice twice = slice;
  append(twice, slice);
  format_number(twice.throughput().value_or(0));
  format_time_span(twice.run.percentile(0.99).value_or(twice.wait.mean().value_or(0ns)));
  format_utc(twice.end);
}

/// What a front does with a message must be as safe as decoding it.
void read_agent_message(std::string_view bytes) {
  const AgentMessage message = decode_agent_message(bytes);
  encode(message);
  const auto* report = std::get_if<Report>(&message);
  if (report == nullptr) return;
  for (const PoolSample& sample : report->pools) {
    check(printable(sample.name) == sample.name, "a name is printable");
    for (const Alarm& alarm : sample.alarms) describe(alarm);
    if (!sample.state) continue;
    format_assignments(sample.state->settings);
    if (sample.state->last_entry) describe(*sample.state->last_entry);
    if (const auto slice = slice_between(sample_report().pools.front(), sample)) use(*slice);
  }
}

void read_watcher_message(std::string_view bytes) {
  const WatcherMessage message = decode_watcher_message(bytes);
  if (const auto* command = std::get_if<Command>(&message)) find_problem(command->change.values);
}

void read_slices(std::string_view bytes) {
  const std::vector<Slice> slices = unpack_slices(bytes).value();
  for (const Slice& slice : slices) use(slice);
}

void read_assignment(std::string_view text) {
  const Settings settings = parse_assignments(std::array{std::string(text)});
  check(parse_assignments(std::array{format_assignments(settings)}) == settings,
        "a setting reads back as it is written");
}

void read_address(std::string_view text) {
  const Address address = Address::parse(text);
  check(Address::parse(to_string(address)) == address, "an address reads back as it is written");
}

void read_text(std::string_view text) {
  const std::string shown = printable(text, 64);
  check(shown.size() <= 64 && printable(shown, 64) == shown, "printable text stays as it is");
  parse_utc(text);
  Target::parse(text).matches(PoolKey{"shop", "web-1", std::string(100, 'a')});
}

void read_relay_stream(std::string_view bytes) {
  std::array<int, 2> ends{};
  check(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0, "a socket pair");
  const Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  write_all(theirs, "the relay", bytes);
  shutdown(theirs.get(), SHUT_WR);
  Reactor reactor;
  const FrameStream stream(reactor, ours.get(), ours.get(),
                           [](const Frame& frame) { printable(frame.payload); });
  std::function<void()> stop_at_the_end = [&] {
    stream.failure() ? reactor.stop() : reactor.post(stop_at_the_end);
  };
  reactor.post(stop_at_the_end);
  reactor.run([](SteadyTime /*now*/) {});
}

void read_journal_file(std::string_view bytes) {
  const TempHome home;
  const std::string path = home.write("orders.jsonl", std::string(bytes));
  const std::string before = read_journal(path).record.to_line();
  compact_journal(path, home / "aside");
  const JournalContent after = read_journal(path);
  check(after.damage.empty() && after.record.to_line() == before, "compaction changes nothing");
}

std::vector<FuzzTarget> make_targets() {
  const std::string key(64, 'a');
  const std::string address = "poolscope://[::1]:7700/" + key;
  const PoolSample sample = sample_report().pools.front();
  const Slice slice{.end = WallTime(1s), .covered = 1s, .completed = 9, .run = *sample.stats.run};
  JournalRecord record{.silence = sample.state->silence};
  record.overrides[Setting::max] = sample.state->overrides.at(Setting::max);
  record.log.put({*sample.state->last_entry, record.overrides});

  std::vector<FuzzTarget> targets{
      {"agent_message",
       read_agent_message,
       {encode(sample_report()), encode(Reply{.state = sample.state}),
        encode(Answer{.log = {*sample.state->last_entry}, .past = {slice}, .stacks = {{}}})}},
      {"watcher_message",
       read_watcher_message,
       {encode(sample_command()), encode(Subscribe{.focus = {"a"}}), encode(Query{})}},
      {"slices", read_slices, {pack(slice)}},
      {"assignment", read_assignment, {"max=32", "keep_alive=1m30.5s", "alarm.queue=80%"}},
      {"address", read_address, {address}},
      {"text", read_text, {"shop@web-*/订单", "2027-01-02T18:51:57.123Z"}},
      {"clients",
       [](std::string_view file) { parse_clients(file, "clients"); },
       {"# team\noperator " + key + " alice\n"}},
      {"connections",
       [](std::string_view file) { parse_connections(file, "connections"); },
       {address + "\nvia ssh web-1\n"}},
      {"announcement",
       [](std::string_view file) { to_text(parse_announcement(file).value()); },
       {to_text(Announcement{"shop", "web-1", 1, "boot", 2, 3})}},
      {"journal_record",
       [](std::string_view line) { JournalRecord::from_line(line).to_line(); },
       {record.to_line()}},
      {"journal_file",
       read_journal_file,
       {std::string(journal_header) + record.to_line() + record.to_line()}},
      {"settings_file",
       [](std::string_view file) { parse_settings_file(file, "shop"); },
       {R"({"format": 1, "apps": {"shop": {"orders": {"settings": {"max": 9}}}}})"}},
      {"shared_value",
       [](std::string_view text) { parse_shared_value(text); },
       {R"({"settings": {"keep_alive": "1s"}, "author": "alice", "reason": "sale"})"}},
      {"shared_history",
       [](std::string_view text) { SharedRecord(R"({"max": 9})", std::string(text)).entries(); },
       {SharedRecord(R"({"max": 8})", {}).history_text()}},
      {"etcd_watch",
       [](std::string_view line) { etcd_v3::parse_watch_line(line); },
       {R"({"result":{"header":{},"events":[{"kv":{"key":"YQ==","mod_revision":"2"}}]}})"}},
      {"etcd_urls",
       [](std::string_view text) { etcd_v3::parse_endpoints(text); },
       {"http://127.0.0.1:2379,https://[::1]:2379"}},
      {"etcd_registration",
       [](std::string_view value) {
         etcd_v3::parse_registration("/poolscope/agents/shop/web-1/1", value).value();
       },
       {etcd_v3::value_of({"shop", "web-1", "1", address, "web-1", 2})}},
      {"monitor_file",
       [](std::string_view file) {
         parse_monitor_config(file, "monitor.toml", [](const char* name) { return name; });
       },
       {"grace = '30s'\n[[channel]]\nkind = 'feishu'\nurl = 'http://127.0.0.1:1/'\n"
        "secret = '${SECRET}'\nmatch = 'shop/*'\n"}},
      {"notification",
       [](std::string_view text) { json_text(parse_notification(text).value()); },
       {json_text(Notification{.alarm = Alarm{}, .load = PoolLoad{}})}},
      {"jvm_options",
       [](std::string_view text) { parse_jvm_request(text); },
       {"app=shop,listen=:7700,restore"}},
      {"relay_stream",
       read_relay_stream,
       {std::string("hi\npoolscope relay protocol 1\n\1\0\0\0\0\0\0\0\2ab", 41)}},
  };
  for (FuzzTarget& target : recording_targets()) targets.push_back(std::move(target));
#ifdef JDK_CLASSES
  targets.push_back({"java_class",
                     [](std::string_view bytes) {
                       jvm::edit_class(jvm::jdk_executor, bytes);
                       jvm::edit_class(jvm::linked_queue, bytes);
                     },
                     {read_file(JDK_CLASSES "/ThreadPoolExecutor.class").value(),
                      read_file(JDK_CLASSES "/LinkedBlockingQueue.class").value()}});
  targets.push_back({"java_handler",
                     [](std::string_view bytes) {
                       // Not a handler, but it has branches, stack frames and an exception table to
                       // move.
                       jvm::edit_handlers(bytes, std::array{jvm::HandlerMethod{
                                                     "put", "(Ljava/lang/Object;)V", 1, 1}});
                     },
                     {read_file(JDK_CLASSES "/LinkedBlockingQueue.class").value()}});
#endif
  return targets;
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets = make_targets();
  return targets;
}

}  // namespace poolscope::testing
