#pragma once

#include "core/target.hpp"

namespace poolscope::bench {

inline constexpr int fleet_apps = 20;
inline constexpr int pools_in_an_app = 500;

/// Publishes 10,000 pools with made-up figures through real agents, until its input ends. Any input
/// puts them all in alarm.
void serve_large_fleet();

/// Gives a pool a week of noisy, made-up history in this home's database.
void store_a_week(const PoolKey& key);

}  // namespace poolscope::bench
