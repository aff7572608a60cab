// The parts of the JVM agent that need no JVM.

#include <array>
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "agent/jvm/java_program.hpp"
#include "jvm/bytecode/class_edits.hpp"
#include "jvm/bytecode/class_file.hpp"
#include "jvm/discovery/admission.hpp"
#include "jvm/pools/wait_estimator.hpp"
#include "model/bad_input.hpp"
#include "support/temp_home.hpp"
#include "wire/jvm_request.hpp"

namespace poolscope::jvm {
namespace {

using namespace std::chrono_literals;

// NOLINTBEGIN(bugprone-random-generator-seed): a failure must repeat.

TEST(JavaBytecode, WhatIsNotRecognisedIsLeftAlone) {
  const testing::TempHome home;
  testing::JavaProgram shop(testing::java_command("Shop", {}));
  shop.call("saveClass " + std::string(linked_queue) + " " + home / "queue");
  const std::string queue = home.read("queue");
  ClassFile file(queue);
  EXPECT_EQ(file.bytes().size(), queue.size());
  EXPECT_EQ(edit_class(linked_queue, queue).edits, std::set{Edit::bound});
  EXPECT_TRUE(edit_class(jdk_executor, queue).edits.empty());

  // As if a later JDK did something else with its capacity.
  const std::string reads_capacity = "\xb4" + u16_bytes(file.own_field("capacity").value());
  std::string changed = queue;
  changed[changed.rfind(reads_capacity) + 3] = '\xa3';
  EXPECT_TRUE(edit_class(linked_queue, changed).edits.empty());

  std::mt19937 random(8);
  for (int round = 0; round < 300; ++round) {
    EXPECT_TRUE(edit_class(linked_queue, queue.substr(0, random() % queue.size())).edits.empty());
    changed = queue;
    changed[random() % queue.size()] = static_cast<char>(random());
    EXPECT_NO_THROW(edit_class(linked_queue, changed));
    try {
      edit_handlers(changed, std::array{HandlerMethod{"offer", "(Ljava/lang/Object;)Z"}});
    } catch (const UnknownBytecode&) {
      // The one way in which it may fail.
    }
  }
}

TEST(JavaNames, ComeFromTheFieldThenThreadsThenTheSite) {
  const std::vector<std::pair<NameClues, PoolName>> cases{
      {{.field = "Orders.POOL", .thread_prefix = "orders-"}, {"Orders.POOL", true}},
      {{.thread_prefix = "http-nio-8080-exec-"}, {"http-nio-8080", true}},
      {{.thread_prefix = "http-nio-auto-1-exec-"}, {"http-nio-auto-1", false}},
      {{.thread_prefix = "s3-upload-%d"}, {"s3-upload", true}},
      {{.thread_prefix = "pool-3-thread-"}, {"pool-3", false}},
      {{.thread_prefix = "pool-3-thread-", .site = "Orders.start"}, {"Orders.start", true}},
      {{.thread_names = {"mail-1", "mail-12"}}, {"mail", true}},
      {{.thread_names = {"mail-1", "for alice"}}, {"mail", false}},
      {{.thread_names = {"client-5f3a91-1"}}, {"client-5f3a91", false}},
      {{.thread_names = {"Thread-4"}}, {"Thread", false}},
      {{.thread_names = {"ForkJoinPool-2-worker-1"}}, {"ForkJoinPool-2", false}},
      {{.thread_names = {"订单\x1b-1"}}, {"订单\uFFFD", true}},
      {{.thread_names = {"7"}, .class_name = "a/b/Pool"}, {"Pool", false}},
      {{.site = "Orders.start"}, {"Orders.start", false, true}}};
  for (const auto& [clues, name] : cases) EXPECT_EQ(choose_name(clues), name) << name.text;

  const Frame jdk{"java.util.concurrent.Executors", "newFixedThreadPool"};
  EXPECT_EQ(name_of_site({jdk, {"a.Pools", "make"}, {"a.Orders", "lambda$start$0"}}),
            "Pools.make:Orders.start");
  EXPECT_EQ(name_of_site({jdk, {"a.Orders$Batch", "<clinit>"}, {"a.Whoever", "first"}}),
            "Orders.Batch");
  EXPECT_EQ(name_of_site({jdk}), "");

  EXPECT_EQ(name_of_app("com.shop.Main --lib a.jar"), "Main");
  EXPECT_EQ(name_of_app("/srv/my apps/order-api-1.4.2-SNAPSHOT.jar --port 1"), "order-api");
  EXPECT_EQ(name_of_app("org.apache.catalina.startup.Bootstrap start"), "tomcat");
  EXPECT_EQ(name_of_app("jdk.compiler/com.sun.tools.javac.launcher.Main src/Try.java"), "Try");
  EXPECT_EQ(name_of_app(""), "java");
}

TEST(JavaAdmission, PassingPoolsDoNotCrowdOutRealOnes) {
  Admission admission;
  int shown = 0;
  for (int number = 0; number < 10'000; ++number) {
    const PoolName name{"pool-" + std::to_string(number)};
    if (admission.admit(name, 1s, number * 1ms) != Admission::Verdict::admitted) continue;
    ++shown;
    admission.release(name);
  }
  EXPECT_EQ(shown, Admission::most_young_of_a_family);
  EXPECT_EQ(admission.admit({"pool-1"}, 10s, 10s), Admission::Verdict::admitted);

  for (std::string name = "x"; name.size() < 1000; name += "x") admission.admit({name}, 1h, 10s);
  EXPECT_EQ(admission.admit({"y"}, 1h, 10s), Admission::Verdict::too_many);
  EXPECT_EQ(admission.admit({"orders", true}, 1s, 10s), Admission::Verdict::admitted);
}

TEST(JavaWaits, TheEstimateIsNearTheTruth) {
  struct Load {
    const char* name;
    /// The chances, each 100 µs, of a task arriving and of one starting.
    double arrivals;
    double starts;
    Nanos stalled_until;
  };
  for (const Load& load : {Load{"light", 0.1, 0.2, 0s}, Load{"heavy", 0.1, 0.105, 0s},
                           Load{"overloaded", 0.1, 0.05, 0s}, Load{"stalled", 0.01, 0.1, 30s}}) {
    std::mt19937 random(8);
    const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
    WaitEstimator estimator;
    Histogram truth;
    std::deque<Nanos> queue;
    for (Nanos now{}; now <= 60s; now += 100us) {
      if (chance(load.arrivals)) queue.push_back(now);
      if (!queue.empty() && now >= load.stalled_until && chance(load.starts)) {
        truth.record(now - queue.front());
        queue.pop_front();
      }
      if (chance(0.01)) estimator.sample(now, std::ssize(queue));
      if (now % 1s == 0s) estimator.read(now, std::ssize(queue), now == 0s ? 0 : truth.count());
    }
    const double mean = seconds_in(*truth.mean());
    EXPECT_NEAR(seconds_in(*estimator.waits().mean()), mean, 0.1 * mean) << load.name;
    EXPECT_NEAR(seconds_in(estimator.oldest_wait()),
                queue.empty() ? 0 : seconds_in(60s - queue.front()), 1.0)
        << load.name;
    EXPECT_LT(estimator.waits().maximum(), *truth.maximum() * 1.1) << load.name;
  }
}

// NOLINTEND(bugprone-random-generator-seed)

TEST(JavaOptions, SurviveTheTripAndAShell) {
  const JvmRequest request{.app = "a,b=%2C's", .clients = "/etc/my clients", .restore = true};
  EXPECT_EQ(parse_jvm_request(to_text(request)), request);
  EXPECT_EQ(parse_jvm_request(" app = shop ,, restore\r\n"),
            (JvmRequest{.app = "shop", .restore = true}));
  EXPECT_THROW(parse_jvm_request("app"), BadInput);
  EXPECT_EQ(testing::run({"sh", "-c", "printf %s " + agentpath_option("/x.so", request)}).out,
            "-agentpath:/x.so=app=a%2Cb=%252C's,clients=/etc/my clients");
}

}  // namespace
}  // namespace poolscope::jvm
