#pragma once

#include <string>
#include <string_view>

#include "control/journal_record.hpp"

namespace poolscope {

// Reading and compacting a journal's file. They take no lock, and throw if the file cannot be read
// or written, or is of a newer format.

inline constexpr std::string_view journal_header = "{\"format\":1}\n";

struct JournalContent {
  JournalRecord record{};
  /// What is wrong with the file; empty if nothing is.
  std::string damage{};
};

JournalContent read_journal(const std::string& path);

bool is_due_for_compaction(const std::string& path);

/// Replaces the file by the fold of its records. A damaged one is first copied to `aside`, and what
/// was wrong with it is returned.
std::string compact_journal(const std::string& path, const std::string& aside);

}  // namespace poolscope
