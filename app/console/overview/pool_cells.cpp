#include "console/overview/pool_cells.hpp"

#include <cmath>

#include "console/look/words.hpp"
#include "core/history/ranking.hpp"
#include "core/history/totals.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;
using Figure = std::optional<double>;

Figure share(Figure part, std::optional<SettingValue> whole) {
  return part && whole > 0 ? Figure(*part / static_cast<double>(*whole)) : std::nullopt;
}

QString outlier_text(const Outlier& outlier) {
  const auto say = [&](const QString& what, QString (*text_of)(Figure)) {
    return Tr::tr("%1 %2, against %3").arg(what, text_of(outlier.value), text_of(outlier.typical));
  };
  switch (outlier.measure) {
    case Measure::rejection_rate: return say(Tr::tr("Rejected"), rate_text);
    case Measure::wait_p99: return say(Tr::tr("Wait p99"), seconds_text);
    case Measure::run_p50: return say(Tr::tr("Run p50"), seconds_text);
    case Measure::load: return say(Tr::tr("Load"), percent_text);
    case Measure::throughput: break;
  }
  return say(Tr::tr("Throughput"), rate_text);
}

}  // namespace

Badge link_badge(const std::vector<Member>& members) {
  for (const LinkState state :
       {LinkState::refused, LinkState::stale, LinkState::connecting, LinkState::live}) {
    const auto count =
        std::ranges::count(members, state, [](const Member& each) { return each.instance->state; });
    if (count == 0) continue;
    Badge badge = badge_of(state);
    if (count < std::ssize(members)) badge.text += QString(" %1/%2").arg(count).arg(members.size());
    return badge;
  }
  return badge_of(LinkState::ended);
}

std::vector<Badge> trouble_badges(const Session& session, const std::vector<Member>& members) {
  AlarmMask firing = 0;
  bool unreadable = false;
  for (const Member& member : members) {
    firing |= mask_of(session.alarms_of(member));
    if (session.is_current(*member.instance) && !member.sample->error.empty()) unreadable = true;
  }
  std::vector<Badge> badges;
  for (const AlarmKind kind : alarms_worst_first) {
    if (firing & mask_of(kind)) badges.push_back(badge_of(kind));
  }
  if (unreadable) badges.push_back({Tr::tr("unreadable"), Tone::critical, "critical"});
  if (const Badge link = link_badge(members); session.fleet() && link.tone != Tone::good)
    badges.push_back(link);
  return badges;
}

Cell state_cell(const Session& session, const std::vector<Member>& members) {
  Cell cell{.badges = trouble_badges(session, members)};
  cell.tip = cell.words();
  if (cell.badges.empty()) cell.badges.push_back({Tr::tr("No alarm"), Tone::good, "check"});
  if (std::ranges::any_of(members,
                          [](const Member& each) { return each.state().silence.has_value(); })) {
    cell.badges.push_back({Tr::tr("silenced"), Tone::muted, "bell-off"});
  }
  if (std::ranges::any_of(members,
                          [](const Member& each) { return each.state().trial.has_value(); })) {
    cell.badges.push_back({Tr::tr("trial"), Tone::accent, "clock"});
  }
  return cell;
}

int urgency_of(const Session& session, const Member& member, const Trend* trend) {
  static const Instance live{.state = LinkState::live};
  return urgency(session.recording() ? live : *member.instance, *member.sample, trend);
}

std::map<std::string, QString> outliers_of(const Session& session,
                                           const std::vector<Member>& members) {
  std::vector<const Slice*> recent;
  for (const Member& member : members) {
    const Trend* trend =
        session.is_current(*member.instance) ? session.timeline().trend(member.key()) : nullptr;
    recent.push_back(trend ? &trend->recent : nullptr);
  }
  std::map<std::string, QString> outliers;
  for (const Outlier& outlier : find_outliers(recent)) {
    outliers[members[outlier.index].instance->key.instance] = outlier_text(outlier);
  }
  return outliers;
}

PoolFigures::PoolFigures(const Session& session, const std::vector<Member>& members) {
  for (const Member& member : members) {
    const Trend* trend = session.timeline().trend(member.key());
    if (!trend || !session.is_current(*member.instance) || !member.sample->error.empty()) continue;
    trends_.push_back(trend);
    alarms_ |= mask_of(member.sample->alarms);
  }
  if (trends_.size() < 2) return;
  for (const auto part : {&Trend::latest, &Trend::recent}) {
    std::vector<const Slice*> slices;
    slices.reserve(trends_.size());
    for (const Trend* trend : trends_) slices.push_back(&(trend->*part));
    total_.*part = total(slices);
  }
}

std::optional<double> PoolFigures::order(Which which) const {
  switch (which) {
    case threads: return share(latest().active, latest().max);
    case queue: return share(latest().queued, latest().capacity);
    case throughput: return latest().throughput();
    case rejected: return latest().rate(latest().rejected);
    case wait: return seconds_of(recent().wait.percentile(0.99));
    default: return seconds_of(recent().run.percentile(0.99));
  }
}

Cell PoolFigures::cell(Which which) const {
  constexpr std::array<std::optional<AlarmKind>, count> alarm_of{
      AlarmKind::activity,   AlarmKind::queue, std::nullopt,
      AlarmKind::rejections, AlarmKind::wait,  AlarmKind::run};
  const Figure figure = order(which);
  Cell cell;
  if (const auto kind = alarm_of.at(which); kind && (alarms_ & mask_of(*kind)))
    cell.tone = tone_of(severity_of(*kind));
  const auto load = [&](Figure used, Figure peak, std::optional<SettingValue> limit) {
    cell.text = number_text(used < 1000 && used > 10 ? std::round(*used)
                            : used                   ? Figure(std::round(*used * 10) / 10)
                                                     : used);
    if (!used) return;
    if (limit) cell.note = "/ " + (limit == no_limit ? "∞" : number_text(limit));
    cell.bar = figure.value_or(0);
    cell.bar_peak = share(peak, limit);
    cell.tip = Tr::tr("Mean of the last second. Recent peak: %1").arg(number_text(peak));
  };
  if (which == threads) {
    load(latest().active, recent().peak_active, latest().max);
  } else if (which == queue) {
    load(latest().queued, recent().peak_queued, latest().capacity);
  } else if (which == throughput || which == rejected) {
    cell.text = rate_text(figure);
    cell.sparkline =
        sparkline(which == rejected ? &TrendPoint::rejection_rate : &TrendPoint::throughput);
    if (which == rejected) {
      const bool any = std::ranges::any_of(cell.sparkline, [](double rate) { return rate > 0; });
      if (!any) cell.sparkline.clear();
      if (cell.tone == Tone::plain) cell.tone = figure > 0 ? Tone::critical : Tone::muted;
    }
  } else {
    cell.text = seconds_text(figure);
  }
  return cell;
}

std::vector<double> PoolFigures::sparkline(float TrendPoint::* figure) const {
  std::vector<double> sums(Trend::length, std::nan(""));
  for (const Trend* trend : trends_) {
    // Counted from each instance's own newest point, since they report at different moments.
    auto place = std::ssize(sums);
    const TrendPoint* later = nullptr;
    for (auto point = trend->points.rbegin(); point != trend->points.rend(); later = &*point++) {
      place -= later ? std::max<std::ptrdiff_t>(1, (later->time - point->time + 200ms) / 1s) : 1;
      if (place < 0) break;
      const float value = (*point).*figure;
      if (!std::isnan(value)) sums[place] = std::isnan(sums[place]) ? value : sums[place] + value;
    }
  }
  return sums;
}

}  // namespace poolscope
