#include "console/tuning/rollout_dialog.hpp"

#include <QCheckBox>
#include <algorithm>

#include "console/look/words.hpp"
#include "console/pool/comparison.hpp"
#include "console/tables/table_card.hpp"
#include "console/tuning/tuner.hpp"

namespace poolscope {
namespace {

using Stage = Rollout::Stage;

std::vector<PoolKey> running(std::vector<Member> members) {
  std::erase_if(members,
                [](const Member& each) { return each.instance->state == LinkState::ended; });
  return keys_of(members);
}

/// The values that `change` would give a pool.
Settings outcome_of(const Change& change, const PoolState& state) {
  if (change.action == Action::set) return change.values;
  const Settings overridden = values_of(state.overrides);
  return only(
      overlaid(state.code, state.shared),
      settings_in(change.settings.empty() ? overridden : only(overridden, change.settings)));
}

QString explanation_of(const Change& change) {
  QString advice = Tr::tr("Try it on one instance, watch what it does, then apply it to the rest.");
  if (!change.duration) return advice;
  return advice + ' ' +
         Tr::tr("Each reverts after %1 unless you keep the trial.").arg(span_text(change.duration));
}

Cell result_cell(const Rollout::Member& member) {
  if (member.stage == Stage::waiting) return {.text = Tr::tr("Not sent"), .tone = Tone::muted};
  if (member.stage == Stage::sending)
    return {.badges = {{Tr::tr("Pending"), Tone::accent, "clock"}}};
  if (member.stage == Stage::rolled_back)
    return {.badges = {{Tr::tr("Rolled back"), Tone::muted, "undo"}}};
  if (member.stage == Stage::applied && member.reply->outcome != Outcome::applied) {
    return {.badges = {{Tr::tr("Still applied"), Tone::critical, "critical"}}};
  }
  return {.badges = {badge_of(member.reply->outcome)}};
}

}  // namespace

RolloutDialog::RolloutDialog(Session& session, const PoolKey& selection, const Change& change,
                             QWidget* parent)
    : Sheet(Tr::tr("Change %1 on every instance").arg(target_text(selection)),
            explanation_of(change), parent),
      session_(session),
      rollout_(*session.fleet(), running(session.members(selection)), change,
               [this] { refresh_soon(); }),
      table_(new TableCard(Tr::tr("Instances"),
                           {column_of_names(Tr::tr("Instance"), 130),
                            {Tr::tr("Change"), 210},
                            {Tr::tr("Result"), 120},
                            {Tr::tr("Effect")}},
                           Tr::tr("The pool is gone."),
                           [this](const Row& each) { return cells_of(each.id); })),
      canary_(make_button({}, [this] { apply_to(chosen()); })),
      apply_(make_button(
          {}, [this] { apply_to_rest(); }, "primary")),
      roll_back_(make_button(
          Tr::tr("Roll back"), [this] { rollout_.roll_back(); }, "plain", "undo")),
      close_(make_button({}, [this] { reject(); })) {
  for (const Rollout::Member& member : rollout_.members()) reviewed_.push_back(member.seen);

  reason_->setText(qt(change.reason));
  connect(reason_, &QLineEdit::textChanged, this,
          [this](const QString& text) { rollout_.set_reason(text.trimmed().toStdString()); });
  table_->view().on_select = [this] { show_summary(); };
  summary_->setObjectName("rollout summary");
  add(grow(table_));
  if (std::ranges::any_of(reviewed_,
                          [&](auto& state) { return needs_force(*state, change.values); })) {
    auto* warning = new Banner;
    warning->say(Tone::warning, Tr::tr("Bound this queue?"), force_warning());
    warning->add_beside(force_ = new QCheckBox(Tr::tr("Bound it")));
    connect(force_, &QCheckBox::toggled, this, [this](bool on) {
      rollout_.set_force(on);
      show_summary();
    });
    add(warning);
  }
  add(column({summary_, reason_}, 10));
  add(row({roll_back_, stretch, close_, canary_, apply_}));
  resize(1080, 500);
  ticker_.callOnTimeout([this] { refresh(); });
  ticker_.start(1000);
  refresh();
}

void RolloutDialog::reject() { done(rollout_.count(Stage::applied) > 0 ? Accepted : Rejected); }

void RolloutDialog::apply_to(std::size_t index) {
  session_.note_changed(rollout_.members()[index].key);
  rollout_.apply_to(index);
}

void RolloutDialog::apply_to_rest() {
  for (const Rollout::Member& member : rollout_.members()) session_.note_changed(member.key);
  rollout_.apply_to_rest();
}

std::size_t RolloutDialog::chosen() const {
  const Row* selected = table_->view().selected_row();
  return selected ? selected->id : 0;
}

bool RolloutDialog::has_reverted(const Rollout::Member& member) const {
  const Change& change = rollout_.change();
  if (!change.duration || member.stage != Stage::applied) return false;
  const PoolSample* now = session_.fleet()->find(member.key);
  if (!now || (now->state->trial && now->state->trial->change == change.id)) return false;
  return difference(now->state->settings, change.values) != Settings{};
}

std::vector<Cell> RolloutDialog::cells_of(std::size_t index) const {
  const Rollout::Member& member = rollout_.members()[index];
  // A retry after a conflict would overwrite the newer values, so those are the ones to show.
  const PoolState& before = member.stage == Stage::failed ? *member.seen : *reviewed_[index];
  const Settings after = outcome_of(rollout_.change(), before);
  const Settings changed = difference(before.settings, after);
  Cell change{.text = change_text(before.settings, changed)};
  if (changed == Settings{})
    change = {.text = Tr::tr("Has these values already"), .tone = Tone::muted};

  Cell result = result_cell(member);
  Cell effect;
  if (has_reverted(member)) {
    result = {.badges = {{kind_text(EntryKind::trial_ended), Tone::muted, "undo"}}};
  } else if (member.reply && member.reply->outcome != Outcome::applied) {
    effect = {.text = qt(member.reply->reason), .tone = Tone::critical};
  } else if (member.stage == Stage::applied && member.seen->last_entry) {
    effect.text = comparison_text(
        compare(session_, session_.members(member.key), member.seen->last_entry->time));
  } else if (const auto problem = find_problem(overlaid(before.settings, after))) {
    effect = {.text = qt(*problem), .tone = Tone::warning};
  }
  return {{.text = qt(member.key.instance)}, change, result, effect};
}

// A thousand instances report two thousand steps, in bursts.
void RolloutDialog::refresh_soon() {
  if (std::exchange(is_refresh_due_, true)) return;
  session_.post(while_alive(this, [this] { refresh(); }));
}

void RolloutDialog::refresh() {
  is_refresh_due_ = false;
  std::vector<Row> rows(reviewed_.size());
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index].id = index;
  table_->set_rows(std::move(rows));
  show_summary();
}

