#include "console/pool/pool_header.hpp"

#include "console/alarms/alarm_words.hpp"
#include "console/look/words.hpp"
#include "console/overview/pool_cells.hpp"

namespace poolscope {

PoolHeader::PoolHeader(Session& session, const PoolKey& selection)
    : session_(session),
      selection_(selection),
      forget_(make_button(Tr::tr("Remove from the list"),
                          [this] { session_.fleet()->forget(selection_.owner()); })) {
  link_->setObjectName("link state");
  trouble_->setObjectName("pool trouble");
  trouble_->add_beside(forget_);
  // A long name takes only the room that the badges leave.
  auto* name = new Label(qt(selection.pool), Type::title);
  name->setMaximumWidth(name->sizeHint().width());
  name->setMinimumWidth(std::min(name->maximumWidth(), 120));
  QBoxLayout* title = row({grow(name, 1000), 4, link_}, 6);
  for (const AlarmKind kind : alarms_worst_first) {
    title->addWidget(alarms_[kind] = new BadgeLabel);
    alarms_[kind]->setObjectName(qt(name_of(kind)) + " alarm");
  }
  title->addWidget(silence_);
  title->addWidget(verdict_);
  title->addStretch(1);
  setLayout(column({row({grow(column({title, where_}, 2)), tools_}), trouble_}, 10));
}

void PoolHeader::refresh(const std::vector<Member>& members, const Badge& verdict) {
  QStringList where{qt(selection_.app)};
  if (selection_.instance.empty()) {
    where << Tr::tr("%n instance(s)", nullptr, static_cast<int>(members.size()));
  } else {
    where << qt(selection_.instance);
    if (!members.empty()) where << Tr::tr("process %1").arg(members[0].instance->info.pid);
  }
  if (!members.empty()) where << qt(members[0].state().kind);
  where.removeAll(QString());
  where_->setText(where.join("  ·  "));
  link_->set(session_.recording() ? Badge{Tr::tr("Recording"), Tone::accent, "clock"}
                                  : link_badge(members));
  verdict_->set(verdict);
  show_alarms(members);
  show_trouble(members);
}

void PoolHeader::show_alarms(const std::vector<Member>& members) {
  std::map<AlarmKind, QStringList> firing;
  std::optional<Silence> silence;
  for (const Member& member : members) {
    for (const Alarm& alarm : session_.alarms_of(member)) {
      firing[alarm.kind] << Tr::tr("%1: %2, since %3")
                                .arg(qt(member.instance->key.instance), alarm_text(alarm),
                                     time_text(alarm.since));
    }
    if (session_.is_current(*member.instance) && member.state().silence)
      silence = member.state().silence;
  }
  for (const auto& [kind, label] : alarms_) {
    const QStringList& lines = firing[kind];
    label->set(lines.isEmpty() ? Badge{} : badge_of(kind), lines.mid(0, 10).join('\n'));
  }
  if (silence) {
    silence_->set(
        {Tr::tr("Silenced until %1").arg(time_text(silence->until)), Tone::muted, "bell-off"},
        qt(silence->author + "\n" + silence->reason).trimmed());
  } else {
    silence_->set({});
  }
}

void PoolHeader::show_trouble(const std::vector<Member>& members) {
  const bool one = !selection_.instance.empty();
  forget_->setHidden(
      !one || members.empty() ||
      (members[0].instance->state != LinkState::ended && !session_.lost(selection_.owner())) ||
      !session_.fleet());
  if (members.empty()) {
    trouble_->say(Tone::muted, Tr::tr("The pool is gone."),
                  Tr::tr("Its history stays, and it will be live again when it returns."));
    return;
  }
  for (const auto& [instance, sample] : members) {
    const QString name = qt(instance->key.instance);
    if (one && !session_.is_current(*instance)) {
      const Badge state = badge_of(instance->state);
      const Badge link = session_.lost(instance->key) ? Badge{state.text, Tone::critical} : state;
      trouble_->say(link.tone,
                    Tr::tr("%1: last heard at %2").arg(link.text, time_text(sample->time)),
                    qt(instance->detail), link.symbol);
      return;
    }
    if (!sample->error.empty()) {
      trouble_->say(Tone::critical, Tr::tr("The pool cannot be read on %1").arg(name),
                    qt(sample->error));
      return;
    }
    if (!instance->info.problems.empty()) {
      QStringList problems;
      for (const std::string& problem : instance->info.problems) problems << qt(problem);
      trouble_->say(Tone::warning, Tr::tr("The agent on %1 has a problem").arg(name),
                    problems.mid(0, 3).join('\n'));
      return;
    }
  }
  trouble_->hide();
}

}  // namespace poolscope
