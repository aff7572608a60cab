#include <algorithm>
#include <cmath>
#include <random>

#include "model/packing.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"
#include "support/matchers.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

Settings parsed(const std::vector<std::string>& assignments) {
  return parse_assignments(assignments);
}

TEST(Settings, AreSpeltAsPeopleTypeThem) {
  EXPECT_EQ(parsed({"core=8", " Max = 32 ", "capacity=unbounded", "keep-alive=1m30s",
                    "policy=caller_runs", "alarm.queue=12.5%", "alarm.activity=OFF"}),
            (Settings{.core = 8,
                      .max = 32,
                      .capacity = unbounded,
                      .keep_alive = 90s,
                      .policy = Policy::caller_runs,
                      .alarm = {.activity = off, .queue = 0.125}}));
}

TEST(Settings, EachMistakeIsNamed) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"keep_alive=3000", "needs a unit"},
      {"keep_alive=3 weeks", "is not a duration"},
      {"max=1.5", "not a whole number"},
      {"max=", "not a whole number"},
      {"max=0", "max=0"},
      {"core=-1", "core=-1"},
      {"max=99999999999999999999", "too large"},
      {"max=unbounded", "not a whole number"},
      {"alarm.queue=0.8", "such as 80%"},
      {"policy=abort", "reject, caller-runs, drop-oldest, block"},
      {"maximum=3", "there is no setting \"maximum\""},
      {"max", "SETTING=VALUE"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { parsed({mistake.first}); }), HasSubstr(mistake.second));
  }
  EXPECT_THAT(error_of([] { parsed({"max=3", "max=4"}); }), HasSubstr("given twice"));
}

TEST(Settings, CoreAboveMaxSaysWhatToDo) {
  EXPECT_EQ(find_problem(Settings{.core = 40, .max = 32}),
            "core=40 is above max=32. Raise both: core=40 max=40, or lower both: core=32 max=32");
}

TEST(Settings, EveryValueSurvivesBeingWrittenAndRead) {
  std::mt19937_64 random(1);
  for (const SettingInfo& info : setting_table()) {
    std::vector<SettingValue> values{info.lowest, info.highest};
    if (!info.no_limit_word.empty()) values.push_back(no_limit);
    for (int i = 0; i < 200; ++i) {
      const auto any = static_cast<SettingValue>(random() >> (1 + random() % 63));
      values.push_back(std::clamp(any, info.lowest, info.highest));
    }
    for (const SettingValue value : values) {
      Settings settings;
      assign(settings, info.id, value);
      EXPECT_EQ(value_of(settings, info.id), value) << info.name;
      EXPECT_EQ(parse_value(info.id, format_value(info.id, value)), value) << info.name;
    }
  }
}

TEST(Settings, DefaultThreadsFollowTheCpusWithinWhatIsGiven) {
  const auto threads = [](const Settings& given) {
    const Settings all = with_defaults(given, 8);
    return std::pair(*all.core, *all.max);
  };
  EXPECT_THAT(threads({}), ::testing::Pair(8, 8));
  EXPECT_THAT(threads({.max = 2}), ::testing::Pair(2, 2));
  EXPECT_THAT(threads({.max = 32}), ::testing::Pair(8, 32));
  EXPECT_THAT(threads({.core = 0}), ::testing::Pair(0, 1));
}

TEST(Histogram, PercentilesAreWithinFivePercent) {
  std::mt19937_64 random(2);
  for (const double typical : {300.0, 4e4, 7e6, 2e10}) {
    std::lognormal_distribution<double> spread(std::log(typical), 1.2);
    std::vector<std::int64_t> exact;
    Histogram histogram;
    for (int i = 0; i < 5000; ++i) {
      histogram.record(Nanos(exact.emplace_back(std::llround(spread(random)))));
    }
    std::ranges::sort(exact);
    for (const int percent : {50, 95, 99}) {
      const auto wanted = static_cast<double>(exact[exact.size() * percent / 100 - 1]);
      EXPECT_NEAR(seconds_in(*histogram.percentile(percent / 100.0)) * 1e9 / wanted, 1, 0.05);
    }
  }
}

