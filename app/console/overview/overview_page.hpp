#pragma once

#include "console/look/banner.hpp"
#include "console/overview/pool_groups.hpp"
#include "console/overview/pool_summaries.hpp"
#include "console/page.hpp"
#include "console/session.hpp"
#include "console/tables/row_view.hpp"

namespace poolscope {

/// Every pool of every app, worst first. A pool's instances are totalled, and unfold beneath it.
class OverviewPage : public Page {
 public:
  OverviewPage(Session& session, const OpenPool& open, const Handler& show_connections);

  void refresh() override;
  void tick() override { large_.renew_some(); }

 private:
  QWidget* make_tile(std::size_t index, const QString& title);
  void show_trouble();
  /// Shows the tiles, and with `reorder` lists the pools anew.
  void show_pools(bool reorder = true);
  void show_totals(std::size_t pools, const Tally& tally);
  Row row_of(const std::vector<Member>& members);
  /// By the column chosen, or else its urgency.
  std::optional<double> order_of(const std::vector<Member>& members);
  std::vector<Cell> describe(const Row& described);

  Session& session_;
  PoolGroups groups_{session_};
  LargePoolSummaries large_{session_};
  std::set<PoolKey> unfolded_;
  QLineEdit* search_;
  RowView* table_;
  Banner* trouble_ = new Banner;
  QPushButton* connections_;
  Label* subtitle_ = new Label({}, Type::body, Tone::muted);
  std::array<Label*, 4> tiles_{};
  std::uint64_t listed_shape_ = 0;
  /// Of the pools in view, until the next refresh.
  std::map<PoolKey, std::map<std::string, QString>> outliers_;
};

}  // namespace poolscope
