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

}  // namespace
}  // namespace poolscope::testing
