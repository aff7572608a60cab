#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "control/journal.hpp"
#include "server/runtime.hpp"

namespace poolscope {

/// Writes one pool's journal on a strand, for the loop thread, which makes every call but `load`.
/// However slow the disk, one job is in flight, and what waits for it is folded into one record.
class JournalWriter : public std::enable_shared_from_this<JournalWriter> {
 public:
  /// Gets why the record was not stored; empty if it was.
  using Done = std::function<void(const std::string& failure)>;

  JournalWriter(std::shared_ptr<Runtime> runtime, std::string path);

  /// On the publishing thread, before any other call.
  JournalRecord load();

  /// `done` runs once the record is written or has failed, or after about a second without either.
  void store(const JournalRecord& record, Done done);

  /// Call every second.
  void tend(AgentTime now);
  /// Flushes now instead of after a pause.
  void finish();

  const std::vector<std::string>& problems() const { return problems_; }

 private:
  struct Waiter {
    AgentTime since;
    bool in_flight;
    Done done;
  };

  void start_job();
  void job_ended(const std::string& failure, bool settled, std::vector<std::string> problems);

  std::shared_ptr<Runtime> runtime_;
  std::shared_ptr<Strands::Strand> strand_ = std::make_shared<Strands::Strand>();
  Journal journal_;
  JournalRecord waiting_;
  std::vector<Waiter> waiters_;
  std::vector<std::string> problems_;
  AgentTime last_store_{};
  int appends_since_settling_ = 0;
  bool busy_ = false;
  bool settled_ = true;
  bool finishing_ = false;
};

}  // namespace poolscope
