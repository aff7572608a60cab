#pragma once

#include "console/session.hpp"
#include "console/tables/row_model.hpp"

namespace poolscope {

// How a pool reads in a list, on one instance or totalled over several.

inline constexpr std::array alarms_worst_first{AlarmKind::lost,     AlarmKind::rejections,
                                               AlarmKind::run,      AlarmKind::queue,
                                               AlarmKind::activity, AlarmKind::wait};

/// "Live", or the worst state among `members`, with a count if there are several.
Badge link_badge(const std::vector<Member>& members);
/// What is wrong, worst first; empty if nothing is.
std::vector<Badge> trouble_badges(const Session& session, const std::vector<Member>& members);
Cell state_cell(const Session& session, const std::vector<Member>& members);

/// Its `urgency`, for which a recorded instance counts as live. `trend` may be null.
int urgency_of(const Session& session, const Member& member, const Trend* trend);

/// The instances that stand out, each with the reason.
std::map<std::string, QString> outliers_of(const Session& session,
                                           const std::vector<Member>& members);

/// The overview's figures, from the instances that are being heard.
struct PoolFigures {
  PoolFigures(const Session& session, const std::vector<Member>& members);

  enum Which : std::uint8_t { threads, queue, throughput, rejected, wait, run, count };

  std::optional<double> order(Which which) const;
  Cell cell(Which which) const;

 private:
  std::vector<double> sparkline(float TrendPoint::* figure) const;

  const Slice& latest() const { return trends_.size() == 1 ? trends_[0]->latest : total_.latest; }
  const Slice& recent() const { return trends_.size() == 1 ? trends_[0]->recent : total_.recent; }

  std::vector<const Trend*> trends_;
  /// Only of several: adding up takes most of the time of sorting by a figure.
  Trend total_;
  AlarmMask alarms_ = 0;
};

}  // namespace poolscope
