#include "core/fleet.hpp"

#include <algorithm>
#include <set>

#include "core/links/network.hpp"
#include "core/roster.hpp"
#include "core/user_key.hpp"
#include "wire/codec.hpp"

namespace poolscope {

using namespace std::chrono_literals;

std::string_view name_of(LinkState state) {
  constexpr std::array names{"connecting", "live", "stale", "refused", "ended"};
  return names.at(static_cast<std::size_t>(state));
}

class Fleet::Impl {
 public:
  explicit Impl(const FleetOptions& options)
      : news(options.wake),
        network({person_name(), options.interval, {}, options.focus_interval}, news,
                options.scope) {}

  void process(Nanos patience) {
    for (News& item : news.take(patience)) {
      std::visit([this](auto& one) { take(std::move(one)); }, item);
    }
    const SteadyTime now = std::chrono::steady_clock::now();
    // A large fleet sends a thousand batches a second, and each pool in focus costs a look-up.
    if (now >= next_focus) {
      next_focus = now + 200us * std::ssize(focus);
      send_focus();
    }
    if (now >= next_expiry) {
      next_expiry = now + 10s;
      roster.expire(now);
    }
  }

  void add_source(const std::string& source) {
    if (!sources.insert(source).second) return;
    ++starting;
    network.add_source(source);
  }

  /// Follows the pools in focus across restarts and changes of connection.
  void send_focus() {
    std::map<std::uint64_t, std::vector<std::string>> wanted;
    for (const PoolKey& key : focus) {
      const auto instance = roster.instances().find(key.owner());
      if (instance != roster.instances().end()) {
        wanted[instance->second.connection].push_back(key.pool);
      }
    }
    if (wanted == focus_sent) return;
    for (const auto& [connection, pools] : focus_sent) {
      if (!wanted.contains(connection)) network.set_focus(connection, {});
    }
    for (const auto& [connection, pools] : wanted) network.set_focus(connection, pools);
    focus_sent = std::move(wanted);
  }

  /// Why nothing can be sent to `instance`; empty if something can.
  static std::string why_unreachable(const Instance* instance, const PoolKey& key) {
    if (instance == nullptr) return to_string(key.owner()) + " is not known";
    const bool closed =
        instance->state == LinkState::ended || instance->state == LinkState::refused;
    return closed ? instance->detail : "";
  }

  struct PendingCommand {
    PoolKey key;
    std::uint64_t run_id = 0;
    std::function<void(const Reply&)> done;
  };

  NewsQueue news;
  Roster roster;
  std::set<std::string> sources;
  int starting = 0;
  std::vector<PoolKey> focus;
  std::map<std::uint64_t, std::vector<std::string>> focus_sent;
  std::map<std::uint64_t, PendingCommand> commands;
  std::map<std::uint64_t, std::function<void(Answer)>> queries;
  SteadyTime next_focus{};
  SteadyTime next_expiry{};
  Network network;

 private:
  void take(ConnectionNews&& item) { roster.take(std::move(item)); }
  void take(ConnectionGone item) { roster.take(item); }
  void take(ReportNews&& item) { roster.take(std::move(item)); }
  void take(const SourceRemoved& item) { roster.remove_source(item.source); }
  void take(const InstanceForgotten& item) {
    const auto found = roster.instances().find(item.key);
    if (found != roster.instances().end() && found->second.state != LinkState::live) {
      roster.remove(item.key);
    }
  }
  void take(SourceStarted /*news*/) { --starting; }

  void take(Reply&& reply) {
    auto pending = commands.extract(reply.id);
    if (!pending) return;
    roster.take_state(pending.mapped().key, pending.mapped().run_id, reply.state);
    if (pending.mapped().done) pending.mapped().done(reply);
  }

