#include "control/journal_lines.hpp"

#include <algorithm>
#include <list>

#include <fmt/core.h>

#include "control/line_reader.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

/// Well above the lines that a full audit log leaves.
constexpr int compact_above_lines = 1024;

/// A journal's fold, with each audit entry left in the file: a second copy of a full log would
/// take a megabyte of the host's heap, which the allocator does not give back.
struct Outline {
  struct Place {
    struct {
      std::uint64_t id;
      EntryKind kind;
    } entry;
    std::size_t offset;
  };

  JournalRecord record{};
  std::list<Place> places{};
  std::string damage{};
};

void fold_in(JournalContent& content, const JournalRecord& later, std::size_t /*offset*/) {
  content.record.fold_in(later);
}

void fold_in(Outline& outline, JournalRecord later, std::size_t offset) {
  for (const LoggedEntry& logged : later.log.entries()) {
    AuditLog::put(outline.places, {{logged.entry.id, logged.entry.kind}, offset});
  }
  later.log = {};
  outline.record.fold_in(later);
}

bool is_header(std::string_view line, const std::string& path) {
  line = trimmed(line.substr(std::min(line.find('{'), line.size())));
  if (line == trimmed(journal_header)) return true;
  if (!line.starts_with("{\"format\":") || !line.ends_with('}')) return false;
  throw BadInput(fmt::format("{} has the format {}, which this version cannot read", path,
                             printable(line, 40)));
}

template <class Fold>
Fold fold_of(LineReader& lines, const std::string& path) {
  if (const auto first = lines.next(); first && !is_header(*first, path)) {
    return {.damage = "it does not start with its format, so nothing in it is in force"};
  }
  Fold fold;
  for (int number = 2; const auto line = lines.next(); ++number) {
    if (trimmed(*line).empty()) continue;
    try {
      fold_in(fold, JournalRecord::from_line(trimmed(*line)), lines.offset() - line->size());
    } catch (const std::bad_alloc&) {
      throw;  // The host's trouble, not the file's.
    } catch (const std::exception&) {
      // An unfinished append was never confirmed. Any other line may have removed an override, so
      // the rest cannot be trusted without it.
      if (line->ends_with('\n')) {
        return {.damage =
                    fmt::format("line {} is unreadable, so nothing in it is in force", number)};
      }
      fold.damage = "its last record is unfinished; the ones before it still hold";
      break;
    }
  }
  return fold;
}

void write_compacted(const Outline& outline, LineReader& lines, const WriteBytes& write) {
  write(std::string(journal_header) + outline.record.to_line());
  JournalRecord source;
  std::size_t source_offset = 0;
  for (const Outline::Place& place : outline.places) {
    if (std::exchange(source_offset, place.offset) != place.offset) {
      lines.seek(place.offset);
      source = JournalRecord::from_line(trimmed(lines.next().value_or("")));
    }
    JournalRecord one;
    for (const LoggedEntry& logged : source.log.entries()) {
      if (logged.entry.id == place.entry.id) one.log.put(logged);
    }
    write(one.to_line());
  }
}

}  // namespace

JournalContent read_journal(const std::string& path) {
  LineReader lines(path);
  return fold_of<JournalContent>(lines, path);
}

bool is_due_for_compaction(const std::string& path) {
  LineReader lines(path);
  for (int count = 1; lines.next(); ++count) {
    if (count > compact_above_lines) return true;
  }
  return false;
}

std::string compact_journal(const std::string& path, const std::string& aside) {
  LineReader lines(path);
  const auto outline = fold_of<Outline>(lines, path);
  if (!outline.damage.empty()) {
    write_file_in_parts(aside, [&](const WriteBytes& write) {
      lines.seek(0);
      while (const auto line = lines.next()) write(*line);
    });
  }
  write_file_in_parts(path,
                      [&](const WriteBytes& write) { write_compacted(outline, lines, write); });
  return outline.damage;
}

}  // namespace poolscope
