#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "model/slice.hpp"

namespace poolscope {

/// A pool's last ten minutes at a slice a second, and six hours at a slice a minute, packed.
class Past {
 public:
  void add(const Slice& slice);

  /// Oldest first, at the finest grain that is kept, without overlap, and still packed.
  std::string since(WallTime time) const;

 private:
  struct Grain {
    Nanos length;
    std::size_t kept;
    Slice open{};
    std::deque<std::string> closed{};

    /// Whether `slice` would leave a gap, or follows a step of the wall clock.
    bool breaks_before(const Slice& slice) const;
    bool is_full() const;
    void close();
  };

  void close_second();

  Grain seconds_{std::chrono::seconds(1), 600};
  Grain minutes_{std::chrono::minutes(1), 360};
};

}  // namespace poolscope