  void take(Answer answer) {
    if (auto pending = queries.extract(answer.id)) pending.mapped()(std::move(answer));
  }
};

Fleet::Fleet(FleetOptions options) {
  for (std::string& source : options.sources.remote) source = checked_source(source);
  impl_ = std::make_unique<Impl>(options);
  if (options.sources.local) impl_->add_source("");
  for (const std::string& source : options.sources.remote) impl_->add_source(source);
}

Fleet::~Fleet() { impl_->news.close(); }

void Fleet::add_observer(FleetObserver& observer) { impl_->roster.add_observer(observer); }
void Fleet::remove_observer(FleetObserver& observer) { impl_->roster.remove_observer(observer); }

void Fleet::process() { impl_->process(0s); }
void Fleet::wait(Nanos at_most) { impl_->process(std::min<Nanos>(at_most, 1s)); }

bool Fleet::wait_until(const std::function<bool()>& done, Nanos at_most) {
  const SteadyTime start = std::chrono::steady_clock::now();
  while (!done()) {
    const Nanos left = at_most - (std::chrono::steady_clock::now() - start);
    if (left <= 0s) return false;
    // `done` may depend on more than the fleet.
    wait(std::min<Nanos>(left, 50ms));
  }
  return true;
}

bool Fleet::settled(const Target& target) const {
  return impl_->starting == 0 && std::ranges::none_of(connections(), [&](const auto& entry) {
           const Connection& c = entry.second;
           if (c.announced && !target.matches(*c.announced)) return false;
           const bool undecided =
               c.state == LinkState::connecting || (c.state == LinkState::live && !c.instance);
           return undecided && c.detail.empty();
         });
}

void Fleet::connect(const std::string& source) { impl_->add_source(checked_source(source)); }

void Fleet::follow_process(int pid) {
  impl_->add_source(std::string(Network::process_prefix) + std::to_string(pid));
}

void Fleet::disconnect(const std::string& source) {
  const std::string checked = checked_source(source);
  if (impl_->sources.erase(checked) == 0) return;
  impl_->network.remove_source(checked);
}

Sources Fleet::sources() const {
  Sources sources{.local = impl_->sources.contains("")};
  for (const std::string& source : impl_->sources) {
    if (!source.empty() && !source.starts_with(Network::process_prefix)) {
      sources.remote.push_back(source);
    }
  }
  return sources;
}

// Through the queue, since an observer that calls this holds references into the roster.
void Fleet::forget(const InstanceKey& key) { impl_->news.push(InstanceForgotten{key}); }

const std::map<std::uint64_t, Connection>& Fleet::connections() const {
  return impl_->roster.connections();
}

const std::map<InstanceKey, Instance>& Fleet::instances() const {
  return impl_->roster.instances();
}

const Instance* Fleet::find(const InstanceKey& key) const {
  const auto found = instances().find(key);
  return found == instances().end() ? nullptr : &found->second;
}

const PoolSample* Fleet::find(const PoolKey& key) const {
  const Instance* instance = find(key.owner());
  if (instance == nullptr) return nullptr;
  const auto found = instance->pools.find(key.pool);
  return found == instance->pools.end() ? nullptr : &found->second;
}

std::vector<PoolKey> Fleet::pools_matching(const Target& target) const {
  std::vector<PoolKey> keys;
  for (const auto& [key, instance] : instances()) {
    if (!target.matches(key)) continue;
    for (const auto& [name, sample] : instance.pools) {
      if (PoolKey pool = instance.key_of(name); target.matches(pool))
        keys.push_back(std::move(pool));
    }
  }
  return keys;
}

void Fleet::set_focus(std::vector<PoolKey> pools) {
  impl_->focus = std::move(pools);
  impl_->send_focus();
}

void Fleet::send(const PoolKey& key, Change change, std::function<void(const Reply&)> done) {
  const std::uint64_t id = random_id();
  const Instance* instance = find(key.owner());
  std::string problem = Impl::why_unreachable(instance, key);
  if (change.reason.size() > max_reason_bytes) {
    problem = "the reason is longer than " + std::to_string(max_reason_bytes) + " bytes";
  }
  const std::uint64_t run_id = problem.empty() ? instance->info.run_id : 0;
  impl_->commands[id] = {key, run_id, std::move(done)};
  if (!problem.empty()) {
    impl_->news.push(Reply{id, Outcome::refused, problem});
    return;
  }
  impl_->network.request(
      instance->connection,
      Command{id, run_id, key.pool, instance->clock_now() + Link::command_life, std::move(change)});
}

void Fleet::ask(const PoolKey& key, Topic topic, WallTime since, std::function<void(Answer)> done) {
  const std::uint64_t id = random_id();
  const Instance* instance = find(key.owner());
  impl_->queries[id] = std::move(done);
  if (const std::string problem = Impl::why_unreachable(instance, key); !problem.empty()) {
    impl_->news.push(Answer{id, problem});
  } else {
    impl_->network.request(instance->connection, Query{id, topic, key.pool, since});
  }
}

}  // namespace poolscope
