#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/target.hpp"
#include "model/alarm.hpp"
#include "model/audit_entry.hpp"
#include "wire/json.hpp"

namespace poolscope {

enum class NotificationKind : std::uint8_t {
  fired,
  reminder,  ///< It is still firing, a repeat interval later.
  resolved,
  closed,  ///< Its pool or instance is gone. Not a recovery.
  replaced,
  change,
  pool_added,
  pool_removed,
  monitor,  ///< About the monitor itself. Its key is empty.
  test,
  refresh,  ///< Only for Alertmanager, which forgets an alert that is not sent again.
  muted,    ///< Only for Alertmanager: a silence has begun.
};

/// How full a pool was. `capacity` may be `no_limit`.
struct PoolLoad {
  std::optional<std::int64_t> threads{};
  std::optional<std::int64_t> active{};
  std::optional<std::int64_t> queued{};
  std::optional<SettingValue> max{};
  std::optional<SettingValue> capacity{};

  friend bool operator==(const PoolLoad&, const PoolLoad&) = default;
};

/// A diagnosis, in words. With no `finding`, `evidence` says why there is none.
struct Explanation {
  std::string finding{};
  std::string evidence{};
  std::string remedy{};
  std::optional<Settings> advice{};

  friend bool operator==(const Explanation&, const Explanation&) = default;
};

/// One thing to tell, about one pool or instance. A message carries many.
struct Notification {
  /// Random, and the same in every attempt.
  std::uint64_t id = 0;
  NotificationKind kind = NotificationKind::fired;
  /// The end of an alarm has the alarm's own, so that it reaches whoever the start did.
  Severity severity = Severity::notice;
  WallTime time{};
  PoolKey key{};
  std::string summary{};
  std::optional<Alarm> alarm{};
  std::optional<PoolLoad> load{};
  std::optional<Explanation> diagnosis{};
  std::optional<AuditEntry> change{};

  friend bool operator==(const Notification&, const Notification&) = default;
};

using AlarmId = std::pair<PoolKey, AlarmKind>;
using Notify = std::function<void(Notification)>;
/// Takes a line for the monitor's log. It never gets a secret.
using Log = std::function<void(const std::string&)>;

/// One with a new id, and the severity of a notice.
Notification make_notification(NotificationKind kind, WallTime time, PoolKey key,
                               std::string summary);

/// "fired", "pool-added"
std::string_view name_of(NotificationKind kind);

/// Whether it says that its alarm is firing.
bool is_firing(const Notification& notification);
/// Whether it is meant for people, and not only to keep Alertmanager in step.
bool is_news(const Notification& notification);

/// "4 active (max 4), 16 queued (capacity 16)"
std::string describe(const PoolLoad& load);
/// "undersized. Tasks wait 2 s: … Try max=8."
std::string describe(const Explanation& explanation);

/// What a webhook gets, and what is stored.
Json to_json(const Notification& notification);
std::string json_text(const Notification& notification);
/// Empty if `text` is not from `json_text`.
std::optional<Notification> parse_notification(std::string_view text);

}  // namespace poolscope
