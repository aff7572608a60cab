#include "core/diagnosis/sentences.hpp"

#include <array>

#include <fmt/core.h>

#include "model/setting_parser.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

std::string count(std::int64_t value) { return format_number(static_cast<double>(value)); }

std::string harm(const Figures& f) {
  if (f.lost == 0) return "Tasks wait " + format_time_span(f.wait);
  return fmt::format("Tasks wait {} and {} were lost in {} ({})", format_time_span(f.wait),
                     count(f.lost), format_time_span(f.window), format_percent(f.lost_share));
}

std::string work(const Figures& f) {
  if (f.is_mostly_backlog()) {
    return fmt::format("a backlog of up to {} tasks of {} each needs more threads",
                       count(f.peak_queued), format_time_span(f.mean_run));
  }
  return fmt::format("{} tasks a second of {} each keep {} threads busy",
                     format_number(f.arrival_rate), format_time_span(f.mean_run),
                     format_number(f.demand));
}

std::string stuck_tasks(const Figures& f) {
  std::string names;
  for (const std::string& name : f.stuck_tasks) {
    names += fmt::format("{} \"{}\"", names.empty() ? ", in" : ",", name);
  }
  return names;
}

std::string evidence_for(FindingKind kind, const Figures& f) {
  switch (kind) {
    case FindingKind::undersized:
      return fmt::format(
          "{}: {}, and the pool has {}{}.", harm(f), work(f), format_number(f.threads),
          f.cpu_share ? ", blocked " + format_percent(1 - *f.cpu_share) + " of the time" : "");
    case FindingKind::queue_hides_max:
      return fmt::format(
          "{}, but the queue never fills (peak {}, capacity {}), so the pool stays "
          "at {} threads and max={} is never used: {}.",
          harm(f), count(f.peak_queued), format_value(Setting::capacity, f.capacity),
          format_number(f.threads), f.max, work(f));
    case FindingKind::cpu_bound:
      return fmt::format("{}, and workers spend {} of their busy time on a CPU or waiting for one.",
                         harm(f), format_percent(*f.cpu_share));
    case FindingKind::downstream_limited:
      return fmt::format(
          "With {} busy threads instead of {}, tasks run {} instead of {}, and {} "
          "finish a second instead of {}.",
          format_number(f.active), format_number(f.earlier_active), format_time_span(f.mean_run),
          format_time_span(f.earlier_mean_run), format_number(f.throughput),
          format_number(f.earlier_throughput));
    case FindingKind::bursty:
      return fmt::format(
          "{} tasks were lost in {} ({}), though the work would keep only {} of {} "
          "threads busy: bursts overflow the queue of {}.",
          count(f.lost), format_time_span(f.window), format_percent(f.lost_share),
          format_number(f.demand), f.max, format_value(Setting::capacity, f.capacity));
    case FindingKind::stuck:
      return fmt::format("{} {} made no progress for up to {}{}.", f.stuck_workers,
                         f.stuck_workers == 1 ? "worker has" : "workers have",
                         format_time_span(f.stuck_for), stuck_tasks(f));
    case FindingKind::oversized: break;
  }
  return fmt::format("{} threads are kept, but in {} no more than {} were busy at once: {}.",
                     format_number(f.threads), format_time_span(f.window), f.peak_active, work(f));
}

std::string remedy_for(const Finding& finding) {
  const std::string change = format_assignments(finding.advice.value_or(Settings{}));
  switch (finding.kind) {
    case FindingKind::cpu_bound:
      return "Threads beyond the host's CPUs would only share them. Add CPUs or instances, or make "
             "the tasks cheaper.";
    case FindingKind::stuck:
      return "Find what these tasks wait for, and give it a timeout. More threads may hang too.";
    case FindingKind::downstream_limited:
      return "Something that the tasks share, such as a database or a lock, is the limit." +
             (change.empty() ? " More threads will not help." : " Go back to " + change + ".");
    default: break;
  }
  if (change.empty()) {
    return finding.limited ? "The host does not allow the change that this needs. Make it in code."
                           : "No setting would help: the load has to be spread or lowered.";
  }
  return "Try " + change + (finding.limited ? ", which is as far as the host allows." : ".");
}

}  // namespace

std::string_view name_of(FindingKind kind) {
  constexpr std::array names{"undersized", "queue-hides-max", "cpu-bound", "downstream-limited",
                             "bursty",     "stuck",           "oversized"};
  return names.at(static_cast<std::size_t>(kind));
}

void put_into_words(Finding& finding) {
  finding.evidence = evidence_for(finding.kind, finding.figures);
  finding.remedy = remedy_for(finding);
}

}  // namespace poolscope
