#include "console/overview/pool_summaries.hpp"

#include <algorithm>

namespace poolscope {

using namespace std::chrono_literals;

void Tally::add(const Tally& other) {
  alarmed += other.alarmed;
  if (other.throughput) throughput = throughput.value_or(0) + *other.throughput;
  if (other.rejections) rejections = rejections.value_or(0) + *other.rejections;
}

Standing standing_of(const Session& session, const std::vector<Member>& members) {
  Standing standing;
  auto& [tally, worst] = standing;
  for (const Member& member : members) {
    const Trend* trend = session.timeline().trend(member.key());
    worst = std::max<std::optional<double>>(worst, urgency_of(session, member, trend));
    tally.alarmed += session.alarms_of(member).empty() ? 0 : 1;
    if (trend && session.is_current(*member.instance) && member.sample->error.empty()) {
      tally.add({0, trend->latest.throughput(), trend->latest.rate(trend->latest.rejected)});
    }
  }
  return standing;
}

PoolSummary::PoolSummary(const Session& session, const std::vector<Member>& members)
    : standing(standing_of(session, members)),
      state(state_cell(session, members)),
      outliers(outliers_of(session, members)) {
  const PoolFigures all(session, members);
  for (std::size_t index = 0; index < orders.size(); ++index) {
    const auto which = static_cast<PoolFigures::Which>(index);
    orders.at(index) = all.order(which);
    figures.push_back(all.cell(which));
  }
}

const PoolSummary& LargePoolSummaries::of(const PoolKey& pool) {
  // One may be from before the window was minimised.
  const auto known = summaries_.find(pool);
  if (known != summaries_.end() && std::chrono::steady_clock::now() - known->second.made < 5s) {
    return known->second;
  }
  return summaries_.insert_or_assign(pool, PoolSummary(session_, session_.members(pool)))
      .first->second;
}

void LargePoolSummaries::renew_some() {
  const SteadyTime start = std::chrono::steady_clock::now();
  while (!summaries_.empty() && std::chrono::steady_clock::now() - start < 6ms) {
    const auto oldest =
        std::ranges::min_element(summaries_, {}, [](const auto& each) { return each.second.made; });
    if (start - oldest->second.made < 950ms) return;
    const std::vector<Member> members = session_.members(oldest->first);
    if (is_large(members.size())) {
      oldest->second = PoolSummary(session_, members);
    } else {
      summaries_.erase(oldest);
    }
  }
}

}  // namespace poolscope
