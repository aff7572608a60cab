#include "server/passage.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "wire/keys.hpp"

namespace poolscope {
namespace {

/// The bytes moved; empty if an end has closed. What `to` has no room for stays in `from`.
std::optional<std::size_t> move_bytes(int from, int to, std::size_t most) {
  std::array<char, 32768> buffer;  // NOLINT(*-member-init): clearing it would outweigh the copy.
  std::size_t moved = 0;
  while (moved < most) {
    ssize_t size = recv(from, buffer.data(), std::min(buffer.size(), most - moved), MSG_PEEK);
    if (size > 0) size = send(to, buffer.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
    if (size > 0) size = recv(from, buffer.data(), static_cast<std::size_t>(size), 0);
    if (size < 0 && errno == EAGAIN) break;
    if (size <= 0) return std::nullopt;
    moved += static_cast<std::size_t>(size);
  }
  return moved;
}

}  // namespace

Passage::~Passage() { hang_up(); }

// Closing alone would end neither if the host has forked.
void Passage::hang_up() {
  if (!outside_.get()) return;
  shutdown(outside(), SHUT_RDWR);
  outside_ = {};
  if (inside_) shutdown(inside(), SHUT_WR);
  backlog_ = 0;
}

Passage::Peer Passage::peer() const {
  char byte = 0;
  const ssize_t size = recv(outside(), &byte, 1, MSG_PEEK);
  if (size > 0) return Peer::spoke;
  return size < 0 && errno == EAGAIN ? Peer::silent : Peer::gone;
}

bool Passage::invite() {
  // An abstract name needs no writable folder, and goes with its socket.
  const std::string name = "poolscope-" + id_to_text(random_id());
  sockaddr_un where{.sun_family = AF_UNIX, .sun_path = {}};
  name.copy(&where.sun_path[1], name.size());
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size());
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!listener || bind(listener.get(), reinterpret_cast<const sockaddr*>(&where), size) != 0 ||
      listen(listener.get(), 4) != 0) {
    return false;
  }
  inside_ = std::move(listener);
  address_ = "ipc://@" + name;
  return true;
}

bool Passage::join() {
  Descriptor caller(accept4(inside(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  ucred who{};
  socklen_t size = sizeof who;
  // Any process may connect to an abstract name.
  if (!caller || getsockopt(caller.get(), SOL_SOCKET, SO_PEERCRED, &who, &size) != 0 ||
      who.pid != getpid()) {
    return false;
  }
  inside_ = std::move(caller);
  return true;
}

std::optional<std::size_t> Passage::carry() {
  const auto in = move_bytes(outside(), inside(), window - undelivered_);
  // Even if that failed: ZeroMQ's last words may say why it closed.
  const auto out = move_bytes(inside(), outside(), std::numeric_limits<std::size_t>::max());
  undelivered_ += in.value_or(0);
  backlog_ -= std::min(backlog_, out.value_or(0));
  return out ? in : std::nullopt;
}

void Passage::delivered(std::size_t frames, std::size_t bytes) {
  // Generous, to write off the handshake in time.
  constexpr std::size_t per_frame = 2 * most_frame_overhead;
  undelivered_ -= std::min(undelivered_, bytes + frames * per_frame);
}

}  // namespace poolscope
