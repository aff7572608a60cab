// The JDK's ThreadPoolExecutor with its subclasses, and Tomcat's copy of it.

#include <algorithm>

#include "jvm/discovery/pool_name.hpp"
#include "jvm/pools/java_pool.hpp"
#include "jvm/pools/rejection_handler.hpp"
#include "jvm/pools/work_queue.hpp"
#include "jvm/vm/held_lock.hpp"
#include "jvm/vm/instrumentation.hpp"

namespace poolscope::jvm {
namespace {

constexpr std::string_view scheduled_executor = "java/util/concurrent/ScheduledThreadPoolExecutor";
constexpr const char* long_in_unit = "(Ljava/util/concurrent/TimeUnit;)J";

Object nanoseconds_unit() {
  return find_class("java/util/concurrent/TimeUnit")
      .call_static("valueOf", "(Ljava/lang/String;)Ljava/util/concurrent/TimeUnit;",
                   java_string("NANOSECONDS"));
}

/// Empty for a handler of the program's own.
std::optional<Policy> policy_of(const Object& handler) {
  const std::string name = name_of_class(handler.type());
  if (!name.starts_with(jdk_executor) && !name.starts_with(tomcat_executor)) return std::nullopt;
  if (name.ends_with("$CallerRunsPolicy")) return Policy::caller_runs;
  return name.ends_with("$DiscardOldestPolicy") ? Policy::drop_oldest : Policy::reject;
}

class ExecutorPool final : public JavaPool {
 public:
  ExecutorPool(Object pool, std::string_view base) : JavaPool(std::move(pool)), base_(base) {}

  /// A pool reports itself as its constructor starts, and that may throw.
  Phase phase() const override { return queue() ? service_phase() : Phase::stopped; }
  Object queue() const override { return own("workQueue"); }
  bool is_scheduled() const override { return is_a(object(), scheduled_executor); }

  bool is_timed() const override { return is_edited(std::string(base_) + "$Worker", Edit::timing); }

  bool counts_rejections() const override {
    // Before 9.0.55, the JDK's class rejected what Tomcat's then retried.
    if (is_a(object(), tomcat_executor)) {
      return base_ == tomcat_executor && is_a(queue(), tomcat_queue) &&
             is_edited(tomcat_queue, Edit::rejections);
    }
    return capacity_of(queue()) == Capacity(unbounded) || hook_rejections(object());
  }

  std::string thread_prefix() const override {
    const Object factory = own("threadFactory");
    // The JDK's and Tomcat's, Spring's, Guava's, and that of Apache Commons.
    for (const char* name : {"namePrefix", "threadNamePrefix", "val$nameFormat", "namingPattern"}) {
      const Object prefix = field_of(factory, name);
      if (is_a(prefix, "java/lang/String")) return prefix.text();
    }
    return {};
  }

  PoolDescription describe(const Settings& in_code, Sealed sealed) const override {
    PoolDescription pool{.kind = simple_name(name_of_class(object().type()))};
    if (is_a(object(), tomcat_executor)) pool.kind += " (Tomcat)";
    pool.fixed = {{Setting::growth, "it is built into this pool's class"},
                  {Setting::policy, "the agent never replaces the program's handler"}};
    if (is_scheduled()) {
      // With none, some JDKs spin until the next task is due.
      pool.limits.min_core = 1;
      pool.fixed.push_back({Setting::max, "a scheduled pool never grows past core. Change core"});
    } else {
      describe_queue(queue(), pool);
    }
    if (sealed != Sealed::no && looks_single(in_code)) {
      const std::string reason =
          std::string(sealed == Sealed::yes ? "this is" : "this looks like") +
          " a single-thread executor, whose tasks rely on running one at a time and in order";
      pool.fixed.push_back({Setting::core, reason});
      pool.fixed.push_back({Setting::max, reason});
    }
    return pool;
  }

