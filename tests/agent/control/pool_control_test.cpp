#include "control/pool_control.hpp"

#include <random>

#include "agent/control/fake_pool.hpp"
#include "support/matchers.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

struct Control : ::testing::Test {
  FakePool pool;
  std::optional<PoolControl> control{std::in_place, pool, pool.description, "web-1"};
  Moment now{AgentTime(1h), WallTime(500'000h)};
  JournalRecord disk;

  Reply ask(Change change, const std::string& author = "alice") {
    change.revision = control->state()->revision;
    return control->execute(change, author, now);
  }
  bool applied(const Change& change, const std::string& author = "alice") {
    return ask(change, author).outcome == Outcome::applied;
  }
  void pass(Nanos time) {
    now = {now.clock + time, now.wall + time};
    control->refresh(now);
  }
  void restart(const Settings& in_code) {
    disk.fold_in(JournalRecord::from_line(control->take_record().to_line()));
    pool.values = in_code;
    control.emplace(pool, pool.description, "web-1");
    control->resume(disk, true, now);
  }
  const AuditEntry& last_entry() { return control->log().entries().back().entry; }

  const Settings code = pool.values;
};

TEST_F(Control, AChangeIsAppliedWholeAndLeavesTheRest) {
  ASSERT_TRUE(applied({.values = {.max = 32}}));
  EXPECT_EQ(pool.values, (Settings{.core = 8, .max = 32, .capacity = 500}));
  EXPECT_EQ(source_of(*control->state(), Setting::max), Layer::override);
  EXPECT_EQ(source_of(*control->state(), Setting::core), Layer::code);
  ASSERT_TRUE(applied({.values = {.core = 40, .max = 60}}));
  ASSERT_TRUE(applied({.values = {.core = 1, .max = 1}}));
  ASSERT_TRUE(applied({.action = Action::reset}));
  EXPECT_EQ(pool.values, code);
}

TEST_F(Control, ABadChangeIsRefusedWholeWithTheReason) {
  const std::pair<Settings, const char*> changes[] = {
      {{.core = 40, .capacity = 1}, "core=40 is above max=16"},
      {{.max = 1025, .capacity = 1}, "above the host's limit of 1024"},
      {{.max = 20, .capacity = unbounded}, "above the host's limit of 1000000"},
      {{.max = 20, .keep_alive = 1s}, "keep_alive cannot be changed"},
      {{.max = 20, .policy = Policy::block}, "policy cannot be changed"},
      {{}, "names no setting"}};
  for (const auto& [values, reason] : changes) {
    const Reply reply = ask({.values = values});
    EXPECT_EQ(reply.outcome, Outcome::refused);
    EXPECT_THAT(reply.reason, HasSubstr(reason));
    EXPECT_EQ(pool.values, code);
    EXPECT_EQ(last_entry().kind, EntryKind::refused);
  }
}

TEST_F(Control, TheValueInCodeIsAlwaysWithinTheLimits) {
  pool.description.limits.min_threads = 100;
  restart({.core = 1, .max = 2000, .capacity = unbounded});
  EXPECT_THAT(ask({.values = {.max = 99}}).reason, HasSubstr("below the host's limit of 100"));
  EXPECT_TRUE(applied({.values = {.max = 100}}));
  EXPECT_THAT(ask({.values = {.max = 2000}}).warnings, ElementsAre(HasSubstr("has no effect")));
  EXPECT_THAT(ask({.values = {.capacity = 10}}).reason, HasSubstr("--force"));
  EXPECT_TRUE(applied({.values = {.capacity = 10}, .force = true}));
}

TEST_F(Control, ASettingThatThePoolLacksIsNotBlamedOnTheLimits) {
  EXPECT_EQ(ask({.values = {.policy = Policy::block}}).reason,
            "policy cannot be changed: this pool has no such setting");
  restart({.max = 4, .policy = Policy::reject});
  EXPECT_THAT(ask({.values = {.policy = Policy::block}}).reason, HasSubstr("Limits::allow_policy"));
}

TEST_F(Control, APoolThatIgnoresOrThrowsGivesNoFalseSuccess) {
  pool.on_apply = [this](const Settings& change) { pool.values.max = change.max; };
  Reply reply = ask({.values = {.max = 20, .capacity = 9}});
  EXPECT_THAT(reply.reason, HasSubstr("it reported capacity=500"));
  EXPECT_EQ(pool.values, code);

  pool.on_apply = [](const Settings&) { throw std::runtime_error("not today"); };
  reply = ask({.values = {.max = 20}});
  EXPECT_THAT(reply.reason, HasSubstr("not today"));
  EXPECT_EQ(reply.state->settings.max, 16);
}

/// The program calls `configure({.max = 20})` while the agent is in `apply`.
struct RacingProgram : Control {
  enum class When { just_before, just_after };

  RacingProgram() {
    pool.in_code = code;
    restart(code);
  }

  void configure(When when) {
    pool.on_apply = [this, when](const Settings& change) {
      const bool racing = std::exchange(pool.in_code->max, 20) != 20;
      if (racing && when == When::just_before) pool.values.max = 20;
      pool.values = overlaid(pool.values, change);
      if (racing && when == When::just_after) pool.values.max = 20;
    };
  }
};

TEST_F(RacingProgram, AValueThatAChangeOvertookIsStillTheCode) {
  configure(When::just_before);
  ASSERT_TRUE(applied({.values = {.max = 32}}));
  pass(1s);
  EXPECT_EQ(pool.values.max, 32);
  EXPECT_EQ(control->state()->code.max, 20);
  ASSERT_TRUE(applied({.action = Action::reset}));
  EXPECT_EQ(pool.values.max, 20);
}

TEST_F(RacingProgram, AValueThatAResetOvertookComesBack) {
  ASSERT_TRUE(applied({.values = {.max = 32}}));
  configure(When::just_before);
  ASSERT_TRUE(applied({.action = Action::reset}));
  pass(1s);
  EXPECT_EQ(pool.values.max, 20);
  EXPECT_EQ(control->state()->settings.max, 20);
}

TEST_F(RacingProgram, AValueThatOvertookAChangeIsNotRolledBack) {
  configure(When::just_after);
  EXPECT_FALSE(applied({.values = {.max = 32, .capacity = 9}}));
  pass(1s);
  EXPECT_EQ(pool.values, (Settings{.core = 8, .max = 20, .capacity = 500}));
  EXPECT_EQ(control->state()->code.max, 20);
}

TEST_F(Control, TheSecondEngineerIsToldWhoChangedWhat) {
  const std::uint64_t seen = control->state()->revision;
  ASSERT_TRUE(applied({.values = {.max = 32}, .reason = "sale"}));
  const Reply reply = control->execute({.revision = seen, .values = {.max = 20}}, "bob", now);
  EXPECT_EQ(reply.outcome, Outcome::conflict);
  EXPECT_THAT(reply.reason, AllOf(HasSubstr("alice set max 16 → 32"), HasSubstr("sale")));
  EXPECT_EQ(pool.values.max, 32);
}

TEST_F(Control, OneDragIsOneEntryAndOneUndoStep) {
  ASSERT_TRUE(applied({.values = {.max = 17}}));
  for (const int max : {20, 30, 25}) ASSERT_TRUE(applied({.id = 5, .values = {.max = max}}));
  EXPECT_EQ(control->log().entries().size(), 2);
  EXPECT_EQ(describe(last_entry()), "alice set max 17 → 25");
  restart(code);
  ASSERT_TRUE(applied({.action = Action::undo}));
  EXPECT_EQ(pool.values.max, 17);
  ASSERT_TRUE(applied({.action = Action::undo}));
  EXPECT_EQ(pool.values, code);
  EXPECT_THAT(ask({.action = Action::undo}).reason, HasSubstr("no change to undo"));
}

TEST_F(Control, UndoRefusesWhatSomeoneHasChangedSince) {
  ASSERT_TRUE(applied({.values = {.max = 32}}));
  ASSERT_TRUE(applied({.values = {.max = 40}}, "bob"));
  EXPECT_THAT(ask({.action = Action::undo}).reason, HasSubstr("bob set max 32 → 40"));
  ASSERT_TRUE(applied({.action = Action::undo}, "bob"));
  ASSERT_TRUE(applied({.values = {.capacity = 9}}, "bob"));
  ASSERT_TRUE(applied({.action = Action::undo}));
  EXPECT_EQ(pool.values, (Settings{.core = 8, .max = 16, .capacity = 9}));
}

TEST_F(Control, ATrialRevertsUnlessItIsKeptInTime) {
  ASSERT_TRUE(applied({.values = {.max = 32}, .duration = 30s}));
  EXPECT_THAT(ask({.values = {.max = 9}, .duration = 1s}, "bob").reason,
              HasSubstr("alice is trying max=32"));
  pass(29s);
  EXPECT_EQ(pool.values.max, 32);
  pass(1s);
  EXPECT_EQ(pool.values, code);
  EXPECT_THAT(ask({.action = Action::keep}).reason, HasSubstr("no trial is running"));

  ASSERT_TRUE(applied({.values = {.max = 32}, .duration = 30s}));
  ASSERT_TRUE(applied({.action = Action::keep}));
  pass(1h);
  restart(code);
  EXPECT_EQ(pool.values.max, 32);
}

TEST_F(Control, ATrialIgnoresTheWallClockAndEndsWithItsProcess) {
  ASSERT_TRUE(applied({.values = {.max = 32}, .duration = 30s}));
  now.wall += 24h;
  pass(1s);
  EXPECT_EQ(pool.values.max, 32);
  restart(code);
  EXPECT_EQ(pool.values, code);
  EXPECT_EQ(last_entry().note, "its process ended");
}

TEST_F(Control, NewCodeWinsOverAnOverrideAndThatIsAudited) {
  ASSERT_TRUE(applied({.values = {.core = 9, .max = 32, .capacity = 900}}));
  restart({.core = 8, .max = 20, .capacity = 500});
  EXPECT_EQ(pool.values, (Settings{.core = 9, .max = 20, .capacity = 900}));
  EXPECT_EQ(last_entry().kind, EntryKind::override_dropped);

  pool.values.capacity = 50;
  pass(1s);
  EXPECT_EQ(last_entry().note, "the running program set it");
  restart(code);
  EXPECT_EQ(pool.values, (Settings{.core = 9, .max = 16, .capacity = 500}));
}

TEST_F(Control, StoredValuesThatNoLongerFitAreKeptButNotApplied) {
  ASSERT_TRUE(applied({.values = {.core = 12}}));
  const Settings smaller{.core = 8, .max = 10, .capacity = 500};
  restart(smaller);
  EXPECT_EQ(pool.values, smaller);
  EXPECT_THAT(control->state()->problems, ElementsAre(HasSubstr("core=12 is above max=10")));
  restart(code);
  EXPECT_EQ(pool.values.core, 12);
}

TEST_F(Control, AnOverrideOfWhatTheProgramSetLaterSurvivesARestart) {
  pool.values.max = 24;
  pass(1s);
  ASSERT_TRUE(applied({.values = {.max = 64}}));
  restart(code);
  EXPECT_EQ(pool.values.max, 64);
}

TEST_F(Control, AChangeThatIsAlreadySoStillReplacesWhatAReplicaStored) {
  for (const Change& change : {Change{.action = Action::reset}, Change{.values = {.max = 16}}}) {
    disk.overrides[Setting::max] = Override{32, 16, "bob"};
    ASSERT_TRUE(applied(change));
    restart(code);
    EXPECT_EQ(pool.values, code);
  }
}

TEST_F(Control, ATrialThatThePoolWillNotRevertSaysSoAndIsRevertedLater) {
  ASSERT_TRUE(applied({.values = {.max = 32}, .duration = 30s}));
  const auto willing =
      std::exchange(pool.on_apply, [](const Settings&) { throw std::runtime_error("not today"); });
  pass(30s);
  EXPECT_THAT(control->state()->problems, ElementsAre(HasSubstr("not reverted yet: not today")));
  pool.on_apply = willing;
  pass(1s);
  EXPECT_EQ(pool.values, code);
  EXPECT_THAT(control->state()->problems, IsEmpty());
}

TEST_F(Control, ResetTakesBackWhatAnEarlierAgentLeft) {
  pool.in_code = code;
  restart({.core = 8, .max = 32, .capacity = 500});
  ASSERT_TRUE(applied({.action = Action::reset}));
  EXPECT_EQ(pool.values, code);
}

TEST_F(Control, AChangeThatCannotBeReadBackIsTakenBack) {
  pool.on_settings = [this] {
    if (pool.values != code) throw std::bad_alloc();
  };
  EXPECT_FALSE(applied({.values = {.max = 32}, .duration = 30s}));
  EXPECT_EQ(pool.values, code);
}

TEST_F(Control, ASharedCapacityDoesNotBoundAQueueThatANewReleaseLeftUnbounded) {
  pool.values.capacity = unbounded;
  control.emplace(pool, pool.description, "web-1");
  const Settings shared{.capacity = 100};
  control->resume({.shared = shared}, true, now,
                  {.source = "etcd", .value = SharedValue{.settings = shared}});
  EXPECT_EQ(pool.values.capacity, Capacity(unbounded));
  EXPECT_THAT(control->state()->problems, ElementsAre(HasSubstr("unbounded in code")));
}

TEST_F(Control, RefusalsCannotPushChangesOutOfTheLog) {
  ASSERT_TRUE(applied({.values = {.max = 32}}));
  for (int i = 0; i < 700; ++i) ask({.values = {.max = 5000}}, "bob");
  EXPECT_EQ(control->log().entries().size(), 1 + AuditLog::minor_quota);
  EXPECT_EQ(control->log().entries().front().entry.author, "alice");
  for (int i = 0; i < 600; ++i) ask({.values = {.max = 20 + i}});
  EXPECT_EQ(control->log().entries().size(), AuditLog::change_quota + AuditLog::minor_quota);
}

TEST_F(Control, ASilenceIsAuditedOutlivesARestartAndEndsByItself) {
  ASSERT_TRUE(applied({.action = Action::silence, .duration = 1h, .reason = "load test"}));
  EXPECT_EQ(last_entry().kind, EntryKind::silence);
  restart(code);
  ASSERT_TRUE(control->state()->silence);
  EXPECT_EQ(control->state()->silence->author, "alice");
  pass(1h);
  EXPECT_FALSE(control->state()->silence);
}

TEST_F(Control, WhateverPeopleDoARestartGivesWhatWasInForceBeneathTheTrial) {
  std::mt19937 random(4);
  const auto any = [&](int below) { return static_cast<int>(random() % below); };
  for (int step = 0; step < 600; ++step) {
    Change change{.action = any(2) == 0 ? Action::set : static_cast<Action>(any(5))};
    if (any(2) == 0) change.values.core = any(20);
    if (any(2) == 0) change.values.max = 1 + any(24);
    if (any(3) == 0) change.duration = 10s;
    if (any(2) == 0) change.settings = {static_cast<Setting>(any(3))};
    const Settings before = pool.values;
    const Reply reply = ask(change, any(2) == 0 ? "alice" : "bob");
    if (reply.outcome != Outcome::applied) {
      ASSERT_EQ(pool.values, before) << step;
    }
    ASSERT_EQ(only(reply.state->settings, settings_in(code)), pool.values) << step;
    ASSERT_FALSE(find_problem(pool.values)) << step;
    if (any(20) != 0) continue;
    pass(10s);
    const Settings lasting = pool.values;
    restart(code);
    ASSERT_EQ(pool.values, lasting) << step;
  }
}

}  // namespace
}  // namespace poolscope::testing
