#include "console/tuning/tuning_panel.hpp"

#include <QScrollArea>
#include <QScrollBar>

#include "console/look/words.hpp"
#include "console/preferences.hpp"
#include "console/tuning/export_dialog.hpp"
#include "console/tuning/rollout_dialog.hpp"
#include "console/tuning/setting_editor.hpp"
#include "console/tuning/shared_dialog.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

constexpr std::array<Nanos, 4> trial_lengths{30s, 2min, 10min, 1h};

}  // namespace

TuningPanel::TuningPanel(Session& session, const PoolKey& selection)
    : session_(session), selection_(selection), tuner_(session, selection, [this] { refresh(); }) {
  setObjectName("panel");
  setAttribute(Qt::WA_StyledBackground);
  setAccessibleName(Tr::tr("Settings"));
  tuner_.on_review = [this](const Change& change) { review(change); };

  QStringList modes{tuner_.is_for_many() ? Tr::tr("Lasting") : Tr::tr("Live"), Tr::tr("Trial")};
  const std::vector<Member> members = session.members(selection);
  if (session.fleet() && std::ranges::any_of(members, [](const Member& member) {
        return member.state().shared_source == etcd_source_name;
      })) {
    modes << Tr::tr("Shared");
  }
  auto* mode = new Segments(Tr::tr("How changes apply"), modes, [this](int choice) {
    trial_mode_ = choice == 1;
    tuner_.set_shared(choice == 2);
    show_trial_choice();
  });
  mode->setToolTip(
      Tr::tr("A trial reverts by itself unless you keep it, even if this console dies."));
  QLineEdit* reason = make_reason_box();
  connect(reason, &QLineEdit::textChanged, this,
          [this](const QString& text) { tuner_.set_reason(text); });

  force_buttons_ =
      boxed(row({make_button(
                     Tr::tr("Bound it"), [this] { tuner_.answer_force(true); }, "primary"),
                 make_button(Tr::tr("Cancel"), [this] { tuner_.answer_force(false); }), stretch},
                6, {0, 5, 0, 0}));
  message_->add_below(force_buttons_);
  message_->setObjectName("tuning message");
  read_only_->setObjectName("read-only reason");

  // Whatever comes and goes while a slider is held lies below the sliders, so they stay put.
  QWidget* body =
      boxed(column({read_only_, reason, make_editors(Setting::core, Setting::capacity, 10),
                    message_, make_draft_card(), problems_, make_rule(),
                    make_section(Tr::tr("Alarm thresholds"), "alarms", Setting::alarm_activity,
                                 setting_table().back().id),
                    make_rule(),
                    make_section(Tr::tr("Other settings"), "others", Setting::keep_alive,
                                 Setting::expire_after),
                    stretch},
                   10, {16, 2, 16, 12}),
            "panelBody");
  auto* scroll = new QScrollArea;
  scroll->setWidget(body);
  scroll->setWidgetResizable(true);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll->setFocusPolicy(Qt::NoFocus);
  // The scroll bar takes its room from the margin, so that a slider keeps its length while held.
  QScrollBar* bar = scroll->verticalScrollBar();
  connect(bar, &QScrollBar::rangeChanged, body, [body, bar](int /*least*/, int most) {
    body->layout()->setContentsMargins(16, 2, 16 - (most > 0 ? bar->sizeHint().width() : 0), 12);
  });

  QPushButton* undo = make_button(
      Tr::tr("Undo"),
      [this] {
        tuner_.is_shared() ? review({.action = Action::undo})
                           : session_.undo_latest(keys_of(session_.members(selection_)));
      },
      "quiet", "undo");
  undo->setToolTip(Tr::tr("Revert your latest change to this pool"));
  reset_all_ = make_button(Tr::tr("Reset all"), [this] { tuner_.reset({}); }, "quiet", "reset");
  QPushButton* export_button = make_button(
      Tr::tr("Export"),
      [this] { show_export(*this, *session_.fleet(), keys_of(session_.members(selection_))); },
      "quiet", "code");
  export_button->setToolTip(Tr::tr("Show what differs from the code, ready to become a commit"));
  export_button->setEnabled(session.fleet() != nullptr);
  controls_ = {mode, reason, undo, draft_card_};

  setLayout(column(
      {row({new Label(Tr::tr("Settings"), Type::heading), stretch, mode}, 8, {16, 16, 16, 12}),
       grow(scroll), make_rule(),
       row({undo, reset_all_, stretch, export_button}, 2, {10, 8, 10, 8})},
      0));
  setMinimumWidth(fontMetrics().height() * 19);
  refresh();
}

// The editors talk to the tuner as they lose the focus, so they must go first.
TuningPanel::~TuningPanel() { hide(); }

QLayout* TuningPanel::make_editors(Setting first, Setting last, int spacing) {
  QBoxLayout* layout = column({}, spacing);
  for (const SettingInfo& info : setting_table()) {
    if (info.id < first || info.id > last) continue;
    editors_.push_back(new SettingEditor(tuner_, info.id));
    layout->addWidget(editors_.back());
  }
  return layout;
}

