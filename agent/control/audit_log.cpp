#include "control/audit_log.hpp"

#include <algorithm>

namespace poolscope {

template <class Predicate>
const LoggedEntry* AuditLog::newest(Predicate matches) const {
  const auto found =
      std::ranges::find_if(entries_.rbegin(), entries_.rend(), matches, &LoggedEntry::entry);
  return found == entries_.rend() ? nullptr : &*found;
}

const LoggedEntry* AuditLog::latest() const {
  return newest([](const AuditEntry& e) { return e.kind != EntryKind::refused; });
}

const LoggedEntry* AuditLog::latest_change() const {
  return newest([](const AuditEntry& e) {
    return e.kind != EntryKind::refused && e.kind != EntryKind::silence;
  });
}

const LoggedEntry* AuditLog::undoable(const std::string& author, ChangeId id) const {
  return newest([&](const AuditEntry& e) {
    return is_undoable(e) && e.author == author && (id == 0 || e.change == id);
  });
}

const LoggedEntry* AuditLog::overwriter_of(const LoggedEntry& logged) const {
  const std::vector<Setting> touched = settings_in(logged.entry.after);
  const LoggedEntry* found = newest([&](const AuditEntry& e) {
    const bool stands =
        is_undoable(e) || e.kind == EntryKind::code || e.kind == EntryKind::override_dropped;
    return e.id == logged.entry.id || (stands && only(e.after, touched) != Settings{});
  });
  return found == &logged ? nullptr : found;
}

}  // namespace poolscope
