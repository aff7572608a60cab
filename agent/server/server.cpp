#include "server/server.hpp"

#include <algorithm>
#include <thread>

#include <unistd.h>

#include "model/text.hpp"
#include "wire/codec.hpp"
#include "wire/paths.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

std::string no_such_pool(const std::string& name) {
  return "the agent has no pool \"" + name + "\"";
}

std::string too_many_commands() {
  return "too many commands: the limit is " + std::to_string(RequestQuota::most) + " in " +
         format_time_span(RequestQuota::period) + " for each connection";
}

}  // namespace

Server::Server(const AgentOptions& options, std::shared_ptr<Runtime> runtime)
    : runtime_(std::move(runtime)),
      access_(options, runtime_),
      reporter_({.app = options.app,
                 .instance = access_.instance(),
                 .host = host_name(),
                 .pid = getpid(),
                 .run_id = run_id_,
                 .started = wall_now()},
                *runtime_, access_, pools_) {}

void Server::run(const std::function<void()>& every_second) {
  while (!stopping_) {
    try {
      const AgentTime next = turn(every_second);
      if (!stopping_) access_.endpoint().wait(runtime_->loop.fd(), next - runtime_->now().clock);
    } catch (const std::exception& error) {
      // Out of memory, most likely. The pause keeps a lasting fault from taking a core.
      std::this_thread::sleep_for(100ms);
      runtime_->host.tell(LogLevel::error, std::string("the agent failed: ") + error.what());
    }
  }
  wind_down();
}

AgentTime Server::turn(const std::function<void()>& every_second) {
  run_inbox();
  // Bounded, so that a flood of messages cannot hold up the heartbeats.
  for (int taken = 0; taken < 64; ++taken) {
    const auto message = access_.endpoint().receive();
    if (!message) break;
    handle(*message);
  }

  const AgentTime now = runtime_->now().clock;
  if (now >= next_second_) {
    next_second_ = next_tick(now, 1s);
    sweep();
    for (const auto& [name, pool] : pools_) pool->tend(now);
    replies_.trim(now);
    quota_.renew(now);
    access_.tend();
    every_second();
  }
  const AgentTime next = std::min(next_second_, reporter_.advance());
  const bool adapters_wait = runtime_->adapters.tend();
  const bool chores_wait = runtime_->chores.tend();
  return adapters_wait || chores_wait ? std::min(next, now + Strands::patience) : next;
}

void Server::run_inbox() {
  for (const Inbox::Job& job : runtime_->loop.take()) job();
}

void Server::wind_down() {
  reporter_.say_goodbye();
  for (const auto& [name, pool] : pools_) pool->abandon_trial();
  const AgentTime deadline = runtime_->now().clock + 600ms;
  while (runtime_->now().clock < deadline) {
    // In this order: a job posts its result before it ends.
    const bool idle = runtime_->adapters.idle() && runtime_->chores.idle();
    const std::vector<Inbox::Job> jobs = runtime_->loop.take();
    if (idle && jobs.empty()) break;
    for (const Inbox::Job& job : jobs) job();
    runtime_->adapters.tend();
    runtime_->chores.tend();
    access_.endpoint().wait(-1, 0ns);
    std::this_thread::sleep_for(200us);
  }
}

void Server::add(std::shared_ptr<PublishedPool> pool) {
  pool->start();
  reporter_.forget_pool(pool->name());
  std::shared_ptr<PublishedPool>& place = pools_[pool->name()];
  if (place) place->finish();
  place = std::move(pool);
}

void Server::sweep() {
  std::erase_if(pools_, [this](const auto& entry) {
    const auto& [name, pool] = entry;
    if (!pool->withdrawn()) return false;
    pool->finish();
    reporter_.forget_pool(name);
    return true;
  });
}

PublishedPool* Server::find(const std::string& name) const {
  const auto found = pools_.find(name);
  return found == pools_.end() || found->second->withdrawn() ? nullptr : found->second.get();
}

void Server::handle(const Endpoint::Message& message) {
  const auto refuse = [&](std::string reason) {
    access_.endpoint().send(message.route, encode(Refusal{std::move(reason)}));
  };
  const auto client = access_.identify(message.key, reporter_.claimed_name(message.route));
  if (!client) {
    refuse(std::string(revoked_reason));
    return;
  }
  try {
    WatcherMessage decoded = decode_watcher_message(message.bytes);
    if (auto* subscription = std::get_if<Subscribe>(&decoded)) {
      reporter_.subscribe(message.route, message.key, std::move(*subscription));
    } else if (auto* command = std::get_if<Command>(&decoded)) {
      handle(message, std::move(*command), *client);
    } else {
      handle(message, std::get<Query>(decoded));
    }
  } catch (const VersionMismatch& mismatch) {
    refuse("the agent speaks protocol version " + std::to_string(protocol_version) +
           " and the watcher version " + std::to_string(mismatch.theirs));
  } catch (const BadInput& error) {
    refuse(std::string("the agent got a ") + error.what());
  }
}

void Server::handle(const Endpoint::Message& message, Command command, const Client& client) {
  const RecentReplies::CommandKey key{message.key, command.id};
  if (RecentReplies::Entry* seen = replies_.find(key)) {
    seen->route = message.route;
    if (!seen->reply.empty()) access_.endpoint().send(message.route, seen->reply);
    return;
  }
  if (!quota_.take(message.route)) {
    access_.endpoint().send(message.route,
                            encode(Reply{command.id, Outcome::refused, too_many_commands()}));
    return;
  }
  replies_.add(key, message.route, runtime_->now().clock);
  const auto respond = [this, key](Reply reply) {
    RecentReplies::Entry* entry = replies_.find(key);
    if (entry == nullptr) return;
    reply.id = key.second;
    entry->reply = encode(std::move(reply));
    access_.endpoint().send(entry->route, entry->reply);
  };
  PublishedPool* pool = find(command.pool);
  if (command.run_id != run_id_) {
    respond({.outcome = Outcome::refused,
             .reason = "the process has restarted since you looked. Check it, then try again"});
  } else if (pool == nullptr) {
    respond({.outcome = Outcome::refused, .reason = no_such_pool(command.pool)});
  } else {
    pool->execute(std::move(command), client.name, client.role, respond);
  }
}

void Server::handle(const Endpoint::Message& message, const Query& query) {
  const auto respond = [this, route = message.route](const std::string& answer) {
    access_.endpoint().send(route, answer);
  };
  if (!quota_.take(message.route)) {
    respond(encode(Answer{query.id, too_many_commands()}));
  } else if (PublishedPool* pool = find(query.pool)) {
    pool->answer(query, respond);
  } else {
    respond(encode(Answer{query.id, no_such_pool(query.pool)}));
  }
}

}  // namespace poolscope
