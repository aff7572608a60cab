#include "console/window/sidebar.hpp"

#include <QScopedValueRollback>

#include "console/look/banner.hpp"
#include "console/look/words.hpp"
#include "console/overview/pool_cells.hpp"

namespace poolscope {
namespace {

/// As `Row::id`.
enum Kind : std::uint8_t { app_row, all_instances_row, instance_row, pool_row };

/// A fleet with more pools than this starts folded.
constexpr std::size_t most_unfolded = 60;

Row with_all_instances(Row app) {
  if (app.children.size() < 2) return app;
  std::set<std::string_view> names;
  for (const Row& instance : app.children) {
    for (const Row& pool : instance.children) names.insert(pool.key.pool);
  }
  Row all{app.key, all_instances_row};
  for (const std::string_view name : names)
    all.children.push_back({{app.key.app, {}, std::string(name)}, pool_row});
  app.children.insert(app.children.begin(), std::move(all));
  return app;
}

}  // namespace

void Sidebar::InAlarm::add(const InAlarm& other) {
  pools += other.pools;
  worst = std::max(worst, other.worst);
}

Badge Sidebar::InAlarm::badge() const {
  if (pools == 0) return {};
  return {QString::number(pools), tone_of(worst), symbol_of(tone_of(worst))};
}

Sidebar::Sidebar(Session& session, const Actions& actions)
    : session_(session),
      overview_(make_button(
          Tr::tr("Overview"), [go = actions.go] { go({Place::overview}); }, "nav", "overview")),
      alarms_(make_button(
          Tr::tr("Alarms"), [go = actions.go] { go({Place::alarms}); }, "nav", "bell")),
      list_(new RowView(Tr::tr("Apps, instances and pools"),
                        {column_of_names({}, 0, Qt::AlignJustify)}, RowView::Look::list,
                        [this](const Row& each) { return describe(each); })),
      lock_(make_icon_button("unlock", Tr::tr("Lock the console (Ctrl+L)"), actions.toggle_lock)) {
  setObjectName("sidebar");
  setAttribute(Qt::WA_StyledBackground);
  for (QPushButton* button : {overview_, alarms_, lock_}) button->setCheckable(true);
  alarms_->setLayout(row({stretch, alarm_count_}, 0, {0, 0, 10, 0}));
  list_->setObjectName("pool list");
  list_->setRootIsDecorated(true);
  list_->on_select = [this, go = actions.go] {
    const Row* chosen = list_->selected_row();
    if (!listing_ && chosen && chosen->id == pool_row) go({Place::pool, chosen->key});
  };
  list_->on_open = [this](const Row& chosen) {
    if (chosen.id == pool_row) return;
    list_->setExpanded(list_->currentIndex(), !list_->isExpanded(list_->currentIndex()));
    select_place();
  };
  for (const bool open : {true, false}) {
    connect(list_, open ? &QTreeView::expanded : &QTreeView::collapsed, this,
            [this, open](const QModelIndex& index) {
              const Row& group = list_->rows().row_at(index);
              unfolded_[{group.id, group.key}] = open;
              list_->refresh();
            });
  }

  auto* logo = new QLabel;
  logo->setPixmap(QIcon(":/icons/poolscope.svg").pixmap(QSize(24, 24), devicePixelRatio()));
  QPushButton* menu = make_icon_button("menu", Tr::tr("Menu (F10)"), {});
  menu->setObjectName("menu");
  menu->setMenu(actions.menu);
  QBoxLayout* links = column({}, 4, {2, 0, 0, 0});
  for (const LinkState state : {LinkState::refused, LinkState::stale, LinkState::connecting,
                                LinkState::ended, LinkState::live}) {
    links->addWidget(links_[state] = new BadgeLabel);
  }
  links->addWidget(note_);
  QPushButton* connect_button = make_button(Tr::tr("Connect…"), actions.connect, "plain", "plus");
  setLayout(column(
      {row({logo, grow(new Label("Poolscope", Type::heading)), menu}, 8, {6, 4, 0, 10}), overview_,
       alarms_, 6, make_rule(), 6, grow(list_), 6, links, 6, row({grow(connect_button), lock_}, 4)},
      2, {10, 12, 10, 12}));
  for (QWidget* live_only : {alarms_, connect_button, lock_})
    live_only->setHidden(!session.fleet());
  setMinimumWidth(170);
}

void Sidebar::refresh() {
  if (std::exchange(listed_shape_, session_.shape()) != session_.shape()) list_pools();
  list_->refresh();
  count_alarms();
  lock_->setChecked(session_.locked());
  restyle(*lock_, {}, "icon", session_.locked() ? "lock" : "unlock");
  show_connections();
}

void Sidebar::count_alarms() {
  in_alarm_.clear();
  InAlarm all;
  for (const auto& [key, instance] : session_.instances()) {
    InAlarm here;
    for (const auto& [name, sample] : instance.pools) {
      const std::vector<Alarm> alarms = session_.alarms_of({&instance, &sample});
      here.pools += alarms.empty() ? 0 : 1;
      for (const Alarm& alarm : alarms) here.worst = std::max(here.worst, severity_of(alarm.kind));
    }
    if (here.pools == 0) continue;
    in_alarm_[key] = here;
    in_alarm_[{key.app}].add(here);
    all.add(here);
  }
  alarm_count_->set(all.badge());
}

void Sidebar::show_connections() {
  if (session_.recording()) {
    note_->set({session_.recording_name(), Tone::accent, "clock"}, session_.why_read_only({}));
    return;
  }
  std::map<LinkState, int> counts;
  for (const auto& [key, instance] : session_.instances()) ++counts[instance.state];
  for (const auto& [id, connection] : session_.fleet()->connections()) {
    // A relay that works is no instance.
    if (!connection.instance && connection.state != LinkState::live) ++counts[connection.state];
  }
  const bool none = counts.empty();
  for (const auto& [state, label] : links_) {
    Badge badge = badge_of(state);
    badge.text = counts[state] > 0 ? badge.text + "  " + QString::number(counts[state]) : QString();
    label->set(badge, Tr::tr("Instances in this state"));
  }
  note_->set(session_.locked() ? Badge{Tr::tr("Locked: read-only"), Tone::accent, "lock"}
             : none            ? Badge{Tr::tr("Looking for agents"), Tone::muted, "search"}
                               : Badge{});
}

void Sidebar::list_pools() {
  std::vector<Row> apps;
  std::size_t pools = 0;
  for (const auto& [key, instance] : session_.instances()) {
    if (apps.empty() || apps.back().key.app != key.app) apps.push_back({{key.app}, app_row});
    Row& added = apps.back().children.emplace_back(Row{instance.key_of({}), instance_row});
    for (const auto& [name, sample] : instance.pools)
      added.children.push_back({instance.key_of(name), pool_row});
    pools += instance.pools.size();
  }
  for (Row& app : apps) app = with_all_instances(std::move(app));
  const QScopedValueRollback busy(listing_, true);
  list_->set_rows(std::move(apps));
  const RowModel& rows = list_->rows();
  const auto unfold_if_new = [&](const QModelIndex& index, bool wanted) {
    const Row& group = rows.row_at(index);
    if (unfolded_.try_emplace({group.id, group.key}, false).first->second || wanted)
      list_->expand(index);
  };
  for (int app = 0; app < rows.rowCount(); ++app) {
    const QModelIndex first = rows.index(0, 0, rows.index(app, 0));
    for (const QModelIndex& group : {first.parent(), first}) {
      const Row& listed = rows.row_at(group);
      unfold_if_new(group, pools <= most_unfolded && !unfolded_.contains({listed.id, listed.key}));
    }
  }
  if (!list_->selected_row()) select_place();
}

void Sidebar::show_place(const Place& place) {
  place_ = place;
  overview_->setChecked(place.kind == Place::overview);
  alarms_->setChecked(place.kind == Place::alarms);
  select_place();
  if (place.kind == Place::pool && list_->selected_row()) {
    list_->scrollTo(list_->selectionModel()->selectedRows().first());
  }
}

void Sidebar::select_place() {
  const QScopedValueRollback busy(listing_, true);
  const QModelIndex index =
      place_.kind != Place::pool ? QModelIndex() : list_->rows().find([&](const Row& each) {
        return each.id == pool_row && each.key == place_.key;
      });
  list_->selectionModel()->select(index, QItemSelectionModel::ClearAndSelect);
}

std::vector<Cell> Sidebar::describe(const Row& described) const {
  const PoolKey& key = described.key;
  if (described.id == pool_row) {
    const std::vector<Member> members = session_.members(key);
    Cell cell{.text = qt(key.pool), .badges = trouble_badges(session_, members)};
    // Its instance's row already says how the connection is.
    std::erase(cell.badges, link_badge(members));
    if (!key.instance.empty()) std::erase(cell.badges, badge_of(AlarmKind::lost));
    cell.tip = cell.words();
    cell.badges.resize(std::min<std::size_t>(cell.badges.size(), 1));
    return {cell};
  }
  Cell cell{.text = qt(key.app), .type = Type::strong};
  if (described.id == all_instances_row)
    cell = {.text = Tr::tr("All instances"), .tone = Tone::muted, .symbol = "layers"};
  if (described.id == instance_row) {
    cell = {.text = qt(key.instance), .tone = Tone::muted, .symbol = "server"};
    const auto found = session_.instances().find(key.owner());
    if (found != session_.instances().end() && !session_.is_current(found->second)) {
      cell.badges = {session_.lost(key.owner()) ? badge_of(AlarmKind::lost)
                                                : badge_of(found->second.state)};
      cell.tip = qt(found->second.detail);
    }
  }
  const auto unfolded = unfolded_.find({described.id, key});
  if (cell.badges.empty() && (unfolded == unfolded_.end() || !unfolded->second)) {
    if (const auto found = in_alarm_.find(key.owner()); found != in_alarm_.end())
      cell.badges = {found->second.badge()};
  }
  return {cell};
}

}  // namespace poolscope