  Settings settings() const override {
    Settings settings{.core = number("getCorePoolSize"), .max = number("getMaximumPoolSize")};
    settings.keep_alive = std::chrono::nanoseconds(
        object().call<jlong>("getKeepAliveTime", long_in_unit, nanoseconds_unit()));
    settings.core_can_expire = flag("allowsCoreThreadTimeOut");
    if (is_scheduled()) return settings;
    const Object tasks = queue();
    settings.capacity = capacity_of(tasks);
    const bool eager = is_a(tasks, tomcat_queue);
    settings.growth = eager ? Growth::threads_first : Growth::queue_first;
    settings.policy = policy_of(own("handler"));
    return settings;
  }

  void set(Setting setting, const Settings& values) const override {
    switch (setting) {
      case Setting::core: set_number("setCorePoolSize", *values.core); break;
      case Setting::max: set_number("setMaximumPoolSize", *values.max); break;
      case Setting::capacity:
        set_capacity(queue(), *values.capacity,
                     is_a(own("handler"), std::string(base_) + "$DiscardOldestPolicy")
                         ? Excess::is_discarded
                         : Excess::stays);
        break;
      case Setting::keep_alive:
        object().call<void>("setKeepAliveTime", "(JLjava/util/concurrent/TimeUnit;)V",
                            jlong{values.keep_alive->count()}, nanoseconds_unit());
        break;
      default: object().call<void>("allowCoreThreadTimeOut", "(Z)V", *values.core_can_expire);
    }
  }

  PoolStats figures() const override {
    PoolStats stats{.threads = number("getPoolSize"), .active = number("getActiveCount")};
    stats.completed = object().call<jlong>("getCompletedTaskCount", "()J");
    if (is_scheduled()) {
      count_due_tasks(stats);
    } else {
      stats.queued = queue().call<jint>("size", "()I");
    }
    return stats;
  }

  std::vector<Worker> workers() const override {
    const Object set = own("workers");
    Object array;
    {
      const HeldLock lock(own("mainLock"));
      array = set.call("toArray", "()[Ljava/lang/Object;");
    }
    const std::vector<Object> all = array.elements();
    if (all.empty()) return {};
    const Field thread = find_field(all.front(), "thread").value();
    const Field completed = find_field(all.front(), "completedTasks").value();
    std::vector<Worker> workers;
    workers.reserve(all.size());
    for (const Object& worker : all) {
      workers.push_back({value_of(worker, thread), worker.call<bool>("isLocked", "()Z"),
                         jni().GetLongField(worker.get(), completed.id)});
    }
    return workers;
  }

 private:
  Object own(const char* field) const { return field_of(object(), field, base_); }

  /// Whether it is just what Executors.newSingleThread… puts in its wrapper.
  bool looks_single(const Settings& in_code) const {
    const std::string name = name_of_class(object().type());
    if (name == scheduled_executor) return in_code.core == 1;
    return name == jdk_executor && in_code.core == 1 && in_code.max == 1 &&
           in_code.keep_alive == Duration() && in_code.capacity == Capacity(unbounded);
  }

  /// A task whose time has not come is not waiting for a worker. The queue is a heap, so those that
  /// are due lie together at its top.
  void count_due_tasks(PoolStats& stats) const {
    constexpr std::int64_t most_counted = 10'000;
    const Object heap = field_of(queue(), "queue");
    if (!heap) return;
    const Object unit = nanoseconds_unit();
    std::int64_t due = 0;
    jlong longest = 0;
    for (std::vector<jsize> places{0}; !places.empty() && due <= most_counted;) {
      const jsize place = places.back();
      places.pop_back();
      if (place >= jni().GetArrayLength(static_cast<jarray>(heap.get()))) continue;
      const Object task(jni().GetObjectArrayElement(static_cast<jobjectArray>(heap.get()), place));
      check();
      const jlong late = task ? -task.call<jlong>("getDelay", long_in_unit, unit) : -1;
      if (late < 0) continue;
      ++due;
      longest = std::max(longest, late);
      places.insert(places.end(), {2 * place + 1, 2 * place + 2});
    }
    if (due <= most_counted) stats.queued = due;
    stats.oldest_wait = std::chrono::nanoseconds(longest);
  }

  std::string_view base_;
};

}  // namespace

std::unique_ptr<JavaPool> as_executor(Object pool, std::string_view base) {
  return std::make_unique<ExecutorPool>(std::move(pool), base);
}

}  // namespace poolscope::jvm
