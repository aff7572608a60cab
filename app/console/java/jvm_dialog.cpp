#include "console/java/jvm_dialog.hpp"

#include <QCheckBox>

#include "console/background.hpp"
#include "console/look/words.hpp"
#include "console/tables/table_card.hpp"
#include "model/setting_parser.hpp"

namespace poolscope {
namespace {

Row row_of(const JavaProcess& jvm) {
  Cell agent{.text = Tr::tr("not attached"), .tone = Tone::muted};
  if (jvm.attached) {
    agent = {.badges = {{Tr::tr("attached"), Tone::good, "check"}}};
  } else if (!jvm.obstacle.empty()) {
    agent = {.badges = {{Tr::tr("cannot attach"), Tone::warning, "warning"}}};
  }
  return {.id = static_cast<std::uint64_t>(jvm.pid),
          .cells = {{.text = QString::number(jvm.pid), .order = jvm.pid},
                    {.text = qt(jvm.program),
                     .note = jvm.in_container ? Tr::tr("in a container") : QString()},
                    {.text = qt(jvm.user)},
                    agent}};
}

}  // namespace

JvmDialog::JvmDialog(Session& session, QWidget* parent)
    : Sheet(Tr::tr("Attach to a Java program"),
            Tr::tr("Its pools appear like any others. It needs no restart and no change to its "
                   "code, and attaching changes no setting."),
            parent),
      session_(session),
      list_(new TableCard(
          Tr::tr("JVMs on this machine"),
          {{"PID", 90}, {Tr::tr("Program")}, {Tr::tr("User"), 130}, {Tr::tr("Agent"), 150}},
          Tr::tr("No JVM is running on this machine."))),
      restore_(new QCheckBox(Tr::tr("Apply stored overrides"))),
      attach_(make_button(
          Tr::tr("Attach"), [this] { attach(); }, "primary")),
      detach_(make_button(Tr::tr("Detach"), [this] { detach(); })) {
  list_->view().on_select = [this] { show_selected(); };
  list_->setMinimumHeight(190);
  app_->setAccessibleName(Tr::tr("App name"));
  app_->setPlaceholderText(Tr::tr("Its main class or jar"));
  obstacle_->setObjectName("attach obstacle");
  outcome_->setObjectName("attach outcome");
  attach_->setDefault(true);
  connect(app_, &QLineEdit::textChanged, this, &JvmDialog::show_selected);
  connect(restore_, &QCheckBox::toggled, this, &JvmDialog::show_selected);

  add(grow(column({grow(list_), obstacle_, outcome_})));
  add(row({new Label(Tr::tr("App name")), grow(app_), 8, restore_}));
  add(row({detach_, stretch, make_button(Tr::tr("Close"), [this] { accept(); }), attach_}));
  resize(760, 540);
  ticker_.callOnTimeout([this] { look(); });
  ticker_.start(1000);
  show_selected();
  look();
}

void JvmDialog::look() {
  if (std::exchange(looking_, true)) return;
  const auto show = while_alive(this, [this](auto jvms) { show_jvms(std::move(jvms)); });
  run_in_background([show] { return [show, jvms = list_java_processes()] { show(jvms); }; },
                    while_alive(this, [this](const QString& why) {
                      looking_ = false;
                      list_->set_empty_text(why);
                    }));
}

void JvmDialog::show_jvms(std::vector<JavaProcess> jvms) {
  looking_ = false;
  jvms_ = std::move(jvms);
  std::vector<Row> rows;
  std::ranges::transform(jvms_, std::back_inserter(rows), row_of);
  list_->set_rows(std::move(rows));
  show_selected();
}

const JavaProcess* JvmDialog::selected() const {
  const Row* chosen = list_->view().selected_row();
  const auto found =
      std::ranges::find(jvms_, chosen ? static_cast<int>(chosen->id) : 0, &JavaProcess::pid);
  return found == jvms_.end() ? nullptr : &*found;
}

void JvmDialog::show_selected() {
  const JavaProcess* jvm = selected();
  const bool can_act = jvm && jvm->obstacle.empty() && !working_ && !session_.locked();
  const bool asks_more = restore_->isChecked() || !app_->text().trimmed().isEmpty();
  attach_->setEnabled(can_act && (!jvm->attached || asks_more));
  detach_->setEnabled(can_act && jvm->attached);
  if (session_.locked()) {
    obstacle_->say(Tone::muted, {}, Tr::tr("Unlock the console to attach or detach."), "lock");
  } else if (jvm && !jvm->obstacle.empty()) {
    obstacle_->say(Tone::warning, Tr::tr("This JVM cannot be attached to"), qt(jvm->obstacle));
  } else {
    obstacle_->hide();
  }
}

void JvmDialog::attach() {
  const int pid = selected()->pid;
  const JvmRequest request{.app = app_->text().trimmed().toStdString(),
                           .restore = restore_->isChecked()};
  // Even if this dialog has been closed by then.
  const auto follow =
      while_alive(&session_, [pid, fleet = session_.fleet()] { fleet->follow_process(pid); });
  const auto show = while_alive(this, [this, pid](const Attached& to) { show_attached(pid, to); });
  in_background(Tr::tr("Attaching…"), Tr::tr("The agent was not attached"), [=] {
    return [=, attached = attach_to_jvm(pid, request)] {
      follow();
      show(attached);
    };
  });
}

void JvmDialog::detach() {
  auto show = while_alive(this, [this] {
    outcome_->say(Tone::good, Tr::tr("Detached"),
                  Tr::tr("Trials are reverted. Other changes stay until the program restarts."));
  });
  in_background(Tr::tr("Detaching…"), Tr::tr("The agent was not detached"),
                [show, pid = selected()->pid] {
                  detach_from_jvm(pid);
                  return show;
                });
}

void JvmDialog::show_attached(int pid, const Attached& attached) {
  QStringList lines;
  for (const std::string& problem : attached.warnings) lines += qt(problem);
  for (const auto& [name, sample] : attached.instance.pools) {
    const Settings stored = dormant_overrides(*sample.state);
    if (stored == Settings{}) continue;
    lines +=
        Tr::tr("Stored for %1, and not applied: %2").arg(qt(name), qt(format_assignments(stored)));
  }
  const Tone tone = lines.isEmpty() ? Tone::good : Tone::warning;
  lines.prepend(Tr::tr("Pools found: %1. Those that it makes later appear by themselves.")
                    .arg(attached.instance.pools.size()));
  outcome_->say(tone,
                Tr::tr("Attached to %1 as %2")
                    .arg(QString::number(pid), qt(to_string(attached.instance.key))),
                lines.join('\n'));
  app_->clear();
  restore_->setChecked(false);
}

void JvmDialog::in_background(const QString& doing, const QString& failure,
                              std::function<Handler()> work) {
  working_ = true;
  outcome_->say(Tone::accent, doing, {}, "clock");
  show_selected();
  const auto end = while_alive(this, [this, failure](const QString& error) {
    if (!error.isEmpty()) outcome_->say(Tone::critical, failure, error);
    working_ = false;
    look();
  });
  run_in_background(
      [work = std::move(work), end] {
        return [next = work(), end] {
          next();
          end(QString());
        };
      },
      end);
}

}  // namespace poolscope
