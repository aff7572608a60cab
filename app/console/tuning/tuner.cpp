#include "console/tuning/tuner.hpp"

#include <algorithm>

#include "console/look/words.hpp"
#include "model/bad_input.hpp"
#include "model/setting_parser.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

/// A handle that has not moved for this long is resting.
constexpr auto rest_time = 300ms;
constexpr auto applied_is_shown_for = 4s;

}  // namespace

Tuner::Tuner(Session& session, PoolKey selection, Handler on_change)
    : session_(session),
      selection_(std::move(selection)),
      on_change_(std::move(on_change)),
      queue_(
          [&session, key = selection_](Change change, std::function<void(const Reply&)> done) {
            session.note_changed(key);
            session.fleet()->send(key, std::move(change), std::move(done));
          },
          [this](const Change& change, const Reply& reply) { receive(change, reply); }) {
  rest_timer_.setSingleShot(true);
  rest_timer_.setInterval(rest_time);
  rest_timer_.callOnTimeout([this] {
    if (drag_) send_drag(drag_->rest());
  });
}

void Tuner::refresh() {
  std::vector<Member> members = session_.members(selection_, shown_time);
  why_read_only_ = session_.why_read_only(members);
  const auto ended = [](const Member& member) {
    return member.instance->state == LinkState::ended;
  };
  if (!std::ranges::all_of(members, ended)) std::erase_if(members, ended);
  states_.clear();
  for (const Member& member : members) states_.push_back(member.sample->state);
  if (!why_read_only_.isEmpty()) {
    drag_.reset();
    if (std::exchange(unforced_, std::nullopt)) message_ = {};
  }
  if (!is_for_many() && !members.empty()) settle_unknown(members.front());
}

void Tuner::settle_unknown(const Member& member) {
  if (!unanswered_ || member.instance->heard <= *unanswered_) return;
  unanswered_.reset();
  std::set<Outcome> outcomes;
  for (auto& [setting, result] : results_) {
    if (result.outcome != Outcome::unknown) continue;
    const bool took = result.value ? value_of(member.state().settings, setting) == result.value
                                   : !member.state().overrides.contains(setting);
    result = {took ? Outcome::applied : Outcome::refused, member.instance->heard};
    outcomes.insert(result.outcome);
  }
  const QString back = Tr::tr("The agent answers again, and has the values shown.");
  if (outcomes.contains(Outcome::refused)) {
    message_ = {Tone::warning, Tr::tr("The change was not applied"), back};
  } else {
    // A cancelled drag names no setting to judge by.
    message_ = outcomes.empty() ? Message{Tone::accent, {}, back} : Message{};
  }
}

std::vector<SettingValue> Tuner::values_in_force(Setting setting) const {
  std::set<SettingValue, decltype(&is_below)> values(is_below);
  for (const auto& state : states_) {
    if (const auto value = value_of(state->settings, setting)) values.insert(*value);
  }
  return {values.begin(), values.end()};
}

bool Tuner::is_overridden(Setting setting) const {
  return std::ranges::any_of(states_, [&](auto& state) {
    return shared_ ? value_of(state->shared, setting).has_value()
                   : state->overrides.contains(setting);
  });
}

QString Tuner::why_disabled(Setting setting) const {
  if (!why_read_only_.isEmpty() || !state()) return why_read_only_;
  return qt(why_fixed(*state(), setting).value_or(""));
}

Settings Tuner::wanted() const {
  Settings values = overlaid(queue_.pending(), draft_);
  if (unforced_) values = overlaid(values, unforced_->values);
  return drag_ ? overlaid(values, drag_->values()) : values;
}

Badge Tuner::status(Setting setting) const {
  if (const auto value = value_of(wanted(), setting); value && state()) {
    if (drafting()) return {Tr::tr("Draft"), Tone::accent, "clock"};
    if (value != value_of(state()->settings, setting))
      return {Tr::tr("Pending"), Tone::accent, "clock"};
  }
  const auto found = results_.find(setting);
  if (found == results_.end()) return {};
  const Result& result = found->second;
  if (result.outcome == Outcome::applied &&
      std::chrono::steady_clock::now() - result.time > applied_is_shown_for) {
    return {};
  }
  return badge_of(result.outcome);
}

void Tuner::begin(Setting setting) {
  if (drag_) finish();
  if (!state() || !why_read_only_.isEmpty()) return;
  drag_.emplace(setting, overlaid(state()->settings, wanted()));
  edit_ = {.id = new_change_id(), .revision = state()->revision, .reason = reason_};
}

void Tuner::move(SettingValue value) {
  if (!drag_) return;
  // A warning that comes with every reply must not blink through the drag.
  if (std::exchange(unforced_, std::nullopt) || edit_.values == Settings{}) message_ = {};
  std::erase_if(results_, [](auto& each) { return each.second.outcome != Outcome::applied; });
  unanswered_.reset();
  rest_timer_.start();
  send_drag(drag_->move(value));
}

