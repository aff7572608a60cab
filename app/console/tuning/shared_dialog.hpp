#pragma once

#include <QTimer>
#include <future>

#include "console/look/banner.hpp"
#include "console/look/sheet.hpp"
#include "console/session.hpp"
#include "core/shared/uptake.hpp"

class QCheckBox;

namespace poolscope {

class TableCard;

/// Takes a `set`, `reset` or `undo` of a pool's shared settings from review to etcd, and shows what
/// each instance made of it. It is accepted if the change is in etcd when it closes.
class SharedDialog : public Sheet {
 public:
  SharedDialog(Session& session, const PoolKey& selection, Change change, QWidget* parent);
  ~SharedDialog() override;

  void reject() override;

 private:
  /// What to do on the GUI thread, once a call to etcd has returned.
  using Sequel = std::function<void()>;

  void call_etcd(std::function<Sequel(SharedStore&)> call);
  void read();
  void write(Change change);
  void refresh();
  void show_review();
  void show_results();

  Session& session_;
  PoolKey pool_;
  Change change_;
  std::optional<SharedStore> store_;
  /// Destroyed before the store, which it uses.
  std::future<Sequel> call_;
  /// What is under review. Empty until etcd has been read, and after a failure.
  std::optional<SharedWrite> planned_;
  std::optional<SharedWrite> written_;
  SteadyTime written_at_{};
  bool is_writing_ = false;

  Label* headline_ = new Label({}, Type::strong);
  TableCard* table_;
  Banner* summary_ = new Banner;
  QLineEdit* reason_ = make_reason_box();
  Banner* force_warning_ = new Banner;
  QCheckBox* force_;
  QPushButton* share_;
  QPushButton* undo_;
  QPushButton* close_;
  QTimer ticker_;
};

}  // namespace poolscope
