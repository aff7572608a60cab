// What the console does not know, or knows no longer, it does not state.

#include <QLabel>
#include <atomic>

#include <poolscope/poolscope.hpp>

#include "app/console/shop.hpp"
#include "console/java/stacks_dialog.hpp"
#include "console/tuning/shared_dialog.hpp"

namespace poolscope::testing {
namespace {

using Unknowns = OneShop;

TEST_F(Unknowns, ALogThatWasNotReadIsNotCalledEmpty) {
  const auto says_empty = [&] {
    return console.find("Audit log").accessibleDescription().contains("Nobody has changed");
  };
  shop.signal(SIGSTOP);
  console.press(QKeySequence("Alt+4"));
  EXPECT_FALSE(says_empty());
  shop.signal(SIGCONT);
  EXPECT_TRUE(soon(says_empty));
}

TEST_F(Unknowns, StacksThatWereNotReadAreNotCalledNone) {
  shop.signal(SIGSTOP);
  (new StacksDialog(console.session(), {orders}, &console.window()))->open();
  EXPECT_FALSE(console.find("Places").accessibleDescription().contains("no workers"));
  EXPECT_TRUE(soon([&] { return console.find("Take again").isEnabled(); }));
  EXPECT_FALSE(console.find("Places").accessibleDescription().contains("no workers"));
  shop.signal(SIGCONT);
}

TEST_F(Unknowns, WithoutEtcdThePoolIsNotCalledGone) {
  (new SharedDialog(console.session(), orders, {.values = {.max = 9}}, &console.window()))->open();
  EXPECT_TRUE(console.says("shared summary", "not connected"));
  EXPECT_FALSE(console.find("Instances").accessibleDescription().contains("gone"));
}

TEST_F(Unknowns, ConnectSaysWhyThereIsNoKey) {
  home.write("user.key", "not a key");
  console.press(QKeySequence("Ctrl+N"));
  EXPECT_TRUE(console.says("address error", "Your key cannot be read"));
}

TEST_F(Unknowns, WorkersOfAnEndedInstanceLeaveTheTotal) {
  const Shop second("b");
  ASSERT_TRUE(console.says("pool list", "All instances"));
  console.open({"shop", "", "orders"});
  console.press(QKeySequence("Alt+2"));
  second.write_line("hold 1");
  ASSERT_TRUE(console.says("Workers", "@b|held|"));
  second.signal(SIGKILL);
  EXPECT_TRUE(soon([&] { return !console.text("Workers").contains("@b"); }));
}

/// A pool of another library, which finishes tasks until it is told to fail.
struct Foreign : PoolAdapter {
  PoolDescription describe() override { return {.name = "foreign"}; }
  Settings settings() override { return {.core = 1, .max = 1}; }
  void apply(const Settings& /*change*/) override {}
  PoolStats stats(Detail /*detail*/) override {
    if (fails) throw std::runtime_error("no figures");
    PoolStats stats{.completed = done += 10};
    stats.wait_is_estimate = true;
    return stats;
  }

  std::atomic<bool> fails = false;
  std::atomic<std::int64_t> done = 0;
};

class ForeignPool : public ::testing::Test {
 protected:
  const PoolKey key{"shop", "a", "foreign"};
  TempHome home;
  std::shared_ptr<Foreign> pool = std::make_shared<Foreign>();
  Agent agent{{.app = "shop", .instance = "a"}};
  Publication publication = agent.publish(pool);
  Driver console;
};

TEST_F(ForeignPool, AnEstimatedWaitIsCalledSoInTheDetail) {
  console.open(key);
  console.press(QKeySequence("Alt+2"));
  EXPECT_TRUE(std::ranges::any_of(console.window().findChildren<QWidget*>(), [](QWidget* widget) {
    return widget->accessibleName() == "Estimated wait time";
  }));
}

TEST_F(ForeignPool, ItsLastThroughputLeavesTheTilesOnceItIsUnreadable) {
  const auto a_tile_has_a_rate = [&] {
    return std::ranges::any_of(console.window().findChildren<QLabel*>(),
                               [](QLabel* label) { return label->text().endsWith("/s"); });
  };
  ASSERT_TRUE(soon(a_tile_has_a_rate));
  pool->fails = true;
  ASSERT_TRUE(console.says("overview", "unreadable"));
  EXPECT_TRUE(soon([&] { return !a_tile_has_a_rate(); }));
}

}  // namespace
}  // namespace poolscope::testing
