#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "core/links/channel.hpp"
#include "core/links/news.hpp"

namespace poolscope {

/// The watcher's half of the protocol, over any channel: the lease, staleness, and requests that
/// are repeated until they are answered. The network thread owns it.
class Link {
 public:
  static constexpr std::chrono::seconds stale_after{3};
  /// How long a command may take to reach its pool, and how long its reply is then awaited.
  static constexpr std::chrono::seconds command_life{3};
  static constexpr std::chrono::milliseconds request_timeout{4500};

  /// An agent drops what it cannot queue for a watcher, so more requests than this wait their turn.
  static constexpr std::size_t most_in_flight = 100;

  Link(Connection connection, Channel& channel, Subscribe subscription, NewsQueue& news);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  /// Fails the requests in flight.
  ~Link();

  void set_focus(std::vector<std::string> pools);
  /// A command or a query. Exactly one Reply or Answer with its id follows.
  void request(const WatcherMessage& message);
  /// The news for a request that could not be sent at all, or got no answer.
  static News failure_of(const WatcherMessage& message, bool was_sent);

  void connected();
  void received(std::string_view bytes);
  void changed(LinkState state, const std::string& detail);
  void tick(SteadyTime now);

 private:
  struct Request {
    WatcherMessage message;
    SteadyTime deadline{};
    SteadyTime next_attempt{};
    bool was_sent = false;
  };

  void take(Report report);
  void renew(SteadyTime now);
  void attempt(Request& request, SteadyTime now);
  /// Whether that request was awaited. One that is held back takes its place.
  bool finish(std::uint64_t id);
  void set_state(LinkState state, const std::string& detail);

  Connection connection_;
  Channel& channel_;
  Subscribe subscription_;
  NewsQueue& news_;
  std::map<std::uint64_t, Request> requests_;
  /// Those that wait their turn, oldest first.
  std::deque<std::uint64_t> held_;
  std::map<std::string, std::shared_ptr<const PoolState>> states_;
  std::uint64_t run_id_ = 0;
  bool said_goodbye_ = false;
  /// The channel knows that its agent is gone for good.
  bool finished_ = false;
  SteadyTime heard_ = std::chrono::steady_clock::now();
  SteadyTime restarted_ = heard_;
  SteadyTime renewed_{};
};

}  // namespace poolscope
