#include "core/history/marks.hpp"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/history/grid.hpp"
#include "wire/json.hpp"

namespace poolscope {
namespace {

void add_alarm_marks(const Slice& before, const Slice& after, std::vector<Mark>& marks) {
  for (const AlarmKind kind : alarm_kinds_in(before.alarms ^ after.alarms)) {
    const bool fired = (after.alarms & mask_of(kind)) != 0;
    marks.push_back({.time = after.start,
                     .kind = fired ? MarkKind::alarm : MarkKind::alarm_cleared,
                     .alarm = kind});
  }
}

}  // namespace

std::optional<Mark> mark_of(const AuditEntry& entry) {
  if (entry.kind == EntryKind::refused) return std::nullopt;
  return Mark{.time = entry.time, .kind = MarkKind::change, .entry = entry};
}

Mark restart_mark(WallTime started) { return {.time = started, .kind = MarkKind::restart}; }

std::int64_t identity_of(const Mark& mark) {
  return mark.entry ? static_cast<std::int64_t>(mark.entry->id)
                    : mark.time.time_since_epoch().count();
}

void put_mark(std::vector<Mark>& marks, const Mark& mark) {
  std::erase_if(marks, [&](const Mark& old) { return identity_of(old) == identity_of(mark); });
  marks.push_back(mark);
}

std::string mark_to_text(const Mark& mark) {
  Json json{{"time", mark.time.time_since_epoch().count()}};
  if (mark.entry) json["change"] = to_json(*mark.entry);
  return json_text(json);
}

std::optional<Mark> mark_from_text(std::string_view text) {
  try {
    const Json json = parse_json(text);
    const WallTime time(Nanos(json.at("time").get<std::int64_t>()));
    if (!json.contains("change")) return restart_mark(time);
    AuditEntry entry = audit_entry_from_json(json.at("change"));
    entry.time = time;
    return mark_of(entry);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

Series make_series(const PoolKey& key, TimeRange range, Nanos step, Mosaic mosaic,
                   std::vector<Mark> marks) {
  std::vector<Slice> slices = decimate(mosaic.take(), step);
  for (std::size_t i = 1; i < slices.size(); ++i) add_alarm_marks(slices[i - 1], slices[i], marks);
  std::erase_if(marks,
                [&](const Mark& mark) { return mark.time < range.from || mark.time > range.to; });
  std::ranges::stable_sort(marks, {}, &Mark::time);
  return {.key = key, .step = step, .slices = std::move(slices), .marks = std::move(marks)};
}

}  // namespace poolscope
