#include "console/overview/overview_page.hpp"

#include "console/look/words.hpp"
#include "console/overview/pool_cells.hpp"
#include "console/tables/table_card.hpp"
#include "core/history/history.hpp"
#include "core/recording/recording.hpp"

namespace poolscope {
namespace {

constexpr int state_column = 0;
constexpr int name_column = 1;
constexpr int first_figure_column = 2;
/// The `Row::id` of an instance beneath its pool's total.
constexpr std::uint64_t beneath_total = 1;

template <class Item>
using Ranked = std::vector<std::pair<std::optional<double>, const Item*>>;

/// As the headings of `table` say. Those that tie, or have no figure, keep the order of their
/// names.
template <class Item>
void put_in_order(Ranked<Item>& ranked, const RowView& table, auto name_of) {
  const bool descending = table.sort_column() < state_column || table.sorts_descending();
  if (table.sort_column() == name_column) {
    std::ranges::stable_sort(ranked, {}, [&](const auto& each) { return name_of(*each.second); });
    if (descending) std::ranges::reverse(ranked);
  } else {
    std::ranges::stable_sort(ranked, [&](const auto& a, const auto& b) {
      return descending || !a.first || !b.first ? a.first > b.first : a.first < b.first;
    });
  }
}

PoolKey total_key(const std::vector<Member>& members) {
  return {members.front().instance->key.app, "", members.front().sample->name};
}

/// One that was refused, or else one that has failed to reach anybody; null if there is none.
const Connection* find_failing(const Fleet& fleet) {
  const Connection* failing = nullptr;
  for (const auto& [id, connection] : fleet.connections()) {
    if (connection.state == LinkState::refused) return &connection;
    const bool failed = connection.state != LinkState::live && !connection.detail.empty();
    if (failed && !connection.instance) failing = &connection;
  }
  return failing;
}

QString why_empty(const Session& session) {
  if (!session.instances().empty())
    return Tr::tr("The agents answer, but their programs have published no pool yet.");
  return Tr::tr(
      "No agent has answered yet. Check that the service is running. If it runs as "
      "another user, connect through a command that ends in sudo.");
}

}  // namespace

OverviewPage::OverviewPage(Session& session, const OpenPool& open, const Handler& show_connections)
    : session_(session),
      search_(
          make_search_box(Tr::tr("Search apps, instances and pools"), [this] { show_pools(); })),
      table_(new RowView(Tr::tr("Pools"),
                         {{Tr::tr("State"), 184},
                          column_of_names(Tr::tr("Pool")),
                          {Tr::tr("Active threads"), 124},
                          {Tr::tr("Queue"), 130},
                          {Tr::tr("Throughput"), 156, Qt::AlignRight},
                          {Tr::tr("Rejected"), 140, Qt::AlignRight},
                          {Tr::tr("Wait p99"), 86, Qt::AlignRight},
                          {Tr::tr("Run p99"), 86, Qt::AlignRight}},
                         RowView::Look::tall_table,
                         [this](const Row& each) { return describe(each); })),
      connections_(make_button(Tr::tr("Connections…"), show_connections)) {
  table_->setObjectName("overview");
  table_->setRootIsDecorated(true);
  table_->setTreePosition(name_column);
  table_->on_open = [open](const Row& chosen) { open(chosen.key); };
  table_->make_sortable([this] { show_pools(); });
  connect(table_, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    unfolded_.insert(table_->rows().row_at(index).key);
    session_.post(while_alive(this, [this] { show_pools(); }));
  });
  connect(table_, &QTreeView::collapsed, this,
          [this](const QModelIndex& index) { unfolded_.erase(table_->rows().row_at(index).key); });

  search_->setFixedWidth(280);
  connect(search_, &QLineEdit::returnPressed, this, [this, open] {
    if (table_->rows().rowCount() > 0)
      open(PoolKey(table_->rows().row_at(table_->rows().index(0, 0)).key));
  });
  setFocusProxy(search_);
  trouble_->setObjectName("overview trouble");
  trouble_->add_beside(connections_);
  setLayout(column(
      {row({grow(column({new Label(Tr::tr("Overview"), Type::title), subtitle_}, 2)), search_}),
       trouble_,
       row({grow(make_tile(0, Tr::tr("Pools"))), grow(make_tile(1, Tr::tr("In alarm"))),
            grow(make_tile(2, Tr::tr("Throughput"))), grow(make_tile(3, Tr::tr("Rejected")))},
           10),
       grow(boxed(column({table_}, 0, {1, 4, 1, 6}), "card"))},
      12, {20, 14, 20, 16}));
}

QWidget* OverviewPage::make_tile(std::size_t index, const QString& title) {
  tiles_.at(index) = new Label({}, Type::title);
  tiles_.at(index)->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return boxed(column({new Label(title, Type::caption_strong, Tone::muted), tiles_.at(index)}, 3,
                      {14, 11, 14, 11}),
               "card");
}

void OverviewPage::refresh() {
  outliers_.clear();
  // Rows do not move from under a pointer that is on its way to one.
  show_pools(std::exchange(listed_shape_, session_.shape()) != session_.shape() ||
             !table_->is_pointed_at());
  show_trouble();
}

void OverviewPage::show_trouble() {
  const Connection* failing = session_.fleet() ? find_failing(*session_.fleet()) : nullptr;
  connections_->setHidden(!failing);
  if (failing) {
    const Badge state = badge_of(failing->state);
    trouble_->say(state.tone, state.text + "  ·  " + source_text(*failing), qt(failing->detail),
                  state.symbol);
  } else {
    trouble_->say(
        Tone::warning, {},
        qt(session_.fleet() ? session_.history()->problem() : session_.recording()->warning()));
  }
}

