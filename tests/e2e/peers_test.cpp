// Neither side trusts the other: what a peer can take from a host or a watcher is bounded.

#include <deque>
#include <list>
#include <random>
#include <thread>

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "e2e/bare_peers.hpp"
#include "e2e/shop.hpp"
#include "e2e/tcp.hpp"
#include "wire/codec.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;

/// How a ZeroMQ peer starts.
const std::string signature("\xFF\0\0\0\0\0\0\0\1\x7F", 10);

bool was_closed(const Descriptor& connection) {
  std::array<char, 256> bytes{};
  const ssize_t size = recv(connection.get(), bytes.data(), bytes.size(), 0);
  return size == 0 || (size < 0 && errno != EAGAIN);
}

struct Peers : ::testing::Test {
  TempHome home;
  std::optional<Shop> host{std::in_place};

  Peers() {
    rlimit own{};
    getrlimit(RLIMIT_NOFILE, &own);
    own.rlim_cur = 4096;
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &own), 0);
  }
  void expect_service_and_a_clean_exit() {
    EXPECT_TRUE(eventually([] { return ctl({"set", "shop/orders", "max=99"}).status == 0; }));
    host->close_input();
    EXPECT_EQ(host->wait(), 0) << host->err();
  }
  /// The most that the host has held, in kilobytes.
  long peak_memory() const { return host->figure("VmHWM"); }
};

TEST_F(Peers, MoreKeylessConnectionsThanTheHostHasDescriptorsFailNoCallOfIts) {
  host.emplace(Words{}, Words{program("hard_host"), "low-limit"});
  BareWatcher watcher(home.path());
  watcher.command_for_max(9);
  const Words first_words{"", signature, "GET / HTTP/1.1\r\n\r\n", signature + std::string(54, 3)};
  std::mt19937 random(3);
  std::deque<Descriptor> strangers;
  for (int i = 0; i < 20'000 && !host->has_ended(); ++i) {
    strangers.push_back(connection_to(watcher.port(), first_words[random() % first_words.size()]));
    if (strangers.size() > 3000) strangers.pop_front();
  }
  watcher.send(watcher.command_for_max(9));
  EXPECT_EQ(watcher.next<Reply>().outcome, Outcome::applied);
  expect_service_and_a_clean_exit();
}

TEST_F(Peers, StrangersThatStallAreClosedAndKeepNoWatcherOut) {
  const std::ptrdiff_t at_rest = host->descriptors();
  const std::uint16_t port = BareWatcher(home.path()).port();
  std::list<Descriptor> strangers;
  for (int i = 0; i < 40; ++i)
    strangers.push_back(connection_to(port, i % 2 == 0 ? "" : signature));
  EXPECT_EQ(max_of(), 4);
  EXPECT_TRUE(eventually([&] {
    strangers.remove_if(was_closed);
    return strangers.empty() && host->descriptors() <= at_rest;
  }));
}

