#include "console/pool/trial_banner.hpp"

#include "console/look/words.hpp"
#include "console/pool/comparison.hpp"

namespace poolscope {

TrialBanner::TrialBanner(Session& session, PoolKey selection)
    : session_(session),
      selection_(std::move(selection)),
      keep_(make_button(
          Tr::tr("Keep"),
          [this] {
            session_.apply(on_trial(), {.action = Action::keep}, Tr::tr("The trial was kept."));
          },
          "primary")),
      revert_(make_button(Tr::tr("Revert now"), [this] {
        session_.apply(on_trial(), {.action = Action::end_trial},
                       Tr::tr("The trial was reverted."));
      })) {
  setObjectName("trial");
  add_below(boxed(row({shifts_[0], shifts_[1], shifts_[2], compared_, stretch}, 6, {0, 4, 0, 0})));
  add_beside(revert_);
  add_beside(keep_);
}

std::vector<Member> TrialBanner::on_trial() const {
  std::vector<Member> members = session_.members(selection_);
  std::erase_if(members, [](const Member& member) {
    return !member.state().trial || member.instance->state == LinkState::ended;
  });
  // Keep and revert must act on the trial that is shown, and on no other instance's own.
  if (!members.empty()) {
    const ChangeId shown = members.front().state().trial->change;
    std::erase_if(members,
                  [&](const Member& member) { return member.state().trial->change != shown; });
  }
  return members;
}

void TrialBanner::count_down() {
  const std::vector<Member> members = on_trial();
  if (members.empty()) {
    hide();
    return;
  }
  const bool was_hidden = isHidden();
  const PoolState& state = members.front().state();
  const Trial& trial = *state.trial;
  Nanos left = Nanos::max();
  for (const Member& member : members) {
    left = std::min(left, member.state().trial->ends - member.instance->clock_now());
  }
  const auto seconds =
      std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::seconds>(left).count());
  const QString clock = QString("%1:%2").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0'));
  const Settings before = overlaid(overlaid(state.code, state.shared), values_of(state.overrides));
  QStringList about{change_text(before, trial.values), qt(trial.author), qt(trial.reason)};
  if (selection_.instance.empty()) {
    about.insert(1, members.size() == 1 ? qt(members.front().instance->key.instance)
                                        : Tr::tr("%n instance(s)", nullptr, int(members.size())));
  }
  about.removeAll(QString());
  say(seconds > 10 ? Tone::accent : Tone::warning, Tr::tr("Trial: reverts in %1").arg(clock),
      about.join(" · "), "clock");
  for (QPushButton* button : {keep_, revert_})
    button->setEnabled(session_.why_read_only(members).isEmpty());
  if (was_hidden) refresh();
}

void TrialBanner::refresh() {
  count_down();
  std::vector<Member> members = on_trial();
  if (members.empty()) return;
  // Reading the history of each takes too long for a frame.
  constexpr std::size_t most_compared = 32;
  const std::size_t all = members.size();
  members.resize(std::min(all, most_compared));
  compared_->set(all > most_compared
                     ? Badge{Tr::tr("%1 of %2 instances").arg(most_compared).arg(all)}
                     : Badge{});
  const auto shifts = shifts_of(compare(session_, members, members.front().state().trial->started));
  for (std::size_t index = 0; index < shifts.size(); ++index) {
    const auto& [name, text, tone] = shifts.at(index);
    shifts_.at(index)->set(
        {name + "  " + text, tone, tone == Tone::plain ? nullptr : symbol_of(tone)},
        Tr::tr("Before the trial → during it"));
  }
}

}  // namespace poolscope
