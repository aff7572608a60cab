#include "wire/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"
#include "wire/keys.hpp"

namespace poolscope {
namespace {

EntryKind entry_kind_from(const std::string& name) {
  for (int number = 0; number <= static_cast<int>(last_entry_kind); ++number) {
    const auto kind = static_cast<EntryKind>(number);
    if (name_of(kind) == name) return kind;
  }
  throw BadInput("unknown kind of entry \"" + printable(name, 40) + "\"");
}

std::uint64_t id_from_json(const Json& json) {
  const auto text = json.get<std::string>();
  std::uint64_t id = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, id, 16).ptr != end) throw BadInput("a malformed id");
  return id;
}

/// Copying deeply nested JSON would overflow the stack, and even parsing it makes copies. An object
/// that keeps its order takes quadratic time to build.
void check_shape(std::string_view text) {
  constexpr int deepest = 16;
  constexpr int most_members = 16'384;
  if (std::ranges::count(text, '{') + std::ranges::count(text, '[') <= deepest &&
      std::ranges::count(text, ':') <= most_members) {
    return;
  }
  std::array<int, deepest + 1> members{};
  // It keeps nothing: with a callback, the library builds a list of objects in quadratic time.
  const auto discard = [&members](int depth, Json::parse_event_t event, Json& /*json*/) {
    if (depth > deepest) throw BadInput("it is nested too deeply");
    if (event == Json::parse_event_t::object_start && depth < deepest) members.at(depth + 1) = 0;
    if (event == Json::parse_event_t::key && ++members.at(depth) > most_members) {
      throw BadInput("it has an object of over " + std::to_string(most_members) + " members");
    }
    return false;
  };
  std::ignore = Json::parse(text, discard, true, true);
}

}  // namespace

Json parse_json(std::string_view text) {
  if (trimmed(text).empty()) throw BadInput("it is empty");
  try {
    check_shape(text);
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    // Without the library's own prefix, which is in brackets.
    const std::string_view what = error.what();
    throw BadInput("it is not JSON:" + printable(what.substr(what.find(']') + 1), 200));
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_object(std::size_t members) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(members);
  return json;
}

Json value_to_json(Setting setting, SettingValue value) {
  if (info_of(setting).kind == SettingKind::count && value != no_limit) return value;
  if (setting == Setting::core_can_expire) return value != 0;
  return format_value(setting, value);
}

SettingValue value_from_json(Setting setting, const Json& json) {
  if (!json.is_primitive()) {
    throw BadInput(std::string(info_of(setting).name) + " must be one value, not a list or object");
  }
  return parse_value(setting, json.is_string() ? json.get<std::string>() : json.dump());
}

Json to_json(const Settings& settings) {
  const std::vector<Setting> present = settings_in(settings);
  Json json = json_object(present.size());
  for (const Setting setting : present) {
    json[std::string(info_of(setting).name)] = value_to_json(setting, *value_of(settings, setting));
  }
  return json;
}

Settings settings_from_json(const Json& json) {
  if (!json.is_object()) throw BadInput(R"(settings must be an object, such as {"max": 32})");
  Settings settings;
  for (const auto& [name, value] : json.items()) {
    const Setting setting = parse_setting_name(name);
    assign(settings, setting, value_from_json(setting, value));
  }
  return settings;
}

WallTime time_from_json(const Json& json) {
  const auto time = parse_utc(json.get<std::string>());
  if (!time) throw BadInput("a malformed time");
  return *time;
}

Json to_json(const AuditEntry& entry) {
  // A list in braces is slow to build, and a log has many entries.
  Json json = json_object(12);
  json["id"] = id_to_text(entry.id);
  json["change"] = id_to_text(entry.change);
  json["kind"] = name_of(entry.kind);
  json["time"] = format_utc(entry.time);
  json["author"] = entry.author;
  json["instance"] = entry.instance;
  json["before"] = to_json(entry.before);
  json["after"] = to_json(entry.after);
  json["reason"] = entry.reason;
  json["note"] = entry.note;
  json["undone"] = entry.undone;
  return json;
}

AuditEntry audit_entry_from_json(const Json& json) {
  const auto text = [&](const char* key) { return printable(json.at(key).get<std::string>()); };
  return {.id = id_from_json(json.at("id")),
          .change = id_from_json(json.at("change")),
          .kind = entry_kind_from(text("kind")),
          .time = time_from_json(json.at("time")),
          .author = text("author"),
          .instance = text("instance"),
          .reason = text("reason"),
          .note = text("note"),
          .before = settings_from_json(json.at("before")),
          .after = settings_from_json(json.at("after")),
          .undone = json.at("undone").get<bool>()};
}

}  // namespace poolscope
