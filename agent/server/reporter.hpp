#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/access.hpp"
#include "server/published_pool.hpp"
#include "server/watcher.hpp"

namespace poolscope {

using PublishedPools = std::map<std::string, std::shared_ptr<PublishedPool>>;

/// Reads the pools and reports to the watchers, in rounds. A round starts when a watcher is due, a
/// trial ends, or a second has passed; it waits briefly for its readings, and goes on without the
/// late ones. The loop thread owns it.
class Reporter {
 public:
  Reporter(AgentInfo info, Runtime& runtime, Access& access, const PublishedPools& pools);

  void subscribe(const std::string& route, const Key& key, Subscribe subscription);
  /// The name that the watcher on `route` gave; empty if there is none.
  std::string claimed_name(const std::string& route) const;
  void forget_pool(const std::string& name);
  /// The agent's problems beside those of its access.
  void set_problems(std::vector<std::string> problems) { info_.problems = std::move(problems); }
  /// Makes a full report due to every watcher.
  void report_soon();

  /// Does what is due, and returns when to call it next.
  AgentTime advance();
  void say_goodbye();

 private:
  struct Subscriber {
    Key key{};
    Watcher watcher{};
    Watcher::Scope due = Watcher::Scope::nothing;
  };

  struct Round {
    std::uint64_t number = 0;
    AgentTime deadline{};
    int outstanding = 0;
  };

  AgentTime next_due() const;
  void start_round(AgentTime now);
  void read(const std::shared_ptr<PublishedPool>& pool, Detail detail);
  void finish_round();
  /// False if the watcher has gone, or may no longer watch.
  bool report_to(const std::string& route, Subscriber& subscriber, Watcher::Scope scope);

  AgentInfo info_;
  Runtime& runtime_;
  Access& access_;
  const PublishedPools& pools_;
  std::map<std::string, Subscriber> subscribers_;
  AgentTime everything_due_ = std::chrono::seconds(1);
  std::optional<Round> round_;
  std::uint64_t rounds_ = 0;
};

/// What a key that the agent no longer knows is told.
inline constexpr std::string_view revoked_reason =
    "the agent's clients file no longer lists your key";

}  // namespace poolscope
