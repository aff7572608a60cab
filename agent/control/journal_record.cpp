#include "control/journal_record.hpp"

#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"
#include "wire/shared_json.hpp"

namespace poolscope {
namespace {

std::string text_at(const Json& json, const char* key) {
  return printable(json.at(key).get<std::string>());
}

Json edits_to_json(const OverrideEdits& edits) {
  Json json = Json::object();
  for (const auto& [setting, override] : edits) {
    Json& edit = json[std::string(info_of(setting).name)];
    if (!override) continue;
    edit = {{"value", value_to_json(setting, override->value)},
            {"code", value_to_json(setting, override->code_value)},
            {"author", override->author},
            {"reason", override->reason},
            {"time", format_utc(override->time)}};
  }
  return json;
}

OverrideEdits edits_from_json(const Json& json) {
  if (!json.is_object()) throw BadInput("overrides must be an object");
  OverrideEdits edits;
  for (const auto& [name, edit] : json.items()) {
    const Setting setting = parse_setting_name(name);
    std::optional<Override>& override = edits[setting];
    if (edit.is_null()) continue;
    override = Override{value_from_json(setting, edit.at("value")),
                        value_from_json(setting, edit.at("code")), text_at(edit, "author"),
                        text_at(edit, "reason"), time_from_json(edit.at("time"))};
  }
  return edits;
}

}  // namespace

void JournalRecord::fold_in(const JournalRecord& later) {
  for (const auto& [setting, override] : later.overrides) overrides[setting] = override;
  if (later.silence) silence = later.silence;
  if (later.shared) shared = later.shared;
  for (const LoggedEntry& logged : later.log.entries()) log.put(logged);
}

std::string JournalRecord::to_line() const {
  Json json = {{"overrides", edits_to_json(overrides)}, {"log", Json::array()}};
  for (const auto& [entry, reverse] : log.entries()) {
    json["log"].emplace_back(to_json(entry))["reverse"] = edits_to_json(reverse);
  }
  if (silence) {
    json["silence"] = {{"until", format_utc(silence->until)},
                       {"author", silence->author},
                       {"reason", silence->reason}};
  }
  if (shared) json["shared"] = to_json(*shared);
  return json_text(json) + "\n";
}

JournalRecord JournalRecord::from_line(std::string_view line) {
  const Json json = parse_json(line);
  JournalRecord record{.overrides = edits_from_json(json.at("overrides"))};
  for (const Json& entry : json.at("log")) {
    record.log.put({audit_entry_from_json(entry), edits_from_json(entry.at("reverse"))});
  }
  if (const auto silence = json.find("silence"); silence != json.end()) {
    record.silence = Silence{time_from_json(silence->at("until")), text_at(*silence, "author"),
                             text_at(*silence, "reason")};
  }
  if (json.contains("shared")) record.shared = settings_from_json(json["shared"]);
  return record;
}

}  // namespace poolscope
