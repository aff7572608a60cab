// How the calls to a program's own rejection handlers are counted, and what is edited for that.

#include "agent/jvm/fixture.hpp"

namespace poolscope::testing {
namespace {

class JavaHandlers : public JvmTest {
 protected:
  void start_with(const std::string& sort) {
    // Java 8 takes the first, and later ones the second.
    start("Handlers", {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:TraceRedefineClasses=1",
                       "-Xlog:redefine+class+load"});
    jvm->call("use " + sort);
    attach();
  }

  /// Waits for a reading that began after this call, and returns its count.
  std::optional<std::int64_t> rejected() {
    const Threshold<std::int64_t> mark(++marks_);
    ok({"set", "shop/Handlers.POOL", "alarm.rejections=" + std::to_string(marks_)});
    const AgentTime seen = await("Handlers.POOL", [&](auto& sample) {
                             return sample.state->settings.alarm.rejections == mark;
                           }).clock;
    return await("Handlers.POOL", [&](auto& sample) { return sample.clock > seen; }).stats.rejected;
  }

  void expect_each_counted_once() {
    rejected();
    const int handled = std::stoi(jvm->call("overload 6"));
    EXPECT_EQ(rejected(), handled);
  }

  bool was_edited(const std::string& name) {
    return jvm->out().find("redefined name=" + name + ",") != std::string::npos;
  }

  /// After that, the workers that were alive are interpreted for life.
  bool was_executor_edited() { return was_edited("java.util.concurrent.ThreadPoolExecutor"); }

 private:
  std::int64_t marks_ = 1;
};

TEST_F(JavaHandlers, AreCountedWithNoEditToThreadPoolExecutor) {
  start_with("lambda");
  for (const std::string sort : {"lambda", "class", "capturing", "subclass", "heir", "reference"}) {
    SCOPED_TRACE(sort);
    jvm->call("use " + sort);
    expect_each_counted_once();
    ASSERT_FALSE(was_executor_edited());
  }
  EXPECT_EQ(jvm->call("annotations"), "2");
  ok({"detach", jvm->id()});
  attach();
  jvm->call("use lambda");
  expect_each_counted_once();
  EXPECT_FALSE(was_executor_edited());
}

TEST_F(JavaHandlers, OneWhoseMethodCannotBeToldIsCountedByThePool) {
  start_with("class");
  expect_each_counted_once();
  jvm->call("use virtual");
  expect_each_counted_once();
  EXPECT_TRUE(was_executor_edited());
  jvm->call("use class");
  expect_each_counted_once();
}

TEST_F(JavaHandlers, AReadingThatOutlastsADetachEditsNothing) {
  start_with("abort");
  rejected();
  jvm->call("holdReading");
  ok({"detach", jvm->id()});
  jvm->call("releaseReading");
  attach();
  EXPECT_EQ(rejected(), 0);
  EXPECT_FALSE(was_executor_edited());
}

TEST_F(JavaHandlers, AProxyIsCounted) {
  start_with("proxy");
  expect_each_counted_once();
}

TEST_F(JavaHandlers, AClassIsNotEditedWhileAThreadLoopsInIt) {
  start_with("looping");
  expect_each_counted_once();
  EXPECT_FALSE(was_edited("Handlers$Looping"));
}

TEST_F(JavaHandlers, TheirParametersKeepTheirNames) {
  start_with("named");
  expect_each_counted_once();
  EXPECT_EQ(jvm->call("parameterName"), "task");
}

}  // namespace
}  // namespace poolscope::testing
