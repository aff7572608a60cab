// Commands that are late, repeated, malformed or cut short.

#include <csignal>
#include <random>

#include "e2e/bare_peers.hpp"
#include "e2e/shop.hpp"
#include "wire/codec.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

struct Commands : ::testing::Test {
  TempHome home;
  std::optional<Shop> shop{std::in_place};
  std::optional<BareWatcher> watcher{std::in_place, home.path()};

  Reply reply_to(const Command& command) {
    watcher->send(command);
    return watcher->next<Reply>();
  }
};

TEST_F(Commands, ARepeatGetsTheFirstReplyAndChangesNothing) {
  const Command command = watcher->command_for_max(9);
  EXPECT_EQ(reply_to(command).outcome, Outcome::applied);
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=7"})));
  watcher.emplace(home.path());
  EXPECT_EQ(reply_to(command).outcome, Outcome::applied);
  EXPECT_EQ(max_of(), 7);
  EXPECT_EQ(json_of(ctl({"log", "--json"})).size(), 2);
}

TEST_F(Commands, AStoppedAgentThatWakesAfterTheExpiryRefuses) {
  Command command = watcher->command_for_max(9);
  command.expires -= long_wait - 100ms;
  const auto expired = std::chrono::steady_clock::now() + 200ms;
  shop->signal(SIGSTOP);
  ASSERT_TRUE(eventually([&] { return std::chrono::steady_clock::now() > expired; }));
  watcher->send(command);
  shop->signal(SIGCONT);
  EXPECT_THAT(watcher->next<Reply>().reason, HasSubstr("the command expired"));
  EXPECT_EQ(max_of(), 4);
}

TEST_F(Commands, OneForAnEarlierRunIsRefused) {
  const Command command = watcher->command_for_max(9);
  shop.emplace();
  watcher.emplace(home.path());
  EXPECT_THAT(reply_to(command).reason, HasSubstr("has restarted"));
  EXPECT_EQ(max_of(), 4);
}

TEST_F(Commands, KilledWhileWritingItKeepsEveryConfirmedChange) {
  std::mt19937 random(5);
  std::int64_t confirmed = 4;
  for (int round = 0; round < 15; ++round) {
    Command command = watcher->command_for_max(0);
    const auto next_step = [&] {
      ++command.id;
      command.change.values = {.max = confirmed + 1, .capacity = confirmed + 1};
      return command;
    };
    for (auto steps = 1 + random() % 8; steps > 0; --steps, ++confirmed) {
      const Reply reply = reply_to(next_step());
      ASSERT_TRUE(reply.stored) << reply.reason;
      command.change.revision = reply.state->revision;
    }
    watcher->send(next_step());
    // Not a wait for anything: it spreads the kill over the stages of the last command.
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 600));
    shop.emplace();
    watcher.emplace(home.path());

    Json settings = listed()["settings"];
    ASSERT_THAT(settings["max"].get<std::int64_t>(), ::testing::AnyOf(confirmed, confirmed + 1));
    confirmed = settings["max"];
    EXPECT_EQ(settings["capacity"], confirmed);
    EXPECT_EQ(json_of(ctl({"log", "--json"})).back()["after"]["max"], confirmed);
  }
}

TEST_F(Commands, WhatCannotBeReadIsRefusedWithTheCause) {
  for (const std::string& junk : {std::string(), std::string("hello"), encode(Goodbye{})}) {
    watcher->send_bytes(junk);
    EXPECT_THAT(watcher->next<Refusal>().reason, HasSubstr("malformed message"));
  }
  // The version is the only field of this message whose value is 1.
  std::string newer = encode(Query{.topic = Topic::log});
  const std::size_t version = newer.find(std::string("\1\0\0\0", 4));
  ASSERT_NE(version, std::string::npos);
  newer[version] = 7;
  watcher->send_bytes(newer);
  EXPECT_THAT(watcher->next<Refusal>().reason,
              AllOf(HasSubstr("version 1"), HasSubstr("version 7")));

  watcher->send_bytes(std::string(max_watcher_message_bytes + 1000, 'x'));
  EXPECT_EQ(max_of(), 4);
}

TEST_F(Commands, AFloodIsRefusedAndKeepsNobodyElseOut) {
  Command command = watcher->command_for_max(9);
  command.pool = "none";
  std::string reason;
  for (int sent = 0; sent < 200'000 && reason.find("too many") == std::string::npos; sent += 16) {
    for (int i = 0; i < 16; ++i, ++command.id) watcher->send(command);
    for (int i = 0; i < 16; ++i) reason = watcher->next<Reply>().reason;
  }
  EXPECT_THAT(reason, HasSubstr("too many commands"));
  EXPECT_TRUE(succeeds(ctl({"set", "shop/orders", "max=7"})));
}

TEST_F(Commands, ChangesThatNeverPauseStillHaveTheirJournalCompacted) {
  Command command = watcher->command_for_max(0);
  const auto change = [&](int times) {
    while (--times >= 0) {
      command.change.id = ++command.id;
      command.change.values = {.max = 5 + times % 2, .capacity = 5 + times % 2};
      const Reply reply = reply_to(command);
      ASSERT_EQ(reply.outcome, Outcome::applied) << reply.reason;
      command.change.revision = reply.state->revision;
    }
  };
  change(4000);
  const auto journals = home / ("agents/shop/" + listed()["instance"].get<std::string>());
  EXPECT_LT(std::ranges::count(*read_file(journals + "/orders.jsonl", 1 << 24), '\n'), 1600);
  EXPECT_EQ(json_of(ctl({"log", "--json"})).size(), 500);
}

TEST_F(Commands, AWatcherThatStopsReadingHoldsUpNobody) {
  for (int i = 0; i < 3000; ++i) watcher->send(Query{.id = 1, .pool = std::string(100, 'x')});
  watcher->send(Subscribe{.interval = 10ms});
  EXPECT_TRUE(succeeds(ctl({"set", "shop/orders", "max=7"})));
  shop->close_input();
  EXPECT_EQ(shop->wait(), 0);
}

}  // namespace
}  // namespace poolscope::testing
