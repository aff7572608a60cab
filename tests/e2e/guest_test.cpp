// The agent is a guest: whatever the host does or suffers, the agent harms nothing.

#include <atomic>
#include <filesystem>
#include <latch>

#include <poolscope/poolscope.hpp>

#include "agent/control/fake_pool.hpp"
#include "e2e/bare_peers.hpp"
#include "e2e/shop.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

struct Guest : ::testing::Test {
  TempHome home;
  std::optional<Shop> host;

  void start(const std::string& habit, const Words& environment = {}) {
    host.emplace(environment, Words{program("hard_host"), habit});
  }
  void expect_service_and_a_clean_exit() {
    EXPECT_TRUE(eventually([] { return ctl({"set", "shop/orders", "max=99"}).status == 0; }));
    host->close_input();
    EXPECT_EQ(host->wait(), 0) << host->err();
  }
};

TEST_F(Guest, WithDescriptorsExhausted) {
  start("descriptors");
  EXPECT_THAT(ctl({"list"}).err, HasSubstr("was not reached"));
  // It sleeps, though that connection still waits to be accepted.
  EXPECT_TRUE(eventually([&] { return host->is_asleep(); }));
  host->write_line("");
  ASSERT_NE(host->await_line("freed"), "") << host->err();
  expect_service_and_a_clean_exit();
}

TEST_F(Guest, ForkedChildrenHoldNeitherItsPortNorItsName) {
  const Words listening{"POOLSCOPE_INSTANCE=a",
                        "POOLSCOPE_LISTEN=127.0.0.1:" + std::to_string(free_port())};
  start("fork", listening);
  EXPECT_EQ(max_of(), 4);
  host->write_line("");
  ASSERT_NE(host->await_line("orphaned"), "");
  ASSERT_EQ(host->wait(), 0);
  const Shop next(listening);
  EXPECT_EQ(next.address(), host->address());
  EXPECT_EQ(listed()["instance"], "a");
}

TEST_F(Guest, WhenTheHostExitsWithWorkInFlight) {
  start("exit");
  BareWatcher watcher(home.path());
  watcher.command_for_max(1);
  expect_service_and_a_clean_exit();
  EXPECT_NO_THROW(watcher.next<Goodbye>());
}

TEST_F(Guest, WithStaticLifetimes) {
  start("static");
  expect_service_and_a_clean_exit();
  EXPECT_THAT(host->out(), HasSubstr("drained"));
}

TEST_F(Guest, InAStormOfSignals) {
  start("signals");
  expect_service_and_a_clean_exit();
}

TEST_F(Guest, TenThousandPoolsLeaveNothingBehind) {
  start("churn");
  EXPECT_TRUE(eventually([] { return json_of(ctl({"list", "--json"})).size() == 2; }));
  const long kilobytes = host->figure("RssAnon");
  host->write_line("");
  ASSERT_NE(host->await_line("churned"), "") << host->err();
  EXPECT_TRUE(eventually([] { return json_of(ctl({"list", "--json"})).size() == 1; }));
  EXPECT_LT(host->figure("RssAnon"), kilobytes + 8'000);
  EXPECT_TRUE(eventually([&] { return host->figure("Threads") < 12; }));
  EXPECT_FALSE(std::filesystem::exists(home / "agents"));
  expect_service_and_a_clean_exit();
}

TEST_F(Guest, WithNoWritableHome) {
  host.emplace(Words{"POOLSCOPE_HOME=/proc/none"});
  host->tell("hold 3");
  EXPECT_THAT(host->await_line("poolscope:"), HasSubstr("/proc/none"));
  host->close_input();
  EXPECT_EQ(host->wait(), 0);
}

TEST_F(Guest, WhenDisabledItHasNoThreadAndNoFile) {
  host.emplace(Words{"POOLSCOPE_DISABLE=1"});
  EXPECT_EQ(host->figure("Threads"), 1);
  EXPECT_TRUE(std::filesystem::is_empty(home.path()));
}

TEST_F(Guest, WhenTheWallClockSteps) {
  const Words faked{std::string("LD_PRELOAD=") + FAKETIME_LIBRARY, "FAKETIME_NO_CACHE=1",
                    "FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_FORCE_MONOTONIC_FIX=0",
                    "FAKETIME_TIMESTAMP_FILE=" + home.write("clock", "+0\n")};
  host.emplace(faked);
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=9", "--trial", "10m"})));
  const std::string today = listed()["time"].get<std::string>().substr(0, 4);
  for (const std::string step : {"+2y\n", "-2y\n"}) {
    home.write("clock", step);
    EXPECT_FALSE(listed()["time"].get<std::string>().starts_with(today));
    EXPECT_EQ(max_of(), 9);
  }
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=8", "--trial", "100ms"})));
  EXPECT_TRUE(eventually([] { return max_of() == 4; }));
  expect_service_and_a_clean_exit();
}

TEST_F(Guest, AnAdapterThatThrowsOrHangsStopsNoOther) {
  const auto released = std::make_shared<std::latch>(1);
  {
    Agent agent({.app = "shop", .log = [](LogLevel, std::string_view) { throw 1; }});
    std::atomic<bool> faulty = false;
    std::vector<Publication> publications;
    for (int number = 0; number < 10; ++number) {
      const auto pool = std::make_shared<FakePool>();
      pool->description.name = "pool-" + std::to_string(number);
      pool->on_stats = [&faulty, released, number] {
        if (faulty && number == 0) throw 42;
        if (faulty && number == 1) released->wait();
      };
      publications.push_back(agent.publish(pool));
    }
    faulty = true;
    ASSERT_TRUE(eventually([] { return listed("shop/pool-1")["error"].is_string(); }));
    Json pools = json_of(ctl({"list", "--json"}));
    ASSERT_EQ(pools.size(), 10);
    EXPECT_TRUE(pools[0]["error"].is_string());
    for (int number = 0; number < 10; ++number) {
      EXPECT_EQ(pools[number]["threads"], number < 2 ? Json() : Json(1));
      EXPECT_EQ(pools[number]["rejected"], nullptr);
    }
    EXPECT_TRUE(succeeds(ctl({"set", "shop/pool-9", "max=20"})));
  }
  released->count_down();
}

TEST_F(Guest, ALatePoolStartsTunedAndADuplicateIsRefused) {
  Agent agent({.app = "shop"});
  std::optional<ThreadPool> pool(std::in_place, "订单/eu", Settings{.core = 1, .max = 2});
  ASSERT_TRUE(agent.publish(*pool));
  ThreadPool twin("订单/eu");
  EXPECT_FALSE(agent.publish(twin));
  ASSERT_TRUE(succeeds(ctl({"set", "shop/订单/eu", "max=9"})));
  pool.emplace("订单/eu", Settings{.core = 1, .max = 2});
  ASSERT_TRUE(agent.publish(*pool));
  EXPECT_EQ(pool->settings().max, 9);
}

TEST_F(Guest, TheHostHearsOfAnAlarmWithNoWatcher) {
  std::atomic<int> fired = 0;
  std::atomic<int> cleared = 0;
  ThreadPool pool("orders", {.core = 1, .alarm = {.sustain = 0s}});
  Agent agent({.app = "shop", .on_alarm = [&](const AlarmChange& event) {
                 if (event.alarm == "rejections" && event.critical)
                   ++(event.firing ? fired : cleared);
               }});
  agent.publish(pool);
  pool.shutdown();
  EXPECT_FALSE(pool.post([] {}));
  EXPECT_TRUE(eventually([&] { return fired == 1 && cleared == 1; }));
}

}  // namespace
}  // namespace poolscope::testing
