#include "console/pool/log_tab.hpp"

#include "console/look/words.hpp"
#include "core/recording/recording.hpp"

namespace poolscope {
namespace {

/// A refusal changes no state, so the log is also fetched this often.
constexpr auto poll_time = std::chrono::seconds(3);

Badge badge_of(const AuditEntry& entry) {
  Tone tone = entry.undone ? Tone::muted : Tone::accent;
  if (entry.kind == EntryKind::refused) tone = Tone::critical;
  if (entry.kind == EntryKind::override_dropped) tone = Tone::warning;
  return {kind_text(entry.kind), tone};
}

}  // namespace

LogTab::LogTab(Session& session, PoolKey selection)
    : TableCard(Tr::tr("Audit log"),
                {{Tr::tr("When"), 90},
                 {Tr::tr("Who"), selection.instance.empty() ? 150 : 100},
                 {Tr::tr("What"), 120},
                 {Tr::tr("Change")},
                 {Tr::tr("Reason")}},
                session.recording() ? Tr::tr("The recording holds no change to this pool.")
                                    : Tr::tr("The log has not been read yet.")),
      session_(session),
      selection_(std::move(selection)) {
  add_tool(trouble_);
}

void LogTab::refresh() {
  const std::vector<Member> members = session_.members(selection_);
  if (const Recording* recording = session_.recording()) {
    std::vector<AuditEntry> entries;
    for (const Member& member : members) {
      for (const Mark& mark :
           session_.timeline().read(member.key(), recording->range(), 10).marks) {
        if (mark.entry) entries.push_back(*mark.entry);
      }
    }
    show_entries(std::move(entries));
    return;
  }
  std::uint64_t versions = 0;
  for (const Member& member : members) versions += member.state().version;
  const auto now = std::chrono::steady_clock::now();
  if (asking_ || (versions == asked_versions_ && now - asked_ < poll_time)) return;
  asking_ = true;
  asked_ = now;
  asked_versions_ = versions;
  fetch_logs(*session_.fleet(), keys_of(members),
             while_alive(this, [this](const std::vector<PoolLog>& logs) {
               asking_ = false;
               std::vector<AuditEntry> entries;
               QString trouble;
               for (const auto& [key, answer] : logs) {
                 if (!answer.error.empty()) trouble = qt(key.instance + ": " + answer.error);
                 entries.insert(entries.end(), answer.log.begin(), answer.log.end());
               }
               trouble_->setText(trouble);
               if (trouble.isEmpty() && !logs.empty()) {
                 set_empty_text(
                     Tr::tr("Nobody has changed this pool yet. Every change will be listed here."));
               }
               // What was read before stays on screen while the agent is away.
               if (trouble.isEmpty() || !entries.empty()) show_entries(std::move(entries));
             }));
}

void LogTab::show_entries(std::vector<AuditEntry> entries) {
  std::ranges::reverse(entries);
  std::ranges::stable_sort(entries, std::greater(), &AuditEntry::time);
  std::set<std::uint64_t> listed;
  std::vector<Row> rows;
  for (const AuditEntry& entry : entries) {
    if (!listed.insert(entry.id).second) continue;  // Replicas share a log.
    QStringList why{qt(entry.reason), qt(entry.note)};
    why.removeAll(QString());
    const bool undone = entry.undone && entry.kind != EntryKind::trial;
    const bool today = time_text(entry.time).size() <= 8;
    rows.push_back(
        {.id = entry.id,
         .cells = {
             {.text = time_text(entry.time, today ? "HH:mm:ss" : "yyyy-MM-dd"),
              .tone = Tone::muted,
              .tip = time_text(entry.time, "yyyy-MM-dd HH:mm:ss t"),
              .order = seconds_in(entry.time.time_since_epoch())},
             {.text = entry.author.empty() ? Tr::tr("the program") : qt(entry.author),
              .tone = entry.author.empty() ? Tone::muted : Tone::plain,
              .note = entry.instance == selection_.instance ? QString() : '@' + qt(entry.instance)},
             {.badges = {badge_of(entry)}},
             {.text = change_text(entry.before, entry.after),
              .tone = undone ? Tone::muted : Tone::plain,
              .badges = undone ? std::vector<Badge>{{Tr::tr("undone")}} : std::vector<Badge>{}},
             {.text = why.join(" · ")}}});
  }
  set_rows(std::move(rows));
}

}  // namespace poolscope
