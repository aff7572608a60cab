#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

namespace poolscope::bench {

/// Unlike the clock, it leaves out the waits for a core on a busy machine.
inline std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Milliseconds that something took, many times over.
class Timings {
 public:
  template <class Work>
  void time(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    add(std::chrono::steady_clock::now() - start);
  }

  void add(std::chrono::duration<double, std::milli> took) {
    sorted_.insert(std::ranges::upper_bound(sorted_, took.count()), took.count());
  }

  double percentile(double fraction) const {
    return sorted_.at(static_cast<std::size_t>(fraction * static_cast<double>(sorted_.size() - 1)));
  }
  std::size_t count() const { return sorted_.size(); }

 private:
  std::vector<double> sorted_;
};

}  // namespace poolscope::bench
