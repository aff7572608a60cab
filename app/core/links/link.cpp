#include "core/links/link.hpp"

#include "wire/codec.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

/// TCP backs off for minutes on a path that was cut, so a new connection is the quicker way back.
constexpr auto restart_after = 6s;
/// Neither a long round trip nor pools that hang may make a command expire here.
constexpr auto longest_hold = 500ms;
/// Far more than an agent publishes. Without it, reports that are never complete add up for ever.
constexpr std::size_t most_pools = 16'384;

SteadyTime steady_now() { return std::chrono::steady_clock::now(); }

std::uint64_t id_of(const WatcherMessage& request) {
  const auto* command = std::get_if<Command>(&request);
  return command != nullptr ? command->id : std::get<Query>(request).id;
}

}  // namespace

Link::Link(Connection connection, Channel& channel, Subscribe subscription, NewsQueue& news)
    : connection_(std::move(connection)),
      channel_(channel),
      subscription_(std::move(subscription)),
      news_(news) {
  news_.push(ConnectionNews{connection_});
}

Link::~Link() {
  for (const auto& [id, request] : requests_) {
    news_.push(failure_of(request.message, request.was_sent));
  }
  news_.push(ConnectionGone{connection_.id});
}

News Link::failure_of(const WatcherMessage& message, bool was_sent) {
  const std::uint64_t id = id_of(message);
  if (std::holds_alternative<Query>(message)) return Answer{id, "the agent did not answer"};
  if (!was_sent)
    return Reply{id, Outcome::refused, "the agent is not connected, so it was not sent"};
  return Reply{id, Outcome::unknown,
               "the agent did not reply. The change was made or never will be: check the pool"};
}

void Link::set_focus(std::vector<std::string> pools) {
  if (pools == subscription_.focus) return;
  subscription_.focus = std::move(pools);
  renew(steady_now());
}

void Link::renew(SteadyTime now) {
  if (channel_.send(encode(subscription_))) renewed_ = now;
}

void Link::request(const WatcherMessage& message) {
  const SteadyTime now = steady_now();
  Request& request =
      requests_[id_of(message)] = {message, now + request_timeout, now + longest_hold};
  if (requests_.size() <= most_in_flight) return attempt(request, now);
  held_.push_back(id_of(message));
}

bool Link::finish(std::uint64_t id) {
  if (requests_.erase(id) == 0) return false;
  if (!held_.empty()) {
    const auto next = requests_.find(held_.front());
    held_.pop_front();
    if (next != requests_.end() && !next->second.was_sent) attempt(next->second, steady_now());
  }
  return true;
}

void Link::attempt(Request& request, SteadyTime now) {
  const bool sent = channel_.send(encode(request.message));
  request.was_sent = request.was_sent || sent;
  request.next_attempt = sent ? now + 1s : now;
}

void Link::connected() {
  const SteadyTime now = steady_now();
  renew(now);
  for (auto& [id, request] : requests_) attempt(request, now);
}

void Link::received(std::string_view bytes) {
  heard_ = steady_now();
  try {
    AgentMessage message = decode_agent_message(bytes);
    if (auto* report = std::get_if<Report>(&message)) {
      if (!finished_) take(std::move(*report));
    } else if (auto* reply = std::get_if<Reply>(&message)) {
      if (finish(reply->id)) news_.push(std::move(*reply));
    } else if (auto* answer = std::get_if<Answer>(&message)) {
      if (finish(answer->id)) news_.push(std::move(*answer));
    } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
      set_state(LinkState::refused, refusal->reason);
    } else {
      said_goodbye_ = true;
      set_state(LinkState::ended, "the agent stopped");
    }
  } catch (const VersionMismatch& mismatch) {
    set_state(LinkState::refused,
              "the agent speaks protocol version " + std::to_string(mismatch.theirs) +
                  " and this program version " + std::to_string(protocol_version));
  } catch (const BadInput& error) {
    set_state(LinkState::refused, std::string("the agent sent a ") + error.what());
  }
}

void Link::take(Report report) {
  if (run_id_ != report.agent.run_id) states_.clear();
  run_id_ = report.agent.run_id;
  decltype(states_) known;
  if (report.complete) known.swap(states_);
  for (PoolSample& sample : report.pools) {
    if (states_.size() >= most_pools && !states_.contains(sample.name)) {
      throw BadInput("report that takes it past " + std::to_string(most_pools) + " pools");
    }
    std::shared_ptr<const PoolState>& state = states_[sample.name];
    if (const auto old = known.find(sample.name); old != known.end()) state = old->second;
    if (sample.state) state = sample.state;
    sample.state = state;
    if (!state) throw BadInput("malformed message: a pool's first sample has no settings");
  }
  said_goodbye_ = false;
  set_state(LinkState::live, "");
  news_.push(ReportNews{connection_.id, heard_, std::move(report)});
}

void Link::changed(LinkState state, const std::string& detail) {
  if (state == LinkState::ended) finished_ = true;
  // After a goodbye, a closed connection is no news.
  if (said_goodbye_ && state != LinkState::refused) return;
  const bool was_live = run_id_ != 0 && state == LinkState::connecting;
  set_state(was_live ? LinkState::stale : state, detail);
}

void Link::set_state(LinkState state, const std::string& detail) {
  if (state == connection_.state && detail == connection_.detail) return;
  connection_.state = state;
  connection_.detail = detail;
  news_.push(ConnectionNews{connection_, said_goodbye_});
}

void Link::tick(SteadyTime now) {
  if (now - renewed_ >= heartbeat_interval) renew(now);
  if (now - heard_ >= stale_after) {
    if (connection_.state == LinkState::live && run_id_ != 0) {
      set_state(LinkState::stale, "the agent has stopped answering");
    } else if (connection_.state == LinkState::connecting && connection_.detail.empty() &&
               channel_.leads_to_agent()) {
      set_state(LinkState::connecting, "the agent has not answered yet");
    }
  }
  if (now - std::max(heard_, restarted_) >= restart_after) {
    restarted_ = now;
    channel_.restart();
  }
  for (auto it = requests_.begin(); it != requests_.end();) {
    Request& request = it->second;
    if (now >= request.deadline) {
      news_.push(failure_of(request.message, request.was_sent));
      it = requests_.erase(it);
      continue;
    }
    if (now >= request.next_attempt) attempt(request, now);
    ++it;
  }
  std::erase_if(held_, [this](std::uint64_t id) {
    const auto request = requests_.find(id);
    return request == requests_.end() || request->second.was_sent;
  });
}

}  // namespace poolscope
