#include "core/notify/notification.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/keys.hpp"

namespace poolscope {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(const std::optional<std::int64_t>& count) { return count ? Json(*count) : Json(); }

std::string text_at(const Json& json, const char* key) {
  return json.at(key).is_null() ? "" : json.at(key).get<std::string>();
}

template <class Number>
std::optional<Number> number_at(const Json& json, const char* key) {
  return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<Number>());
}

template <class Enum>
Enum named(const std::string& name, Enum last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (name_of(static_cast<Enum>(number)) == name) return static_cast<Enum>(number);
  }
  throw BadInput("an unknown name");
}

Json alarm_json(const Alarm& alarm) {
  const bool measured = alarm.kind != AlarmKind::lost;
  return {{"name", name_of(alarm.kind)},
          {"since", format_utc(alarm.since)},
          {"value", measured ? Json(alarm.value) : Json()},
          {"threshold", measured ? Json(alarm.threshold) : Json()},
          {"task", or_null(alarm.task)}};
}

Json load_json(const PoolLoad& load) {
  return {{"threads", or_null(load.threads)},
          {"active", or_null(load.active)},
          {"queued", or_null(load.queued)},
          {"max", or_null(load.max)},
          {"capacity", load.capacity ? value_to_json(Setting::capacity, *load.capacity) : Json()}};
}

Json diagnosis_json(const Explanation& diagnosis) {
  return {{"finding", or_null(diagnosis.finding)},
          {"evidence", diagnosis.evidence},
          {"remedy", or_null(diagnosis.remedy)},
          {"advice", diagnosis.advice ? to_json(*diagnosis.advice) : Json()}};
}

Notification from_json(const Json& json) {
  Notification read{.id = std::stoull(text_at(json, "id"), nullptr, 16),
                    .kind = named(text_at(json, "kind"), NotificationKind::muted),
                    .severity = named(text_at(json, "severity"), Severity::critical),
                    .time = time_from_json(json.at("time")),
                    .key = {text_at(json, "app"), text_at(json, "instance"), text_at(json, "pool")},
                    .summary = text_at(json, "summary")};
  if (const Json& alarm = json.at("alarm"); !alarm.is_null()) {
    read.alarm = {named(text_at(alarm, "name"), AlarmKind::lost), time_from_json(alarm.at("since")),
                  number_at<double>(alarm, "value").value_or(0),
                  number_at<double>(alarm, "threshold").value_or(0), text_at(alarm, "task")};
  }
  if (const Json& load = json.at("load"); !load.is_null()) {
    read.load = {number_at<std::int64_t>(load, "threads"), number_at<std::int64_t>(load, "active"),
                 number_at<std::int64_t>(load, "queued"), number_at<std::int64_t>(load, "max")};
    if (const Json& capacity = load.at("capacity"); !capacity.is_null()) {
      read.load->capacity = capacity.is_number() ? capacity.get<SettingValue>() : no_limit;
    }
  }
  if (const Json& found = json.at("diagnosis"); !found.is_null()) {
    read.diagnosis = {text_at(found, "finding"), text_at(found, "evidence"),
                      text_at(found, "remedy")};
    if (!found.at("advice").is_null()) read.diagnosis->advice = settings_from_json(found["advice"]);
  }
  if (!json.at("change").is_null()) read.change = audit_entry_from_json(json["change"]);
  if (!read.alarm && (is_firing(read) || !is_news(read))) throw BadInput("the alarm is missing");
  return read;
}

}  // namespace

Notification make_notification(NotificationKind kind, WallTime time, PoolKey key,
                               std::string summary) {
  return {random_id(), kind, Severity::notice, time, std::move(key), std::move(summary)};
}

std::string_view name_of(NotificationKind kind) {
  constexpr std::array names{"fired",    "reminder", "resolved",   "closed",
                             "replaced", "change",   "pool-added", "pool-removed",
                             "monitor",  "test",     "refresh",    "muted"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_firing(const Notification& notification) {
  using enum NotificationKind;
  return notification.kind == fired || notification.kind == reminder ||
         notification.kind == refresh;
}

bool is_news(const Notification& notification) {
  return notification.kind != NotificationKind::refresh &&
         notification.kind != NotificationKind::muted;
}

std::string describe(const PoolLoad& load) {
  std::string text;
  const auto add = [&](std::optional<std::int64_t> count, const char* what, Setting bound,
                       std::optional<SettingValue> limit) {
    if (!count) return;
    text += (text.empty() ? "" : ", ") + std::to_string(*count) + what;
    if (!limit) return;
    text += " (" + std::string(info_of(bound).name) + " " + format_value(bound, *limit) + ")";
  };
  add(load.active, " active", Setting::max, load.max);
  add(load.queued, " queued", Setting::capacity, load.capacity);
  return text;
}

std::string describe(const Explanation& explanation) {
  if (explanation.finding.empty()) return explanation.evidence;
  return explanation.finding + ". " + explanation.evidence + " " + explanation.remedy;
}

Json to_json(const Notification& n) {
  return {{"id", id_to_text(n.id)},
          {"kind", name_of(n.kind)},
          {"severity", name_of(n.severity)},
          {"time", format_utc(n.time)},
          {"app", or_null(n.key.app)},
          {"instance", or_null(n.key.instance)},
          {"pool", or_null(n.key.pool)},
          {"summary", n.summary},
          {"alarm", n.alarm ? alarm_json(*n.alarm) : Json()},
          {"load", n.load ? load_json(*n.load) : Json()},
          {"diagnosis", n.diagnosis ? diagnosis_json(*n.diagnosis) : Json()},
          {"change", n.change ? to_json(*n.change) : Json()}};
}

std::string json_text(const Notification& notification) { return json_text(to_json(notification)); }

std::optional<Notification> parse_notification(std::string_view text) {
  try {
    return from_json(parse_json(text));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace poolscope
