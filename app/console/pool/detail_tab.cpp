#include "console/pool/detail_tab.hpp"

#include <cmath>

#include "console/charts/distribution.hpp"
#include "console/java/stacks_dialog.hpp"
#include "console/look/words.hpp"
#include "console/tables/table_card.hpp"

namespace poolscope {
namespace {

Cell span_cell(std::optional<Nanos> span) {
  return {.text = span_text(span), .order = seconds_of(span)};
}

Cell share_cell(std::optional<double> share) {
  if (share) share = std::round(*share * 1000) / 1000;
  return {.text = percent_text(share), .bar = share, .order = share};
}

std::vector<Row> task_rows(const std::vector<Member>& members) {
  std::map<std::string, TaskStats> tasks;
  double all_seconds = 0;
  for (const Member& member : members) {
    for (const TaskStats& task : member.sample->stats.tasks) {
      tasks[task.name].run += task.run;
      tasks[task.name].wait += task.wait;
      all_seconds += task.run.total_seconds();
    }
  }
  std::vector<Row> rows;
  for (const auto& [name, task] : tasks) {
    const auto count = static_cast<double>(task.run.count());
    rows.push_back(
        {.key = {.pool = name},
         .cells = {{.text = qt(name)},
                   share_cell(all_seconds > 0 ? task.run.total_seconds() / all_seconds : 0),
                   {.text = number_text(count), .order = count},
                   span_cell(task.run.percentile(0.5)),
                   span_cell(task.run.percentile(0.99)),
                   span_cell(task.run.maximum()),
                   span_cell(task.wait.percentile(0.99))}});
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Row& each) { return each.cells[1].order; });
  return rows;
}

std::vector<Row> worker_rows(const Session& session, const std::vector<Member>& members) {
  std::vector<Row> rows;
  for (const Member& member : members) {
    // Among others, nothing would tell that these are long gone.
    if (members.size() > 1 && !session.is_current(*member.instance)) continue;
    const SettingValue too_long =
        value_of(member.state().settings, Setting::alarm_run).value_or(no_limit);
    for (const WorkerStats& worker : member.sample->stats.workers) {
      Cell task{.text = qt(worker.task)};
      if (worker.task.empty())
        task = {.text = worker.running_for ? Tr::tr("unnamed task") : Tr::tr("idle"),
                .tone = Tone::muted};
      Cell running = span_cell(worker.running_for);
      if (too_long != no_limit && worker.running_for > Nanos(too_long)) {
        running.tone = Tone::critical;
        running.symbol = "critical";
      }
      const QString where =
          members.size() > 1 ? '@' + qt(member.instance->key.instance) : QString::number(worker.id);
      rows.push_back({.key = member.key(),
                      .id = static_cast<std::uint64_t>(worker.id),
                      .cells = {{.text = qt(worker.thread_name), .note = where},
                                task,
                                running,
                                share_cell(worker.cpu_share),
                                share_cell(worker.cpu_wait_share)}});
    }
  }
  return rows;
}

}  // namespace

DetailTab::DetailTab(Session& session)
    : session_(session),
      wait_(new Distribution(theme().series[4])),
      run_(new Distribution(theme().series[1])),
      tasks_(new TableCard(
          Tr::tr("Named tasks, since the start"),
          {{Tr::tr("Task")},
           {Tr::tr("Share of run time"), 150},
           {Tr::tr("Count"), 74, Qt::AlignRight},
           {Tr::tr("Run p50"), 84, Qt::AlignRight},
           {Tr::tr("Run p99"), 84, Qt::AlignRight},
           {Tr::tr("Longest"), 84, Qt::AlignRight},
           {Tr::tr("Wait p99"), 84, Qt::AlignRight}},
          Tr::tr("No task has a name. Give one as the first argument of post or submit."))),
      workers_(new TableCard(Tr::tr("Workers"),
                             {{Tr::tr("Thread")},
                              {Tr::tr("Task")},
                              {Tr::tr("Running for"), 110, Qt::AlignRight},
                              {Tr::tr("On a CPU"), 140},
                              {Tr::tr("Waiting for a CPU"), 140}},
                             Tr::tr("No workers are reported."))),
      stacks_(new StacksButton(session)) {
  workers_->add_tool(stacks_);
  setLayout(column(
      {grow(row({grow(wait_), grow(run_)}, 10), 5), grow(tasks_, 6), grow(workers_, 6)}, 10));
}

void DetailTab::refresh(const std::vector<Member>& members, const Slice& whole_range) {
  const bool estimated = std::ranges::any_of(
      members, [](const Member& each) { return each.sample->stats.wait_is_estimate; });
  wait_->show_histogram(estimated ? Tr::tr("Estimated wait time") : Tr::tr("Wait time"),
                        whole_range.wait);
  run_->show_histogram(Tr::tr("Run time"), whole_range.run);
  tasks_->set_rows(task_rows(members));
  workers_->set_rows(worker_rows(session_, members));
  stacks_->refresh(members);
  // A Java program has no way to name its tasks.
  tasks_->setHidden(!stacks_->isHidden());
}

}  // namespace poolscope
