#include <QApplication>
#include <QWheelEvent>
#include <csignal>

#include "app/console/shop.hpp"

namespace poolscope::testing {
namespace {

using Sliders = OneShop;

TEST_F(Sliders, AnIncreaseAppliesDuringTheDragAndTheWholeDragIsOneUndoStep) {
  console.enter("Reason, for the audit log", "<b>busy</b> day");
  console.grab("max");
  console.drag_to(12);
  ASSERT_TRUE(reaches(Setting::max, 12));
  console.drag_to(32);
  console.release();
  ASSERT_TRUE(reaches(Setting::max, 32));
  EXPECT_TRUE(console.says("max source", "override"));

  console.press(QKeySequence("Alt+4"));
  ASSERT_TRUE(console.says("Audit log", "max 4 → 32|<b>busy</b> day"));
  EXPECT_FALSE(console.text("Audit log").contains('\n'));

  console.press(QKeySequence::Undo);
  EXPECT_TRUE(reaches(Setting::max, 4));
  EXPECT_TRUE(console.says("max source", "from the code"));
}

TEST_F(Sliders, ADecreaseAppliesOnceTheHandleRests) {
  console.grab("capacity");
  console.drag_to(5);
  EXPECT_EQ(console.text("capacity box"), "5");
  EXPECT_TRUE(reaches(Setting::capacity, 5));
  console.release();
}

TEST_F(Sliders, CorePushesMaxAndMaxPushesCore) {
  console.grab("core");
  console.drag_to(10);
  console.release();
  ASSERT_TRUE(reaches(Setting::core, 10));
  EXPECT_EQ(settings().max, 10);
  console.enter("max box", " 3 ");
  ASSERT_TRUE(reaches(Setting::max, 3));
  EXPECT_EQ(settings().core, 3);
}

TEST_F(Sliders, EscapeRestoresTheValueAndItsSource) {
  console.grab("core");
  console.drag_to(20);
  ASSERT_TRUE(reaches(Setting::core, 20));
  console.press(Qt::Key_Escape);
  console.drag_to(40);
  console.release();
  ASSERT_TRUE(reaches(Setting::core, 2));
  EXPECT_EQ(settings().max, 4);
  EXPECT_TRUE(console.state(orders).overrides.empty());
}

TEST_F(Sliders, TheWheelChangesNothingAndArrowKeysDo) {
  for (const char* name : {"max slider", "max box", "growth box"}) {
    QWidget& editor = console.find(name);
    editor.setFocus();
    QWheelEvent wheel({5, 5}, {}, {}, {0, -360}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&editor, &wheel);
  }
  console.find("capacity slider").setFocus();
  console.press(Qt::Key_Right);
  ASSERT_TRUE(reaches(Setting::capacity, 20));
  EXPECT_EQ(settings_in(values_of(console.state(orders).overrides)),
            std::vector{Setting::capacity});
}

TEST_F(Sliders, ARefusalGivesItsReasonAndLeavesTheTrueValue) {
  console.enter("max box", "5000");
  EXPECT_TRUE(console.says("max status", "Refused"));
  EXPECT_TRUE(console.says("tuning message", "1024"));
  EXPECT_EQ(console.text("max box"), "4");
  console.enter("keep_alive box", "3000");
  EXPECT_TRUE(console.says("tuning message", "unit"));
  EXPECT_EQ(console.text("keep_alive box"), "60s");
  EXPECT_FALSE(console.find("policy box").isEnabled());
}

TEST_F(Sliders, ThresholdsAreEditableAndResetRemovesTheOverride) {
  console.enter("alarm.queue box", "35%");
  ASSERT_TRUE(reaches(Setting::alarm_queue, 350'000));
  console.click("Export");
  EXPECT_TRUE(console.says("Export the settings", "queue"));
  console.click("Close");
  console.click("Reset alarm.queue");
  EXPECT_TRUE(reaches(Setting::alarm_queue, 800'000));
}

TEST_F(Sliders, TheyFollowOthersAndNeverOverwriteWhatWasNotSeen) {
  ASSERT_EQ(ctl({"set", "shop/orders", "max=9"}).status, 0);
  ASSERT_TRUE(console.says("max box", "9"));
  console.grab("max");
  ASSERT_EQ(ctl({"set", "shop/orders", "max=6", "--reason", "mine first"}).status, 0);
  console.drag_to(64);
  console.release();
  EXPECT_TRUE(console.says("tuning message", "mine first"));
  EXPECT_TRUE(console.says("max box", "6"));
  EXPECT_EQ(settings().max, 6);
}

TEST_F(Sliders, BoundingAnUnboundedQueueTakesAConfirmation) {
  const PoolKey mail{"shop", "a", "mail"};
  console.open(mail);
  console.enter("capacity box", "500");
  ASSERT_TRUE(console.says("tuning message", "Bound this queue?"));
  console.click("Cancel");
  EXPECT_EQ(console.text("capacity box"), "unbounded");
  console.enter("capacity box", "600");
  console.click("Bound it");
  EXPECT_TRUE(soon([&] { return console.state(mail).settings.capacity == Capacity(600); }));
}

TEST_F(Sliders, AStoppedAgentIsPendingThenStaleThenLiveAgain) {
  shop.signal(SIGSTOP);
  console.enter("max box", "8");
  EXPECT_EQ(console.text("max status"), "Pending");
  EXPECT_TRUE(console.says("link state", "Stale"));
  EXPECT_TRUE(console.says("max status", "No reply"));
  EXPECT_EQ(console.text("max box"), "4");
  EXPECT_FALSE(console.find("max slider").isEnabled());
  shop.signal(SIGCONT);
  EXPECT_TRUE(console.says("link state", "Live"));
  EXPECT_TRUE(console.says("tuning message", "not applied"));
  shop.close_input();
  EXPECT_TRUE(console.says("link state", "Ended"));
}

TEST_F(Sliders, TheNextSampleSettlesAResetThatGotNoReply) {
  ASSERT_EQ(ctl({"set", "shop/orders", "core=0"}).status, 0);
  for (const char* button : {"Reset core", "Reset all"}) {
    ASSERT_TRUE(console.says("core source", "override"));
    shop.signal(SIGSTOP);
    console.click(button);
    EXPECT_TRUE(console.says("tuning message", "No reply"));
    shop.signal(SIGCONT);
    EXPECT_TRUE(console.says("tuning message", "not applied")) << button;
    EXPECT_EQ(console.text("core status"), "Refused");
  }
}

TEST_F(Sliders, TheLockMakesTheConsoleReadOnly) {
  console.enter("max box", "8");
  ASSERT_TRUE(reaches(Setting::max, 8));
  console.press(QKeySequence("Ctrl+L"));
  EXPECT_TRUE(console.says("read-only reason", "locked"));
  EXPECT_FALSE(console.find("max slider").isEnabled());
  console.press(QKeySequence::Undo);
  EXPECT_TRUE(console.says("toast", "locked"));
  console.press(QKeySequence("Ctrl+L"));
  EXPECT_TRUE(console.find("max slider").isEnabled());
  EXPECT_EQ(settings().max, 8);
}

TEST_F(Sliders, ATrialIsDraftedCountedDownAndKept) {
  console.click("Trial");
  console.grab("max");
  console.drag_to(16);
  console.release();
  EXPECT_EQ(console.text("max status"), "Draft");
  console.click("10m");
  console.click("Start trial");
  ASSERT_TRUE(console.says("trial", "reverts in 9:"));
  EXPECT_TRUE(console.state(orders).overrides.empty());
  console.click("Keep");
  ASSERT_TRUE(soon([&] { return !console.state(orders).trial; }));
  EXPECT_EQ(console.state(orders).overrides.at(Setting::max).value, 16);
}

TEST_F(Sliders, AChangeToManyGoesFromReviewOverACanaryToRetryAndRollBack) {
  const Shop second("b");
  const Shop third("c");
  const auto max_on = [&](const char* instance) {
    return console.state({"shop", instance, "orders"}).settings.max;
  };
  ASSERT_EQ(ctl({"set", "shop@c/orders", "max=6"}).status, 0);
  ASSERT_TRUE(soon([&] {
    return console.session().members({"shop", "", "orders"}).size() == 3 && max_on("c") == 6;
  }));
  console.open({"shop", "", "orders"});
  EXPECT_TRUE(console.says("max source", "differs: 4, 6"));

  console.enter("max box", "20");
  console.click("Review…");
  ASSERT_TRUE(console.says("Instances", "c|max 6 → 20|Not sent"));
  console.click_row("Instances", "b|");
  console.click("Try on b first");
  ASSERT_TRUE(console.says("rollout summary", "1 of 3"));
  EXPECT_EQ(max_on("a"), 4);
  EXPECT_EQ(max_on("b"), 20);

  ASSERT_EQ(ctl({"set", "shop@c/orders", "max=7"}).status, 0);
  console.click("Apply to the other 2");
  ASSERT_TRUE(console.says("Instances", "c|max 7 → 20|Conflict"));
  console.click("Retry 1 failed");
  ASSERT_TRUE(console.says("rollout summary", "3 of 3"));
  console.click("Roll back");
  ASSERT_TRUE(soon([&] { return max_on("a") == 4 && max_on("b") == 4 && max_on("c") == 7; }));
}

}  // namespace
}  // namespace poolscope::testing
