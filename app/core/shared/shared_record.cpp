#include "core/shared/shared_record.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/codec.hpp"
#include "wire/keys.hpp"
#include "wire/shared_json.hpp"

namespace poolscope {
namespace {

std::vector<Setting> touched_by(const AuditEntry& entry) {
  return settings_in(overlaid(entry.before, entry.after));
}

}  // namespace

SharedRecord::SharedRecord(const std::optional<std::string>& value,
                           const std::optional<std::string>& history)
    : exists_(value.has_value()) {
  if (history) value_ = read_history(*history);
  try {
    SharedValue found = value ? parse_shared_value(*value) : SharedValue{};
    if (found.settings == value_.settings) {
      value_ = std::move(found);
      return;
    }
    if (found.change == value_.change && found.change != 0) found = {found.settings, found.force};
    // etcd keeps no times.
    move_to(std::move(found), EntryKind::shared, {});
    steps_.back().entry.note = "written to etcd directly";
  } catch (const BadInput& error) {
    problem_ = error.what();
  }
}

/// Returns the value that the history ends with.
SharedValue SharedRecord::read_history(const std::string& text) {
  try {
    const Json json = parse_json(text);
    for (const Json& step : json.at("entries")) {
      steps_.push_back({audit_entry_from_json(step), step.at("was_forced").get<bool>()});
    }
    return shared_value_from_json(json.at("value"));
  } catch (const std::exception&) {
    // A damaged history must not stand in the way of a change. etcd keeps it until a compaction.
    steps_.clear();
    return {};
  }
}

std::vector<AuditEntry> SharedRecord::entries() const {
  std::vector<AuditEntry> entries;
  entries.reserve(steps_.size());
  for (const Step& step : steps_) entries.push_back(step.entry);
  return entries;
}

std::optional<AuditEntry> SharedRecord::undoable(const std::string& author) const {
  for (const Step& step : steps_ | std::views::reverse) {
    if (is_undoable(step.entry) && step.entry.author == author) return step.entry;
  }
  return std::nullopt;
}

std::optional<AuditEntry> SharedRecord::apply(const Change& change, const std::string& author,
                                              WallTime now) {
  if (change.reason.size() > max_reason_bytes) {
    throw SharedRefused(fmt::format("the reason is longer than {} bytes", max_reason_bytes));
  }
  SharedValue next{.force = value_.force};
  EntryKind kind = EntryKind::set;
  if (change.action == Action::undo) {
    kind = EntryKind::undo;
    next = undo(author);
  } else if (change.action == Action::reset) {
    kind = EntryKind::reset;
    if (!change.settings.empty()) next.settings = without(value_.settings, change.settings);
  } else {
    next.settings = overlaid(value_.settings, change.values);
    next.force = next.force || change.force;
  }
  next.force = next.force && next.settings.capacity.has_value();
  if (const auto problem = find_problem(next.settings)) throw SharedRefused(*problem);
  // A missing key is written even so: that tells agents to drop what they have cached.
  const bool is_already_so = next.settings == value_.settings && next.force == value_.force;
  if (is_already_so && exists_ && problem_.empty() && kind != EntryKind::undo) return std::nullopt;

  next.author = author;
  next.reason = printable(change.reason, max_reason_bytes);
  next.change = change.id;
  move_to(std::move(next), kind, std::chrono::floor<std::chrono::milliseconds>(now));
  if (!problem_.empty()) steps_.back().entry.note = "it replaced a wrong value: " + problem_;
  problem_.clear();
  exists_ = true;
  return steps_.back().entry;
}

SharedValue SharedRecord::undo(const std::string& author) {
  const auto entry = undoable(author);
  if (!entry) throw SharedRefused(author + " has no shared change to undo in this pool");
  const std::vector<Setting> touched = touched_by(*entry);
  if (only(value_.settings, touched) != entry->after) {
    throw SharedRefused("it has been changed since" + describe_last_change(entries(), touched));
  }
  Step& step = *std::ranges::find(steps_, *entry, &Step::entry);
  SharedValue reverted{overlaid(without(value_.settings, touched), entry->before),
                       entry->before.capacity ? step.was_forced : value_.force};
  step.entry.undone = !find_problem(reverted.settings);
  return reverted;
}

void SharedRecord::move_to(SharedValue value, EntryKind kind, WallTime time) {
  const std::vector<Setting> touched = settings_that_differ(value_.settings, value.settings);
  steps_.push_back({{.id = random_id(),
                     .change = value.change,
                     .kind = kind,
                     .time = time,
                     .author = value.author,
                     .reason = value.reason,
                     .before = only(value_.settings, touched),
                     .after = only(value.settings, touched)},
                    value_.force});
  if (steps_.size() > most_entries) steps_.erase(steps_.begin(), steps_.end() - most_entries);
  value_ = std::move(value);
}

std::string SharedRecord::value_text() const { return json_text(to_json(value_)); }

std::string SharedRecord::history_text() const {
  Json json = {{"format", 1}, {"value", to_json(value_)}, {"entries", Json::array()}};
  for (const auto& [entry, was_forced] : steps_) {
    json["entries"].emplace_back(to_json(entry))["was_forced"] = was_forced;
  }
  return json_text(json);
}

std::string describe_shared_change(const AuditEntry& entry) {
  std::vector<std::string> parts;
  for (const Setting setting : touched_by(entry)) {
    const auto text = [setting](const Settings& settings) {
      const auto value = value_of(settings, setting);
      return value ? format_value(setting, *value) : "unset";
    };
    parts.push_back(
        fmt::format("{} {} → {}", info_of(setting).name, text(entry.before), text(entry.after)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_last_change(const std::vector<AuditEntry>& entries,
                                 const std::vector<Setting>& settings) {
  for (const AuditEntry& entry : entries | std::views::reverse) {
    if (only(overlaid(entry.before, entry.after), settings) == Settings{}) continue;
    return fmt::format(", by {}: {}{}", unverified(entry.author), describe_shared_change(entry),
                       entry.reason.empty() ? "" : " (\"" + entry.reason + "\")");
  }
  return "";
}

}  // namespace poolscope
