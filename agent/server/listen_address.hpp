#pragma once

#include <string>

#include <sys/socket.h>

#include "wire/address.hpp"
#include "wire/files.hpp"

namespace poolscope {

/// Where to listen, resolved once, so that trying again never waits on DNS.
class ListenAddress {
 public:
  /// An empty host, or `*`, is every interface. Throws BadInput.
  explicit ListenAddress(HostPort where);

  const HostPort& where() const { return where_; }
  bool is_every_interface() const;

  /// A listening socket. Throws std::system_error.
  Descriptor listen() const;

 private:
  HostPort where_;
  sockaddr_storage address_{};
  socklen_t size_ = 0;
};

std::uint16_t local_port_of(const Descriptor& listener);

}  // namespace poolscope
