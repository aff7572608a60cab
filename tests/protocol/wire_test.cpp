#include <cstring>
#include <random>

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "protocol/sample_messages.hpp"
#include "support/matchers.hpp"
#include "support/temp_home.hpp"
#include "wire/address.hpp"
#include "wire/codec.hpp"
#include "wire/files.hpp"
#include "wire/json.hpp"

namespace poolscope::testing {
namespace {

TEST(Codec, ACommandArrivesAsItWasSent) {
  EXPECT_EQ(std::get<Command>(decode_watcher_message(encode(sample_command()))), sample_command());
}

TEST(Codec, AReportKeepsZeroApartFromUnknown) {
  const Report sent = sample_report();
  const Report got = std::get<Report>(decode_agent_message(encode(sent)));
  EXPECT_EQ(got.agent, sent.agent);
  ASSERT_EQ(got.pools.size(), 1);
  EXPECT_EQ(got.pools[0].stats, sent.pools[0].stats);
  EXPECT_EQ(got.pools[0].alarms, sent.pools[0].alarms);
  EXPECT_EQ(*got.pools[0].state, *sent.pools[0].state);
  EXPECT_EQ(got.pools[0].stats.threads, 0);
  EXPECT_FALSE(got.pools[0].stats.rejected);
}

TEST(Codec, DamagedBytesAreReadOrRefusedAndNothingElse) {
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 4000; ++round) {
    const bool from_agent = round % 2 == 0;
    std::string bytes = from_agent ? encode(sample_report()) : encode(sample_command());
    for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    if (round % 5 == 0) bytes.resize(random() % bytes.size());
    try {
      from_agent ? void(decode_agent_message(bytes)) : void(decode_watcher_message(bytes));
    } catch (const BadInput&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

constexpr std::uint32_t repeats = 3000;

/// Makes every element of the vector of that length lead to its first.
std::string with_the_first_repeated(std::string bytes) {
  // A vector is its length, then the distance from each element to its string or table.
  const std::size_t first = bytes.find(std::string("\xB8\x0B\0\0", 4)) + 4;
  std::uint32_t distance = 0;
  std::memcpy(&distance, &bytes.at(first), 4);
  for (std::size_t i = 0; i < repeats; ++i, distance -= 4) {
    std::memcpy(&bytes.at(first + 4 * i), &distance, 4);
  }
  return bytes;
}

TEST(Codec, ASmallMessageCannotNameOneLongTextOverAndOver) {
  Subscribe subscribe{.focus = std::vector<std::string>(repeats, "x")};
  subscribe.focus.front() = std::string(4000, 'a');
  const std::string bytes = encode(subscribe);
  ASSERT_EQ(std::get<Subscribe>(decode_watcher_message(bytes)), subscribe);
  EXPECT_THAT(error_of([&] { decode_watcher_message(with_the_first_repeated(bytes)); }),
              HasSubstr("repeats its parts"));
}

TEST(Codec, OneLongListNamedOverAndOverIsRefusedBeforeItIsChecked) {
  const std::vector<std::string> long_list(10'000, "x");
  Answer answer{.stacks = std::vector<WorkerStack>(repeats)};
  answer.stacks.front().frames = long_list;
  Report report = sample_report();
  report.pools.assign(repeats, {.name = "mail"});
  report.pools.front().state = std::make_shared<PoolState>(PoolState{.problems = long_list});
  for (const std::string& bytes : {encode(answer), encode(report)}) {
    EXPECT_NO_THROW(decode_agent_message(bytes));
    EXPECT_THAT(error_of([&] { decode_agent_message(with_the_first_repeated(bytes)); }),
                HasSubstr("repeats its lists"));
  }
}

TEST(Address, IsReadAsPasted) {
  const std::string key(64, 'a');
  for (const std::string where : {"web-1.example:7700", "10.0.0.1:1", "[fd00::1]:65535"}) {
    std::string text = "poolscope://";
    text.append(where).append("/").append(key);
    EXPECT_EQ(to_string(Address::parse(" " + text + "\r\n")), text);
  }
}

TEST(Address, EachMistakeIsNamed) {
  const std::string key(64, 'a');
  const auto error = [](const std::string& text) {
    return error_of([&] { Address::parse(text); });
  };
  EXPECT_THAT(error("web-1:7700"), HasSubstr("poolscope://"));
  EXPECT_THAT(error("poolscope://web-1:7700"), HasSubstr("key"));
  EXPECT_THAT(error("poolscope://web-1:7700/" + key.substr(1)), HasSubstr("key"));
  EXPECT_THAT(error("poolscope://web-1/" + key), HasSubstr("port"));
  EXPECT_THAT(error("poolscope://web-1:70000/" + key), HasSubstr("port"));
}

TEST(Keys, AreMadeOnceAndKeptPrivate) {
  const TempHome home;
  const std::string path = home / "keys/key";
  EXPECT_EQ(load_or_make_key(path).public_key, load_or_make_key(path).public_key);
  struct stat status{};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_mode & 0777U, 0600);
}

TEST(Keys, ADamagedFileIsReportedAndLeftAlone) {
  const TempHome home;
  const std::string path = home.write("key", "not a key\n");
  EXPECT_THAT(error_of([&] { load_or_make_key(path); }), HasSubstr(path));
  EXPECT_EQ(home.read("key"), "not a key\n");
}

TEST(Files, AnyNameIsOneShortPathComponentOfItsOwn) {
  std::set<std::string> seen;
  for (const std::string& name :
       std::vector<std::string>{"a/b", "a%2Fb", "a_b", ".", "..", "订单", std::string(128, '/'),
                                std::string(127, '/')}) {
    const std::string file = file_name_for(name);
    EXPECT_TRUE(seen.insert(file).second) << name;
    EXPECT_THAT(file, Not(HasSubstr("/")));
    EXPECT_FALSE(file.starts_with('.'));
    EXPECT_LT(file.size(), 220);
  }
}

TEST(JsonReader, RefusesOneHugeObjectButNotManySmallOnes) {
  std::string huge = "{";
  std::string small = "[";
  for (int i = 0; i < 20'000; ++i) {
    huge += '"' + std::to_string(i) + R"(": {"a": 1},)";
    small += R"({"a": 1},)";
  }
  EXPECT_THAT(error_of([&] { parse_json(huge + R"("z": 1})"); }), HasSubstr("over 16384 members"));
  EXPECT_EQ(parse_json(small + "7]").size(), 20'001);
}

TEST(JsonReader, TakesWideTextAndRefusesDeepText) {
  std::string wide = "[";
  for (int i = 0; i < 1000; ++i) wide += R"({"a": ["[[["]}, /* { */)";
  EXPECT_EQ(parse_json(wide + "7]").size(), 1001);

  for (const auto& [open, close] : {std::pair{"[", ']'}, std::pair{R"({"a":)", '}'}}) {
    const auto nested = [open = open, close = close](int depth) {
      std::string text;
      for (int i = 0; i < depth; ++i) text += open;
      return text + "1" + std::string(depth, close);
    };
    EXPECT_NO_THROW(parse_json(nested(16)));
    for (const int depth : {18, 100'000}) {
      EXPECT_THAT(error_of([&] { parse_json(nested(depth)); }), HasSubstr("too deeply"));
    }
  }
}

}  // namespace
}  // namespace poolscope::testing