void OverviewPage::show_pools(bool reorder) {
  const QStringList query = search_words(*search_);
  std::size_t pools = 0;
  Tally tally;
  Ranked<std::vector<Member>> ranked;
  for (const auto& [members, found] : groups_.read(query)) {
    const Standing standing = LargePoolSummaries::is_large(members.size())
                                  ? large_.of(total_key(members)).standing
                                  : standing_of(session_, members);
    pools += members.size();
    tally.add(standing.tally);
    if (!reorder || found.empty()) continue;
    const bool is_known =
        found.size() == members.size() && table_->sort_column() < first_figure_column;
    ranked.emplace_back(is_known ? standing.urgency : order_of(found), &found);
  }
  show_totals(pools, tally);
  if (!reorder) {
    table_->refresh();
    return;
  }

  put_in_order(ranked, *table_, [](const std::vector<Member>& members) {
    return std::string_view(members.front().sample->name);
  });
  std::vector<Row> rows;
  rows.reserve(ranked.size());
  for (const auto& [order, members] : ranked) rows.push_back(row_of(*members));
  table_->set_empty_text(query.isEmpty() ? why_empty(session_)
                                         : Tr::tr("Nothing matches the search."));
  table_->set_rows(std::move(rows));
}

void OverviewPage::show_totals(std::size_t pools, const Tally& tally) {
  std::set<std::string_view> apps;
  for (const auto& [key, instance] : session_.instances()) apps.insert(key.app);
  const auto& [alarmed, throughput, rejections] = tally;
  QStringList about{
      Tr::tr("%n app(s)", nullptr, static_cast<int>(apps.size())),
      Tr::tr("%n instance(s)", nullptr, static_cast<int>(session_.instances().size()))};
  if (const Recording* recording = session_.recording()) {
    about << Tr::tr("recorded from %1 to %2")
                 .arg(time_text(recording->range().from), time_text(recording->range().to));
  }
  subtitle_->setText(about.join("  ·  "));
  tiles_[0]->setText(QString::number(pools));
  tiles_[1]->setText(QString::number(alarmed));
  tiles_[1]->set_tone(alarmed > 0 ? Tone::critical : Tone::plain);
  tiles_[2]->setText(rate_text(throughput));
  tiles_[3]->setText(rate_text(rejections));
  tiles_[3]->set_tone(rejections > 0 ? Tone::critical : Tone::plain);
}

std::optional<double> OverviewPage::order_of(const std::vector<Member>& members) {
  const int figure = table_->sort_column() - first_figure_column;
  if (LargePoolSummaries::is_large(members.size())) {
    const PoolSummary& summary = large_.of(total_key(members));
    return figure < 0 ? summary.standing.urgency : summary.orders.at(figure);
  }
  return figure < 0 ? standing_of(session_, members).urgency
                    : PoolFigures(session_, members).order(static_cast<PoolFigures::Which>(figure));
}

Row OverviewPage::row_of(const std::vector<Member>& members) {
  if (members.size() == 1) return {members.front().key()};
  Row total{total_key(members)};
  // One row makes it unfoldable. The rest are ranked once somebody looks.
  if (!unfolded_.contains(total.key)) {
    total.children.push_back({members.front().key(), beneath_total});
    return total;
  }
  Ranked<Member> ranked;
  ranked.reserve(members.size());
  for (const Member& member : members) ranked.emplace_back(order_of({member}), &member);
  put_in_order(ranked, *table_, [](const Member& member) {
    return std::string_view(member.instance->key.instance);
  });
  total.children.reserve(ranked.size());
  for (const auto& [order, member] : ranked)
    total.children.push_back({member->key(), beneath_total});
  return total;
}

std::vector<Cell> OverviewPage::describe(const Row& described) {
  const PoolKey& key = described.key;
  const std::vector<Member> members = session_.members(key);
  const PoolKey all{key.app, {}, key.pool};
  const std::vector<Member> peers = session_.members(all);
  const PoolSummary* large = LargePoolSummaries::is_large(peers.size()) ? &large_.of(all) : nullptr;
  if (!large && !outliers_.contains(all)) outliers_[all] = outliers_of(session_, peers);
  const auto& outliers = large ? large->outliers : outliers_[all];

  Cell name{
      .text = qt(key.pool), .type = Type::strong, .note = qt(key.app + "  ·  " + key.instance)};
  if (key.instance.empty()) {
    name.note += Tr::tr("%n instance(s)", nullptr, static_cast<int>(members.size()));
    for (const auto& [instance, why] : outliers) {
      name.badges.push_back({Tr::tr("%1 stands out").arg(qt(instance)), Tone::warning, "outlier"});
      if (name.badges.size() <= 10)
        name.tip = (name.tip + '\n' + qt(instance) + ": " + why).trimmed();
    }
  } else {
    if (described.id == beneath_total) name = {.text = qt(key.instance)};
    if (const auto found = outliers.find(key.instance); found != outliers.end()) {
      name.badges.push_back({Tr::tr("stands out"), Tone::warning, "outlier"});
      name.note = found->second;
    }
  }
  const PoolSummary summary = large && key == all ? *large : PoolSummary(session_, members);
  std::vector<Cell> cells{summary.state, name};
  cells.insert(cells.end(), summary.figures.begin(), summary.figures.end());
  return cells;
}

}  // namespace poolscope
