#include "console/tuning/shared_dialog.hpp"

#include <QCheckBox>
#include <algorithm>

#include "console/look/words.hpp"
#include "console/tables/table_card.hpp"
#include "console/tuning/tuner.hpp"
#include "core/user_key.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

/// The cluster that the app's instances were found through, or else the only one.
std::string etcd_of(const Fleet& fleet, const std::string& app) {
  for (const auto& [id, connection] : fleet.connections()) {
    if (connection.source.starts_with(etcd_prefix) && connection.announced &&
        connection.announced->app == app) {
      return connection.source.substr(etcd_prefix.size());
    }
  }
  const std::vector<std::string> clusters = fleet.sources().etcd();
  return clusters.size() == 1 ? clusters.front() : "";
}

Badge badge_of(Uptake uptake) {
  switch (uptake) {
    case Uptake::applied: return badge_of(Outcome::applied);
    case Uptake::masked: return {Tr::tr("Masked"), Tone::warning, "warning"};
    case Uptake::refused: return badge_of(Outcome::refused);
    case Uptake::awaited: return {Tr::tr("Pending"), Tone::accent, "clock"};
    case Uptake::not_reached: break;
  }
  return {Tr::tr("Not reached"), Tone::warning, "clock"};
}

Row row_of(const InstanceUptake& one, const SharedWrite& write, Cell result, const QString& why) {
  const QString in_force =
      one.state ? change_text({}, only(one.state->settings, write.touched)) : QString();
  return {
      .key = one.key,
      .cells = {
          {.text = qt(one.key.instance)}, {.text = in_force}, std::move(result), {.text = why}}};
}

QString headline_of(const SharedWrite& write) {
  QString text = write.entry ? qt(describe_shared_change(*write.entry)) : QString();
  return text.isEmpty() ? Tr::tr("The shared settings stay as they are")
                        : text.replace("unset", Tr::tr("unset"));
}

}  // namespace

SharedDialog::SharedDialog(Session& session, const PoolKey& selection, Change change,
                           QWidget* parent)
    : Sheet(Tr::tr("Change the shared settings of %1")
                .arg(target_text({selection.app, "", selection.pool})),
            Tr::tr("They are kept in etcd. Every instance of the app follows them, also one that "
                   "starts later."),
            parent),
      session_(session),
      pool_{selection.app, "", selection.pool},
      change_(std::move(change)),
      table_(new TableCard(Tr::tr("Instances"),
                           {column_of_names(Tr::tr("Instance"), 130),
                            {Tr::tr("In force"), 170},
                            {Tr::tr("Result"), 130},
                            {Tr::tr("Why")}},
                           {})),
      force_(new QCheckBox(Tr::tr("Bound it"))),
      share_(make_button(
          Tr::tr("Share"), [this] { write(change_); }, "primary")),
      undo_(make_button(
          Tr::tr("Roll back"), [this] { write({.action = Action::undo}); }, "plain", "undo")),
      close_(make_button({}, [this] { reject(); })) {
  reason_->setText(qt(change_.reason));
  summary_->setObjectName("shared summary");
  force_warning_->add_beside(force_);
  connect(force_, &QCheckBox::toggled, this, [this] { refresh(); });
  add(headline_);
  add(grow(table_));
  add(column({force_warning_, summary_, reason_}, 10));
  add(row({undo_, stretch, close_, share_}));
  resize(980, 500);
  ticker_.callOnTimeout([this] { refresh(); });
  ticker_.start(100);
  read();
  refresh();
}

SharedDialog::~SharedDialog() {
  if (store_) store_->interrupt();
}

// Its outcome would never be seen.
void SharedDialog::reject() {
  if (!is_writing_) done(written_ ? Accepted : Rejected);
}

void SharedDialog::call_etcd(std::function<Sequel(SharedStore&)> call) {
  call_ = std::async(std::launch::async, [this, call = std::move(call)] { return call(*store_); });
}

void SharedDialog::read() {
  const std::string etcd = etcd_of(*session_.fleet(), pool_.app);
  if (etcd.empty()) {
    summary_->say(Tone::warning, Tr::tr("This console is not connected to the app's etcd"),
                  Tr::tr("Add it under Connect, or start the console with --etcd."));
    return;
  }
  try {
    store_.emplace(etcd);
  } catch (const std::exception& error) {
    summary_->say(Tone::critical, Tr::tr("Nothing was changed"), qt(error.what()));
    return;
  }
  summary_->say(Tone::muted, {}, Tr::tr("Reading from etcd…"), "clock");
  call_etcd([this, pool = pool_, change = change_](SharedStore& store) -> Sequel {
    return [this, plan = store.preview(pool, change, person_name())] {
      planned_ = plan;
      table_->set_empty_text(Tr::tr("The pool is gone."));
      summary_->say(Tone::muted, {}, {});
    };
  });
}

