#include "control/journal.hpp"

#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control/journal_lines.hpp"
#include "model/bad_input.hpp"
#include "wire/files.hpp"
#include "wire/keys.hpp"

namespace poolscope {

using namespace std::chrono_literals;

/// The journal, open and locked against its replicas.
class Journal::LockedFile {
 public:
  explicit LockedFile(const std::string& path) : path_(path) {
    const auto deadline = std::chrono::steady_clock::now() + 500ms;
    while (!open_and_lock()) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw BadInput("another process keeps " + path + " locked");
      }
      std::this_thread::sleep_for(1ms);
    }
  }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  // Closing alone would leave it locked if the host forked meanwhile.
  ~LockedFile() { flock(file_.get(), LOCK_UN); }

  std::size_t size() const { return static_cast<std::size_t>(status_.st_size); }

  /// Whether it starts with our header and ends with a whole record, or is empty.
  bool is_appendable() const {
    return size() == 0 || (bytes_at(0, journal_header.size()) == journal_header &&
                           bytes_at(size() - 1, 1) == "\n");
  }

  void append(const std::string& line) const {
    try {
      write_all(file_, path_, size() == 0 ? std::string(journal_header) + line : line);
    } catch (...) {
      if (ftruncate(file_.get(), status_.st_size) != 0) throw_errno("cannot write " + path_);
      throw;
    }
  }

 private:
  bool open_and_lock() {
    make_folders(folder_of(path_));
    file_ = Descriptor(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
    if (!file_) throw_errno("cannot write " + path_);
    if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) throw_errno("cannot lock " + path_);
      return false;
    }
    // A replica may have compacted it between the open and the lock.
    struct stat at_path{};
    return fstat(file_.get(), &status_) == 0 && stat(path_.c_str(), &at_path) == 0 &&
           status_.st_ino == at_path.st_ino;
  }

  std::string bytes_at(std::size_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    if (pread(file_.get(), bytes.data(), count, static_cast<off_t>(offset)) < 0) {
      throw_errno("cannot read " + path_);
    }
    return bytes;
  }

  const std::string& path_;
  Descriptor file_;
  struct stat status_{};
};

void Journal::rewrite(const LockedFile& /*held*/) {
  const std::string aside = path_ + ".damaged-" + id_to_text(random_id());
  if (const std::string damage = compact_journal(path_, aside); !damage.empty()) {
    damage_ = fmt::format("{} was damaged: {}. It is set aside as {}", path_, damage, aside);
  }
}

JournalRecord Journal::load() {
  JournalContent content;
  try {
    content = read_journal(path_);
    // Read again under the lock: a replica may have been in the middle of an append.
    if (!content.damage.empty()) {
      const LockedFile file(path_);
      rewrite(file);
      content = read_journal(path_);
    }
  } catch (const std::exception& error) {
    if (!content.damage.empty()) damage_ = path_ + " is damaged: " + content.damage;
    failure_ = error.what();
  }
  return std::move(content.record);
}

void Journal::write_unwritten() {
  for (int attempt = 0; !unwritten_.empty(); ++attempt) {
    const LockedFile file(path_);
    if (!file.is_appendable()) {
      if (attempt > 0) throw BadInput("something else keeps writing to " + path_);
      rewrite(file);
      continue;
    }
    file.append(unwritten_.to_line());
    unwritten_ = {};
    unflushed_ = true;
    failure_.clear();
  }
}

bool Journal::append(const JournalRecord& record) {
  try {
    unwritten_.fold_in(record);
    write_unwritten();
    return true;
  } catch (const std::exception& error) {
    failure_ = error.what();
    return false;
  }
}

void Journal::settle() {
  try {
    write_unwritten();
    if (!std::exchange(unflushed_, false)) return;
    // Without the lock, or every replica would wait for each other's flush.
    const Descriptor unlocked(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!unlocked || fdatasync(unlocked.get()) != 0) throw_errno("cannot write " + path_);
    if (!is_due_for_compaction(path_)) return;
    const LockedFile file(path_);
    if (is_due_for_compaction(path_)) rewrite(file);
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
}

}  // namespace poolscope