void Tuner::send_drag(const std::optional<Settings>& values) {
  if (values && !drafting() && !needs_force(*state(), *values)) {
    edit_.values = *values;
    queue_.submit(edit_);
  }
  on_change_();
}

void Tuner::finish() {
  if (!drag_) return;
  SliderDrag drag = *std::exchange(drag_, std::nullopt);
  rest_timer_.stop();
  if (drafting()) {
    if (draft_ == Settings{}) draft_revision_ = edit_.revision;
    draft_ = overlaid(draft_, drag.values());
    if (!is_reviewed()) draft_ = difference(state()->settings, draft_);
  } else if (drag.rest() || needs_force(*state(), drag.values())) {
    edit_.values = drag.values();
    dispatch(edit_);
  }
  on_change_();
}

void Tuner::cancel() {
  if (!std::exchange(drag_, std::nullopt)) return;
  if (edit_.values != Settings{}) queue_.take_back(edit_);
  on_change_();
}

void Tuner::enter(Setting setting, const QString& text) {
  if (!drag_ || drag_->setting() != setting) begin(setting);
  try {
    move(parse_value(setting, text.trimmed().toStdString()));
    finish();
  } catch (const BadInput& error) {
    results_[setting] = {Outcome::refused};
    message_ = {Tone::critical, Tr::tr("Nothing was changed"), qt(error.what())};
    cancel();
  }
}

void Tuner::reset(const std::vector<Setting>& settings) {
  if (state())
    dispatch({.action = Action::reset,
              .id = new_change_id(),
              .revision = state()->revision,
              .settings = settings,
              .reason = reason_});
}

void Tuner::set_trial(std::optional<Nanos> length) {
  trial_length_ = length;
  if (!drafting()) draft_ = {};
  on_change_();
}

void Tuner::submit_draft() {
  const Settings values = is_reviewed() ? draft_ : std::exchange(draft_, {});
  dispatch({.id = new_change_id(),
            .revision = draft_revision_,
            .values = values,
            .duration = trial_length_,
            .reason = reason_});
}

void Tuner::discard_draft() {
  draft_ = {};
  on_change_();
}

void Tuner::start_trial(const Settings& values, Nanos length, const std::string& reason) {
  if (!state()) return;
  dispatch({.id = new_change_id(),
            .revision = state()->revision,
            .values = values,
            .duration = length,
            .reason = reason_.empty() ? reason : reason_});
}

void Tuner::dispatch(Change change) {
  if (!why_read_only_.isEmpty()) return;
  message_ = {};
  // Advice starts a trial whatever the mode.
  if (is_for_many() || (shared_ && !change.duration)) {
    on_review(change);
  } else if (!change.force && needs_force(*state(), change.values)) {
    unforced_ = std::move(change);
    message_ = {Tone::warning, Tr::tr("Bound this queue?"), force_warning()};
  } else {
    queue_.submit(std::move(change));
  }
  on_change_();
}

void Tuner::answer_force(bool go_ahead) {
  std::optional<Change> change = std::exchange(unforced_, std::nullopt);
  message_ = {};
  if (change && go_ahead) {
    change->force = true;
    dispatch(*change);
  }
  on_change_();
}

void Tuner::receive(const Change& change, const Reply& reply) {
  const auto now = std::chrono::steady_clock::now();
  for (const Setting setting : settings_in(change.values)) {
    results_[setting] = {reply.outcome, now, value_of(change.values, setting)};
  }
  for (const Setting setting : change.settings) results_[setting] = {reply.outcome, now};
  const bool resets_all = change.action == Action::reset && change.settings.empty();
  if (resets_all && reply.outcome == Outcome::unknown && state()) {
    for (const auto& [setting, made] : state()->overrides) results_[setting] = {reply.outcome, now};
  }
  QStringList warnings;
  for (const std::string& warning : reply.warnings) warnings.push_back(qt(warning));
  switch (reply.outcome) {
    case Outcome::applied:
      if (!warnings.isEmpty()) {
        message_ = {Tone::warning, Tr::tr("Applied, with a warning"), warnings.join('\n')};
      } else if (!unforced_) {
        message_ = {};
      }
      break;
    case Outcome::refused: message_ = {Tone::critical, Tr::tr("Refused"), qt(reply.reason)}; break;
    case Outcome::conflict:
      message_ = {Tone::warning, Tr::tr("Someone else changed this pool first"), qt(reply.reason)};
      if (change.id == edit_.id) drag_.reset();
      break;
    case Outcome::unknown:
      unanswered_ = now;
      message_ = {Tone::warning, Tr::tr("No reply"),
                  Tr::tr("The change may or may not be in force. The next sample will tell.")};
  }
  on_change_();
}

QString force_warning() {
  return Tr::tr(
      "The queue is unbounded in the program's code, so the program may never expect a "
      "task to be rejected. With a bound, it can lose work or block.");
}

}  // namespace poolscope
