#pragma once

#include <QTimer>
#include <map>

#include "console/look/widgets.hpp"
#include "console/session.hpp"
#include "core/tuning/change_queue.hpp"
#include "core/tuning/slider_drag.hpp"

namespace poolscope {

/// Turns what a person does to the editors of one selection into changes, and keeps how each went.
/// Edits apply at once, unless they are for a trial or for many instances: those gather in a draft.
class Tuner {
 public:
  struct Message {
    Tone tone = Tone::accent;
    QString title{};
    QString text{};
  };

  Tuner(Session& session, PoolKey selection, Handler on_change);

  /// Reads the session again. The rest answers from that reading.
  void refresh();

  /// Of the first live instance; null if there is none at all.
  const PoolState* state() const { return states_.empty() ? nullptr : states_.front().get(); }
  bool is_for_many() const { return selection_.instance.empty(); }
  /// The values in force, each once. More than one means that instances differ.
  std::vector<SettingValue> values_in_force(Setting setting) const;
  bool is_overridden(Setting setting) const;
  /// Why `setting` cannot be changed now; empty if it can.
  QString why_disabled(Setting setting) const;
  const QString& why_read_only() const { return why_read_only_; }
  /// What the editors show in place of the values in force: not yet sent, or not yet answered.
  Settings wanted() const;
  /// Pending, applied or refused; empty when there is nothing to tell.
  Badge status(Setting setting) const;
  const Message& message() const { return message_; }
  bool awaits_reply() const { return !queue_.idle(); }

  /// An edit starts from the state that is on screen now. It is one audit entry and one undo step.
  void begin(Setting setting);
  void move(SettingValue value);
  void finish();
  void cancel();
  /// A typed value, for the edit that has begun.
  void enter(Setting setting, const QString& text);
  /// No settings means all of them.
  void reset(const std::vector<Setting>& settings);

  void set_reason(const QString& reason) { reason_ = reason.trimmed().toStdString(); }
  /// With a length, edits are drafted for a trial.
  void set_trial(std::optional<Nanos> length);
  /// Edits and resets are then of the app's shared settings, and are reviewed first.
  void set_shared(bool shared) { shared_ = shared; }
  bool is_shared() const { return shared_; }
  bool is_reviewed() const { return is_for_many() || shared_; }
  const Settings& draft() const { return draft_; }
  void submit_draft();
  void discard_draft();
  void start_trial(const Settings& values, Nanos length, const std::string& reason);

  /// A change that would bound an unbounded queue waits for this answer.
  bool asks_to_force() const { return unforced_.has_value(); }
  void answer_force(bool go_ahead);

  /// In a recording, the time whose settings are shown.
  std::optional<WallTime> shown_time;
  /// Has the person review a change to many instances, or to shared settings.
  std::function<void(const Change&)> on_review;

 private:
  struct Result {
    Outcome outcome = Outcome::applied;
    SteadyTime time{};
    /// What was asked for; empty for a reset.
    std::optional<SettingValue> value{};
  };

  bool drafting() const { return is_reviewed() || trial_length_; }
  void send_drag(const std::optional<Settings>& values);
  void dispatch(Change change);
  void receive(const Change& change, const Reply& reply);
  void settle_unknown(const Member& member);

  Session& session_;
  PoolKey selection_;
  Handler on_change_;
  ChangeQueue queue_;
  std::vector<std::shared_ptr<const PoolState>> states_;
  QString why_read_only_;

  std::optional<SliderDrag> drag_;
  Change edit_;
  QTimer rest_timer_;
  Settings draft_;
  std::uint64_t draft_revision_ = 0;
  std::optional<Nanos> trial_length_;
  bool shared_ = false;
  std::optional<Change> unforced_;
  std::string reason_;
  std::map<Setting, Result> results_;
  /// When a reply was given up on, until a sample has come.
  std::optional<SteadyTime> unanswered_;
  Message message_;
};

/// Why bounding a queue that is unbounded in code takes a confirmation.
QString force_warning();

}  // namespace poolscope