QLayout* TuningPanel::make_section(const QString& title, const char* id, Setting first,
                                   Setting last) {
  QWidget* body = boxed(make_editors(first, last, 4));
  QPushButton* heading = make_button(title, {}, "section", "down");
  const auto open = [=](bool shown) {
    body->setHidden(!shown);
    heading->setIcon(symbol_icon(shown ? "down" : "right", theme().muted));
  };
  const QString key = QString("sections/") + id;
  connect(heading, &QPushButton::clicked, this, [=] {
    open(body->isHidden());
    Preferences().setValue(key, !body->isHidden());
  });
  if (!Preferences().value(key, true).toBool()) open(false);
  return column({heading, body}, 4);
}

QWidget* TuningPanel::make_draft_card() {
  QStringList lengths;
  for (const Nanos length : trial_lengths)
    lengths << value_text(Setting::keep_alive, length.count());
  trial_lengths_ = new Segments(Tr::tr("Length of the trial"), lengths, [this](int choice) {
    trial_choice_ = choice;
    show_trial_choice();
  });
  submit_ = make_button({}, [this] { tuner_.submit_draft(); }, "primary");
  discard_ = make_button(Tr::tr("Discard"), [this] { tuner_.discard_draft(); });
  draft_card_ =
      boxed(column({draft_text_->wrapping(), trial_lengths_, row({submit_, discard_, stretch}, 6)},
                   8, {12, 10, 12, 12}),
            "card");
  return draft_card_;
}

void TuningPanel::show_trial_choice() {
  tuner_.set_trial(trial_mode_ ? std::optional(trial_lengths.at(trial_choice_)) : std::nullopt);
}

void TuningPanel::review(const Change& change) {
  QDialog* dialog = nullptr;
  if (tuner_.is_shared() && !change.duration) {
    dialog = new SharedDialog(session_, selection_, change, this);
  } else {
    dialog = new RolloutDialog(session_, selection_, change, this);
  }
  connect(dialog, &QDialog::accepted, this, [this] { tuner_.discard_draft(); });
  dialog->open();
}

void TuningPanel::show_use() {
  const std::vector<Member> members = session_.members(selection_, tuner_.shown_time);
  if (tuner_.is_for_many() || members.empty()) return;
  for (SettingEditor* editor : editors_) editor->show_use(members.front().sample->stats);
}

void TuningPanel::refresh() {
  const bool was_writable = tuner_.why_read_only().isEmpty();
  tuner_.refresh();
  // An editor that is disabled would pass the focus on, and scroll the reason out of view.
  if (was_writable && !tuner_.why_read_only().isEmpty() && isAncestorOf(window()->focusWidget()))
    setFocus();
  const std::vector<Member> members = session_.members(selection_, tuner_.shown_time);
  const bool one = !tuner_.is_for_many() && !members.empty();
  for (SettingEditor* editor : editors_) editor->refresh();
  show_use();

  const PoolState* state = tuner_.state();
  const bool writable = tuner_.why_read_only().isEmpty();
  read_only_->say(Tone::muted, {}, tuner_.why_read_only(), "lock");
  for (QWidget* control : controls_) control->setEnabled(writable);
  reset_all_->setEnabled(writable &&
                         std::ranges::any_of(setting_table(), [&](const SettingInfo& info) {
                           return tuner_.is_overridden(info.id);
                         }));
  reset_all_->setToolTip(tuner_.is_shared() ? Tr::tr("Remove every shared setting of this pool")
                                            : Tr::tr("Remove every override of this pool"));
  message_->say(tuner_.message().tone, tuner_.message().title, tuner_.message().text);
  force_buttons_->setHidden(!tuner_.asks_to_force());

  const bool drafted = state && tuner_.draft() != Settings{};
  draft_card_->setHidden(!writable || (!trial_mode_ && !tuner_.is_reviewed()));
  trial_lengths_->setHidden(!trial_mode_);
  submit_->setText(tuner_.is_reviewed() ? Tr::tr("Review…") : Tr::tr("Start trial"));
  submit_->setEnabled(drafted);
  discard_->setEnabled(drafted);
  draft_text_->set_tone(drafted ? Tone::plain : Tone::muted);
  draft_text_->setText(
      drafted ? change_text(one ? state->settings : Settings{}, tuner_.draft())
      : tuner_.is_reviewed()
          ? Tr::tr("Nothing is sent to the instances until you have reviewed the change.")
          : Tr::tr("Set the values to try. They revert by themselves unless you keep them."));

  QStringList problems;
  for (const Member& member : members) {
    for (const std::string& problem : member.state().problems) {
      problems << (one ? qt(problem) : qt(member.instance->key.instance + ": " + problem));
    }
  }
  problems_->say(Tone::warning, {}, problems.mid(0, 4).join('\n'));
}

}  // namespace poolscope
