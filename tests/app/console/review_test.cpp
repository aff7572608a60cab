// The review of a change to many instances.

#include <QLineEdit>

#include "app/console/shop.hpp"
#include "console/tuning/rollout_dialog.hpp"

namespace poolscope::testing {
namespace {

class Review : public OneShop {
 protected:
  Review() {
    EXPECT_TRUE(soon([&] { return console.session().members(all).size() == 2; }));
  }

  void review(const Change& change) const {
    (new RolloutDialog(console.session(), all, change, &console.window()))->open();
  }

  const PoolKey all{"shop", "", "orders"};
  Shop second{"b"};
};

TEST_F(Review, TheCanaryButtonForgetsAnInstanceThatASearchHides) {
  review({.values = {.max = 20}});
  console.click_row("Instances", "b|");
  ASSERT_TRUE(console.shown("Try on b first"));
  console.find<QLineEdit>("Search").setText("nothing");
  EXPECT_FALSE(console.shown("Try on b first"));
}

TEST_F(Review, UndoReachesOnlyThePoolsThatWereSentTheChange) {
  review({.values = {.max = 20}});
  EXPECT_TRUE(console.session().changed().empty());
  console.click("Try on a first");
  EXPECT_EQ(console.session().changed(), std::set{orders});
}

TEST_F(Review, ATrialThatHasRevertedIsNoLongerInForce) {
  review({.values = {.max = 20}, .duration = std::chrono::seconds(1)});
  console.click("Apply to all 2");
  EXPECT_TRUE(console.says("Instances", "a|max 4 → 20|Trial ended"));
  EXPECT_TRUE(console.says("rollout summary", "0 of 2"));
  EXPECT_FALSE(console.find("Roll back").isEnabled());
}

}  // namespace
}  // namespace poolscope::testing
