// The console's speed at 1600×900 with software rendering: frames, switches, launch and CPU.
// Set POOLSCOPE_TEST_PLATFORM=xcb to measure on a real display.

#include <QApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <cstdio>
#include <ctime>

#include "app/console/driver.hpp"
#include "bench/console/busy_fleet.hpp"
#include "bench/console/timing.hpp"
#include "console/charts/time_charts.hpp"
#include "console/window/sidebar.hpp"
#include "support/process.hpp"
#include "support/temp_home.hpp"

namespace poolscope::bench {
namespace {

using namespace testing;
using namespace std::chrono_literals;

const PoolKey search{"demo", "bench", "search"};
const PoolKey orders{"demo", "bench", "orders"};

void print(const std::string& what, double figure, const char* unit, double goal = 0) {
  std::printf("%-50s %7.1f %-2s", what.c_str(), figure, unit);
  if (goal > 0) std::printf("   goal %3.0f %-2s  %s", goal, unit, figure < goal ? "met" : "MISSED");
  std::puts("");
}

void await(const std::function<bool()>& condition) {
  if (!soon(condition)) throw std::runtime_error("the console did not get there");
}

/// Of all this process's threads, in percent of one core.
double cpu_over(std::chrono::seconds time) {
  const std::clock_t start = std::clock();
  idle(time);
  return 100.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seconds_in(time);
}

Page& page_of(const Driver& console) {
  for (QWidget* widget : console.window().findChildren<QWidget*>()) {
    if (auto* page = dynamic_cast<Page*>(widget); page && page->isVisible()) return *page;
  }
  throw std::runtime_error("no page is shown");
}

/// The costliest frame, which comes once a second: all is read again, and painted where it changed.
void measure_frames(const std::string& what, const Driver& console) {
  Page& page = page_of(console);
  auto& sidebar = console.find<Sidebar>("sidebar");
  Timings timings;
  Timings cpu;
  while (timings.count() < 60) {
    idle(10ms);
    const Nanos cpu_start = thread_cpu_time();
    timings.time([&] {
      sidebar.refresh();
      page.refresh();
      QApplication::sendPostedEvents();
    });
    cpu.add(thread_cpu_time() - cpu_start);
  }
  print(what, timings.percentile(0.95), "ms", 16);
  print("  in CPU time", cpu.percentile(0.95), "ms");
}

void await_charts(const Driver& console) {
  const auto& charts = console.find<TimeCharts>("charts");
  await([&] { return !charts.shown().loading; });
  QApplication::sendPostedEvents();
}

void measure_launch(const std::string& self) {
  Timings timings;
  while (timings.count() < 7) {
    std::optional<Process> console;
    timings.time(
        [&] { console.emplace(std::vector<std::string>{self, "launch"}).await_line("painted"); });
  }
  print("From launch to a painted window, worst of 7", timings.percentile(1), "ms", 500);
}

void measure_one_pool() {
  Driver console;
  console.window().resize(1600, 900);
  console.open(search);
  // Until the charts are full of points a tenth of a second apart.
  idle(1min);
  print("CPU, watching one pool live", cpu_over(10s), "%", 10);

  Timings ranges;
  for (const char* range : {"7d", "24h", "6h", "1h", "15m", "5m", "1m"}) {
    ranges.time([&] {
      console.click(range);
      await_charts(console);
    });
    measure_frames(std::string("Frame at ") + range + ", p95", console);
  }
  print("Another range on screen, worst of 7", ranges.percentile(1), "ms", 100);
  Timings pools;
  while (pools.count() < 20) {
    idle(50ms);
    pools.time([&] {
      console.open(pools.count() % 2 == 0 ? orders : search);
      await_charts(console);
    });
  }
  print("Another pool on screen, worst of 20", pools.percentile(1), "ms", 100);
  console.window().showMinimized();
  idle(2s);
  print("CPU, minimised", cpu_over(10s), "%", 1);
}

void measure_large_fleet(const std::string& self) {
  const TempHome home;
  const Process fleet({self, "fleet"});
  Driver console;
  console.window().resize(1600, 900);
  await([&] {
    return console.find<RowView>("overview").model()->rowCount() == fleet_apps * pools_in_an_app;
  });
  idle(15s);
  print("Overview of 10,000 pools: CPU", cpu_over(10s), "%");
  measure_frames("Overview of 10,000 pools: frame, p95", console);

  QHeaderView& headings = *console.find<RowView>("overview").header();
  headings.setSortIndicator(headings.count() - 1, Qt::DescendingOrder);
  measure_frames("The same, sorted by run time", console);
  headings.setSortIndicator(-1, Qt::AscendingOrder);
  console.find<QLineEdit>("Search apps, instances and pools").setText("app pool");
  measure_frames("The same, under a search that finds all", console);

  fleet.write_line("saturate");
  console.press(QKeySequence("Ctrl+2"));
  await([&] {
    return console.find<RowView>("Firing").model()->rowCount() == fleet_apps * pools_in_an_app;
  });
  measure_frames("Alarms, with 10,000 firing: frame, p95", console);
}

}  // namespace
}  // namespace poolscope::bench

int main(int argc, char** argv) {
  using namespace poolscope::bench;
  const std::string part = argc > 1 ? argv[1] : "";
  const std::string self = program("console_bench");
  if (part == "fleet") {
    serve_large_fleet();
  } else if (part == "launch") {
    const Driver console;
    console.window().repaint();
    std::fputs("painted\n", stderr);
  } else {
    if (part != "overview") {
      const TempHome home;
      store_a_week(search);
      const Process demo({program("poolscope-demo")}, {"POOLSCOPE_INSTANCE=bench"});
      measure_launch(self);
      measure_one_pool();
    }
    if (part != "pool") measure_large_fleet(self);
  }
}
