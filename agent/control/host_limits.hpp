#pragma once

#include <map>
#include <optional>
#include <string>

#include <poolscope/pool_adapter.hpp>

#include "model/pool_state.hpp"

namespace poolscope {

/// `settings` without values outside their ranges, which could be neither stored nor put back.
Settings in_range(Settings settings);

/// `limits`, widened so that the values in code are within them.
Limits widened(Limits limits, const Settings& code);

/// What the pool cannot change and what the host keeps to itself, each with the reason. `reported`
/// are the settings that the pool has.
std::map<Setting, std::string> fixed_settings(const PoolDescription& pool,
                                              const Settings& reported);

/// Why one of `values`, taken alone, is fixed or past a limit; empty if none is.
std::optional<std::string> find_forbidden(const PoolState& state, const Settings& values);

/// Why the pool in `state` may not be given `values` from outside; empty if it may.
std::optional<std::string> find_objection(const PoolState& state, const Settings& values);

/// Why a change to `values`, now in force, can have no effect; empty if it can have one.
std::optional<std::string> find_futility(const PoolState& state, const Settings& values);

}  // namespace poolscope
