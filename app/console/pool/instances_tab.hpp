#pragma once

#include "console/page.hpp"
#include "console/session.hpp"
#include "console/tables/table_card.hpp"

namespace poolscope {

/// The same pool on every instance of its app, and where their settings differ.
class InstancesTab : public TableCard {
 public:
  InstancesTab(Session& session, const PoolKey& selection, const OpenPool& open);

  void refresh();

 private:
  std::vector<Cell> describe(const Row& described) const;

  Session& session_;
  PoolKey all_;
  Settings common_;
  std::map<std::string, QString> outliers_;
};

}  // namespace poolscope
