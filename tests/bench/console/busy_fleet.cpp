#include "bench/console/busy_fleet.hpp"

#include <atomic>
#include <cstdio>
#include <list>
#include <random>

#include <poolscope/agent.hpp>

#include "core/history/store.hpp"
#include "wire/files.hpp"
#include "wire/paths.hpp"

namespace poolscope::bench {
namespace {

using namespace std::chrono_literals;

std::int64_t noise(std::int64_t below) {
  thread_local std::minstd_rand random(5);
  return static_cast<std::int64_t>(random() % below);
}

void record_noise(Histogram& histogram) {
  const auto typical = 1ms * (1 + noise(40));
  for (int index = 0; index < 8; ++index) histogram.record(typical * (1 + noise(6)), 1 + noise(20));
}

std::atomic<bool> saturated = false;

class MadeUpPool : public PoolAdapter {
 public:
  explicit MadeUpPool(int number) : name_("pool-" + std::to_string(number)) {}

  PoolDescription describe() override { return {.name = name_, .kind = "made up"}; }
  Settings settings() override { return {.core = 8, .max = 16, .capacity = 100}; }
  void apply(const Settings& /*change*/) override {}

  PoolStats stats(Detail /*detail*/) override {
    const std::int64_t more = noise(50);
    done_ += more;
    run_.record(1ms * (1 + noise(4)), more + 1);
    return {.threads = 16,
            .active = saturated ? 16 : noise(12),
            .queued = noise(60),
            .submitted = done_,
            .completed = done_,
            .rejected = 0,
            .wait = run_,
            .run = run_};
  }

 private:
  std::string name_;
  std::int64_t done_ = 0;
  Histogram run_;
};

Slice noisy_slice(WallTime start, Nanos length) {
  const std::int64_t seconds = length / 1s;
  Slice slice{.start = start,
              .end = start + length,
              .covered = length,
              .threads = 16,
              .active = noise(12),
              .queued = noise(20),
              .peak_threads = 12 + noise(5),
              .peak_active = 12 + noise(5),
              .peak_queued = 20 + noise(200),
              .peak_throughput = 300 + noise(100),
              .peak_rejection_rate = noise(50),
              .completed = seconds * noise(300),
              .rejected = seconds * noise(10),
              .core = 10,
              .max = 16,
              .capacity = 256,
              .alarms = noise(200) == 0 ? mask_of(AlarmKind::queue) : AlarmMask{}};
  record_noise(slice.wait);
  record_noise(slice.run);
  return slice;
}

}  // namespace

void serve_large_fleet() {
  std::list<Agent> agents;
  std::vector<Publication> publications;
  for (int app = 0; app < fleet_apps; ++app) {
    agents.emplace_back(AgentOptions{.app = "app-" + std::to_string(app)});
    for (int pool = 0; pool < pools_in_an_app; ++pool) {
      publications.push_back(agents.back().publish(std::make_shared<MadeUpPool>(pool)));
    }
  }
  while (std::getchar() != EOF) saturated = true;
}

void store_a_week(const PoolKey& key) {
  const WallTime now = std::chrono::floor<std::chrono::seconds>(wall_now());
  std::vector<Slice> week;
  for (WallTime time = std::chrono::ceil<std::chrono::minutes>(now - 168h); time < now;
       time = week.back().end) {
    week.push_back(noisy_slice(time, now - time > 1h ? Nanos(1min) : Nanos(1s)));
  }
  make_folders(state_folder());
  Store store(state_folder() + "/history.db", std::int64_t{1} << 30);
  store.add_past(key, std::move(week), true, now);
  while (store.tidy(now)) {
  }
}

}  // namespace poolscope::bench
