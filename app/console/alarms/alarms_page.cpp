#include "console/alarms/alarms_page.hpp"

#include "console/alarms/alarm_words.hpp"
#include "console/alarms/silence_menu.hpp"
#include "console/look/words.hpp"

namespace poolscope {
namespace {

Cell time_cell(WallTime time) {
  return {
      .text = time_text(time), .tone = Tone::muted, .order = seconds_in(time.time_since_epoch())};
}

std::vector<Row> firing_rows(Session& session) {
  std::vector<Row> rows;
  for (ActiveAlarm& active : session.alarms().active())
    rows.push_back({std::move(active.key), static_cast<std::uint64_t>(active.alarm.kind)});
  return rows;
}

std::vector<Cell> firing_cells(Session& session, const Row& row) {
  const auto kind = static_cast<AlarmKind>(row.id);
  const ActiveAlarm* active = session.alarms().find(row.key, kind);
  std::vector<Cell> cells{{.badges = {badge_of(kind)}}, {.text = target_text(row.key)}, {}, {}};
  // It has cleared since it was listed.
  if (!active) return cells;
  Cell& figures = cells[2] = {.text = alarm_text(active->alarm, active->detail)};
  if (active->silence) figures.badges.push_back({Tr::tr("silenced"), Tone::muted, "bell-off"});
  const Instance* instance = session.fleet()->find(row.key.owner());
  if (instance && !session.is_current(*instance) && kind != AlarmKind::lost) {
    figures.badges.push_back(badge_of(instance->state));
  }
  cells[3] = time_cell(active->alarm.since);
  return cells;
}

std::vector<Row> silence_rows(const Session& session) {
  std::vector<Row> rows;
  for (const auto& [key, instance] : session.instances()) {
    if (!session.is_current(instance)) continue;
    for (const auto& [name, sample] : instance.pools) {
      const auto& silence = sample.state->silence;
      if (!silence) continue;
      const PoolKey pool = instance.key_of(name);
      rows.push_back({pool,
                      0,
                      {{.text = qt(silence->author)},
                       {.text = target_text(pool)},
                       {.text = qt(silence->reason)},
                       time_cell(silence->until)}});
    }
  }
  return rows;
}

std::vector<Row> history_rows(const std::deque<AlarmEvent>& events) {
  std::vector<Row> rows;
  for (const AlarmEvent& event : events) {
    Cell what{
        .text = badge_of(event.alarm.kind).text, .type = Type::strong, .note = event_text(event)};
    if (event.silenced) what.badges.push_back({Tr::tr("silenced"), Tone::muted, "bell-off"});
    const auto id = event.time.time_since_epoch().count() + static_cast<int>(event.alarm.kind);
    rows.push_back({event.key,
                    static_cast<std::uint64_t>(id),
                    {{.badges = {badge_of(event)}},
                     {.text = target_text(event.key)},
                     what,
                     time_cell(event.time)}});
  }
  std::ranges::reverse(rows);
  return rows;
}

}  // namespace

AlarmsPage::AlarmsPage(Session& session, const OpenPool& open)
    : session_(session),
      firing_(new TableCard(Tr::tr("Firing"),
                            {{Tr::tr("Alarm"), 130},
                             column_of_names(Tr::tr("Pool"), 260),
                             {Tr::tr("Figures")},
                             {Tr::tr("Since"), 150}},
                            Tr::tr("No alarm is firing."),
                            [&session](const Row& each) { return firing_cells(session, each); })),
      silences_(new TableCard(
          Tr::tr("Silences"),
          {{Tr::tr("Who"), 130},
           column_of_names(Tr::tr("Pool"), 260),
           {Tr::tr("Reason")},
           {Tr::tr("Until"), 150}},
          Tr::tr(
              "No pool is silenced. A silence stops notifications in every console and monitor."))),
      history_(new TableCard(
          Tr::tr("History"),
          {{Tr::tr("Event"), 130},
           column_of_names(Tr::tr("Pool"), 260),
           {Tr::tr("Alarm")},
           {Tr::tr("When"), 150}},
          Tr::tr("No alarm has fired since this console started. Earlier ones are marked on each "
                 "pool's charts."))),
      silence_(make_button(Tr::tr("Silence…"), {}, "plain", "bell-off")),
      end_silence_(make_button(Tr::tr("End the silence"), [this] {
        const PoolKey key = silences_->view().selected_row()->key;
        end_silence(session_, key);
      })) {
  silence_->setMenu(make_silence_menu(*silence_, session, [this] {
    const Row* chosen = firing_->view().selected_row();
    return chosen ? chosen->key : PoolKey{};
  }));
  firing_->add_tool(silence_);
  silences_->add_tool(end_silence_);
  for (TableCard* card : {firing_, silences_, history_}) {
    card->view().on_select = [this] { show_tools(); };
    card->view().opens_on_double_click = true;
    card->view().on_open = [open](const Row& chosen) {
      if (!chosen.key.pool.empty()) open(chosen.key);
    };
  }
  setLayout(column(
      {column({new Label(Tr::tr("Alarms"), Type::title),
               new Label(Tr::tr("Double-click a row to open its pool."), Type::body, Tone::muted)},
              2),
       grow(firing_, 5), grow(silences_, 3), grow(history_, 5)},
      12, {20, 14, 20, 16}));
}

void AlarmsPage::refresh() {
  firing_->set_rows(firing_rows(session_));
  silences_->set_rows(silence_rows(session_));
  const auto& events = session_.alarms().history();
  if (!events.empty() && std::exchange(latest_event_, events.back().time) != events.back().time) {
    history_->set_rows(history_rows(events));
  }
  show_tools();
}

void AlarmsPage::show_tools() {
  const auto can_change = [&](const TableCard* card) {
    const Row* chosen = card->view().selected_row();
    return chosen && session_.why_read_only(session_.members(chosen->key)).isEmpty();
  };
  silence_->setEnabled(can_change(firing_));
  end_silence_->setEnabled(can_change(silences_));
}

}  // namespace poolscope
