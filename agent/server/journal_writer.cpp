#include "server/journal_writer.hpp"

#include <algorithm>

namespace poolscope {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> problems_of(const Journal& journal) {
  std::vector<std::string> problems;
  if (!journal.damage().empty()) problems.push_back(journal.damage());
  if (!journal.failure().empty()) {
    problems.push_back("changes are not being stored: " + journal.failure());
  }
  return problems;
}

}  // namespace

JournalWriter::JournalWriter(std::shared_ptr<Runtime> runtime, std::string path)
    : runtime_(std::move(runtime)), journal_(std::move(path)) {}

JournalRecord JournalWriter::load() {
  JournalRecord stored = journal_.load();
  problems_ = problems_of(journal_);
  return stored;
}

void JournalWriter::store(const JournalRecord& record, Done done) {
  last_store_ = runtime_->now().clock;
  waiting_.fold_in(record);
  if (done) waiters_.push_back({last_store_, false, std::move(done)});
  start_job();
}

void JournalWriter::tend(AgentTime now) {
  while (!waiters_.empty() && now - waiters_.front().since >= 1s) {
    const Done done = std::move(waiters_.front().done);
    waiters_.erase(waiters_.begin());
    done("the disk is not answering");
  }
  // Not in the middle of a drag, whose next step would have to wait for the flush.
  if (!settled_ && now - last_store_ >= 500ms) start_job();
}

void JournalWriter::finish() {
  finishing_ = true;
  if (!settled_) start_job();
}

void JournalWriter::start_job() {
  if (std::exchange(busy_, true)) return;
  for (Waiter& waiter : waiters_) waiter.in_flight = true;
  // Changes that never pause must not keep the file from being compacted.
  const bool settle = finishing_ || waiters_.empty() || ++appends_since_settling_ >= 512;
  if (settle) appends_since_settling_ = 0;
  runtime_->chores.post(
      strand_, [self = shared_from_this(), record = std::exchange(waiting_, {}), settle] {
        Journal& journal = self->journal_;
        const bool written = journal.append(record);
        if (settle && written) journal.settle();
        self->runtime_->loop.post(
            [self, failure = written ? "" : journal.failure(), settled = journal.settled(),
             problems = problems_of(journal)] { self->job_ended(failure, settled, problems); });
      });
}

void JournalWriter::job_ended(const std::string& failure, bool settled,
                              std::vector<std::string> problems) {
  busy_ = false;
  settled_ = settled;
  problems_ = std::move(problems);
  while (!waiters_.empty() && waiters_.front().in_flight) {
    const Done done = std::move(waiters_.front().done);
    waiters_.erase(waiters_.begin());
    done(failure);
  }
  if (!waiting_.empty() || !waiters_.empty() || (finishing_ && !settled_ && failure.empty())) {
    start_job();
  }
}

}  // namespace poolscope
