#include "server/process_hooks.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

#include <pthread.h>
#include <unistd.h>

namespace poolscope {
namespace {

struct Hooks {
  std::mutex mutex;
  /// Each with whether it is still open, which in a forked child it is not.
  std::map<int, bool> descriptors;
  std::map<const AtExit*, std::pair<pid_t, std::function<void()>>> exit_actions;
};

Hooks& hooks();

void after_fork_in_child() {
  // Only calls that are safe here: entries are marked, not freed.
  for (auto& [fd, is_open] : hooks().descriptors) {
    if (std::exchange(is_open, false)) close(fd);
  }
  hooks().mutex.unlock();
}

void at_exit() {
  std::unique_lock lock(hooks().mutex);
  const auto actions = hooks().exit_actions;
  lock.unlock();
  for (const auto& [owner, action] : actions) {
    if (action.first == getpid()) action.second();
  }
}

/// Never destroyed, since agents with static lifetime use it last.
Hooks& hooks() {
  static Hooks* const instance = [] {
    pthread_atfork([] { hooks().mutex.lock(); }, [] { hooks().mutex.unlock(); },
                   after_fork_in_child);
    std::atexit(at_exit);
    return new Hooks;
  }();
  return *instance;
}

}  // namespace

ParentOnly::ParentOnly(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  if (!descriptor_) return;
  const std::lock_guard lock(hooks().mutex);
  hooks().descriptors[descriptor_.get()] = true;
}

ParentOnly& ParentOnly::operator=(ParentOnly&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

ParentOnly::~ParentOnly() {
  if (!descriptor_) return;
  const std::lock_guard lock(hooks().mutex);
  hooks().descriptors.erase(descriptor_.get());
  // Under the lock, so that no fork falls between the two.
  descriptor_ = {};
}

AtExit::AtExit(std::function<void()> action) {
  const std::lock_guard lock(hooks().mutex);
  hooks().exit_actions[this] = {getpid(), std::move(action)};
}

AtExit::~AtExit() {
  const std::lock_guard lock(hooks().mutex);
  hooks().exit_actions.erase(this);
}

}  // namespace poolscope
