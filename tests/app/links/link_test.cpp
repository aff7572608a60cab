#include "core/links/link.hpp"

#include "support/matchers.hpp"
#include "wire/codec.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

/// A link whose agent is played by the test.
struct Links : ::testing::Test, Channel {
  bool send(const std::string& bytes) override {
    const WatcherMessage message = decode_watcher_message(bytes);
    if (const auto* query = std::get_if<Query>(&message)) asked.push_back(query->id);
    return true;
  }

  std::vector<std::uint64_t> asked;
  NewsQueue news{nullptr};
  Link link{{.id = 1}, *this, {}, news};
};

TEST_F(Links, ManyRequestsGoOutAsTheAnswersComeIn) {
  for (std::uint64_t id = 1; id <= 1000; ++id) link.request(Query{id});
  for (std::uint64_t id = 1; id <= 1000; ++id) {
    ASSERT_EQ(asked.size(), std::min<std::size_t>(id - 1 + Link::most_in_flight, 1000));
    ASSERT_EQ(asked.at(id - 1), id);
    link.received(encode(Answer{id}));
  }
}

TEST_F(Links, RequestsThatGetNoAnswerHoldOthersUpOnlyBriefly) {
  for (std::uint64_t id = 1; id <= 1000; ++id) link.request(Query{id});
  link.tick(std::chrono::steady_clock::now() + 600ms);
  EXPECT_THAT(asked, Contains(1000));
}

TEST_F(Links, AnAgentCannotAddPoolsWithoutEnd) {
  const auto state = std::make_shared<PoolState>();
  std::size_t passed_on = 0;
  std::string detail;
  for (int round = 0; round < 20; ++round) {
    Report report{.agent = {.app = "shop", .instance = "a", .run_id = 1}};
    for (int i = 0; i < 1000; ++i) {
      report.pools.push_back({.name = std::to_string(round * 1000 + i), .state = state});
    }
    link.received(encode(report));
    for (const News& item : news.take(0s)) {
      if (const auto* one = std::get_if<ReportNews>(&item)) passed_on += one->report.pools.size();
      if (const auto* one = std::get_if<ConnectionNews>(&item)) detail = one->connection.detail;
    }
  }
  EXPECT_EQ(passed_on, 16'000);
  EXPECT_THAT(detail, HasSubstr("past 16384 pools"));
}

}  // namespace
}  // namespace poolscope::testing
