#include "server/gate.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>

namespace poolscope {
namespace {

using namespace std::chrono_literals;

constexpr Gate::Id any_listener = 0;
/// How long a handshake keeps its place while others wait for one.
constexpr auto handshake_turn = 250ms;

/// With a quarter of them in a handshake, they take under a tenth of the host's descriptors.
std::size_t strangers_the_host_can_afford() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::clamp<std::size_t>(limit.rlim_cur / 16, 4, Gate::most_strangers);
}

}  // namespace

Gate::Gate(Inside inside) : inside_(std::move(inside)), events_(epoll_create1(EPOLL_CLOEXEC)) {
  if (!events_) throw_errno("cannot make an epoll instance");
  if (!Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0))) {
    throw_errno("cannot make a Unix socket (AF_UNIX)");
  }
}

bool Gate::watch(int socket, Id id) const {
  epoll_event event{.events = EPOLLIN | EPOLLOUT | EPOLLET, .data = {.u64 = id}};
  return epoll_ctl(events_.get(), EPOLL_CTL_ADD, socket, &event) == 0;
}

void Gate::listen(Descriptor listener) {
  if (!watch(listener.get(), any_listener)) throw_errno("cannot watch a listening socket");
  listeners_.emplace_back(std::move(listener));
}

Nanos Gate::rest() const {
  if (knocking_ && !starved_) return 0ns;
  const bool times_something = std::ranges::any_of(connections_, [](const auto& entry) {
    return entry.second.stage < Stage::handshaking || entry.second.passage.is_window_full();
  });
  return knocking_ || times_something ? 50ms : Nanos::max();
}

void Gate::advance() {
  take_events(0);
  if (knocking_) accept_some();
  drop_overdue();
  invite_next();
}

void Gate::take_events(int timeout_ms) {
  std::array<epoll_event, 64> events{};
  const int ready = epoll_wait(events_.get(), events.data(), events.size(), timeout_ms);
  for (int i = 0; i < ready; ++i) {
    const Id id = events[i].data.u64;
    if (id == any_listener) knocking_ = true;
    if (const auto found = connections_.find(id); found != connections_.end()) serve(found);
  }
}

void Gate::serve(Connections::iterator connection) {
  auto& [passage, stage, since] = connection->second;
  bool open = true;
  if (stage == Stage::silent) {
    const Passage::Peer peer = passage.peer();
    if (peer == Passage::Peer::spoke) stage = Stage::spoke;
    open = peer != Passage::Peer::gone;
  } else if (stage == Stage::invited && passage.join()) {
    stage = Stage::handshaking;
    open = watch(passage.inside(), connection->first);
  }
  if (stage == Stage::closing) open = !passage.has_drained();
  if (open && stage >= Stage::handshaking) {
    const bool had_room = !passage.is_window_full();
    open = passage.carry();
    if (had_room && passage.is_window_full()) since = Clock::now();
  }
  if (!open) drop(connection);
}

void Gate::accept_some() {
  stranger_limit_ = strangers_the_host_can_afford();
  knocking_ = starved_ = false;
  for (const ParentOnly& listener : listeners_) {
    // One each time, so that a flood cannot push out a watcher before its first bytes are seen.
    Descriptor socket(
        accept4(listener.get().get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!socket) {
      if (errno != EAGAIN) knocking_ = starved_ = true;
      continue;
    }
    knocking_ = true;
    if (count(Stage::silent, Stage::handshaking) >= stranger_limit_) {
      const auto waiting = oldest(Stage::silent, Stage::spoke);
      if (waiting != connections_.end()) drop(waiting);
    }
    if (watch(socket.get(), ++last_id_)) connections_.try_emplace(last_id_, std::move(socket));
  }
}

void Gate::invite_next() {
  const auto next = oldest(Stage::spoke, Stage::spoke);
  if (next == connections_.end() || count(Stage::invited, Stage::invited) != 0) return;
  if (count(Stage::closing, Stage::handshaking) >= stranger_limit_ / 4) {
    if (count(Stage::closing, Stage::closing) != 0) return;
    const auto slowest = oldest(Stage::handshaking, Stage::handshaking);
    if (Clock::now() - slowest->second.since >= handshake_turn) drop(slowest);
    return;
  }
  auto& [passage, stage, since] = next->second;
  if (!passage.invite()) return;
  stage = Stage::invited;
  since = Clock::now();
  if (watch(passage.inside(), next->first)) inside_.connect(next->first, passage.address());
}

void Gate::drop_overdue() {
  // ZeroMQ times the handshake itself.
  const Clock::time_point now = Clock::now();
  for (auto next = connections_.begin(); next != connections_.end();) {
    const auto connection = next++;
    const auto& [passage, stage, since] = connection->second;
    const bool timed = stage < Stage::handshaking || passage.is_window_full();
    if (timed && now - since >= patience) drop(connection);
  }
}

void Gate::delivered(Id id, std::size_t frames, std::size_t bytes) {
  const auto connection = connections_.find(id);
  if (connection == connections_.end() || connection->second.stage == Stage::closing) return;
  auto& [passage, stage, since] = connection->second;
  const bool was_full = passage.is_window_full();
  passage.delivered(frames, bytes);
  since = Clock::now();
  if (std::exchange(stage, Stage::known) != Stage::known &&
      count(Stage::known, Stage::known) > most_known) {
    const auto quietest = oldest(Stage::known, Stage::known);
    const bool has_lapsed = since - quietest->second.since > lease_length;
    drop(has_lapsed ? quietest : connection);
    if (!has_lapsed) return;
  }
  if (was_full) serve(connection);
}

bool Gate::has_room(Id id) const {
  constexpr std::size_t assured_each = std::size_t{256} << 10U;
  constexpr std::size_t most_in_all = std::size_t{16} << 20U;
  const auto connection = connections_.find(id);
  if (connection == connections_.end() || connection->second.passage.backlog() < assured_each) {
    return true;
  }
  std::size_t in_all = 0;
  for (const auto& [other_id, other] : connections_) in_all += other.passage.backlog();
  return in_all < most_in_all;
}

void Gate::queued(Id id, std::size_t bytes) {
  const auto connection = connections_.find(id);
  if (connection != connections_.end()) connection->second.passage.queued(bytes);
}

void Gate::flush(Nanos at_most) {
  listeners_.clear();
  const Clock::time_point deadline = Clock::now() + at_most;
  while (count(Stage::known, Stage::known) != 0 && Clock::now() < deadline) take_events(10);
}

void Gate::drop(Connections::iterator connection) {
  auto& [passage, stage, since] = connection->second;
  if (stage >= Stage::handshaking) {
    // Disconnected before it has seen the end, ZeroMQ leaks the frames of an unfinished message.
    passage.hang_up();
    stage = Stage::closing;
    since = Clock::now();
    if (!passage.has_drained()) return;
  }
  const std::string address = passage.address();
  connections_.erase(connection);
  if (!address.empty()) inside_.disconnect(address);
}

std::size_t Gate::count(Stage first, Stage last) const {
  return static_cast<std::size_t>(std::ranges::count_if(connections_, [&](const auto& entry) {
    return entry.second.stage >= first && entry.second.stage <= last;
  }));
}

Gate::Connections::iterator Gate::oldest(Stage first, Stage last) {
  auto found = connections_.end();
  for (auto it = connections_.begin(); it != connections_.end(); ++it) {
    if (it->second.stage < first || it->second.stage > last) continue;
    if (found == connections_.end() || it->second.since < found->second.since) found = it;
  }
  return found;
}

}  // namespace poolscope
