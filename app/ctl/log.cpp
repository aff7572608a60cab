#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/changes.hpp"
#include "core/shared/shared_store.hpp"
#include "ctl/pool_output.hpp"
#include "ctl/session.hpp"
#include "ctl/shared_change.hpp"
#include "ctl/table.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

struct Line {
  PoolKey key;
  AuditEntry entry;
};

/// Oldest first, and each entry once, though replicas that share a log all have it.
std::vector<Line> merged(const std::vector<PoolLog>& logs) {
  std::vector<Line> lines;
  std::set<std::uint64_t> seen;
  for (const auto& [key, answer] : logs) {
    for (const AuditEntry& entry : answer.log) {
      if (seen.insert(entry.id).second)
        lines.push_back({{key.app, entry.instance, key.pool}, entry});
    }
  }
  if (logs.size() > 1) {
    std::ranges::stable_sort(lines, {}, [](const Line& line) { return line.entry.time; });
  }
  return lines;
}

void print_table(const std::vector<Line>& lines) {
  Table table({"TIME (UTC)", "POOL", "WHO", "WHAT", "CHANGE", "WHY"});
  for (const auto& [key, entry] : lines) {
    std::string time = format_utc(entry.time).substr(0, 19);
    time[10] = ' ';
    if (entry.time == WallTime()) time = unknown_cell;
    // Only the history in etcd has lines of no instance.
    const bool shared = key.instance.empty();
    const bool undone = entry.undone && entry.kind != EntryKind::trial;
    std::string why = entry.reason;
    if (!entry.note.empty()) why += why.empty() ? entry.note : " (" + entry.note + ")";
    table.add({time, shared ? key.app + "/" + key.pool : to_string(key),
               entry.author.empty() ? unknown_cell : entry.author,
               std::string(name_of(entry.kind)) + (undone ? " (undone)" : ""),
               shared ? describe_shared_change(entry) : describe_change(entry.before, entry.after),
               why});
  }
  fmt::print("{}", table.to_string());
}

ExitStatus print(const std::vector<Line>& lines, bool json, ExitStatus status) {
  if (json) {
    JsonArrayPrinter all;
    for (const auto& [key, entry] : lines) {
      Json line = key_json(key);
      line.update(to_json(entry));
      if (key.instance.empty()) line["instance"] = nullptr;
      if (entry.time == WallTime()) line["time"] = nullptr;
      all.add(std::move(line));
    }
    all.finish();
  } else if (!lines.empty()) {
    print_table(lines);
  } else if (status == ExitStatus::done) {
    fmt::print("Nothing has been changed.\n");
  }
  return status;
}

ExitStatus show_shared_log(const Arguments& arguments) {
  const Target target = Target::parse(arguments.text("TARGET"));
  if (!target.instance.empty())
    throw BadInput("shared settings belong to no instance. Name APP/POOL");
  std::vector<Line> lines;
  for (const auto& [key, record] : SharedStore(shared_etcd(arguments)).read(target)) {
    for (AuditEntry& entry : record.entries()) {
      entry.author = unverified(entry.author);
      lines.push_back({key, std::move(entry)});
    }
    if (record.problem().empty()) continue;
    warn(fmt::format("the value of {}/{} in etcd changes nothing: {}", key.app, key.pool,
                     record.problem()));
  }
  return print(lines, arguments.has("--json"), ExitStatus::done);
}

ExitStatus show_log(const Arguments& arguments) {
  if (arguments.has("--shared")) return show_shared_log(arguments);
  Session session(arguments);
  std::optional<std::vector<PoolLog>> arrived;
  fetch_logs(session.fleet(), session.required_pools(),
             [&](auto all) { arrived = std::move(all); });
  const std::vector<PoolLog> logs = session.await(arrived);

  ExitStatus status = session.reach_status();
  for (const auto& [key, answer] : logs) {
    if (answer.error.empty()) continue;
    warn(to_string(key) + ": " + answer.error);
    status = ExitStatus::failed;
  }
  return print(merged(logs), session.json(), status);
}

}  // namespace

Verb log_verb() {
  return {"log",
          "Show who changed what, when and why",
          {{"TARGET", Option::Count::optional, "APP[@INSTANCE][/POOL]. Default: every pool"},
           {"--shared", Option::Count::flag, "The history of the shared settings, from etcd"}},
          {"log checkout", "log checkout/orders --json",
           "log checkout --shared --etcd https://etcd-1:2379"},
          show_log};
}

}  // namespace poolscope
