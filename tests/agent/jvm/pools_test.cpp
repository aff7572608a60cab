// What the agent finds, measures and changes, on the JDK's own pools.

#include <random>

#include <nlohmann/json.hpp>

#include "agent/jvm/fixture.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Ge;
using ::testing::Key;
using ::testing::Le;
using JavaPools = JvmTest;

TEST_F(JavaPools, FindsAndNamesThoseThatExistAndThoseMadeLater) {
  start("Shop");
  for (const char* line : {"makeNamed mail mail", "work mail 1 0", "makePlain old", "work old 1 0",
                           "makeNamed unused unused"}) {
    jvm->call(line);
  }
  EXPECT_THAT(attach(), AllOf(HasSubstr("Shop.ORDERS"), HasSubstr("Shop.ARRAY"),
                              HasSubstr("Shop.SINGLE"), HasSubstr("Shop.TIMER"),
                              HasSubstr("Shop.FORKS"), HasSubstr("mail"), HasSubstr("pool-5")));
  await("mail");
  EXPECT_THAT(pools(), Not(Contains(Key("ThreadPoolExecutor"))));
  // With neither a thread nor a static field, only a heap walk finds it, and only a thread names
  // it.
  EXPECT_THAT(attach({"--heap-walk"}), HasSubstr("\nThreadPoolExecutor "));
  jvm->call("work unused 1 0");
  await("unused");

  jvm->call("makePlain new");
  EXPECT_EQ(await("Shop.makePlain").state->settings.core, 3);
  jvm->call("makeNamed twin mail");
  jvm->call("work twin 1 0");
  await("mail#2");
  for (const char* unstable : {"shop/mail#2", "shop/pool-5"}) {
    EXPECT_THAT(ok({"set", unstable, "core=1"}), HasSubstr("it was not stored"));
  }
  EXPECT_THAT(ok({"set", "shop/mail", "core=1"}), Not(HasSubstr("it was not stored")));
}

TEST_F(JavaPools, DeadOnesGoAndChurnFloodsNothing) {
  start("Shop");
  attach();
  jvm->call("makePlain passing");
  await("Shop.makePlain");
  jvm->call("drop passing");
  EXPECT_TRUE(eventually([&] { return jvm->call("collected") == "true"; }));
  EXPECT_TRUE(eventually([&] { return !pools().contains("Shop.makePlain"); }));

  jvm->call("makeSingle ending");
  await("Shop.makeSingle");
  jvm->call("shutDown ending");
  EXPECT_TRUE(eventually([&] { return !pools().contains("Shop.makeSingle"); }));

  struct Names : FleetObserver {
    void on_sample(const Instance&, const PoolSample& sample, const PoolSample*) override {
      if (sample.name.starts_with("Shop.churn")) all.insert(sample.name);
    }
    std::set<std::string> all;
  } names;
  fleet.add_observer(names);
  jvm->call("churn 5000");
  jvm->call("makeNamed real real");
  jvm->call("work real 1 0");
  await("real");
  fleet.remove_observer(names);
  EXPECT_LE(names.all.size(), 16U);
}

TEST_F(JavaPools, ChangesApplyWholeInAnyDirection) {
  start("Shop");
  const std::string parts = jvm->call("parts orders");
  attach();
  for (const std::string sizes : {"1/1", "4/8", "10/10", "9/9", "20/30", "40/60", "2/3"}) {
    ok({"set", "shop/Shop.ORDERS", "core=" + sizes.substr(0, sizes.find('/')),
        "max=" + sizes.substr(sizes.find('/') + 1)});
    EXPECT_EQ(jvm->call("sizes orders"), sizes + " 60000ms");
  }
  ok({"set", "shop/Shop.ORDERS", "keep_alive=5s", "core_can_expire=true"});
  EXPECT_THAT(refused({"set", "shop/Shop.ORDERS", "keep_alive=0s", "capacity=7", "max=9"}),
              HasSubstr("keep alive"));
  EXPECT_EQ(jvm->call("sizes orders"), "2/3 5000ms");
  EXPECT_EQ(jvm->call("queue orders"), "0 queued, 100 free");
  ok({"set", "shop/Shop.ORDERS", "keep_alive=0s", "core_can_expire=false"});
  EXPECT_EQ(jvm->call("parts orders"), parts);

  jvm->call("setMax orders 12");
  const auto state =
      await("Shop.ORDERS", [](auto& sample) { return sample.state->settings.max == 12; }).state;
  EXPECT_EQ(source_of(*state, Setting::max), Layer::code);
  EXPECT_THAT(ok({"log", "shop/Shop.ORDERS"}), HasSubstr("the running program set it"));
  EXPECT_EQ(jvm->call("sizes orders"), "2/12 0ms");

  // Threads that a change starts must not take after the agent's own.
  jvm->call("makeNamed mail mail");
  jvm->call("block mail 6");
  await("mail");
  EXPECT_THAT(ok({"set", "shop/mail", "max=6"}), HasSubstr("max has no effect"));
  ok({"set", "shop/mail", "core=6"});
  EXPECT_THAT(ok({"set", "shop/mail", "keep_alive=1s"}), HasSubstr("keep_alive has no effect"));
  EXPECT_EQ(jvm->call("ordinaryThreads mail-"), "6");
}

