#include "console/pool/instances_tab.hpp"

#include "console/look/words.hpp"
#include "console/overview/pool_cells.hpp"

namespace poolscope {
namespace {

/// For each setting, the value that most instances have.
Settings most_common(const std::vector<Member>& members) {
  Settings common;
  for (const SettingInfo& info : setting_table()) {
    std::map<std::optional<SettingValue>, int> votes;
    int most = 0;
    for (const Member& member : members) {
      const auto value = info.get(member.state().settings);
      if (++votes[value] > most) {
        most = votes[value];
        info.set(common, value);
      }
    }
  }
  return common;
}

}  // namespace

InstancesTab::InstancesTab(Session& session, const PoolKey& selection, const OpenPool& open)
    : TableCard(Tr::tr("Instances"),
                {{Tr::tr("State"), 124},
                 column_of_names(Tr::tr("Instance"), 130),
                 {"core", 80},
                 {"max", 80},
                 {"capacity", 116},
                 {Tr::tr("Other differences")}},
                Tr::tr("The pool is gone."), [this](const Row& each) { return describe(each); }),
      session_(session),
      all_{selection.app, {}, selection.pool} {
  view().on_open = [open](const Row& chosen) { open(chosen.key); };
  if (!selection.instance.empty()) {
    add_tool(make_button(
        Tr::tr("Select all instances"), [this, open] { open(all_); }, "plain", "layers"));
  }
}

void InstancesTab::refresh() {
  const std::vector<Member> members = session_.members(all_);
  common_ = most_common(members);
  outliers_ = outliers_of(session_, members);
  std::vector<Row> rows;
  rows.reserve(members.size());
  for (const Member& member : members) rows.push_back({member.key()});
  set_rows(std::move(rows));
}

std::vector<Cell> InstancesTab::describe(const Row& described) const {
  const std::vector<Member> found = session_.members(described.key);
  std::vector<Cell> cells{state_cell(session_, found), {.text = qt(described.key.instance)}};
  if (found.empty()) return cells;
  const PoolState& state = found.front().state();
  constexpr std::array in_columns{Setting::core, Setting::max, Setting::capacity};
  for (const Setting setting : in_columns) {
    const auto value = value_of(state.settings, setting);
    Cell cell{.text = value_text(setting, value),
              .tip = layer_text(source_of(state, setting)),
              .order = value};
    if (value != value_of(common_, setting))
      cell.badges = {{std::exchange(cell.text, {}), Tone::warning, "outlier"}};
    cells.push_back(cell);
  }
  Cell others{.text = change_text({}, without(difference(common_, state.settings), in_columns)),
              .tone = Tone::warning};
  if (const auto why = outliers_.find(described.key.instance); why != outliers_.end()) {
    others.badges = {{why->second, Tone::warning, "outlier"}};
  }
  cells.push_back(others);
  return cells;
}

}  // namespace poolscope
