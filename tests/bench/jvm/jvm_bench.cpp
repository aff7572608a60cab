// What the JVM agent costs: ./dev bench jvm [tomcat | tasks | handlers | pause]

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>

#include <fmt/core.h>

#include "agent/jvm/http_load.hpp"
#include "agent/jvm/java_program.hpp"
#include "model/time.hpp"
#include "support/temp_home.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class Contender {
 public:
  explicit Contender(std::vector<std::string> options = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
      : jvm(java_command("OnTheBench", std::move(options))) {}

  void start_tomcat() { jvm.call(fmt::format("start {} 16 0", port)); }

  /// With someone watching, as in real use.
  void attach(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"attach", jvm.id(), "--app", "bench-" + jvm.id()});
    if (const Finished done = ctl(options); done.status != 0) throw std::runtime_error(done.err);
    watcher_.emplace(
        std::vector<std::string>{program("poolscopectl"), "watch", "bench-" + jvm.id()});
  }

  double requests_a_second(Nanos span) const {
    HttpLoad load(port, 16);
    std::this_thread::sleep_for(30ms);
    const auto start = Clock::now();
    const std::int64_t before = load.served();
    std::this_thread::sleep_for(span);
    const double rate =
        static_cast<double>(load.served() - before) / seconds_in(Clock::now() - start);
    for (const std::string& failure : load.stop()) throw std::runtime_error(failure + jvm.err());
    return rate;
  }

  double tasks_a_second(const std::string& how) {
    constexpr int tasks = 500'000;
    return tasks * 1e9 / std::stod(jvm.call(fmt::format("{} {}", how, tasks)));
  }

  JavaProgram jvm;
  const std::uint16_t port = free_port();

 private:
  std::optional<Process> watcher_;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

struct Comparison {
  const char* name;
  const char* goal;
  /// No two JVMs compile a program quite alike, so one pair is not enough.
  int pairs;
  int turns;
  std::function<void(Contender&)> prepare;
  std::function<void(Contender&)> warm;
  std::function<double(Contender&)> measure;
};

/// Two JVMs take short turns, so that the machine's moods fall on both. The other is stopped
/// meanwhile, so that the agent's idle costs are not charged to the JVM without it.
void compare(const Comparison& comparison) {
  std::array<std::vector<double>, 2> rates;
  std::vector<double> ratios;
  for (int pair = 0; pair < comparison.pairs; ++pair) {
    std::array<Contender, 2> both{Contender(), Contender()};
    std::ranges::for_each(both, comparison.prepare);
    both[1].attach();
    std::ranges::for_each(both, comparison.warm);
    std::array<std::vector<double>, 2> turns;
    for (int turn = 0; turn < 2 * comparison.turns; ++turn) {
      const int side = (turn + turn / 2) % 2;
      both[1 - side].jvm.signal(SIGSTOP);
      both[side].jvm.signal(SIGCONT);
      turns[side].push_back(comparison.measure(both[side]));
    }
    for (const int side : {0, 1}) rates[side].push_back(median(turns[side]));
    ratios.push_back(rates[1].back() / rates[0].back());
  }
  const auto [lowest, highest] = std::ranges::minmax(ratios);
  fmt::print(
      "{:<28} {:>10.0f}/s without, {:>10.0f}/s with: {:+.1f}% ({} pairs, {:+.1f}% to {:+.1f}%); "
      "goal {}\n",
      comparison.name, median(rates[0]), median(rates[1]), 100 * (median(ratios) - 1),
      comparison.pairs, 100 * (lowest - 1), 100 * (highest - 1), comparison.goal);
  std::fflush(stdout);
}

void compare_tomcat() {
  compare({"Tomcat, empty servlet", "-2%", 3, 24, &Contender::start_tomcat,
           [](Contender& one) { one.requests_a_second(12s); },
           [](Contender& one) { return one.requests_a_second(250ms); }});
}

void compare_tasks(const char* name, const std::string& how, const std::string& first_call = {}) {
  const auto measure = [&](Contender& one) { return one.tasks_a_second(how); };
  const auto prepare = [&](Contender& one) {
    if (!first_call.empty()) one.jvm.call(first_call);
    measure(one);
  };
  const auto warm = [&](Contender& one) {
    for (int round = 0; round < 6; ++round) measure(one);
  };
  compare({name, "-10%", 5, 15, prepare, warm, measure});
}

/// From the lines of -Xlog:safepoint that follow `from`.
double longest_safepoint(const std::string& log, std::size_t from) {
  constexpr std::string_view lead = "Total: ";
  double longest = 0;
  for (auto at = log.find(lead, from); at != std::string::npos; at = log.find(lead, at + 1)) {
    longest = std::max(longest, std::stod(log.substr(at + lead.size(), 20)));
  }
  return longest;
}

void measure_pauses() {
  Contender one({"-Xms2g", "-Xmx2g", "-Xlog:safepoint:stderr"});
  one.start_tomcat();
  one.requests_a_second(5s);
  one.jvm.call("hoard 20");
  const auto report = [&](const char* name, const char* goal, const std::function<void()>& action) {
    one.jvm.call("takeLongestStall");
    const std::size_t logged = one.jvm.err().size();
    const auto start = Clock::now();
    action();
    const double took = seconds_in(Clock::now() - start);
    std::this_thread::sleep_for(500ms);
    fmt::print(
        "{:<28} longest safepoint {:.1f} ms, longest stall of a thread {:.1f} ms, {:.2f} s in "
        "all{}\n",
        name, longest_safepoint(one.jvm.err(), logged) / 1e6,
        std::stod(one.jvm.call("takeLongestStall")) / 1e6, took, goal);
  };
  report("Attach, 20 M live objects", "; goal 20 ms", [&] { one.attach(); });
  report("Detach", "", [&] { ctl({"detach", one.jvm.id()}); });
  report("Attach with --heap-walk", "", [&] { one.attach({"--heap-walk"}); });
}

}  // namespace
}  // namespace poolscope::testing

int main(int argc, char** argv) {
  using namespace poolscope::testing;
  const TempHome home;
  const std::string part = argc > 1 ? argv[1] : "";
  if (!part.empty() && part != "tomcat" && part != "tasks" && part != "handlers" &&
      part != "pause") {
    fmt::print(stderr, "Usage: jvm_bench [tomcat | tasks | handlers | pause]\n");
    return 2;
  }
  if (part.empty() || part == "pause") measure_pauses();
  if (part.empty() || part == "tasks") {
    compare_tasks("Empty tasks, two workers", "pass");
    compare_tasks("Empty tasks, from a backlog", "drain");
  }
  if (part.empty() || part == "tasks" || part == "handlers") {
    compare_tasks("The same, with own handler", "drain", "addPoolWithOwnHandler");
    compare_tasks("The same, opaque handler", "drain", "addPoolWithOpaqueHandler");
  }
  if (part.empty() || part == "tomcat") compare_tomcat();
}
