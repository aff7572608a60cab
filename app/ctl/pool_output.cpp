#include "ctl/pool_output.hpp"

#include <cstdio>
#include <utility>

#include <nlohmann/json.hpp>

#include "ctl/table.hpp"
#include "ctl/verb.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

template <class T>
Json maybe(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json maybe(const std::optional<Nanos>& span) { return span ? Json(seconds_in(*span)) : Json(); }

Json times_json(const std::optional<Histogram>& times) {
  if (!times) return nullptr;
  Json json = json_object(5);
  json["mean"] = maybe(times->mean());
  json["p50"] = maybe(times->percentile(0.5));
  json["p95"] = maybe(times->percentile(0.95));
  json["p99"] = maybe(times->percentile(0.99));
  json["max"] = maybe(times->maximum());
  return json;
}

void add_state(Json& json, const Instance& instance, const PoolState& state) {
  Json& sources = json["sources"] = json_object(setting_table().size());
  for (const Setting setting : settings_in(state.settings)) {
    sources[std::string(info_of(setting).name)] = name_of(source_of(state, setting));
  }
  json["kind"] = state.kind;
  json["revision"] = state.revision;
  json["trial"] = nullptr;
  if (const auto& trial = state.trial) {
    json["trial"] = {
        {"settings", to_json(trial->values)},
        {"author", trial->author},
        {"seconds_left", std::max(0.0, seconds_in(trial->ends - instance.clock_now()))}};
  }
  json["silenced_until"] = state.silence ? Json(format_utc(state.silence->until)) : Json();
  json["problems"] = state.problems;
}

void end_line(const std::string& text) {
  if (std::puts(text.c_str()) < 0 || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Failure("cannot write the output");
  }
}

}  // namespace

Json key_json(const PoolKey& key) {
  constexpr std::size_t most_members = 32;
  Json json = json_object(most_members);
  json["app"] = key.app;
  json["instance"] = key.instance;
  json["pool"] = key.pool;
  return json;
}

Json pool_json(const Instance& instance, const PoolSample& sample) {
  const PoolStats& stats = sample.stats;
  Json json = key_json(instance.key_of(sample.name));
  json["pid"] = instance.info.pid;
  json["address"] = instance.address;
  json["time"] = format_utc(sample.time);
  json["settings"] = to_json(sample.state->settings);
  for (const auto& [name, figure] : {std::pair{"threads", stats.threads},
                                     {"active", stats.active},
                                     {"queued", stats.queued},
                                     {"peak_active", stats.peak_active},
                                     {"peak_queued", stats.peak_queued},
                                     {"submitted", stats.submitted},
                                     {"completed", stats.completed},
                                     {"failed", stats.failed},
                                     {"rejected", stats.rejected},
                                     {"dropped", stats.dropped},
                                     {"expired", stats.expired}}) {
    json[name] = maybe(figure);
  }
  Json& alarms = json["alarms"] = Json::array();
  for (const Alarm& alarm : sample.alarms) alarms.push_back(name_of(alarm.kind));
  json["wait_seconds"] = times_json(stats.wait);
  json["wait_is_estimate"] = stats.wait_is_estimate;
  json["run_seconds"] = times_json(stats.run);
  add_state(json, instance, *sample.state);
  json["error"] = sample.error.empty() ? Json() : Json(sample.error);
  return json;
}

void print_json(const Json& json, bool compact) { end_line(json_text(json, compact ? -1 : 2)); }

void JsonArrayPrinter::add(Json element) {
  // In an array of its own, it gets the right indent.
  Json alone = Json::array();
  alone.push_back(std::move(element));
  std::string text = json_text(alone, 2);
  if (!std::exchange(is_empty_, false)) text.front() = ',';
  std::fwrite(text.data(), 1, text.size() - std::string_view("\n]").size(), stdout);
}

void JsonArrayPrinter::finish() const { end_line(is_empty_ ? "[]" : "\n]"); }

std::string setting_cell(const PoolState& state, Setting setting) {
  const auto value = value_of(state.settings, setting);
  if (!value) return unknown_cell + " ";
  const Layer source = source_of(state, setting);
  const char* mark = source == Layer::trial ? "~" : "*";
  return format_value(setting, *value) + (source == Layer::code ? " " : mark);
}

std::string alarms_cell(const PoolSample& sample) {
  if (!sample.error.empty()) return "not answering";
  std::string text;
  for (const Alarm& alarm : sample.alarms) {
    text += (text.empty() ? "" : ",") + std::string(name_of(alarm.kind));
  }
  if (!sample.state->silence) return text;
  return text + (text.empty() ? "" : " ") + "(silenced)";
}

}  // namespace poolscope