void RolloutDialog::show_summary() {
  const auto count = [&](Stage stage) { return static_cast<int>(rollout_.count(stage)); };
  const int all = static_cast<int>(reviewed_.size());
  const auto reverted = static_cast<int>(std::ranges::count_if(
      rollout_.members(), [this](const Rollout::Member& each) { return has_reverted(each); }));
  const int applied = count(Stage::applied) - reverted;
  const int failed = count(Stage::failed);
  const int unsent = count(Stage::waiting) + count(Stage::rolled_back);
  const QString reach = Tr::tr("In force on %1 of %2 instances").arg(applied).arg(all);
  QStringList warnings;
  for (const Rollout::Member& member : rollout_.members()) {
    if (member.stage != Stage::applied) continue;
    for (const std::string& warning : member.reply->warnings) warnings << qt(warning);
  }
  warnings.removeDuplicates();
  if (failed > 0) {
    summary_->say(
        Tone::critical, reach,
        Tr::tr("It failed on %n instance(s). Retry, or roll back the others.", nullptr, failed));
  } else if (applied + reverted > 0) {
    const Tone tone = applied == all ? Tone::good : Tone::accent;
    summary_->say(warnings.isEmpty() ? tone : Tone::warning, reach, warnings.mid(0, 3).join('\n'));
  } else {
    summary_->say(Tone::muted, count(Stage::rolled_back) > 0 ? Tr::tr("Rolled back") : QString(),
                  {}, "undo");
  }

  const bool idle = count(Stage::sending) == 0 && !session_.locked() && all > 0;
  const bool may_send = idle && (!force_ || force_->isChecked());
  if (all > 0) {
    const Rollout::Member& canary = rollout_.members()[chosen()];
    QString name = fontMetrics().elidedText(qt(canary.key.instance), Qt::ElideMiddle, 300);
    canary_->setText(Tr::tr("Try on %1 first").arg(name.replace('&', "&&")));
    canary_->setEnabled(may_send && canary.stage != Stage::applied);
  }
  canary_->setHidden(unsent < 2);
  apply_->setText(unsent == all ? Tr::tr("Apply to all %1").arg(all)
                  : unsent > 0  ? Tr::tr("Apply to the other %1").arg(unsent + failed)
                                : Tr::tr("Retry %1 failed").arg(failed));
  apply_->setEnabled(may_send);
  apply_->setHidden(unsent + failed == 0);
  roll_back_->setEnabled(idle && rollout_.can_roll_back() && applied + failed > 0);
  close_->setText(count(Stage::waiting) == all ? Tr::tr("Cancel") : Tr::tr("Close"));
}

}  // namespace poolscope