TEST_F(JavaPools, WhatIsUnsafeIsRefusedWithTheReason) {
  start("Shop");
  jvm->call("makeSingle lone");
  jvm->call("work lone 1 0");
  attach();
  EXPECT_THAT(refused({"set", "shop/Shop.ARRAY", "capacity=16"}), HasSubstr("ArrayBlockingQueue"));
  EXPECT_TRUE(await("Shop.ARRAY").state->fixed.contains(Setting::capacity));
  ok({"set", "shop/Shop.ARRAY", "core=4", "max=8"});
  EXPECT_THAT(refused({"set", "shop/Shop.SINGLE", "core=2", "max=2"}),
              HasSubstr("this is a single-thread executor"));
  EXPECT_THAT(refused({"set", "shop/pool-5", "core=2", "max=2"}),
              HasSubstr("looks like a single-thread executor"));
  EXPECT_THAT(refused({"set", "shop/Shop.TIMER", "max=8"}), HasSubstr("Change core"));
  ok({"set", "shop/Shop.TIMER", "core=8"});
  EXPECT_THAT(refused({"set", "shop/Shop.ORDERS", "policy=caller-runs"}), HasSubstr("handler"));
  if (jvm->java_version() < 19) {
    EXPECT_THAT(refused({"set", "shop/Shop.FORKS", "max=5"}), HasSubstr("Java 19"));
  } else {
    ok({"set", "shop/Shop.FORKS", "max=5"});
    EXPECT_EQ(jvm->call("parallelism"), "5");
  }
  finish();

  start("Shop", {"-XX:+UnlockExperimentalVMOptions", "-XX:+TrustFinalNonStaticFields"});
  attach();
  EXPECT_THAT(refused({"set", "shop/Shop.ORDERS", "capacity=16"}), HasSubstr("TrustFinal"));
}

TEST_F(JavaPools, ARefusalAdvisesOnlyWhatAJavaProgramCanDo) {
  start("Shop");
  attach();
  for (const auto& [pool, change, advice] :
       {std::tuple("ORDERS", "max=2000", "in the Java program's own code or configuration"),
        {"ORDERS", "capacity=unbounded", "in the Java program's own code or configuration"},
        {"ORDERS", "capacity=0", "needs at least 1"},
        {"TIMER", "core=0", "needs at least 1"},
        {"ORDERS", "expire_after=1s", "no such setting"},
        {"FORKS", "policy=block", "no such setting"}}) {
    EXPECT_THAT(refused({"set", std::string("shop/Shop.") + pool, change}),
                AllOf(HasSubstr(advice), Not(HasSubstr("Limits::"))));
  }
}

TEST_F(JavaPools, AQueueHoldsItsBoundWhenShrunkAndWakesProducersWhenGrown) {
  // The JVM takes the JDK's own classes on trust, unless it is told to verify the edits.
  start("Shop", {"-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal"});
  attach();
  ok({"set", "shop/Shop.ORDERS", "max=2"});
  EXPECT_EQ(jvm->call("block orders 82"), "82");
  ok({"set", "shop/Shop.ORDERS", "capacity=10"});
  EXPECT_EQ(jvm->call("queue orders"), "80 queued, 0 free");
  EXPECT_EQ(jvm->call("block orders 5"), "0");

  jvm->call("putInBackground orders");
  ok({"set", "shop/Shop.ORDERS", "capacity=81"});
  EXPECT_TRUE(eventually([&] { return jvm->call("queue orders") == "81 queued, 0 free"; }));

  ok({"set", "shop/Shop.ORDERS", "capacity=10"});
  ok({"detach", jvm->id()});
  EXPECT_EQ(jvm->call("block orders 5"), "0");
  jvm->call("admit 73");
  EXPECT_TRUE(eventually([&] { return jvm->call("queue orders") == "8 queued, 2 free"; }));
  EXPECT_EQ(jvm->call("block orders 5"), "2");
  jvm->call("release");
  EXPECT_TRUE(eventually([&] { return jvm->call("ran") == "85"; }));
}

TEST_F(JavaPools, AQueueIsNotShrunkBelowWhatItsHandlerWouldDiscard) {
  start("Shop");
  jvm->call("discardOldest orders");
  attach();
  EXPECT_EQ(jvm->call("block orders 82"), "82");
  EXPECT_THAT(refused({"set", "shop/Shop.ORDERS", "capacity=79"}), HasSubstr("would discard"));
  ok({"set", "shop/Shop.ORDERS", "capacity=80"});
  EXPECT_EQ(jvm->call("queue orders"), "80 queued, 0 free");
}

