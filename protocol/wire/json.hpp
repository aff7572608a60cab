#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <poolscope/settings.hpp>

#include "model/audit_entry.hpp"
#include "model/setting_table.hpp"

namespace poolscope {

using Json = nlohmann::ordered_json;

/// Any JSON, with comments allowed, and no deeper or wider than ours gets. Takes untrusted text,
/// and throws BadInput.
Json parse_json(std::string_view text);

/// On one line, unless `indent` is given. Broken UTF-8 is replaced.
std::string json_text(const Json& json, int indent = -1);

/// An empty object with room for `members`. One that outgrows its room copies all that it holds.
Json json_object(std::size_t members);

// Counts are numbers, flags are booleans, and the rest is spelt as on the command line. Readers
// throw BadInput, or Json::exception for a wrong shape.

Json value_to_json(Setting setting, SettingValue value);
SettingValue value_from_json(Setting setting, const Json& json);

/// `{"core": 4, "keep_alive": "60s", "alarm.queue": "80%"}`
Json to_json(const Settings& settings);
Settings settings_from_json(const Json& json);

/// The reverse of `format_utc`.
WallTime time_from_json(const Json& json);

Json to_json(const AuditEntry& entry);
AuditEntry audit_entry_from_json(const Json& json);

}  // namespace poolscope