TEST(Histogram, AddsAndSubtractsWithoutLoss) {
  Histogram early;
  early.record(1ms, 10);
  Histogram late;
  late.record(1ms);
  late.record(1s, 3);
  Histogram both = early;
  both += late;
  EXPECT_EQ(both.count(), 14);
  EXPECT_EQ(both.since(early).buckets(), late.buckets());
  EXPECT_EQ(unpack_histogram(pack(both))->buckets(), both.buckets());
  EXPECT_FALSE(Histogram().percentile(0.5));
}

TEST(Histogram, ASumIsWhatRecordingBothWouldGive) {
  std::mt19937 random(4);
  for (int round = 0; round < 500; ++round) {
    std::array<Histogram, 2> parts;
    Histogram whole;
    for (auto count = random() % 30; count > 0; --count) {
      const Nanos duration(random() % 40);
      parts.at(random() % 2).record(duration);
      whole.record(duration);
    }
    Histogram sum = parts[0];
    ASSERT_EQ((sum += parts[1]).buckets(), whole.buckets());
    ASSERT_EQ(whole.since(parts[0]).buckets(), parts[1].buckets());
    ASSERT_TRUE(parts[0].since(whole).empty());
  }
}

PoolSample sample_at(Nanos time, std::int64_t completed, std::int64_t peak) {
  return {.clock = AgentTime(time),
          .time = WallTime(time),
          .stats = {.active = 1, .peak_active = peak, .completed = completed},
          .state = std::make_shared<PoolState>()};
}

TEST(Slice, MergingKeepsCountsAndPeaksAndInventsNothing) {
  Slice merged = *slice_between(sample_at(1s, 0, 1), sample_at(2s, 100, 9));
  append(merged, *slice_between(sample_at(2s, 100, 9), sample_at(3s, 110, 2)));
  EXPECT_EQ(merged.completed, 110);
  EXPECT_EQ(merged.peak_active, 9);
  EXPECT_EQ(merged.peak_throughput, 100);
  EXPECT_EQ(merged.throughput(), 55);
  EXPECT_FALSE(merged.rejected);
  EXPECT_EQ(unpack_slices(pack(merged) + pack(merged)), std::vector({merged, merged}));
  EXPECT_FALSE(unpack_slices(pack(merged).substr(0, 12)));
}

TEST(Slice, ACounterThatWentBackGivesNoNegativeRate) {
  EXPECT_FALSE(slice_between(sample_at(1s, 100, 1), sample_at(2s, 5, 1)));
}

TEST(Text, NumbersHaveThreeDigitsAndAUnit) {
  EXPECT_EQ(format_number(7), "7");
  EXPECT_EQ(format_number(1234), "1.23k");
  EXPECT_EQ(format_number(999'900), "1M");
  EXPECT_EQ(format_time_span(12'340us), "12.3 ms");
  const WallTime time(1'800'000'000'123ms);
  EXPECT_EQ(parse_utc(format_utc(time)), time);
}

TEST(Text, WhatComesFromElsewhereCannotSteerATerminal) {
  EXPECT_EQ(printable("订单 \"a/b\""), "订单 \"a/b\"");
  EXPECT_EQ(printable("a\x1b[2Jb\xff"), "a�[2Jb�");
  EXPECT_EQ(printable("订单", 4).find("单"), std::string::npos);
  EXPECT_FALSE(find_name_problem(NameKind::pool, "订单/eu \"1\""));
  EXPECT_TRUE(find_name_problem(NameKind::pool, "a\nb"));
  EXPECT_TRUE(find_name_problem(NameKind::pool, std::string(129, 'x')));
  EXPECT_TRUE(find_name_problem(NameKind::app, "a/b"));
  EXPECT_TRUE(find_name_problem(NameKind::app, ""));
}

TEST(Text, ATypedFileReadsLikeACleanOne) {
  const auto lines = typed_lines("\xEF\xBB\xBF# note\r\n\r\n  one two \t\r\nthree");
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].text, "one two");
  EXPECT_EQ(lines[0].number, 3);
  EXPECT_EQ(lines[1].text, "three");
}

}  // namespace
}  // namespace poolscope::testing
