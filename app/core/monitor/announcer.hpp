#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/alarms/alarm_tracker.hpp"
#include "core/notify/state_file.hpp"

namespace poolscope {

/// Decides what people are told of alarms, and remembers what they take to be firing.
///
/// It reminds them of an alarm that lasts. It holds back the end of one that keeps returning, never
/// the start, so nobody believes that a pool is well while it is not. Not thread-safe.
class Announcer {
 public:
  /// The pool's latest sample; null unless its instance is live.
  using SampleLookup = std::function<const PoolSample*(const PoolKey&)>;

  Announcer(StateFile& state, SampleLookup sample_of, Notify notify);

  void set_repeat(std::optional<Nanos> repeat) { repeat_ = repeat; }

  /// For `AlarmTracker::resume`.
  std::vector<ActiveAlarm> told() const;

  void take(const AlarmEvent& event);
  void explain(const PoolKey& key, const Explanation& explanation);
  /// Makes the next tick refresh Alertmanager.
  void refresh_soon() { next_refresh_ = {}; }
  void tick(const AlarmTracker& tracker, WallTime now);

 private:
  struct Told {
    /// What was last said.
    Notification notification{};
    bool keeps_returning = false;
    bool silenced = false;
    /// The end that is being held back.
    std::optional<Notification> recovery{};
  };

  /// The latest crashes of one instance.
  struct Crashes {
    std::deque<WallTime> times{};
    std::optional<WallTime> warned{};
  };

  void tell_of_crash(Notification replaced);
  void fire(const AlarmEvent& event, Notification notification);
  void tell(Told& told, Notification notification);
  void end(const AlarmId& id, Notification notification);
  /// What was last said, with the figures of now.
  Notification again(NotificationKind kind, const Told& told, const ActiveAlarm* active,
                     WallTime now) const;
  /// How long an alarm that keeps returning must stay away to be over.
  Nanos settling_time() const;

  StateFile& state_;
  const SampleLookup sample_of_;
  const Notify notify_;
  std::optional<Nanos> repeat_;
  std::map<AlarmId, Told> told_;
  std::map<AlarmId, std::deque<WallTime>> recent_firings_;
  std::map<PoolKey, Crashes> crashes_;
  WallTime next_refresh_{};
};

}  // namespace poolscope
