#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "ctl/pool_output.hpp"
#include "ctl/session.hpp"
#include "ctl/table.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

/// How long a target has to appear, or to come back when only so many samples were asked for.
constexpr auto patience = 5s;

/// Follows the pools that match, and tells of instances that stop answering.
class Watch : private FleetObserver {
 public:
  explicit Watch(Session& session) : session_(session) { session_.fleet().add_observer(*this); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() override { session_.fleet().remove_observer(*this); }

  /// A line for each sample, and `count` for each pool.
  void print_lines(std::optional<std::int64_t> count) {
    prints_lines_ = true;
    line_limit_ = count;
    for (const PoolKey& key : session_.pools()) {
      on_sample(*session_.fleet().find(key.owner()), *session_.fleet().find(key), nullptr);
    }
    const auto is_done = [this](const PoolKey& key) { return lines_[key] >= line_limit_; };
    while (!count || !std::ranges::all_of(live_pools(), is_done)) session_.fleet().wait();
  }

  /// A table every `interval`.
  void print_tables(Nanos interval, std::optional<std::int64_t> count) {
    const bool redraw = isatty(STDOUT_FILENO) != 0;
    for (std::int64_t frame = 0; frame < count.value_or(INT64_MAX); ++frame) {
      session_.fleet().wait_until([] { return false; }, interval);
      // The first table waits for a second sample, to have rates.
      if (frame == 0) session_.fleet().wait_until([this] { return !latest_.empty(); }, interval);
      const char* clear = redraw ? "\x1b[H\x1b[J" : (frame > 0 ? "\n" : "");
      fmt::print("{}{}", clear, table(count ? live_pools() : session_.pools()));
      if (std::fflush(stdout) != 0) throw Failure("cannot write the output");
      std::erase_if(latest_, [this](const auto& pool) {
        return session_.fleet().find(pool.first) == nullptr;
      });
    }
  }

 private:
  /// Throws if there are none, and none comes.
  std::vector<PoolKey> live_pools() {
    session_.fleet().wait_until([this] { return !session_.pools().empty(); }, patience);
    std::vector<PoolKey> pools = session_.pools();
    if (pools.empty()) throw Failure("the pools are gone");
    return pools;
  }

  void on_sample(const Instance& instance, const PoolSample& sample,
                 const PoolSample* before) override {
    const PoolKey key = instance.key_of(sample.name);
    if (!session_.target().matches(key)) return;
    if (!prints_lines_) {
      latest_[key] = before != nullptr ? slice_between(*before, sample) : std::nullopt;
    } else if (!line_limit_ || lines_[key]++ < *line_limit_) {
      print_json(pool_json(instance, sample), true);
    }
  }

  void on_instance_changed(const Instance& instance) override {
    if (instance.state == LinkState::live || !session_.target().matches(instance.key)) return;
    warn(fmt::format("{} is {}: {}", to_string(instance.key), name_of(instance.state),
                     instance.detail));
  }

  std::string table(const std::vector<PoolKey>& keys) {
    if (keys.empty()) return session_.why_no_pools() + "\n";
    const auto rate = [](std::optional<double> value) {
      return value ? format_number(*value) : unknown_cell;
    };
    const auto p99 = [](const Histogram& times) {
      return times.empty() ? unknown_cell : format_time_span(*times.percentile(0.99));
    };
    Table table({"POOL", ">CORE ", ">MAX ", ">ACTIVE", ">QUEUED", ">CAPACITY ", ">DONE/s",
                 ">REJECTED/s", ">WAIT p99", ">RUN p99", "ALARMS"});
    for (const PoolKey& key : keys) {
      const PoolSample& sample = *session_.fleet().find(key);
      const PoolState& state = *sample.state;
      const Slice slice = latest_[key].value_or(Slice());
      table.add({to_string(key), setting_cell(state, Setting::core),
                 setting_cell(state, Setting::max), cell(sample.stats.active),
                 cell(sample.stats.queued), setting_cell(state, Setting::capacity),
                 rate(slice.throughput()), rate(slice.rate(slice.rejected)),
                 (sample.stats.wait_is_estimate ? "≈" : "") + p99(slice.wait), p99(slice.run),
                 alarms_cell(sample)});
    }
    return table.to_string();
  }

  Session& session_;
  /// For tables: what each pool did between its last two samples.
  std::map<PoolKey, std::optional<Slice>> latest_;
  bool prints_lines_ = false;
  std::optional<std::int64_t> line_limit_;
  /// Counted only if there is a limit.
  std::map<PoolKey, std::int64_t> lines_;
};

ExitStatus watch(const Arguments& arguments) {
  const Nanos interval = arguments.duration("--interval").value_or(1s);
  if (interval < 10ms || interval > 1h) throw BadInput("--interval must be from 10ms to 1h");
  const auto count = arguments.positive_number("--count");
  Session session(arguments, {.interval = interval});
  if (arguments.has("TARGET") || count) {
    // It may have been started just before this.
    if (!session.fleet().wait_until([&] { return !session.pools().empty(); }, patience)) {
      throw Failure(session.why_no_pools());
    }
  }
  Watch watch(session);
  if (session.json()) {
    watch.print_lines(count);
  } else {
    watch.print_tables(interval, count);
  }
  return ExitStatus::done;
}

}  // namespace

Verb watch_verb() {
  using Count = Option::Count;
  return {"watch",
          "Follow pools live",
          {{"TARGET", Count::optional, "APP[@INSTANCE][/POOL]. Default: every pool"},
           {"--interval", Count::optional, "Time between samples. Default: 1s", "DURATION"},
           {"--count", Count::optional, "Stop after this many samples of each pool", "N"}},
          {"watch checkout", "watch checkout/orders --interval 100ms --count 50 --json"},
          watch};
}

}  // namespace poolscope
