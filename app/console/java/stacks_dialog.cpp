#include "console/java/stacks_dialog.hpp"

#include <QPlainTextEdit>

#include "console/look/words.hpp"
#include "console/tables/table_card.hpp"
#include "wire/jvm_request.hpp"

namespace poolscope {
namespace {

/// Every waiting thread has the same few frames of the JDK on top, which tell nothing.
QString telling_frame(const QStringList& frames) {
  for (const QString& frame : frames) {
    const bool in_jdk =
        frame.startsWith("java.") || frame.startsWith("jdk.") || frame.startsWith("sun.");
    if (!in_jdk || frame.contains("Executor.getTask(")) return frame;
  }
  return frames.value(0);
}

}  // namespace

QString StacksDialog::Place::text() const {
  return threads.join(", ") + ": " + state + "\n    " + frames.join("\n    ") + "\n";
}

StacksDialog::StacksDialog(Session& session, std::vector<PoolKey> pools, QWidget* parent)
    : Sheet(Tr::tr("Workers' stacks"),
            Tr::tr("Workers that are in the same place share a row. The commonest comes first."),
            parent),
      fleet_(*session.fleet()),
      pools_(std::move(pools)),
      list_(new TableCard(
          Tr::tr("Places"),
          {{Tr::tr("Workers"), 90, Qt::AlignRight}, {Tr::tr("State"), 150}, {Tr::tr("Where")}},
          {})),
      stack_(new QPlainTextEdit),
      again_(make_button(Tr::tr("Take again"), [this] { ask(); }, "primary")) {
  list_->view().on_select = [this] { show_selected(); };
  stack_->setReadOnly(true);
  stack_->setFont(font_of(Type::code));
  stack_->setAccessibleName(Tr::tr("Stack"));
  const auto all_text = [this] {
    QStringList texts;
    for (const Place& place : places_) texts += place.text();
    return texts.join('\n');
  };
  add(grow(column({error_, grow(list_, 2), grow(stack_, 3)})));
  add(row({make_copy_button(all_text), grow(taken_),
           make_button(Tr::tr("Close"), [this] { accept(); }), again_}));
  resize(980, 680);
  ask();
}

void StacksDialog::ask() {
  again_->setEnabled(false);
  ask_all(fleet_, pools_, Topic::stacks,
          while_alive(this, [this](const std::vector<PoolLog>& answers) { show_stacks(answers); }));
}

void StacksDialog::show_stacks(const std::vector<PoolLog>& answers) {
  QStringList errors;
  std::map<std::pair<std::string, std::vector<std::string>>, Place> by_stack;
  for (const auto& [key, answer] : answers) {
    if (!answer.error.empty()) errors += qt(to_string(key) + ": " + answer.error);
    for (const WorkerStack& stack : answer.stacks) {
      Place& place = by_stack[{stack.state, stack.frames}];
      place.threads += qt(stack.thread_name + (answers.size() > 1 ? "@" + key.instance : ""));
      if (place.threads.size() > 1) continue;
      place.state = qt(stack.state);
      for (const std::string& frame : stack.frames) place.frames += qt(frame);
    }
  }
  places_.clear();
  for (auto& [stack, place] : by_stack) places_.push_back(std::move(place));
  std::ranges::stable_sort(places_, std::greater(), [](auto& one) { return one.threads.size(); });

  std::vector<Row> rows;
  for (const Place& place : places_) {
    const qsizetype count = place.threads.size();
    rows.push_back({.id = rows.size(),
                    .cells = {{.text = QString::number(count), .order = static_cast<double>(count)},
                              {.text = place.state},
                              {.text = telling_frame(place.frames)}}});
  }
  list_->set_empty_text(errors.isEmpty() ? Tr::tr("The pool has no workers now.") : QString());
  list_->set_rows(std::move(rows));
  list_->view().setCurrentIndex(list_->view().rows().index(0, 0));
  show_selected();
  error_->say(Tone::critical, {}, errors.join('\n'));
  taken_->setText(Tr::tr("Taken at %1").arg(time_text(wall_now(), "HH:mm:ss")));
  again_->setEnabled(true);
}

void StacksDialog::show_selected() {
  const Row* chosen = list_->view().selected_row();
  stack_->setPlainText(chosen && chosen->id < places_.size() ? places_[chosen->id].text() : "");
}

StacksButton::StacksButton(Session& session) : session_(session) {
  setLayout(row({make_button(
      Tr::tr("Stacks…"), [this] { (new StacksDialog(session_, pools_, this))->open(); }, "quiet",
      "code")}));
}

void StacksButton::refresh(const std::vector<Member>& members) {
  pools_.clear();
  for (const Member& member : members) {
    const bool live = session_.fleet() != nullptr && member.instance->state == LinkState::live;
    if (live && member.state().kind.starts_with(java_kind_prefix)) pools_.push_back(member.key());
  }
  setVisible(!pools_.empty());
}

}  // namespace poolscope
