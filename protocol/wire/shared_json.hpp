#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "model/shared_value.hpp"
#include "wire/json.hpp"

namespace poolscope {

inline constexpr std::size_t max_shared_value_bytes = std::size_t{16} << 10U;
/// As much as a ConfigMap holds.
inline constexpr std::size_t max_settings_file_bytes = std::size_t{1} << 20U;

// The readers take untrusted text, and throw BadInput.

/// `{"settings": {"max": 32}, "author": "alice", "reason": "sale"}`, or just `{"max": 32}`.
SharedValue shared_value_from_json(const Json& json);
SharedValue parse_shared_value(std::string_view text);
Json to_json(const SharedValue& value);

/// The pools of `app` in what `poolscopectl export --json` prints.
std::map<std::string, SharedValue> parse_settings_file(std::string_view text,
                                                       const std::string& app);

}  // namespace poolscope
