#include "core/diagnosis/queueing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace poolscope {
namespace {

/// Bounds the work that absurd figures can cause.
constexpr double most_threads = 100'000;

/// The share of tasks lost with no queue at all (Erlang B).
double erlang_b(double demand, std::int64_t threads) {
  // With so many, chance hardly counts: what is lost is the excess.
  if (const auto many = static_cast<double>(threads); many > 10 * most_threads) {
    return demand > many ? 1 - many / demand : 0;
  }
  double loss = 1;
  for (std::int64_t n = 1; n <= threads && loss > 1e-30; ++n) {
    loss = demand * loss / (static_cast<double>(n) + demand * loss);
  }
  return loss;
}

}  // namespace

double Workload::wait_chance(std::int64_t threads) const {
  const double busy = demand / static_cast<double>(threads);
  if (busy >= 1) return 1;
  const double blocked = erlang_b(demand, threads);
  return blocked / (1 - busy * (1 - blocked));
}

double Workload::p95_wait(std::int64_t threads) const {
  const double spare = static_cast<double>(threads) - demand;
  if (spare <= 0) return std::numeric_limits<double>::infinity();
  return std::max(0.0, std::log(wait_chance(threads) / 0.05)) / spare * (1 + variation) / 2;
}

double Workload::loss(std::int64_t threads, std::int64_t capacity) const {
  const double busy = demand / static_cast<double>(threads);
  if (busy >= 1) return std::max(1 - 1 / busy, 1 / static_cast<double>(capacity + 1));
  const double blocked = erlang_b(demand, threads);
  const double full = std::pow(busy, static_cast<double>(capacity));
  return blocked * full / (1 + blocked * busy * (1 - full) / (1 - busy));
}

std::int64_t Workload::threads_needed() const {
  auto threads = static_cast<std::int64_t>(std::clamp(std::ceil(demand / 0.85), 1.0, most_threads));
  while (static_cast<double>(threads) < most_threads && p95_wait(threads) > 2) ++threads;
  return threads;
}

std::int64_t Workload::capacity_needed(std::int64_t threads) const {
  const double busy = std::clamp(demand / static_cast<double>(threads), 0.01, 0.99);
  const double places = std::log(1e-5 / wait_chance(threads)) / std::log(busy);
  return static_cast<std::int64_t>(
      std::ceil(std::max(0.0, places) * std::max(1.0, (1 + variation) / 2)));
}

}  // namespace poolscope
