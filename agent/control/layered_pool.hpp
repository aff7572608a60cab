#pragma once

#include <optional>
#include <string>
#include <vector>

#include <poolscope/pool_adapter.hpp>

#include "control/audit_log.hpp"
#include "model/pool_state.hpp"

namespace poolscope {

/// A pool and the layers of its settings, kept in step: a layer changes only once the pool has
/// confirmed the result. Not thread-safe. A call that reaches the adapter throws what it throws.
class LayeredPool {
 public:
  LayeredPool(PoolAdapter& adapter, const PoolDescription& description);

  /// Everything but the silence, the last entry and the version. `overrides` has only those in
  /// force.
  const PoolState& state() const { return state_; }

  /// What the pool would run on with no trial; and with no overrides either.
  Settings beneath_trial() const {
    return overlaid(beneath_overrides(), values_of(state_.overrides));
  }
  Settings beneath_overrides() const {
    return overlaid(state_.code, without(state_.shared, yielded_));
  }

  /// Reads the pool, and returns what the program changed since the last call. That becomes code,
  /// leaves the overrides and the trial, and masks a shared value until that changes.
  Settings take_program_changes();

  /// Makes the edits, replaces the trial, and brings the pool to the result. If that is invalid,
  /// over the limits or not taken by the pool, it changes nothing and throws BadInput.
  void change(const OverrideEdits& edits, std::optional<Trial> trial);

  /// Replaces the shared layer, and makes the edits with it. Refuses like `change`; a value that is
  /// over the limits is refused even if a higher layer masks it.
  void share(const Settings& shared, const OverrideEdits& edits = {});

  /// Like `change`, but never refused for being invalid: the program may have raised `core` above
  /// the old `max` meanwhile, and then `max` falls only as far as `core`.
  void end_trial();

 private:
  /// `touched` are the settings for which `beneath` is new.
  void change(const Settings& beneath, std::vector<Setting> touched, const OverrideEdits& edits,
              std::optional<Trial> trial);
  void bring_to(const Settings& values);
  void take_overtaken(const Settings& in_code);
  Settings read_code() const;
  void read_pool();

  PoolAdapter& adapter_;
  Limits host_limits_;
  /// As last read. It lacks the alarm thresholds that only the agent keeps.
  Settings in_pool_;
  /// As last read. Empty if the pool cannot tell.
  Settings in_code_;
  /// Shared settings that the program has set since.
  std::vector<Setting> yielded_;
  PoolState state_;
};

}  // namespace poolscope
