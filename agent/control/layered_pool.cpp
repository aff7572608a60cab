#include "control/layered_pool.hpp"

#include <utility>

#include "control/host_limits.hpp"
#include "model/bad_input.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

Settings values_in(const std::optional<Trial>& trial) { return trial ? trial->values : Settings{}; }

}  // namespace

LayeredPool::LayeredPool(PoolAdapter& adapter, const PoolDescription& description)
    : adapter_(adapter), host_limits_(description.limits) {
  in_code_ = read_code();
  state_.kind = printable(description.kind, max_name_bytes);
  state_.settings = with_default_alarms({});
  read_pool();
  state_.fixed = fixed_settings(description, in_pool_);
  state_.code = overlaid(state_.settings, in_code_);
  state_.limits = widened(host_limits_, state_.code);
  state_.revision = 1;
}

Settings LayeredPool::read_code() const {
  return in_range(adapter_.settings_in_code().value_or(Settings{}));
}

void LayeredPool::read_pool() {
  in_pool_ = in_range(adapter_.settings());
  state_.settings = overlaid(state_.settings, in_pool_);
}

Settings LayeredPool::take_program_changes() {
  const Settings in_code = read_code();
  const Settings expected = state_.settings;
  read_pool();
  // The code may have taken the very value that an override had, which only `in_code` shows.
  const Settings recoded = difference(state_.code, in_code);
  const Settings adopted = without(recoded, settings_in(difference(state_.settings, recoded)));
  const Settings changes = overlaid(adopted, difference(expected, state_.settings));
  const std::vector<Setting> changed = settings_in(changes);
  const Settings newly_coded = difference(std::exchange(in_code_, in_code), recoded);
  take_overtaken(without(newly_coded, changed));
  if (changed.empty()) return changes;

  state_.code = overlaid(state_.code, changes);
  state_.limits = widened(host_limits_, state_.code);
  for (const Setting setting : changed) state_.overrides.erase(setting);
  yielded_ = settings_in(overlaid(only(state_.shared, yielded_), only(state_.shared, changed)));
  if (state_.trial) state_.trial->values = without(state_.trial->values, changed);
  ++state_.revision;
  return changes;
}

/// The program set these just before a change from outside, which knew only the older code. An
/// override stands; a reset, or the end of a trial, went back to the wrong value.
void LayeredPool::take_overtaken(const Settings& in_code) {
  if (in_code == Settings{}) return;
  state_.code = overlaid(state_.code, in_code);
  state_.limits = widened(host_limits_, state_.code);
  ++state_.revision;
  const Settings layered = overlaid(beneath_trial(), values_in(state_.trial));
  const Settings values = only(layered, settings_in(in_code));
  try {
    if (!find_objection(state_, values)) bring_to(values);
  } catch (const std::exception&) {
    // The pool keeps a value that is in no layer, until a reset.
  }
}

void LayeredPool::change(const OverrideEdits& edits, std::optional<Trial> trial) {
  change(beneath_overrides(), {}, edits, std::move(trial));
}

void LayeredPool::share(const Settings& shared, const OverrideEdits& edits) {
  const Settings fresh = difference(state_.code, difference(state_.shared, shared));
  if (const auto forbidden = find_forbidden(state_, fresh)) throw BadInput(*forbidden);
  const std::vector<Setting> touched = settings_that_differ(state_.shared, shared);
  std::vector<Setting> yielded = settings_in(without(only(shared, yielded_), touched));
  const Settings beneath = overlaid(state_.code, without(shared, yielded));
  const Settings overridden = values_of(state_.overrides);
  const auto problem = find_problem(overlaid(beneath, overridden));
  if (edits.empty() && problem && !find_problem(beneath)) {
    throw BadInput("this instance overrides " + format_assignments(overridden) + ", so " +
                   *problem);
  }
  change(beneath, touched, edits, state_.trial);
  state_.shared = shared;
  yielded_ = std::move(yielded);
}

void LayeredPool::change(const Settings& beneath, std::vector<Setting> touched,
                         const OverrideEdits& edits, std::optional<Trial> trial) {
  Overrides overrides = state_.overrides;
  for (const Setting setting : settings_in(overlaid(values_in(state_.trial), values_in(trial)))) {
    touched.push_back(setting);
  }
  for (const auto& [setting, override] : edits) {
    touched.push_back(setting);
    overrides.erase(setting);
    if (override) overrides.emplace(setting, *override);
  }
  const Settings lasting = only(overlaid(beneath, values_of(overrides)), touched);
  const Settings values = overlaid(lasting, values_in(trial));
  if (const auto objection = find_objection(state_, values)) throw BadInput(*objection);
  if (const auto problem = find_problem(overlaid(state_.settings, lasting))) {
    throw BadInput("the running trial could not be reverted after this: " + *problem);
  }
  bring_to(values);
  state_.overrides = std::move(overrides);
  state_.trial = std::move(trial);
  ++state_.revision;
}

void LayeredPool::end_trial() {
  Settings values = only(beneath_trial(), settings_in(values_in(state_.trial)));
  const Settings result = overlaid(state_.settings, values);
  if (result.core && result.max && result.core > result.max) {
    if (values.max) {
      values.max = result.core;
    } else {
      values.core = result.max;
    }
  }
  bring_to(values);
  state_.trial.reset();
  ++state_.revision;
}

void LayeredPool::bring_to(const Settings& values) {
  const Settings before = in_pool_;
  const Settings patch = difference(before, only(values, settings_in(before)));
  if (const std::vector<Setting> patched = settings_in(patch); !patched.empty()) {
    adapter_.apply(patch);
    Settings taken;
    try {
      taken = only(adapter_.settings(), patched);
    } catch (const std::exception&) {
      adapter_.apply(only(before, patched));
      throw;
    }
    if (taken != patch) {
      // What the program set a moment after is not the agent's to put back.
      const Settings back = without(difference(taken, only(before, patched)),
                                    settings_that_differ(in_code_, read_code()));
      if (back != Settings{}) adapter_.apply(back);
      throw BadInput("the pool did not take the change: it reported " +
                     format_assignments(difference(patch, taken)));
    }
  }
  in_pool_ = overlaid(before, patch);
  state_.settings = overlaid(state_.settings, values);
}

}  // namespace poolscope
