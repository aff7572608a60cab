#include "control/host_limits.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/text.hpp"
#include "wire/jvm_request.hpp"

namespace poolscope {
namespace {

constexpr SettingValue endless = std::numeric_limits<SettingValue>::max();

/// A Java program has no Limits to set: the agent's widen to the values that the program gives.
std::string remedy(const PoolState& state, std::optional<SettingValue> floor, const char* field) {
  if (!state.kind.starts_with(java_kind_prefix)) {
    return fmt::format("The program sets it, as Limits::{}", field);
  }
  return floor ? fmt::format("This sort of pool needs at least {}", *floor)
               : "To go higher, set it in the Java program's own code or configuration";
}

std::optional<std::string> find_breach(Setting setting, SettingValue value,
                                       const PoolState& state) {
  const Limits& limits = state.limits;
  const auto outside = [&](SettingValue lowest, const char* floor_name, SettingValue highest,
                           const char* ceiling_name) -> std::optional<std::string> {
    const SettingValue size = value == no_limit ? endless : value;
    if (size >= lowest && size <= highest) return std::nullopt;
    const bool low = size < lowest;
    return fmt::format(
        "{} is {} the host's limit of {}. {}", format_assignment(setting, value),
        low ? "below" : "above", low ? lowest : highest,
        low ? remedy(state, lowest, floor_name) : remedy(state, std::nullopt, ceiling_name));
  };
  switch (setting) {
    case Setting::core:
      return outside(limits.min_core, "min_core", limits.max_threads, "max_threads");
    case Setting::max:
      return outside(limits.min_threads, "min_threads", limits.max_threads, "max_threads");
    case Setting::capacity:
      return outside(limits.min_capacity, "min_capacity",
                     limits.max_capacity.limit().value_or(endless), "max_capacity");
    default: return std::nullopt;
  }
}

}  // namespace

Settings in_range(Settings settings) {
  for (const Setting setting : settings_in(settings)) {
    if (find_problem(setting, *value_of(settings, setting))) assign(settings, setting, {});
  }
  return settings;
}

Limits widened(Limits limits, const Settings& code) {
  limits.min_core = std::min(limits.min_core, code.core.value_or(endless));
  limits.min_threads = std::min(limits.min_threads, code.max.value_or(endless));
  limits.max_threads = std::max({limits.max_threads, code.max.value_or(0), code.core.value_or(0)});
  if (!code.capacity) return limits;
  const auto capacity = code.capacity->limit();
  limits.min_capacity = std::min(limits.min_capacity, capacity.value_or(endless));
  if (capacity.value_or(endless) > limits.max_capacity.limit().value_or(endless)) {
    limits.max_capacity = *code.capacity;
  }
  return limits;
}

std::map<Setting, std::string> fixed_settings(const PoolDescription& pool,
                                              const Settings& reported) {
  std::map<Setting, std::string> fixed;
  if (!pool.limits.allow_policy) {
    fixed[Setting::policy] =
        "code that was not written for another policy can deadlock or lose work. The program may "
        "allow it, with Limits::allow_policy";
  }
  if (!pool.limits.allow_expire_after) {
    fixed[Setting::expire_after] =
        "code that was not written for it loses work. The program may allow it, with "
        "Limits::allow_expire_after";
  }
  for (auto& [setting, reason] : fixed) {
    // No limit would allow it.
    if (!value_of(reported, setting)) reason = "this pool has no such setting";
  }
  for (const auto& [setting, reason] : pool.fixed) {
    fixed[setting] = reason.empty() ? "this pool cannot change it" : printable(reason);
  }
  return fixed;
}

std::optional<std::string> find_forbidden(const PoolState& state, const Settings& values) {
  for (const Setting setting : settings_in(difference(state.settings, values))) {
    if (const auto reason = why_fixed(state, setting)) {
      return fmt::format("{} cannot be changed: {}", info_of(setting).name, *reason);
    }
    const SettingValue value = *value_of(values, setting);
    if (auto problem = find_problem(setting, value)) return problem;
    if (auto breach = find_breach(setting, value, state)) return breach;
  }
  return std::nullopt;
}

std::optional<std::string> find_objection(const PoolState& state, const Settings& values) {
  if (auto forbidden = find_forbidden(state, values)) return forbidden;
  return find_problem(overlaid(state.settings, values));
}

std::optional<std::string> find_futility(const PoolState& state, const Settings& values) {
  const Settings& now = state.settings;
  if (values.max && now.core && *now.max > std::max<std::int64_t>(*now.core, 1) &&
      now.capacity == Capacity(unbounded) && now.growth != Growth::threads_first) {
    return "threads above core start only when the queue is full, and this one is unbounded, so "
           "max has no effect. Raise core instead";
  }
  if (values.keep_alive && now.core && now.core == now.max && now.core_can_expire != true) {
    return "keep_alive has no effect while core equals max: only threads above core leave";
  }
  if (values.block_timeout && now.policy && now.policy != Policy::block) {
    return "block_timeout has no effect unless the policy is block";
  }
  return std::nullopt;
}

}  // namespace poolscope