TEST_F(Peers, AMessageWithoutEndIsCutOffBeforeItCostsTheHostMemory) {
  for (const std::size_t bytes_each : {std::size_t{60'000}, std::size_t{1}}) {
    BareWatcher watcher(home.path());
    const Command command = watcher.command_for_max(9);
    const long before = peak_memory();
    watcher.send_frames(bytes_each == 1 ? 200'000 : 2'000, bytes_each);
    // It follows on the next connection.
    watcher.send(command);
    EXPECT_EQ(watcher.next<Reply>().outcome, Outcome::applied);
    EXPECT_LT(peak_memory(), before + 3'000);
  }
  expect_service_and_a_clean_exit();
}

TEST_F(Peers, MessagesOfManyFramesAreRefusedEvenFromAWatcherThatThenLeaves) {
  for (int round = 0; round < 100; ++round) {
    BareWatcher watcher(home.path());
    for (int i = 0; i < 20; ++i) watcher.send_frames(1000, 1);
    ASSERT_THAT(watcher.next<Refusal>().reason, HasSubstr("malformed message"));
  }
  expect_service_and_a_clean_exit();
}

TEST_F(Peers, MessagesOfTheLargestSizeComeThroughOneAfterAnother) {
  BareWatcher watcher(home.path());
  for (int i = 0; i < 50; ++i) watcher.send_frames(1, max_watcher_message_bytes);
  for (int i = 0; i < 50; ++i) {
    ASSERT_THAT(watcher.next<Refusal>().reason, HasSubstr("malformed message"));
  }
}

TEST_F(Peers, AnswersThatNobodyReadsCostTheHostLittle) {
  BareWatcher writer(home.path());
  Command command = writer.command_for_max(0);
  command.change.reason = std::string(max_reason_bytes, 'r');
  for (int i = 0; i < 500; ++i) {
    command.change.id = ++command.id;
    command.change.values = {.max = 5 + i};
    writer.send(command);
    command.change.revision = writer.next<Reply>().state->revision;
  }
  const long before = peak_memory();
  BareWatcher deaf(home.path());
  const Query whole_log{.id = 1, .topic = Topic::log, .pool = "orders"};
  for (int i = 0; i < 300; ++i) {
    deaf.send(whole_log);
    writer.send(whole_log);
    ASSERT_EQ(writer.next<Answer>().log.size(), 500);
  }
  EXPECT_LT(peak_memory(), before + 32'000);
}

TEST_F(Peers, TheSixtyFifthWatcherIsToldWhy) {
  std::list<BareWatcher> watchers;
  for (int i = 0; i < 64; ++i) watchers.emplace_back(home.path()).send(Subscribe{});
  for (BareWatcher& watcher : watchers) watcher.next<Report>();
  for (BareWatcher& watcher : watchers) watcher.command_for_max(9);
  EXPECT_TRUE(fails(ctl({"list", "shop"}), 1, "64 watchers already"));
}

TEST_F(Peers, MoreWatchersThanTheHostHasDescriptorsFailNoCallOfIts) {
  host.emplace(Words{}, Words{program("hard_host"), "low-limit"});
  std::list<Process> watchers;
  for (int i = 0; i < 24; ++i) {
    // Each is served, told why not, or, once the host has no connection to spare, left waiting.
    const Process& watch = watchers.emplace_back(Words{program("poolscopectl"), "watch"});
    if (i > 4) continue;
    ASSERT_NE(watch.await_line(i < 4 ? "orders" : "4 watchers already"), "");
  }
  ASSERT_NE(watchers.back().await_line("was not reached"), "");
  watchers.clear();
  expect_service_and_a_clean_exit();
}

TEST_F(Peers, AStrangersFailureEndsNoOtherConnection) {
  const std::uint16_t port = BareWatcher(home.path()).port();
  const std::jthread prober([port](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Descriptor probe = connection_to(port, "GET / HTTP/1.1\r\n\r\n");
      pollfd closed{probe.get(), POLLRDHUP, 0};
      poll(&closed, 1, 100);
    }
  });
  for (int i = 0; i < 600; ++i) ASSERT_NO_THROW(BareWatcher(home.path(), port).command_for_max(9));
}

TEST_F(Peers, ManyWatchersConnectAtOnceOverASlowLink) {
  const SlowLink link(BareWatcher(home.path()).port(), 100ms);
  std::list<BareWatcher> watchers;
  for (int i = 0; i < 40; ++i) watchers.emplace_back(home.path(), link.port()).send(Subscribe{});
  for (BareWatcher& watcher : watchers) EXPECT_EQ(watcher.next<Report>().agent.app, "shop");
}

struct WatcherOfABadAgent : ::testing::Test {
  TempHome home;
  BareAgent agent;
  Process watch{{program("poolscopectl"), "watch", "--connect", agent.address()}};
};

TEST_F(WatcherOfABadAgent, CutsOffAMessageWithoutEnd) {
  agent.answer_with_frames(4'000, 1'000'000);
  EXPECT_NE(watch.await_line("longer than 32 MiB"), "") << watch.err();
}

TEST_F(WatcherOfABadAgent, RefusesAMessageOfManyFrames) {
  agent.answer_with_frames(50'000, 1);
  EXPECT_NE(watch.await_line("more than one frame"), "") << watch.err();
}

}  // namespace
}  // namespace poolscope::testing
