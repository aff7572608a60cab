// What the console does not know, or knows no longer, it does not state.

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

}  // namespace
}  // namespace poolscope::testing