void SharedDialog::write(Change change) {
  change.id = new_change_id();
  change.reason = reason_->text().trimmed().toStdString();
  change.force = force_->isChecked();
  is_writing_ = true;
  summary_->say(Tone::muted, {}, Tr::tr("Writing to etcd…"), "clock");
  const Settings seen = written_ ? written_->settings : planned_->before;
  call_etcd([this, pool = pool_, change, seen](SharedStore& store) -> Sequel {
    return [this, write = store.change(pool, change, person_name(), seen)] {
      written_ = write;
      written_at_ = std::chrono::steady_clock::now();
    };
  });
  refresh();
}

void SharedDialog::refresh() {
  if (call_.valid() && call_.wait_for(0s) == std::future_status::ready) {
    is_writing_ = false;
    try {
      call_.get()();
    } catch (const std::exception& error) {
      const bool unknown = dynamic_cast<const SharedUnknown*>(&error) != nullptr;
      summary_->say(Tone::critical, unknown ? Tr::tr("No reply") : Tr::tr("Nothing was changed"),
                    qt(error.what()));
      // The message stays, in place of the count of instances.
      planned_.reset();
    }
  }
  if (planned_ && written_) show_results();
  if (planned_ && !written_) show_review();

  const bool may_write = planned_ && !call_.valid() && !session_.locked();
  share_->setHidden(written_.has_value());
  share_->setEnabled(may_write && (force_warning_->isHidden() || force_->isChecked()));
  undo_->setHidden(!written_ || !written_->entry || !is_undoable(*written_->entry));
  undo_->setEnabled(may_write);
  close_->setText(written_ ? Tr::tr("Close") : Tr::tr("Cancel"));
  close_->setEnabled(!is_writing_);
}

void SharedDialog::show_review() {
  headline_->setText(headline_of(*planned_));
  std::vector<Row> rows;
  bool bounds_a_queue = false;
  for (const InstanceUptake& one : uptake_of(*session_.fleet(), *planned_)) {
    const bool is_missing = one.uptake == Uptake::not_reached;
    QString why = is_missing ? qt(one.reason) : QString();
    if (one.state && only(values_of(one.state->overrides), planned_->touched) != Settings{}) {
      why = Tr::tr("Its own override will mask the change");
    }
    rows.push_back(row_of(one, *planned_, {.text = Tr::tr("Not sent"), .tone = Tone::muted}, why));
    bounds_a_queue = bounds_a_queue || (one.state && needs_force(*one.state, change_.values));
  }
  table_->set_rows(std::move(rows));
  if (bounds_a_queue)
    force_warning_->say(Tone::warning, Tr::tr("Bound this queue?"), force_warning());
}

void SharedDialog::show_results() {
  headline_->setText(headline_of(*written_));
  force_warning_->hide();
  std::vector<InstanceUptake> instances = uptake_of(*session_.fleet(), *written_);
  const bool is_late = std::chrono::steady_clock::now() - written_at_ > uptake_patience;
  std::map<Uptake, int> counts;
  for (InstanceUptake& one : instances) {
    if (is_late && one.uptake == Uptake::awaited) one.uptake = Uptake::not_reached;
    ++counts[one.uptake];
  }
  // In a large fleet, the few that need a look come first.
  std::ranges::stable_sort(instances, std::greater(), &InstanceUptake::uptake);
  std::vector<Row> rows;
  rows.reserve(instances.size());
  for (const InstanceUptake& one : instances) {
    rows.push_back(row_of(one, *written_, {.badges = {badge_of(one.uptake)}},
                          one.uptake == Uptake::awaited ? QString() : qt(one.reason)));
  }
  table_->set_rows(std::move(rows));
  if (is_writing_) return;
  const int applied = counts[Uptake::applied];
  const Tone tone = counts[Uptake::refused] > 0        ? Tone::critical
                    : counts[Uptake::awaited] > 0      ? Tone::accent
                    : applied == std::ssize(instances) ? Tone::good
                                                       : Tone::warning;
  summary_->say(tone, Tr::tr("In force on %1 of %2 instances").arg(applied).arg(instances.size()),
                {});
}

}  // namespace poolscope
