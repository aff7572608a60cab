#include "core/monitor/announcer.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "model/text.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;
using Kind = NotificationKind;

const std::string shelf = "told";

/// Within twice the settling time.
constexpr std::size_t firings_of_a_flapper = 3;
constexpr std::size_t crashes_of_a_loop = 3;
constexpr Nanos loop_span = 10min;

std::string stored_key(const AlarmId& id) {
  return std::string(name_of(id.second)) + " " + to_string(id.first);
}

Kind kind_for(AlarmEventKind kind) {
  switch (kind) {
    case AlarmEventKind::fired: return Kind::fired;
    case AlarmEventKind::resolved: return Kind::resolved;
    case AlarmEventKind::closed: return Kind::closed;
    case AlarmEventKind::replaced: break;
  }
  return Kind::replaced;
}

std::optional<PoolLoad> load_of(const PoolSample* sample) {
  if (sample == nullptr) return std::nullopt;
  const Settings& settings = sample->state->settings;
  return PoolLoad{sample->stats.threads, sample->stats.active, sample->stats.queued, settings.max,
                  value_of(settings, Setting::capacity)};
}

/// The same alarm of the same pool, on whichever instance.
auto fault_of(const AlarmId& id) { return std::tie(id.first.app, id.first.pool, id.second); }

}  // namespace

Announcer::Announcer(StateFile& state, SampleLookup sample_of, Notify notify)
    : state_(state), sample_of_(std::move(sample_of)), notify_(std::move(notify)) {
  for (const Notification& last : state_.read_notifications(shelf)) {
    if (last.alarm) told_[{last.key, last.alarm->kind}] = {last};
  }
}

std::vector<ActiveAlarm> Announcer::told() const {
  std::vector<ActiveAlarm> alarms;
  alarms.reserve(told_.size());
  for (const auto& [id, told] : told_) {
    alarms.push_back({.key = id.first, .alarm = *told.notification.alarm, .announced = true});
  }
  return alarms;
}

Nanos Announcer::settling_time() const { return std::min<Nanos>(repeat_.value_or(5min), 5min); }

void Announcer::take(const AlarmEvent& event) {
  if (event.silenced) return;
  Notification notification =
      make_notification(kind_for(event.kind), event.time, event.key, describe(event));
  if (event.kind == AlarmEventKind::replaced) return tell_of_crash(std::move(notification));
  notification.severity = severity_of(event.alarm.kind);
  notification.alarm = event.alarm;
  notification.load = load_of(sample_of_(event.key));
  if (event.kind == AlarmEventKind::fired) return fire(event, std::move(notification));

  const AlarmId id{event.key, event.alarm.kind};
  const auto told = told_.find(id);
  if (event.kind == AlarmEventKind::resolved && told != told_.end() &&
      told->second.keeps_returning) {
    told->second.recovery = std::move(notification);
  } else {
    end(id, std::move(notification));
  }
}

void Announcer::tell_of_crash(Notification replaced) {
  auto& [times, warned] = crashes_[replaced.key];
  times.push_back(replaced.time);
  if (times.size() > crashes_of_a_loop) times.pop_front();
  const bool loops = times.size() == crashes_of_a_loop && replaced.time - times.front() < loop_span;
  if (loops && (!warned || (repeat_ && replaced.time - *warned >= *repeat_))) {
    warned = replaced.time;
    replaced.severity = Severity::warning;
    replaced.summary += fmt::format(". It may be in a crash loop: that makes {} times in {}",
                                    times.size(), format_time_span(replaced.time - times.front()));
  }
  notify_(std::move(replaced));
}

void Announcer::fire(const AlarmEvent& event, Notification notification) {
  const AlarmId id{event.key, event.alarm.kind};
  const auto [place, is_news] = told_.try_emplace(id);
  Told& told = place->second;
  told.recovery.reset();
  if (!is_news) return;

  std::deque<WallTime>& firings = recent_firings_[id];
  firings.push_back(event.time);
  if (firings.size() > firings_of_a_flapper) firings.pop_front();
  told.keeps_returning =
      firings.size() == firings_of_a_flapper && event.time - firings.front() < 2 * settling_time();
  if (told.keeps_returning) {
    notification.summary +=
        ". It keeps returning, so it counts as firing until it has stayed away for " +
        format_time_span(settling_time());
  }
  tell(told, std::move(notification));
}

void Announcer::tell(Told& told, Notification notification) {
  told.notification = notification;
  state_.put(shelf, stored_key({notification.key, notification.alarm->kind}),
             json_text(notification));
  notify_(std::move(notification));
}

void Announcer::end(const AlarmId& id, Notification notification) {
  state_.erase(shelf, stored_key(id));
  told_.erase(id);
  notify_(std::move(notification));
}

void Announcer::explain(const PoolKey& key, const Explanation& explanation) {
  for (auto it = told_.lower_bound({key, {}}); it != told_.end() && it->first.first == key; ++it) {
    it->second.notification.diagnosis = explanation;
  }
}

Notification Announcer::again(Kind kind, const Told& told, const ActiveAlarm* active,
                              WallTime now) const {
  const Notification& last = told.notification;
  Notification next =
      make_notification(kind, now, last.key, active != nullptr ? describe(*active) : last.summary);
  next.severity = last.severity;
  next.alarm = active != nullptr ? active->alarm : last.alarm;
  next.load = load_of(sample_of_(last.key));
  // A reminder is diagnosed anew.
  if (kind != Kind::reminder) next.diagnosis = last.diagnosis;
  if (kind == Kind::muted) next.summary = "silenced until " + format_utc(active->silence->until);
  return next;
}

void Announcer::tick(const AlarmTracker& tracker, WallTime now) {
  const bool refresh = now >= next_refresh_ || next_refresh_ - now > 1min;
  if (refresh) next_refresh_ = now + 1min;
  std::vector<std::pair<AlarmId, Notification>> settled;
  std::vector<decltype(told_)::value_type*> lasting;
  std::set<std::tuple<std::string, std::string, AlarmKind>> due;
  for (auto& entry : told_) {
    auto& [id, told] = entry;
    if (told.recovery && now - told.recovery->time >= settling_time()) {
      settled.emplace_back(id, *told.recovery);
      continue;
    }
    const ActiveAlarm* active = tracker.find(id.first, id.second);
    const bool silenced = active != nullptr && active->silence;
    if (std::exchange(told.silenced, silenced) != silenced || (refresh && !silenced)) {
      notify_(again(silenced ? Kind::muted : Kind::refresh, told, active, now));
    }
    // Nothing is known of a pool whose instance is not live.
    const bool is_known = id.second == AlarmKind::lost || sample_of_(id.first) != nullptr;
    if (!repeat_ || active == nullptr || silenced || !is_known) continue;
    const Nanos age = now - told.notification.time;
    if (age >= *repeat_) due.insert(fault_of(id));
    // Instances that joined a fault a little later share its reminder.
    if (age >= *repeat_ / 2) lasting.push_back(&entry);
  }
  for (auto& [id, recovery] : settled) {
    recovery.time = now;
    end(id, std::move(recovery));
  }
  for (auto* entry : lasting) {
    auto& [id, told] = *entry;
    if (due.contains(fault_of(id))) {
      tell(told, again(Kind::reminder, told, tracker.find(id.first, id.second), now));
    }
  }
  std::erase_if(crashes_,
                [&](const auto& entry) { return now - entry.second.times.back() > loop_span; });
  std::erase_if(recent_firings_,
                [&](const auto& entry) { return now - entry.second.back() > 2 * settling_time(); });
}

}  // namespace poolscope
