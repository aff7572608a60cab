#pragma once

#include "console/page.hpp"
#include "console/session.hpp"
#include "console/tables/row_view.hpp"

class QMenu;

namespace poolscope {

/// What the window can show beside the sidebar.
struct Place {
  enum Kind : std::uint8_t { overview, alarms, pool };

  Kind kind = overview;
  PoolKey key{};

  friend bool operator==(const Place&, const Place&) = default;
};

/// The way to every page, the list of apps, instances and pools, and the state of the connections.
class Sidebar : public QWidget {
 public:
  struct Actions {
    std::function<void(const Place&)> go{};
    Handler connect{};
    Handler toggle_lock{};
    QMenu* menu = nullptr;
  };

  Sidebar(Session& session, const Actions& actions);

  void refresh();
  void show_place(const Place& place);

 private:
  /// How many pools are in alarm, and the worst of their alarms.
  struct InAlarm {
    int pools = 0;
    Severity worst = Severity::warning;

    void add(const InAlarm& other);
    Badge badge() const;
  };

  void list_pools();
  void count_alarms();
  void select_place();
  void show_connections();
  std::vector<Cell> describe(const Row& described) const;

  Session& session_;
  Place place_;
  QPushButton* overview_;
  QPushButton* alarms_;
  BadgeLabel* alarm_count_ = new BadgeLabel;
  RowView* list_;
  QPushButton* lock_;
  std::map<LinkState, BadgeLabel*> links_;
  BadgeLabel* note_ = new BadgeLabel;
  /// Of each instance that has any, and under a key with no instance, of its app.
  std::map<InstanceKey, InAlarm> in_alarm_;
  std::uint64_t listed_shape_ = 0;
  bool listing_ = false;
  /// The groups that have been listed before, and whether each is unfolded.
  std::map<std::pair<std::uint64_t, PoolKey>, bool> unfolded_;
};

}  // namespace poolscope
