// A real console window on the whole fleet, with its history on.

#include <QApplication>
#include <QLabel>

#include "app/console/driver.hpp"
#include "bench/console/timing.hpp"
#include "bench/fleet/figures.hpp"
#include "bench/fleet/fleet.hpp"

namespace poolscope::bench {
namespace {

using namespace testing;
using namespace std::chrono_literals;

/// Times the GUI thread. A frame is one batch of news, or one timer with its painting.
class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (receiver->thread() != thread() || depth_ > 0) return QApplication::notify(receiver, event);
    if (event->type() == QEvent::Timer) drawing_ = {};
    Frame news;
    Frame& frame = event->type() == QEvent::MetaCall ? news : drawing_;
    ++depth_;
    const SteadyTime start = std::chrono::steady_clock::now();
    const Nanos cpu_start = thread_cpu_time();
    const bool handled = QApplication::notify(receiver, event);
    --depth_;
    frame.wall += std::chrono::steady_clock::now() - start;
    frame.cpu += thread_cpu_time() - cpu_start;
    longest = {std::max(longest.wall, frame.wall), std::max(longest.cpu, frame.cpu)};
    return handled;
  }

  struct Frame {
    Nanos wall{};
    Nanos cpu{};
  };
  Frame longest;

 private:
  int depth_ = 0;
  Frame drawing_;
};

/// The longest frame of each second. The agents take the same cores, which shows in the time on the
/// clock and not in the CPU time.
void measure_frames(TimedApplication& application) {
  std::vector<double> wall;
  std::vector<double> cpu;
  while (wall.size() < 11) {
    application.longest = {};
    idle(1s);
    wall.push_back(1000 * seconds_in(application.longest.wall));
    cpu.push_back(1000 * seconds_in(application.longest.cpu));
  }
  std::ranges::sort(wall);
  std::ranges::sort(cpu);
  report("The longest frame of a second, CPU time: median of 11", cpu[5], "ms");
  report("The longest frame of a second, CPU time: worst of 11", cpu.back(), "ms", 16);
  report("The longest frame of a second, on the clock: median of 11", wall[5], "ms", 16);
  report("The longest frame of a second, on the clock: worst of 11", wall.back(), "ms");
}

void measure_direct_change(Fleet& fleet, int agents) {
  const std::vector<PoolKey> pools = fleet.pools_matching({.pool = "pool-0"});
  Timings changes;
  while (changes.count() < 5) {
    idle(1s);
    std::optional<std::vector<PoolResult>> results;
    changes.time([&] {
      const Change change{.values = {.max = 20 + changes.count()}};
      send_to_all(fleet, as_seen_now(fleet, pools), change,
                  [&](auto all) { results = std::move(all); });
      while (!results) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    });
    const auto applied = [](const PoolResult& one) {
      return one.reply.outcome == Outcome::applied;
    };
    if (std::ranges::count_if(*results, applied) != agents) {
      throw std::runtime_error("the change was not confirmed by every instance");
    }
  }
  report("A direct change, confirmed by all: median of 5", changes.percentile(0.5), "ms");
  report("A direct change, confirmed by all: worst of 5", changes.percentile(1), "ms", 1000);
}

}  // namespace

/// With a pool open on all its instances.
void measure_views(const Driver& console, TimedApplication& application) {
  for (const auto& [keys, view] :
       {std::pair{"Alt+2", "detail"}, {"Alt+3", "instances"}, {"Alt+4", "audit log"}}) {
    std::printf("The same, on its %s\n", view);
    console.press(QKeySequence(keys));
    measure_frames(application);
  }
  console.press(QKeySequence("Alt+1"));

  std::puts("The same, with a trial on all its instances");
  console.click("Trial");
  console.enter("max box", "40");
  console.click("2m");
  console.click("Review…");
  const QString all = QString::number(console.session().instances().size());
  Timings rollout;
  rollout.time([&] {
    console.click("Apply to all " + all);
    if (!console.says("rollout summary", all + " of " + all))
      throw std::runtime_error("the trial was not confirmed by every instance");
  });
  report("From the click until the review shows all confirmed", rollout.percentile(1), "ms", 1000);
  measure_frames(application);
}

void measure_console(const std::string& etcd, int agents) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
  int count = 1;
  std::string name = "poolscope";
  char* arguments = name.data();
  TimedApplication application(count, &arguments);
  std::optional<Driver> console;
  Timings listing;
  listing.time([&] {
    console.emplace(sources_from({}, {}, {etcd})).window().resize(1600, 900);
    const auto all_listed = [&] {
      // The overview's first tile counts the pools that it lists.
      return std::ranges::any_of(
          console->window().findChildren<QLabel*>(), [&](const QLabel* tile) {
            return tile->isVisible() && tile->text() == QString::number(agents * pools_in_an_agent);
          });
    };
    if (agents > 0 && !soon(all_listed)) throw std::runtime_error("not all pools were listed");
  });
  idle(agents > 0 ? 8s : 1s);
  const double cpu = cpu_during([&] { idle(agents > 0 ? 10s : 3s); });
  const double memory = megabytes("VmRSS");
  const bool has_goals = agents >= 1000;
  report("CPU, of one core", cpu, "%", has_goals ? 30 : 0);
  report("Resident memory", memory, "MB", has_goals ? 500 : 0);
  if (agents > 0) report("All listed", listing.percentile(1) / 1000, "s", has_goals ? 5 : 0);
  if (has_goals) {
    measure_frames(application);
    measure_direct_change(*console->session().fleet(), agents);
    std::puts("The same, with one pool open on all its instances");
    console->open({"shop", "", "pool-1"});
    idle(5s);
    report("CPU, of one core", cpu_during([&] { measure_frames(application); }), "%", 30);
    measure_views(*console, application);
  }
  std::printf("cost %f %f\n", cpu, memory);
}

}  // namespace poolscope::bench
