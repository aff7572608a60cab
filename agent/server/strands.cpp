#include "server/strands.hpp"

#include <condition_variable>
#include <mutex>
#include <system_error>

#include "wire/guest_thread.hpp"

namespace poolscope {

struct Strands::Shared : std::enable_shared_from_this<Shared> {
  static constexpr int most_threads = 64;

  const char* thread_name = "";
  std::mutex mutex;
  std::condition_variable work_arrived;
  std::deque<std::shared_ptr<Strand>> ready;
  std::chrono::steady_clock::time_point last_start;
  int threads = 0;
  int busy_threads = 0;
  bool first_is_busy = false;
  bool closed = false;

  void add_thread() {
    try {
      start_guest_thread(thread_name, [self = shared_from_this(), is_first = threads == 0] {
        self->run(is_first);
      }).detach();
      ++threads;
      last_start = std::chrono::steady_clock::now();
    } catch (const std::system_error&) {
      // The host is out of threads. The next `tend` tries again.
    }
  }

  /// One idle thread is enough, and it is the first whenever that is free. Each successor would get
  /// another of the allocator's arenas, and leave its peak there.
  void run(bool is_first) {
    std::unique_lock lock(mutex);
    while (!closed) {
      if (!ready.empty()) {
        if (is_first) first_is_busy = true;
        run_next(lock);
        if (is_first) first_is_busy = false;
      } else if (is_first || (first_is_busy && threads - busy_threads == 1)) {
        if (is_first && threads > 1) work_arrived.notify_all();
        work_arrived.wait(lock);
      } else {
        break;
      }
    }
    --threads;
  }

  void run_next(std::unique_lock<std::mutex>& lock) {
    const std::shared_ptr<Strand> strand = std::move(ready.front());
    ready.pop_front();
    Job job = std::move(strand->jobs_.front());
    strand->jobs_.pop_front();
    last_start = std::chrono::steady_clock::now();
    ++busy_threads;
    lock.unlock();
    try {
      job();
    } catch (...) {
      // Jobs report their own failures; this only keeps one from ending the host.
    }
    job = nullptr;
    lock.lock();
    --busy_threads;
    if (closed) {
      discard(*strand, lock);
    } else if (strand->jobs_.empty()) {
      strand->scheduled_ = false;
    } else {
      ready.push_back(strand);
    }
  }

  /// Jobs are destroyed outside the lock, since they may own anything.
  static void discard(Strand& strand, std::unique_lock<std::mutex>& lock) {
    std::deque<Job> jobs;
    jobs.swap(strand.jobs_);
    lock.unlock();
    jobs.clear();
    lock.lock();
  }
};

Strands::Strands(const char* thread_name) : shared_(std::make_shared<Shared>()) {
  shared_->thread_name = thread_name;
}

void Strands::post(const std::shared_ptr<Strand>& strand, Job job) {
  {
    const std::lock_guard lock(shared_->mutex);
    if (shared_->closed) return;
    strand->jobs_.push_back(std::move(job));
    if (std::exchange(strand->scheduled_, true)) return;
    shared_->ready.push_back(strand);
    if (shared_->threads == 0) shared_->add_thread();
  }
  shared_->work_arrived.notify_one();
}

bool Strands::tend() {
  Shared& s = *shared_;
  const std::lock_guard lock(s.mutex);
  if (s.ready.empty()) return false;
  if (s.busy_threads == s.threads && s.threads < Shared::most_threads &&
      std::chrono::steady_clock::now() - s.last_start >= patience) {
    s.add_thread();
  }
  return true;
}

bool Strands::idle() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->ready.empty() && shared_->busy_threads == 0;
}

void Strands::close() {
  std::unique_lock lock(shared_->mutex);
  shared_->closed = true;
  shared_->work_arrived.notify_all();
  for (const auto& strand : std::exchange(shared_->ready, {})) Shared::discard(*strand, lock);
}

}  // namespace poolscope
