#include <cmath>
#include <string>

#include <gmock/gmock.h>

#include "app/diagnosis/simulated_pool.hpp"
#include "core/diagnosis/queueing.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A finding's name, "healthy" or "too early".
std::string verdict(const Diagnosis& diagnosis) {
  if (!diagnosis.findings.empty()) return std::string(name_of(diagnosis.findings[0].kind));
  return diagnosis.enough_data ? "healthy" : "too early";
}

std::string verdict(const SimulatedPool& pool) { return verdict(pool.diagnosis()); }
Finding finding(const SimulatedPool& pool) { return pool.diagnosis().findings.at(0); }

Settings fixed_size(std::int64_t threads, Capacity capacity) {
  return {.core = threads, .max = threads, .capacity = capacity};
}

/// Judged from the slices alone: nothing is lost, and the p95 wait is within three run times.
bool copes(const SimulatedPool& pool, std::size_t seconds) {
  Slice recent;
  for (const Slice& slice : std::span(pool.slices).last(seconds)) append(recent, slice);
  return *recent.rejected * 1000 <= *recent.submitted &&
         *recent.wait.percentile(0.95) <= 3 * *recent.run.mean();
}

TEST(Queueing, MatchesTheClosedFormsForOneAndTwoThreads) {
  const Workload half{.demand = 0.5};
  EXPECT_NEAR(half.wait_chance(1), 0.5, 1e-12);
  EXPECT_NEAR(half.p95_wait(1), std::log(10) / 0.5, 1e-12);
  EXPECT_NEAR(half.loss(1, 2), 0.5 * 0.125 / (1 - 0.0625), 1e-12);
  const Workload one{.demand = 1};
  EXPECT_NEAR(one.wait_chance(2), 1.0 / 3, 1e-12);
  EXPECT_NEAR(one.loss(2, 0), 0.2, 1e-12);
}

TEST(Diagnosis, AdviceEndsTheWaitingWithAtMostHalfAgainTheFewestThreads) {
  int seed = 0;
  for (const double length : {0.02, 0.1, 0.5}) {
    for (const double demand : {1.4, 2.6, 5.5, 12.0, 24.0}) {
      for (const bool regular : {false, true}) {
        SCOPED_TRACE(testing::Message() << length << " s, demand " << demand << ", " << regular);
        const auto make = [&](const Settings& settings) {
          SimulatedPool pool(settings, demand / length, length, ++seed);
          pool.regular = regular;
          if (regular) pool.length = [=](auto&, auto) { return length; };
          return pool;
        };
        const int seconds = static_cast<int>(std::max(10.0, 1500 * length / demand));
        auto fewest = static_cast<std::int64_t>(demand) + 1;
        while (!copes(make(fixed_size(fewest, unbounded)).run(seconds), seconds)) ++fewest;

        SimulatedPool pool = make(fixed_size(std::lround(demand / 2), 40));
        const Finding found = finding(pool.run(seconds));
        ASSERT_EQ(found.kind, FindingKind::undersized);
        EXPECT_LE(2 * found.advice->max.value(), 3 * fewest) << found.evidence;
        pool.configure(*found.advice);
        EXPECT_TRUE(copes(pool.run(2 * seconds), seconds)) << found.remedy;
        EXPECT_EQ(verdict(pool), "healthy");
      }
    }
  }
}

TEST(Diagnosis, FindsNothingInHealthyPoolsAtAnyMoment) {
  int seed = 0;
  for (const double length : {0.02, 0.3, 2.0}) {
    for (const std::int64_t threads : {1, 2, 4, 12}) {
      for (const double load : {0.05, 0.3, 0.5}) {
        SimulatedPool pool(fixed_size(threads, 1024), load * static_cast<double>(threads) / length,
                           length, ++seed);
        for (int moment = 0; moment < 10; ++moment) {
          EXPECT_THAT(verdict(pool.run(7)), testing::AnyOf("healthy", "too early"))
              << length << " s, " << threads << " threads, load " << load;
        }
      }
    }
  }
}

TEST(Diagnosis, GivesNoAdviceOnThinData) {
  SimulatedPool young(fixed_size(2, 10), 500, 0.02);
  EXPECT_EQ(verdict(young), "too early");
  EXPECT_EQ(verdict(young.run(3)), "too early");
  EXPECT_EQ(verdict(young.run(3)), "undersized");

  SimulatedPool slow(fixed_size(1, 1), 2, 1);
  EXPECT_EQ(verdict(slow.run(10)), "too early");
  EXPECT_EQ(verdict(slow.run(100)), "undersized");

  EXPECT_EQ(verdict(SimulatedPool(fixed_size(64, 0), 0, 1).run(100)), "healthy");
}

