#pragma once

#include <array>

#include "console/overview/pool_cells.hpp"

namespace poolscope {

/// What the overview's tiles add up.
struct Tally {
  int alarmed = 0;
  std::optional<double> throughput{};
  std::optional<double> rejections{};

  void add(const Tally& other);
};

/// What the overview needs of every pool, in view or not.
struct Standing {
  Tally tally{};
  /// That of the worst member.
  std::optional<double> urgency{};
};

Standing standing_of(const Session& session, const std::vector<Member>& members);

/// All that the overview shows of one pool, over its instances.
struct PoolSummary {
  PoolSummary(const Session& session, const std::vector<Member>& members);

  SteadyTime made = std::chrono::steady_clock::now();
  Standing standing;
  std::array<std::optional<double>, PoolFigures::count> orders{};
  Cell state;
  std::vector<Cell> figures;
  std::map<std::string, QString> outliers;
};

/// The summaries of pools with many instances. Those of a thousand instances take milliseconds
/// each, so they are made between frames, in turn, and a frame shows the latest.
class LargePoolSummaries {
 public:
  static bool is_large(std::size_t instances) { return instances > 50; }

  explicit LargePoolSummaries(const Session& session) : session_(session) {}

  /// `pool` has no instance.
  const PoolSummary& of(const PoolKey& pool);
  /// Makes the oldest anew, for a few milliseconds.
  void renew_some();

 private:
  const Session& session_;
  std::map<PoolKey, PoolSummary> summaries_;
};

}  // namespace poolscope
