#include "console/pool/findings_banner.hpp"

#include "console/look/words.hpp"
#include "console/overview/pool_cells.hpp"
#include "console/pool/finding_words.hpp"
#include "core/diagnosis/diagnosis.hpp"

namespace poolscope {
namespace {

constexpr auto trial_length = std::chrono::seconds(30);
/// Of many instances, only the most urgent are diagnosed.
constexpr std::size_t most_diagnosed = 8;

}  // namespace

FindingsBanner::FindingsBanner(Session& session, Tuner& tuner)
    : session_(session),
      tuner_(tuner),
      next_(make_button(
          {},
          [this] {
            ++shown_;
            show_finding();
          },
          "quiet")),
      try_(make_button(
          Tr::tr("Try for %1").arg(span_text(trial_length)), [this] { try_advice(); }, "primary")) {
  setObjectName("findings");
  next_->setToolTip(Tr::tr("Show the next finding"));
  try_->setToolTip(
      Tr::tr("A trial reverts by itself unless you keep it, even if this console dies."));
  add_below(advice_);
  add_beside(next_);
  add_beside(try_);
}

void FindingsBanner::refresh(std::vector<Member> members, std::optional<WallTime> past) {
  past_ = past;
  if (!past) {
    std::erase_if(members,
                  [](const Member& member) { return member.instance->state != LinkState::live; });
  }
  const std::size_t candidates = members.size();
  if (members.size() > most_diagnosed) {
    std::vector<std::pair<int, Member>> ranked;
    ranked.reserve(members.size());
    for (const Member& member : members) {
      ranked.emplace_back(urgency_of(session_, member, session_.timeline().trend(member.key())),
                          member);
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<int, Member>::first);
    members.resize(most_diagnosed);
    for (std::size_t index = 0; index < most_diagnosed; ++index)
      members[index] = ranked[index].second;
  }
  found_.clear();
  bool enough_data = true;
  for (const Member& member : members) {
    const WallTime end = past.value_or(member.sample->time);
    const Series series = session_.timeline().read(member.key(), {end - diagnosis_window, end});
    // A live sample says nothing of the past, but for the host's limits.
    const PoolSample then{.name = member.sample->name, .time = end, .state = member.sample->state};
    const bool use_sample = !past || session_.recording();
    const bool seen =
        !series.slices.empty() && end - series.slices.back().end < std::chrono::minutes(2);
    Diagnosis diagnosis =
        seen ? diagnose(series.slices, use_sample ? *member.sample : then) : Diagnosis{};
    enough_data = enough_data && diagnosis.enough_data;
    for (Finding& finding : diagnosis.findings) {
      Settings settings = member.state().settings;
      if (past) {
        settings.core = finding.figures.core;
        settings.max = finding.figures.max;
        assign(settings, Setting::capacity, finding.figures.capacity);
      }
      found_.push_back({member.key(), settings, std::move(finding)});
    }
  }
  std::ranges::stable_sort(found_, std::greater(),
                           [](const Found& each) { return each.finding.severity; });
  if (members.empty() || !found_.empty() || candidates > members.size()) {
    verdict_ = {};
  } else {
    verdict_ = enough_data ? Badge{Tr::tr("No findings"), Tone::muted, "check"}
                           : Badge{Tr::tr("Too little data to judge"), Tone::muted, "bulb"};
  }
  show_finding();
}

void FindingsBanner::show_finding() {
  if (found_.empty()) {
    hide();
    return;
  }
  shown_ %= found_.size();
  const auto& [key, settings, finding] = found_[shown_];
  QStringList title{title_of(finding.kind), qt(name_of(finding.kind))};
  if (tuner_.is_for_many()) title << qt(key.instance);
  if (past_) title << time_text(*past_);
  say(tone_of(finding.severity), title.join("  ·  "),
      (evidence_of(finding) + ' ' + remedy_of(finding)).trimmed(), "bulb");
  advice_->say(finding.advice ? Tr::tr("Advice: %1").arg(change_text(settings, *finding.advice))
                              : QString());
  next_->setText(QString("%1/%2 ›").arg(shown_ + 1).arg(found_.size()));
  next_->setHidden(found_.size() < 2);
  try_->setHidden(!finding.advice || past_);
  try_->setEnabled(session_.why_read_only(session_.members(key)).isEmpty());
}

void FindingsBanner::try_advice() {
  const Found found = found_.at(shown_);
  const std::string reason = "advice for " + std::string(name_of(found.finding.kind));
  if (tuner_.is_for_many()) {
    session_.apply(session_.members(found.key),
                   {.values = *found.finding.advice, .duration = trial_length, .reason = reason},
                   Tr::tr("The trial has started on %1.").arg(target_text(found.key)));
  } else {
    tuner_.start_trial(*found.finding.advice, trial_length, reason);
  }
}

}  // namespace poolscope
