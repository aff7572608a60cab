#pragma once

#include <string>

#include "control/journal_record.hpp"

namespace poolscope {

/// A pool's overrides, silence and audit log on disk: a line with the format, then a record a line.
///
/// A change and its audit entry go in one append, so `kill -9` keeps both or neither. Replicas
/// share the file under a lock. Not thread-safe, and every call may wait on the disk; none throws.
class Journal {
 public:
  explicit Journal(std::string path) : path_(std::move(path)) {}

  /// What is stored. A damaged file is set aside first.
  JournalRecord load();

  /// Whether it was written. If not, it is kept, and goes out with the next `append` or `settle`.
  bool append(const JournalRecord& record);

  /// The slow part, which no reply waits for: retries, flushes to the disk, and compacts.
  void settle();
  bool settled() const { return !unflushed_ && unwritten_.empty(); }

  /// Why the file cannot be read or written now; empty if it can.
  const std::string& failure() const { return failure_; }
  /// What was found damaged, and where it was put; empty if nothing was.
  const std::string& damage() const { return damage_; }

 private:
  class LockedFile;

  void rewrite(const LockedFile& held);
  void write_unwritten();

  std::string path_;
  JournalRecord unwritten_;
  bool unflushed_ = false;
  std::string failure_;
  std::string damage_;
};

}  // namespace poolscope
