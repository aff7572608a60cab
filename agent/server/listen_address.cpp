#include "server/listen_address.hpp"

#include <cstring>
#include <memory>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "model/bad_input.hpp"

namespace poolscope {

ListenAddress::ListenAddress(HostPort where) : where_(std::move(where)) {
  std::string host = where_.host;
  if (host.empty() || host == "*") {
    host = Descriptor(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)) ? "::" : "0.0.0.0";
  }
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int error = getaddrinfo(host.c_str(), std::to_string(where_.port).c_str(), &hints, &found);
  if (error != 0) throw BadInput("cannot resolve " + host + ": " + gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list(found, freeaddrinfo);
  size_ = list->ai_addrlen;
  std::memcpy(&address_, list->ai_addr, size_);
}

bool ListenAddress::is_every_interface() const {
  const std::string& host = where_.host;
  return host.empty() || host == "*" || host == "0.0.0.0" || host == "::";
}

Descriptor ListenAddress::listen() const {
  Descriptor listener(socket(address_.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const auto set = [&](int level, int option, int value) {
    setsockopt(listener.get(), level, option, &value, sizeof value);
  };
  if (listener) {
    set(SOL_SOCKET, SO_REUSEADDR, 1);
    if (address_.ss_family == AF_INET6) set(IPPROTO_IPV6, IPV6_V6ONLY, 0);
    // Its connections inherit these. The probes clear out those whose peer vanished.
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  }
  if (!listener || bind(listener.get(), reinterpret_cast<const sockaddr*>(&address_), size_) != 0 ||
      ::listen(listener.get(), 64) != 0) {
    throw_errno("cannot listen on " + to_string(where_));
  }
  return listener;
}

std::uint16_t local_port_of(const Descriptor& listener) {
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  // The port lies at the same offset in both families.
  return ntohs(address.sin6_port);
}

}  // namespace poolscope
