#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <map>
#include <optional>

#include "model/audit_entry.hpp"
#include "model/pool_state.hpp"

namespace poolscope {

/// For each setting, its new override, or none.
using OverrideEdits = std::map<Setting, std::optional<Override>>;

struct LoggedEntry {
  AuditEntry entry{};
  /// The edits that would undo it.
  OverrideEdits reverse{};
};

/// A pool's latest entries, oldest first. Refusals and the program's own changes each have a quota
/// of their own, so that no flood of them pushes out what people did.
class AuditLog {
 public:
  static constexpr std::size_t change_quota = 500;
  static constexpr std::size_t minor_quota = 100;

  /// Replaces the entry with the same id, or else appends.
  void put(LoggedEntry logged) { put(entries_, std::move(logged)); }

  /// The same for any items that have an `entry.id` and an `entry.kind`.
  template <class Item>
  static void put(std::list<Item>& items, Item item) {
    const auto id_of = [](const Item& other) { return other.entry.id; };
    if (const auto same = std::ranges::find(items, id_of(item), id_of); same != items.end()) {
      *same = std::move(item);
      return;
    }
    const auto quota_of = [](const Item& other) { return quota_kind(other.entry.kind); };
    const EntryKind quota = quota_of(item);
    const auto used = static_cast<std::size_t>(std::ranges::count(items, quota, quota_of));
    if (used >= (quota == EntryKind::set ? change_quota : minor_quota)) {
      items.erase(std::ranges::find(items, quota, quota_of));
    }
    items.push_back(std::move(item));
  }

  const std::list<LoggedEntry>& entries() const { return entries_; }

  /// The newest entry that is not a refusal; null if there is none.
  const LoggedEntry* latest() const;
  /// The newest entry that changed settings or their layers; null if there is none.
  const LoggedEntry* latest_change() const;
  /// The newest entry that `author` could undo, of change `id` unless that is 0; null if none.
  const LoggedEntry* undoable(const std::string& author, ChangeId id) const;
  /// A later change that still stands and touches a setting of `logged`; null if there is none.
  const LoggedEntry* overwriter_of(const LoggedEntry& logged) const;

 private:
  static EntryKind quota_kind(EntryKind kind) {
    return kind == EntryKind::refused || kind == EntryKind::code ? kind : EntryKind::set;
  }

  template <class Predicate>
  const LoggedEntry* newest(Predicate matches) const;

  // A vector would leave a hole in the host's heap each time that it doubled.
  std::list<LoggedEntry> entries_;
};

}  // namespace poolscope
