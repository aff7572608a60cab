#include "pool/ledger.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "model/time.hpp"

namespace poolscope::detail {

inline Ledger::Timings& Ledger::timings_of(NameId name) {
  if (name >= by_name_.size()) [[unlikely]] {
    by_name_.resize(name + 1U);
  }
  return by_name_[name];
}

void Ledger::book(WorkerLog& log) noexcept try {
  const std::size_t steps = log.steps_.load(std::memory_order_acquire);
  const std::size_t booked = std::exchange(log.steps_booked_, steps);
  const double scale = clock_.nanoseconds_per_tick();
  Ticks busy = 0;
  // The first task may have been running at the last booking, and the last may be running now.
  for (std::size_t i = booked / 2; 2 * i < steps; ++i) {
    const WorkerLog::Entry& entry = log.entries_[i];
    Timings& timings = timings_of(entry.name);
    if (2 * i >= booked) timings.wait.add(entry.began - entry.submitted, scale);
    if (2 * i + 1 == steps) break;
    const Ticks run = std::max<Ticks>(0, entry.ended - entry.began);
    timings.run.add(run, scale);
    busy += run;
  }
  log.busy_ += clock_.between(0, busy);
} catch (const std::bad_alloc&) {
  // Some timings are lost, which is better than a worker.
}

void Ledger::reserve() {
  const std::lock_guard lock(mutex_);
  if (logs_.size() == logs_.capacity()) logs_.reserve(2 * logs_.size() + 1);
}

void Ledger::add(WorkerLog& log) noexcept {
  const std::lock_guard lock(mutex_);
  logs_.push_back(&log);
}

void Ledger::empty(WorkerLog& log) noexcept {
  const std::lock_guard lock(mutex_);
  book(log);
  log.steps_.store(0, std::memory_order_relaxed);
  log.steps_booked_ = 0;
}

void Ledger::remove(WorkerLog& log) noexcept {
  const std::lock_guard lock(mutex_);
  book(log);
  busy_seconds_of_former_workers_ += seconds_in(log.busy_);
  std::erase(logs_, &log);
}

void Ledger::book_caller_run(NameId name, Ticks submitted, Ticks began, Ticks ended) noexcept {
  WorkerLog log;
  log.begin(name, submitted, began);
  static_cast<void>(log.end(ended));
  empty(log);
}

void Ledger::read(Detail detail, PoolStats& stats) {
  std::vector<CpuSampler::Subject> subjects;
  std::unique_lock lock(mutex_);
  subjects.reserve(logs_.size());
  stats.workers.reserve(logs_.size());
  double busy_seconds = busy_seconds_of_former_workers_;
  for (WorkerLog* const log : logs_) {
    book(*log);
    WorkerStats worker{.id = log->thread.id, .thread_name = log->thread_name};
    std::chrono::nanoseconds busy = log->busy_;
    if (log->steps_booked_ % 2 == 1) {
      const WorkerLog::Entry& running = log->entries_[log->steps_booked_ / 2];
      worker.task = names_.name_of(running.name);
      worker.running_for = clock_.between(running.began, clock_.now());
      busy += *worker.running_for;
    }
    busy_seconds += seconds_in(busy);
    subjects.push_back({log->thread, busy});
    stats.workers.push_back(std::move(worker));
  }
  // A task read as running may turn out to have ended a moment before, and the sum must not fall.
  stats.busy_seconds = busy_seconds_reported_ = std::max(busy_seconds, busy_seconds_reported_);

  const double scale = clock_.nanoseconds_per_tick();
  Timings all;
  for (std::size_t name = 0; name < by_name_.size(); ++name) {
    const Timings& timings = by_name_[name];
    all.wait += timings.wait;
    all.run += timings.run;
    if (detail == Detail::summary || name == unnamed || timings.wait.empty()) continue;
    stats.tasks.push_back({.name = std::string(names_.name_of(static_cast<NameId>(name))),
                           .run = timings.run.histogram(scale),
                           .wait = timings.wait.histogram(scale)});
  }
  lock.unlock();

  stats.wait = all.wait.histogram(scale);
  stats.run = all.run.histogram(scale);
  cpu_sampler_.fill(subjects, std::chrono::steady_clock::now(), stats);
}

}  // namespace poolscope::detail