TEST_F(JavaPools, AQueueResizedThousandsOfTimesUnderLoadLosesNoTask) {
  start("Shop");
  attach();
  jvm->call("startStress");
  await("Shop.ORDERS");
  const PoolKey key = fleet.pools_matching(Target::parse("shop/Shop.ORDERS")).at(0);
  std::mt19937 random(8);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int resize = 0; resize < 2000; ++resize) {
    const int capacity = std::uniform_int_distribution(1, resize % 2 == 0 ? 8 : 200)(random);
    std::optional<Reply> reply;
    fleet.send(key,
               {.revision = fleet.find(key)->state->revision, .values = {.capacity = capacity}},
               [&](const Reply& given) { reply = given; });
    while (!reply) fleet.wait();
    ASSERT_EQ(reply->outcome, Outcome::applied) << reply->reason;
  }
  const auto counts = nlohmann::json::parse(jvm->call("endStress"));
  EXPECT_GT(counts["accepted"], 2000);
  EXPECT_EQ(counts["ran"], counts["accepted"]);
  EXPECT_EQ(counts["repeated"], 0);
  EXPECT_THAT(counts["longest_queue"].get<int>(), AllOf(Ge(100), Le(200)));
}

TEST_F(JavaPools, CountsEachRejectionOnceWhateverTheHandler) {
  start("Shop", {"-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal"});
  jvm->call("setHandler array oldest");
  attach();
  const auto rejected = [&](const std::string& pool, std::int64_t least) {
    return await(pool, [=](auto& sample) { return sample.stats.rejected >= least; }).stats.rejected;
  };
  jvm->call("block array 12");
  EXPECT_EQ(rejected("Shop.ARRAY", 3), 3);

  jvm->call("setHandler array own");
  // By then the agent has seen the new handler.
  ok({"set", "shop/Shop.ARRAY", "alarm.rejections=2"});
  const AgentTime seen =
      await("Shop.ARRAY", [](auto& sample) {
        return sample.state->settings.alarm.rejections == Threshold<std::int64_t>(2);
      }).clock;
  await("Shop.ARRAY", [=](auto& sample) { return sample.clock > seen; });
  jvm->call("block array 4");
  EXPECT_EQ(rejected("Shop.ARRAY", 7), 7);
  jvm->call("block orders 105");
  EXPECT_EQ(rejected("Shop.ORDERS", 1), 1);
  jvm->call("block timer 1");
  await("Shop.TIMER", [](auto& sample) { return sample.stats.wait->count() == 1; });
}

TEST_F(JavaPools, MeasuresCountsTimesAndStacks) {
  start("Shop");
  attach();
  jvm->call("work orders 40 20");
  const PoolStats worked =
      await("Shop.ORDERS", [](auto& sample) { return sample.stats.completed == 40; }).stats;
  EXPECT_EQ(worked.threads, 2);
  EXPECT_EQ(worked.rejected, 0);
  await("Shop.ORDERS", [](auto& sample) { return sample.stats.run->count() == 40; });
  EXPECT_GE(worked.run->percentile(0.01), 19ms);
  EXPECT_TRUE(worked.wait_is_estimate);
  // They waited from nothing to 380 ms or more.
  EXPECT_GE(worked.wait->mean(), 100ms);

  ok({"set", "shop/Shop.ORDERS", "alarm.run=1s"});
  jvm->call("block orders 2");
  await("Shop.ORDERS", [](auto& sample) { return sample.stats.active == 2; });
  EXPECT_EQ(jvm->call("block orders 108"), "102");
  const PoolSample stuck = await("Shop.ORDERS", [](auto& sample) {
    return sample.longest_task == "Shop.waitAtGate" && sample.stats.oldest_wait >= 500ms &&
           (mask_of(sample.alarms) & mask_of(AlarmKind::run)) != 0;
  });
  EXPECT_EQ(stuck.stats.active, 4);
  EXPECT_EQ(stuck.stats.queued, 100);
  EXPECT_EQ(stuck.stats.rejected, 6);
  EXPECT_EQ(stuck.stats.submitted, 150);
  EXPECT_THAT(ok({"stacks", "shop/Shop.ORDERS"}), AllOf(HasSubstr("pool-1-thread-4  WAITING"),
                                                        HasSubstr("Shop.waitAtGate(Shop.java:")));

  // What is scheduled for tomorrow is no backlog, and what is late is timed exactly.
  jvm->call("scheduleForLater 50");
  jvm->call("block timer 5");
  const PoolStats timer = await("Shop.TIMER", [](auto& sample) {
                            return sample.stats.active == 2 && sample.stats.queued == 3;
                          }).stats;
  EXPECT_FALSE(timer.wait_is_estimate);

  jvm->call("block forks 1");
  const PoolStats forks = await("Shop.FORKS", [](auto& s) { return s.stats.active == 1; }).stats;
  EXPECT_EQ(forks.completed, std::nullopt);
  EXPECT_TRUE(eventually([] {
    return ctl({"stacks", "shop/Shop.FORKS"}).out.find("waitAtGate") != std::string::npos;
  }));
}

}  // namespace
}  // namespace poolscope::testing
