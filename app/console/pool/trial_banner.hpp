#pragma once

#include "console/look/banner.hpp"
#include "console/session.hpp"

namespace poolscope {

/// Counts a running trial down, and compares the pool before and during it.
class TrialBanner : public Banner {
 public:
  TrialBanner(Session& session, PoolKey selection);

  void refresh();
  void count_down();

 private:
  std::vector<Member> on_trial() const;

  Session& session_;
  PoolKey selection_;
  QPushButton* keep_;
  QPushButton* revert_;
  std::array<BadgeLabel*, 3> shifts_{new BadgeLabel, new BadgeLabel, new BadgeLabel};
  BadgeLabel* compared_ = new BadgeLabel;
};

}  // namespace poolscope
