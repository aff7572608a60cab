#include "model/packing.hpp"
#include "support/matchers.hpp"
#include "telemetry/pool_telemetry.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

/// What a pool does in each reading.
struct Load {
  std::int64_t active = 0;
  std::int64_t queued = 0;
  std::int64_t rejected = 0;
  std::int64_t completed = 1;
  Nanos oldest_wait{};
};

/// Verdicts must not depend on how often the pool is read, which is the parameter.
struct Telemetry : ::testing::TestWithParam<int> {
  Settings settings{.core = 10, .max = 10, .capacity = 100};
  PoolTelemetry telemetry;
  Nanos time = 1000h;
  Nanos wall_clock_step{};
  PoolStats stats{.threads = 10, .completed = 0, .rejected = 0};

  /// The alarms that fire at the end.
  std::string run(Nanos length, const Load& load) {
    const std::chrono::milliseconds step(GetParam());
    const auto state =
        std::make_shared<PoolState>(PoolState{.settings = with_default_alarms(settings)});
    for (const Nanos end = time + length; time < end;) {
      time += step;
      stats.active = load.active;
      stats.queued = load.queued;
      stats.oldest_wait = load.oldest_wait;
      *stats.completed += load.completed;
      *stats.rejected += load.rejected;
      for (WorkerStats& worker : stats.workers) *worker.running_for += step;
      telemetry.add({.clock = AgentTime(time),
                     .time = WallTime(time + wall_clock_step),
                     .stats = stats,
                     .state = state});
    }
    std::string names;
    for (const Alarm& alarm : telemetry.latest().alarms) {
      names += (names.empty() ? "" : " ") + std::string(name_of(alarm.kind));
    }
    return names;
  }
};

INSTANTIATE_TEST_SUITE_P(EveryMs, Telemetry, ::testing::Values(100, 1000));

TEST_P(Telemetry, EachAlarmHasItsOwnThreshold) {
  settings.alarm = {.activity = 0.9, .queue = 0.3};
  EXPECT_EQ(run(10s, {.active = 5, .queued = 40}), "queue");
  EXPECT_EQ(describe(telemetry.latest().alarms.at(0)),
            "40% of the queue is in use (threshold 30%)");
  EXPECT_EQ(run(10s, {.active = 9, .queued = 1}), "activity");
}

TEST_P(Telemetry, AnAlarmNeitherFlapsNorSticks) {
  for (int i = 0; i < 5; ++i) EXPECT_EQ(run(3s, {.queued = 90}) + run(1s, {}), "");
  EXPECT_EQ(run(7s, {.queued = 90}), "queue");
  for (int i = 0; i < 5; ++i) EXPECT_EQ(run(3s, {}) + run(1s, {.queued = 90}), "queuequeue");
  EXPECT_EQ(run(7s, {}), "");
}

TEST_P(Telemetry, ARejectionFiresAtOnceAndTurningItOffClearsAtOnce) {
  run(2s, {});
  EXPECT_EQ(run(1ms, {.rejected = 1}), "rejections");
  settings.alarm.rejections = off;
  EXPECT_EQ(run(1ms, {.rejected = 1}), "");
}

TEST_P(Telemetry, IdlePoolsAndEndlessLoopsRaiseNothing) {
  settings = {.core = 0, .max = 1, .capacity = 0};
  EXPECT_EQ(run(20s, {.completed = 0}), "");
  stats.workers = {{.running_for = 0s}};
  for (int i = 0; i < 20; ++i) EXPECT_EQ(run(1s, {.active = 1, .completed = 0}), "");
}

TEST_P(Telemetry, AHungTaskIsNamedWhileItStillRuns) {
  settings.alarm.run = 1s;
  run(2s, {});
  stats.workers = {{.task = "charge", .running_for = 0s}};
  ASSERT_EQ(run(2s, {.active = 1, .completed = 0}), "run");
  EXPECT_EQ(telemetry.latest().alarms[0].task, "charge");
}

TEST_P(Telemetry, AWaitCountsBeforeItsTaskStarts) {
  settings.alarm.wait = 500ms;
  EXPECT_EQ(run(7s, {.queued = 1, .oldest_wait = 400ms}), "");
  EXPECT_EQ(run(7s, {.queued = 1, .oldest_wait = 600ms}), "wait");
}

TEST_P(Telemetry, OnAnUnboundedQueueOnlyGrowthIsAnAlarm) {
  settings.capacity = unbounded;
  std::string alarms;
  for (int second = 1; second <= 8; ++second) alarms = run(1s, {.queued = 100L * second});
  EXPECT_EQ(alarms, "queue");
  EXPECT_EQ(run(10s, {.queued = 700}), "");
}

TEST_P(Telemetry, ThePastIsBoundedAndKeepsASpikeWithItsAlarm) {
  run(2s, {});
  run(1ms, {.queued = 77, .rejected = 5});
  EXPECT_EQ(telemetry.latest().minute_peak_queued, 77);
  run(15min, {});
  EXPECT_EQ(telemetry.latest().minute_peak_queued, 0);

  const std::vector<Slice> past = unpack_slices(telemetry.past().since({})).value();
  EXPECT_LT(past.size(), 620);
  Slice all;
  for (const Slice& slice : past) {
    EXPECT_GE(slice.start, all.end);
    append(all, slice);
  }
  EXPECT_EQ(all.peak_queued, 77);
  EXPECT_EQ(all.rejected, 5);
  EXPECT_EQ(all.alarms, mask_of(AlarmKind::rejections));
  EXPECT_NEAR(seconds_in(all.covered), 902, 2);
}

TEST_P(Telemetry, ThePastSinceATimeIsAsFineAsWhatIsKept) {
  run(20min, {});
  const auto since = [&](Nanos ago) {
    return unpack_slices(telemetry.past().since(WallTime(time - ago))).value();
  };
  EXPECT_THAT(since(0s), ::testing::IsEmpty());
  EXPECT_EQ(since(90s).size(), 90);
  const std::vector<Slice> both_grains = since(15min);
  EXPECT_NEAR(seconds_in(both_grains.front().covered), 60, 1);
  EXPECT_NEAR(seconds_in(both_grains.back().end - both_grains.front().start), 930, 31);
}

TEST_P(Telemetry, ThePastGoesOnAfterTheWallClockStepsBack) {
  run(5min, {});
  wall_clock_step = -2min;
  run(10s, {.queued = 77});
  const std::vector<Slice> past = unpack_slices(telemetry.past().since({})).value();
  EXPECT_EQ(past.back().peak_queued, 77);
  EXPECT_NEAR(seconds_in(past.back().end - past.front().start), 190, 2);
}

}  // namespace
}  // namespace poolscope::testing
