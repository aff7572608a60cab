#include "server/reporter.hpp"

#include <algorithm>

#include "wire/codec.hpp"

namespace poolscope {

using namespace std::chrono_literals;
using Scope = Watcher::Scope;

Reporter::Reporter(AgentInfo info, Runtime& runtime, Access& access, const PublishedPools& pools)
    : info_(std::move(info)), runtime_(runtime), access_(access), pools_(pools) {}

void Reporter::subscribe(const std::string& route, const Key& key, Subscribe subscription) {
  const std::size_t most_watchers = access_.endpoint().most_watchers();
  if (!subscribers_.contains(route) && subscribers_.size() >= most_watchers) {
    // Short-lived commands leave leases behind, and only a send finds out.
    for (auto it = subscribers_.begin(); it != subscribers_.end();) {
      it = report_to(it->first, it->second, Scope::heartbeat) ? std::next(it)
                                                              : subscribers_.erase(it);
    }
    if (subscribers_.size() >= most_watchers) {
      const Refusal full{"the agent has " + std::to_string(most_watchers) +
                         " watchers already, which is its limit"};
      access_.endpoint().send(route, encode(full));
      return;
    }
  }
  Subscriber& subscriber = subscribers_[route];
  subscriber.key = key;
  subscriber.watcher.renew(std::move(subscription), runtime_.now().clock);
}

std::string Reporter::claimed_name(const std::string& route) const {
  const auto subscriber = subscribers_.find(route);
  return subscriber == subscribers_.end() ? "" : subscriber->second.watcher.user();
}

void Reporter::forget_pool(const std::string& name) {
  for (auto& [route, subscriber] : subscribers_) subscriber.watcher.forget(name);
}

void Reporter::report_soon() {
  for (auto& [route, subscriber] : subscribers_) subscriber.watcher.make_due();
}

AgentTime Reporter::next_due() const {
  AgentTime due = everything_due_;
  for (const auto& [route, subscriber] : subscribers_) {
    due = std::min(due, subscriber.watcher.next_due());
  }
  for (const auto& [name, pool] : pools_) {
    if (!pool->is_reading()) due = std::min(due, pool->trial_end().value_or(due));
  }
  return due;
}

AgentTime Reporter::advance() {
  const AgentTime now = runtime_.now().clock;
  if (!round_ && now >= next_due()) start_round(now);
  if (round_ && (round_->outstanding == 0 || now >= round_->deadline)) finish_round();
  return round_ ? round_->deadline : next_due();
}

void Reporter::start_round(AgentTime now) {
  round_ = Round{.number = ++rounds_, .deadline = now + 3 * Strands::patience};
  std::erase_if(subscribers_, [now](const auto& s) { return s.second.watcher.has_lapsed(now); });
  bool everything = now >= everything_due_;
  if (everything) everything_due_ = next_tick(now, 1s);
  for (auto& [route, subscriber] : subscribers_) {
    subscriber.due = subscriber.watcher.take_due(now);
    everything = everything || subscriber.due == Scope::everything;
  }
  for (const auto& [name, pool] : pools_) {
    bool in_focus = false;
    bool due = everything || pool->trial_end().value_or(AgentTime::max()) <= now;
    for (const auto& [route, subscriber] : subscribers_) {
      if (!subscriber.watcher.focuses_on(name)) continue;
      in_focus = true;
      due = due || subscriber.due == Scope::focus;
    }
    if (due) read(pool, in_focus ? Detail::full : Detail::summary);
  }
}

void Reporter::read(const std::shared_ptr<PublishedPool>& pool, Detail detail) {
  const bool started = pool->read(detail, [this, &pool = *pool, number = round_->number] {
    if (round_ && round_->number == number) --round_->outstanding;
    if (pool.withdrawn()) return;
    for (auto& [route, subscriber] : subscribers_) subscriber.watcher.observe(pool.latest());
  });
  if (started) ++round_->outstanding;
}

void Reporter::finish_round() {
  round_.reset();
  for (auto it = subscribers_.begin(); it != subscribers_.end();) {
    const Scope scope = std::exchange(it->second.due, Scope::nothing);
    const bool stays = scope == Scope::nothing || report_to(it->first, it->second, scope);
    it = stays ? std::next(it) : subscribers_.erase(it);
  }
}

bool Reporter::report_to(const std::string& route, Subscriber& subscriber, Scope scope) {
  Watcher& watcher = subscriber.watcher;
  const auto client = access_.identify(subscriber.key, watcher.user());
  if (!client) {
    access_.endpoint().send(route, encode(Refusal{std::string(revoked_reason)}));
    return false;
  }
  const Moment now = runtime_.now();
  Report report{.agent = info_, .clock = now.clock, .complete = scope == Scope::everything};
  report.agent.address = access_.address();
  report.agent.role = client->role;
  report.agent.user = client->name;
  std::ranges::move(access_.problems(), std::back_inserter(report.agent.problems));
  for (const auto& [name, pool] : pools_) {
    const bool wanted = report.complete || (scope == Scope::focus && watcher.focuses_on(name));
    if (wanted && !pool->withdrawn()) report.pools.push_back(watcher.tailored(pool->sample(now)));
  }
  AgentMessage message = std::move(report);
  const Endpoint::Sent sent = access_.endpoint().send(route, encode(message));
  if (sent == Endpoint::Sent::yes) watcher.sent(std::get<Report>(message));
  return sent != Endpoint::Sent::peer_gone;
}

void Reporter::say_goodbye() {
  for (const auto& [route, subscriber] : subscribers_) {
    access_.endpoint().send(route, encode(Goodbye{}));
  }
  subscribers_.clear();
}

}  // namespace poolscope
