#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ctl/pool_output.hpp"
#include "ctl/session.hpp"
#include "ctl/table.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

void print_as_json(const Fleet& fleet, const std::vector<PoolKey>& pools) {
  JsonArrayPrinter all;
  for (const PoolKey& key : pools) {
    PoolSample sample = *fleet.find(key);
    sample.stats.peak_active = sample.minute_peak_active;
    sample.stats.peak_queued = sample.minute_peak_queued;
    all.add(pool_json(*fleet.find(key.owner()), sample));
  }
  all.finish();
}

void print_figures(const Fleet& fleet, const std::vector<PoolKey>& pools) {
  Table table({"POOL", ">CORE ", ">MAX ", ">THREADS", ">ACTIVE", ">QUEUED", ">CAPACITY ",
               ">COMPLETED", ">REJECTED", "ALARMS"});
  bool marked = false;
  for (const PoolKey& key : pools) {
    const PoolSample& sample = *fleet.find(key);
    const PoolState& state = *sample.state;
    const PoolStats& stats = sample.stats;
    table.add({to_string(key), setting_cell(state, Setting::core),
               setting_cell(state, Setting::max), cell(stats.threads), cell(stats.active),
               cell(stats.queued), setting_cell(state, Setting::capacity), cell(stats.completed),
               cell(stats.rejected), alarms_cell(sample)});
    marked = marked || state.settings != state.code;
  }
  fmt::print("{}", table.to_string());
  if (marked) fmt::print("\n* differs from the code; ~ on trial. --settings shows who and why.\n");
}

std::string provenance(const PoolState& state, Setting setting) {
  const auto by = [](const auto& change, WallTime time) {
    return fmt::format("{}, {}{}{}", change.author, format_utc(time).substr(0, 16) + "Z",
                       change.reason.empty() ? "" : ": ", change.reason);
  };
  switch (source_of(state, setting)) {
    case Layer::trial: return by(*state.trial, state.trial->started);
    case Layer::override: return by(state.overrides.at(setting), state.overrides.at(setting).time);
    default: return state.fixed.contains(setting) ? "cannot be changed from outside" : "";
  }
}

void print_settings(const Fleet& fleet, const std::vector<PoolKey>& pools) {
  for (const PoolKey& key : pools) {
    const PoolState& state = *fleet.find(key)->state;
    Table table({to_string(key), "VALUE", "FROM", "IN CODE", ""});
    for (const Setting setting : settings_in(state.settings)) {
      const auto in_code = value_of(state.code, setting);
      table.add({"  " + std::string(info_of(setting).name),
                 format_value(setting, *value_of(state.settings, setting)),
                 std::string(name_of(source_of(state, setting))),
                 in_code ? format_value(setting, *in_code) : unknown_cell,
                 provenance(state, setting)});
    }
    fmt::print("{}{}", &key == &pools.front() ? "" : "\n", table.to_string());
  }
}

void print_notices(const Fleet& fleet, const std::vector<PoolKey>& pools) {
  std::set<InstanceKey> told;
  for (const PoolKey& key : pools) {
    const Instance& instance = *fleet.find(key.owner());
    if (told.insert(instance.key).second) {
      for (const std::string& problem : instance.info.problems) {
        warn(to_string(instance.key) + ": " + problem);
      }
    }
    const PoolSample& sample = *fleet.find(key);
    if (!sample.error.empty()) warn(to_string(key) + ": " + sample.error);
    for (const std::string& problem : sample.state->problems) warn(to_string(key) + ": " + problem);
    if (const auto& trial = sample.state->trial) {
      fmt::print("{}: {} is trying {} for another {}\n", to_string(key), trial->author,
                 format_assignments(trial->values),
                 format_time_span(std::max(trial->ends - instance.clock_now(), Nanos())));
    }
  }
}

ExitStatus list(const Arguments& arguments) {
  Session session(arguments);
  const std::vector<PoolKey> pools =
      arguments.has("TARGET") ? session.required_pools() : session.pools();
  if (pools.empty()) warn(session.why_no_pools());
  if (session.json()) {
    print_as_json(session.fleet(), pools);
  } else if (!pools.empty()) {
    (arguments.has("--settings") ? print_settings : print_figures)(session.fleet(), pools);
    print_notices(session.fleet(), pools);
  }
  return session.reach_status();
}

}  // namespace

Verb list_verb() {
  return {
      "list",
      "Show each pool's settings, load and alarms",
      {{"TARGET", Option::Count::optional, "APP[@INSTANCE][/POOL]. Default: every pool"},
       {"--settings", Option::Count::flag, "Show every setting, and where its value comes from"}},
      {"list", "list checkout/orders --settings", "list --json"},
      list};
}

}  // namespace poolscope
