#pragma once

#include <QTimer>

#include "console/look/banner.hpp"
#include "console/look/sheet.hpp"
#include "console/session.hpp"
#include "core/tuning/rollout.hpp"

class QCheckBox;

namespace poolscope {

class TableCard;
struct Cell;

/// Takes a change to many instances from review, over one instance, to all, with a result for each.
/// It is accepted if the change stands anywhere when it closes.
class RolloutDialog : public Sheet {
 public:
  RolloutDialog(Session& session, const PoolKey& selection, const Change& change, QWidget* parent);

  void reject() override;

 private:
  void apply_to(std::size_t index);
  void apply_to_rest();
  void refresh_soon();
  void refresh();
  void show_summary();
  std::vector<Cell> cells_of(std::size_t index) const;
  /// Whether it took the change as a trial, which has since reverted.
  bool has_reverted(const Rollout::Member& member) const;
  std::size_t chosen() const;

  Session& session_;
  Rollout rollout_;
  /// Each member's state at the review.
  std::vector<std::shared_ptr<const PoolState>> reviewed_;
  TableCard* table_;
  Banner* summary_ = new Banner;
  QLineEdit* reason_ = make_reason_box();
  QCheckBox* force_ = nullptr;
  QPushButton* canary_;
  QPushButton* apply_;
  QPushButton* roll_back_;
  QPushButton* close_;
  QTimer ticker_;
  bool is_refresh_due_ = false;
};

}  // namespace poolscope
