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
/// How long a handshake may stall while others wait for its place: more than a slow round trip.
constexpr auto longest_stall = 500ms;

std::size_t descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace

Gate::Gate() : events_(epoll_create1(EPOLL_CLOEXEC)) {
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
  if (knocking_ && !full_) return 0ns;
  const bool times_something =
      std::ranges::any_of(connections_, [](const auto& entry) { return entry.second.is_timed(); });
  return knocking_ || times_something ? 50ms : Nanos::max();
}

void Gate::advance() {
  take_events(0);
  drop_overdue();
  if (!std::exchange(knocking_, false)) return;
  full_ = false;
  host_descriptors_ = descriptor_limit();
  // One each time, so that a flood cannot push out a watcher before its first bytes are seen.
  for (const ParentOnly& listener : listeners_) accept_one(listener.get());
  // In turns, so that a flood on the remote port cannot take every place from local watchers.
  std::ranges::reverse(listeners_);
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
  if (open && (stage == Stage::handshaking || stage == Stage::known)) {
    const std::optional<std::size_t> taken_in = passage.carry();
    if (taken_in > 0) since = Clock::now();
    open = taken_in.has_value();
  }
  if (!open) drop(connection);
}

void Gate::accept_one(const Descriptor& listener) {
  // At three descriptors each, under a fifth of the host's.
  const std::size_t most_strangers = std::clamp<std::size_t>(host_descriptors_ / 16, 4, 64);
  const std::size_t strangers = connections_.size() - count(Stage::known);
  auto yielding = connections_.end();
  if (strangers >= most_strangers) {
    yielding = idlest(Stage::silent);
    const auto slowest = idlest(Stage::handshaking);
    // One at a time, since it keeps its descriptors until ZeroMQ has closed too.
    if (yielding == connections_.end() && slowest != connections_.end() &&
        count(Stage::closing) == 0 && Clock::now() - slowest->second.since >= longest_stall) {
      yielding = slowest;
    }
    if (yielding == connections_.end()) {
      knocking_ = full_ = true;
      return;
    }
  }
  Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!socket) {
    if (errno != EAGAIN) knocking_ = full_ = true;
    return;
  }
  knocking_ = true;
  if (yielding != connections_.end()) drop(yielding);
  if (watch(socket.get(), ++last_id_)) connections_.try_emplace(last_id_, std::move(socket));
}

std::optional<Gate::Invitation> Gate::invite() {
  // One at a time, so that none pile up while ZeroMQ's thread is held up.
  const auto next = idlest(Stage::spoke);
  if (next == connections_.end() || count(Stage::invited) != 0) return std::nullopt;
  auto& [passage, stage, since] = next->second;
  if (!passage.invite() || !watch(passage.inside(), next->first)) return std::nullopt;
  stage = Stage::invited;
  since = Clock::now();
  return Invitation{next->first, passage.address()};
}

void Gate::ended(const std::string& address) {
  const auto connection = std::ranges::find_if(
      connections_, [&](const auto& entry) { return entry.second.passage.address() == address; });
  if (connection == connections_.end()) return;
  // ZeroMQ's last words may say why.
  const Stage stage = connection->second.stage;
  if (stage == Stage::handshaking || stage == Stage::known) connection->second.passage.carry();
  forget(connection);
}

void Gate::drop_overdue() {
  const Clock::time_point now = Clock::now();
  for (auto next = connections_.begin(); next != connections_.end();) {
    const auto connection = next++;
    if (connection->second.is_timed() && now - connection->second.since >= patience) {
      drop(connection);
    }
  }
}

/// At three descriptors each, a quarter of the host's at most.
std::size_t Gate::most_known() const {
  return std::clamp<std::size_t>(host_descriptors_ / 12, 5, 80);
}

void Gate::delivered(Id id, std::size_t frames, std::size_t bytes) {
  const auto connection = connections_.find(id);
  if (connection == connections_.end() || connection->second.stage == Stage::closing) return;
  auto& [passage, stage, since] = connection->second;
  const bool was_full = passage.is_window_full();
  passage.delivered(frames, bytes);
  since = Clock::now();
  if (std::exchange(stage, Stage::known) != Stage::known && count(Stage::known) > most_known()) {
    const auto quietest = idlest(Stage::known);
    drop(since - quietest->second.since > lease_length ? quietest : connection);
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
  while (count(Stage::known) != 0 && Clock::now() < deadline) take_events(10);
}

void Gate::drop(Connections::iterator connection) {
  auto& [passage, stage, since] = connection->second;
  if (stage != Stage::handshaking && stage != Stage::known) {
    forget(connection);
    return;
  }
  // Disconnected before it has seen the end, ZeroMQ leaks the frames of an unfinished message.
  passage.hang_up();
  stage = Stage::closing;
  since = Clock::now();
}

void Gate::forget(Connections::iterator connection) {
  const std::string& address = connection->second.passage.address();
  if (!address.empty()) spent_addresses_.push_back(address);
  connections_.erase(connection);
}

std::size_t Gate::count(Stage stage) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      connections_, [stage](const auto& entry) { return entry.second.stage == stage; }));
}

Gate::Connections::iterator Gate::idlest(Stage stage) {
  auto found = connections_.end();
  for (auto it = connections_.begin(); it != connections_.end(); ++it) {
    if (it->second.stage != stage) continue;
    if (found == connections_.end() || it->second.since < found->second.since) found = it;
  }
  return found;
}

}  // namespace poolscope
