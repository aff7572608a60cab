#include "server/strands.hpp"

#include <atomic>
#include <filesystem>
#include <latch>

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/eventually.hpp"

namespace poolscope::testing {
namespace {

TEST(Strands, AHungJobGetsAStandInThatLeavesOnceItReturns) {
  Strands strands("strands");
  const auto hung = std::make_shared<Strands::Strand>();
  const auto other = std::make_shared<Strands::Strand>();
  const auto thread_of_a_job = [&] {
    std::atomic<pid_t> thread = 0;
    strands.post(other, [&] { thread = gettid(); });
    EXPECT_TRUE(eventually([&] { return !strands.tend() && thread != 0; }));
    return thread.load();
  };
  std::atomic<pid_t> first = 0;
  const auto released = std::make_shared<std::latch>(1);
  strands.post(hung, [&first, released] {
    first = gettid();
    released->wait();
  });
  ASSERT_TRUE(eventually([&] { return first != 0; }));
  const pid_t stand_in = thread_of_a_job();
  EXPECT_NE(stand_in, first);

  released->count_down();
  const auto is_running = [](pid_t thread) {
    return std::filesystem::exists("/proc/self/task/" + std::to_string(thread));
  };
  EXPECT_TRUE(eventually([&] { return !is_running(stand_in); }));
  EXPECT_TRUE(is_running(first));
}

}  // namespace
}  // namespace poolscope::testing
