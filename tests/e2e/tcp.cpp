#include "e2e/tcp.hpp"

#include <array>
#include <list>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include "support/process.hpp"

namespace poolscope::testing {
namespace {

sockaddr_in loopback(std::uint16_t port) {
  return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
}

void forward(const std::stop_token& stop, int from, int to, std::chrono::milliseconds delay) {
  std::array<char, 65536> bytes{};
  while (!stop.stop_requested()) {
    pollfd readable{from, POLLIN, 0};
    if (poll(&readable, 1, 100) <= 0) continue;
    std::this_thread::sleep_for(delay);
    const ssize_t size = recv(from, bytes.data(), bytes.size(), 0);
    if (size <= 0) break;
    send(to, bytes.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
  }
  shutdown(to, SHUT_RDWR);
}

struct Forwarded {
  Descriptor near;
  Descriptor far;
  std::chrono::milliseconds delay;
  std::jthread out{forward, near.get(), far.get(), delay};
  std::jthread back{forward, far.get(), near.get(), delay};
};

}  // namespace

Descriptor connection_to(std::uint16_t port, const std::string& first_words) {
  Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const sockaddr_in address = loopback(port);
  static_cast<void>(
      connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address));
  send(connection.get(), first_words.data(), first_words.size(), MSG_NOSIGNAL);
  return connection;
}

SlowLink::SlowLink(std::uint16_t to, std::chrono::milliseconds delay)
    : port_(free_port()), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = loopback(port_);
  if (bind(listener_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener_.get(), 128) != 0) {
    throw_errno("cannot listen");
  }
  acceptor_ = std::jthread([this, to, delay] {
    std::list<std::unique_ptr<Forwarded>> connections;
    while (Descriptor near{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      connections.push_back(std::make_unique<Forwarded>(std::move(near), connection_to(to), delay));
    }
    for (const auto& connection : connections) shutdown(connection->near.get(), SHUT_RDWR);
  });
}

SlowLink::~SlowLink() { shutdown(listener_.get(), SHUT_RDWR); }

}  // namespace poolscope::testing