TEST(Diagnosis, SizesForAnOverloadThatBeganWithinTheMinute) {
  SimulatedPool pool(fixed_size(4, 100), 0, 0.05);
  pool.rate = [](double time) { return time < 100 ? 20 : 200; };
  const Finding found = finding(pool.run(108));
  EXPECT_EQ(found.kind, FindingKind::undersized);
  EXPECT_EQ(found.severity, Severity::critical);
  EXPECT_NEAR(found.figures.demand, 10, 1.5);
}

TEST(Diagnosis, ALongQueueHidesMaxAndItsBacklogIsNotHeldAgainstTheCure) {
  SimulatedPool pool({.core = 2, .max = 32, .capacity = 100'000}, 100, 0.05);
  const Finding found = finding(pool.run(20));
  EXPECT_EQ(found.kind, FindingKind::queue_hides_max);
  EXPECT_THAT(found.evidence, HasSubstr("max=32 is never used"));
  ASSERT_THAT(settings_in(*found.advice), testing::ElementsAre(Setting::core));
  pool.configure(*found.advice);
  EXPECT_EQ(verdict(pool.run(15)), "too early");
  EXPECT_EQ(verdict(pool.run(80)), "healthy");
}

TEST(Diagnosis, ABacklogCountsThoughNothingMoreArrives) {
  SimulatedPool pool({.core = 2, .max = 32, .capacity = 100'000}, 0, 0.05);
  pool.rate = [](double time) { return time < 1 ? 20'000 : 0; };
  const Finding found = finding(pool.run(90));
  EXPECT_EQ(found.kind, FindingKind::queue_hides_max);
  EXPECT_THAT(found.evidence, HasSubstr("a backlog of"));
  pool.configure(*found.advice);
  EXPECT_EQ(pool.run(62).latest().stats.queued, 0);
}

TEST(Diagnosis, AResizeThatIsTooSmallIsFoundAgain) {
  SimulatedPool pool(fixed_size(2, unbounded), 200, 0.05);
  pool.run(10).configure({.core = 5, .max = 5});
  EXPECT_EQ(verdict(pool.run(2)), "too early");
  EXPECT_EQ(verdict(pool.run(8)), "undersized");
  EXPECT_FALSE(finding(pool).advice->capacity);
}

TEST(Diagnosis, JudgesAnEarlierMomentByTheSettingsOfThatMoment) {
  SimulatedPool pool(fixed_size(2, 100), 200, 0.05);
  pool.run(20).configure({.core = 14, .max = 14});
  EXPECT_EQ(verdict(pool.run(20)), "healthy");
  const Diagnosis then = diagnose(std::span(pool.slices).first(20), pool.latest());
  EXPECT_EQ(verdict(then), "undersized");
  EXPECT_EQ(then.findings.at(0).figures.max, 2);
}

TEST(Diagnosis, APoolThatGrowsThreadsFirstNeedsOnlyMax) {
  SimulatedPool pool({.core = 1, .max = 2, .capacity = 500, .growth = Growth::threads_first}, 100,
                     0.05);
  EXPECT_THAT(settings_in(*finding(pool.run(20)).advice), testing::ElementsAre(Setting::max));
}

TEST(Diagnosis, AdvisesNoThreadsForWorkThatNeedsCpus) {
  SimulatedPool pool(fixed_size(4, 100), 200, 0.05);
  pool.cpu_share = 0.95;
  EXPECT_EQ(verdict(pool.run(10)), "cpu-bound");
  EXPECT_FALSE(finding(pool).advice);
}

TEST(Diagnosis, SeesADownstreamLimitAndDoesNotForgetItAfterGoingBack) {
  SimulatedPool pool(fixed_size(4, 100), 150, 0);
  pool.length = [](auto&, std::int64_t running) { return 0.01 * static_cast<double>(running); };
  ASSERT_EQ(verdict(pool.run(10)), "undersized");
  pool.configure(*finding(pool).advice);

  const Finding found = finding(pool.run(10));
  EXPECT_EQ(found.kind, FindingKind::downstream_limited);
  EXPECT_NEAR(found.figures.earlier_active, 4, 0.1);
  EXPECT_NEAR(found.figures.throughput, found.figures.earlier_throughput, 5);
  EXPECT_EQ(found.advice, Settings({.core = 4, .max = 4}));

  pool.configure(*found.advice);
  EXPECT_EQ(verdict(pool.run(10)), "downstream-limited");
  EXPECT_FALSE(finding(pool).advice);
}

TEST(Diagnosis, AServiceThatGotSlowerIsNoDownstreamLimit) {
  SimulatedPool pool({.core = 4, .max = 8, .capacity = 20}, 100, 0.02);
  pool.run(20).length = [](auto&, auto) { return 0.15; };
  EXPECT_EQ(verdict(pool.run(15)), "undersized");
}

TEST(Diagnosis, AdvisesTheCapacityThatAbsorbsBursts) {
  for (const double burst : {150, 400, 1000}) {
    SimulatedPool pool({.core = 2, .max = 8, .capacity = 50}, 0, 0.02);
    pool.rate = [=](double time) { return std::fmod(time, 6) < 0.1 ? burst * 10 : 5; };
    const Finding found = finding(pool.run(30));
    ASSERT_EQ(found.kind, FindingKind::bursty) << burst;
    EXPECT_FALSE(found.advice->max);
    EXPECT_LE(found.advice->capacity->limit(), 1.5 * burst);
    pool.configure(*found.advice);
    const auto rejected = pool.latest().stats.rejected;
    EXPECT_EQ(verdict(pool.run(30)), "healthy");
    EXPECT_EQ(pool.latest().stats.rejected, rejected);
  }
}

TEST(Diagnosis, NamesStuckTasksButNotAnEndlessOneThatHoldsNothingUp) {
  SimulatedPool pool(fixed_size(4, 100), 50, 0.02);
  pool.run(10).length = [](auto&, auto) { return 1e9; };
  const Finding found = finding(pool.run(7));
  EXPECT_EQ(found.kind, FindingKind::stuck);
  EXPECT_EQ(found.figures.stuck_workers, 4);
  EXPECT_THAT(found.evidence, HasSubstr("in \"call\""));
  EXPECT_FALSE(found.advice);

  SimulatedPool loop(fixed_size(1, 100), 0, 1e9);
  loop.regular = true;
  loop.rate = [](double time) { return time < 1.5 ? 1 : 0; };
  EXPECT_EQ(verdict(loop.run(100)), "healthy");
  loop.configure({.alarm = {.run = 10s}});
  EXPECT_EQ(verdict(loop.run(1)), "stuck");
}

TEST(Diagnosis, ShrinksAnOversizedPoolToWhatItsPeaksNeed) {
  SimulatedPool pool(fixed_size(100, 1024), 100, 0.02);
  EXPECT_EQ(verdict(pool.run(10)), "healthy");
  const Finding found = finding(pool.run(50));
  EXPECT_EQ(found.kind, FindingKind::oversized);
  EXPECT_EQ(found.severity, Severity::notice);
  EXPECT_EQ(found.advice->core, found.figures.peak_active);
}

TEST(Diagnosis, StaysWithinWhatTheHostAllows) {
  SimulatedPool pool(fixed_size(2, 10), 400, 0.05);
  pool.state.limits = {.max_threads = 8, .max_capacity = 20};
  Finding found = finding(pool.run(10));
  EXPECT_EQ(found.advice, fixed_size(8, 20));
  EXPECT_TRUE(found.limited);

  pool.state.fixed = {{Setting::max, "fixed"}, {Setting::capacity, "fixed"}};
  found = finding(pool.run(1));
  EXPECT_FALSE(found.advice);
  EXPECT_THAT(found.remedy, HasSubstr("does not allow"));
}

TEST(Diagnosis, MakesUpForAHandOffQueueThatIsFixedWithThreads) {
  SimulatedPool pool(fixed_size(4, 0), 160, 0.05);
  pool.state.fixed = {{Setting::capacity, "a SynchronousQueue"}};
  pool.configure(*finding(pool.run(20)).advice);
  EXPECT_TRUE(copes(pool.run(100), 100));
}

TEST(Diagnosis, ReckonsTimesForAPoolThatHasOnlyGaugesAndCounts) {
  SimulatedPool pool(fixed_size(2, unbounded), 100, 0.05);
  for (Slice& slice : pool.run(20).slices) {
    slice.wait = slice.run = {};
    slice.oldest_wait = slice.longest_run = std::nullopt;
    slice.cpu_share = std::nullopt;
  }
  const Finding found = finding(pool);
  EXPECT_EQ(found.kind, FindingKind::undersized);
  EXPECT_NEAR(found.figures.demand, 5, 0.5);
  EXPECT_THAT(found.evidence, testing::Not(HasSubstr("blocked")));
}

TEST(Queueing, AbsurdFiguresTakeNoTime) {
  const Workload absurd{.demand = 1e15};
  EXPECT_EQ(absurd.capacity_needed(2'000'000'000'000'000), 0);
}

}  // namespace
}  // namespace poolscope
