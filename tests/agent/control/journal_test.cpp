#include "control/journal.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <random>

#include "control/journal_lines.hpp"
#include "support/matchers.hpp"
#include "support/temp_home.hpp"

namespace poolscope::testing {
namespace {

JournalRecord overriding(Setting setting, SettingValue value, const std::string& reason = "") {
  return {.overrides = {{setting, Override{value, 1, "alice", reason}}}};
}

struct JournalFile : ::testing::Test {
  TempHome home;
  std::string path = home / "orders.jsonl";

  std::optional<SettingValue> stored(Setting setting) const {
    const auto override = Journal(path).load().overrides[setting];
    return override ? std::optional(override->value) : std::nullopt;
  }
  std::vector<std::string> set_aside() const {
    std::vector<std::string> contents;
    for (const auto& file : std::filesystem::directory_iterator(home.path())) {
      if (file.path() != path) contents.push_back(home.read(file.path().filename()));
    }
    return contents;
  }
};

TEST_F(JournalFile, CutAtAnyByteItHoldsOnlyWholeChanges) {
  Journal journal(path);
  ASSERT_TRUE(journal.append(overriding(Setting::max, 10)));
  const std::size_t confirmed = home.read("orders.jsonl").size();
  ASSERT_TRUE(journal.append(overriding(Setting::max, 20)));
  const std::string whole = home.read("orders.jsonl");
  for (std::size_t size = confirmed; size < whole.size() - 1; ++size) {
    home.write("orders.jsonl", whole.substr(0, size));
    ASSERT_EQ(stored(Setting::max), 10) << size;
    ASSERT_TRUE(Journal(path).append(overriding(Setting::max, 30)));
    ASSERT_EQ(stored(Setting::max), 30) << size;
  }
}

TEST_F(JournalFile, ADamagedOneIsSetAsideAndReported) {
  Journal(path).append(overriding(Setting::max, 10));
  const std::string damaged = home.read("orders.jsonl") + "garbage\n";
  home.write("orders.jsonl", damaged);
  Journal journal(path);
  EXPECT_TRUE(journal.load().empty());
  EXPECT_THAT(journal.damage(), AllOf(HasSubstr("line 3"), HasSubstr("set aside")));
  EXPECT_THAT(set_aside(), ElementsAre(damaged));
}

TEST_F(JournalFile, ANewerFormatIsNeverOverwritten) {
  home.write("orders.jsonl", "{\"format\":2}\n{}\n");
  Journal journal(path);
  EXPECT_TRUE(journal.load().empty());
  EXPECT_FALSE(journal.append(overriding(Setting::max, 10)));
  EXPECT_THAT(journal.failure(), HasSubstr("this version cannot read"));
  EXPECT_EQ(home.read("orders.jsonl"), "{\"format\":2}\n{}\n");
}

TEST_F(JournalFile, ReplicasLoseNothingOfEachOthersThroughCompaction) {
  Journal one(path);
  Journal other(path);
  for (int value = 1; value <= 1200; ++value) {
    ASSERT_TRUE(one.append(overriding(Setting::max, value)));
    if (value % 50 == 0) one.settle();
    ASSERT_TRUE(other.append(overriding(Setting::capacity, value)));
  }
  EXPECT_EQ(stored(Setting::max), 1200);
  EXPECT_EQ(stored(Setting::capacity), 1200);
  EXPECT_LT(std::ranges::count(home.read("orders.jsonl"), '\n'), 1100);
}

TEST_F(JournalFile, CompactionKeepsExactlyWhatALoadWouldHold) {
  std::mt19937 random(7);
  Journal journal(path);
  for (int line = 0; line < 1100; ++line) {
    JournalRecord record = overriding(Setting::max, 1 + line, std::string(random() % 20'000, 'r'));
    // Some replace an earlier entry, or bring back one that its quota had pushed out.
    for (auto entries = random() % 4; entries > 0; --entries) {
      const std::uint64_t id = 1 + random() % 1500;
      const std::array kinds{EntryKind::set, EntryKind::undo, EntryKind::code, EntryKind::refused};
      record.log.put({{.id = id, .kind = kinds.at(id % 4), .note = std::to_string(line)}});
    }
    ASSERT_TRUE(journal.append(record));
  }
  const JournalRecord before = Journal(path).load();
  journal.settle();
  EXPECT_EQ(before.log.entries().size(), 700);
  EXPECT_EQ(std::ranges::count(home.read("orders.jsonl"), '\n'), 702);
  EXPECT_EQ(Journal(path).load().to_line(), before.to_line());
}

TEST_F(JournalFile, StraySpacesFromAnEditorAreNoDamage) {
  JournalRecord record = overriding(Setting::max, 10);
  record.log.put({{.id = 1}});
  std::string line = record.to_line();
  line.insert(line.size() - 1, "\u00A0\r");
  home.write("orders.jsonl", std::string(journal_header) + "\u00A0" + line);
  EXPECT_EQ(compact_journal(path, home / "aside"), "");
  EXPECT_EQ(Journal(path).load().to_line(), record.to_line());
}

TEST_F(JournalFile, ItOpensHoweverLongItHasGrown) {
  const std::string line = overriding(Setting::max, 10, std::string(1000, 'r')).to_line();
  std::string text = "\xEF\xBB\xBF{\"format\":1}\r\n\r\n";
  while (text.size() < 17'000'000) text += line;
  home.write("orders.jsonl", text + overriding(Setting::max, 20).to_line());
  EXPECT_EQ(stored(Setting::max), 20);
}

TEST_F(JournalFile, WhatCouldNotBeWrittenGoesOutLater) {
  std::filesystem::create_directory(path);
  Journal journal(path);
  EXPECT_FALSE(journal.append(overriding(Setting::max, 10)));
  std::filesystem::remove(path);
  journal.settle();
  EXPECT_THAT(journal.failure(), IsEmpty());
  EXPECT_EQ(stored(Setting::max), 10);
}

}  // namespace
}  // namespace poolscope::testing
