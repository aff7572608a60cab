#pragma once

#include <QWidget>

#include "console/session.hpp"

namespace poolscope {

class Distribution;
class StacksButton;
class TableCard;

/// The wait and run distributions of the range shown, and tables of named tasks and of workers.
class DetailTab : public QWidget {
 public:
  explicit DetailTab(Session& session);

  void refresh(const std::vector<Member>& members, const Slice& whole_range);

 private:
  Session& session_;
  Distribution* wait_;
  Distribution* run_;
  TableCard* tasks_;
  TableCard* workers_;
  StacksButton* stacks_;
};

}  // namespace poolscope
