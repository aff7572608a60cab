#pragma once

#include <functional>

#include "wire/files.hpp"

namespace poolscope {

// What must happen to every agent in a process when it forks or exits. All are thread-safe.

/// A descriptor that a forked child does not keep: a port, a connection or a lock.
class ParentOnly {
 public:
  ParentOnly() = default;
  explicit ParentOnly(Descriptor descriptor);
  ParentOnly(ParentOnly&&) noexcept = default;
  ParentOnly& operator=(ParentOnly&& other) noexcept;
  ~ParentOnly();

  const Descriptor& get() const { return descriptor_; }

 private:
  Descriptor descriptor_;
};

/// Runs `action` if the process calls `exit` while this exists.
class AtExit {
 public:
  explicit AtExit(std::function<void()> action);
  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;
  ~AtExit();
};

}  // namespace poolscope
