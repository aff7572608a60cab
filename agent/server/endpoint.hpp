#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "model/time.hpp"
#include "wire/files.hpp"
#include "wire/keys.hpp"

namespace poolscope {

/// The agent's one socket: a ROUTER with CURVE, which admits only known keys, behind a `Gate`. One
/// thread owns it.
class Endpoint {
 public:
  struct Message {
    /// Names the connection, for `send`.
    std::string route;
    /// The key that the sender has proved.
    Key key;
    std::string bytes;
  };

  enum class Sent { yes, backlog_full, peer_gone };

  /// Throws if the host is short of descriptors.
  Endpoint(const Key& secret_key, std::function<bool(const Key&)> admits);
  ~Endpoint();

  /// Takes connections from a listening socket, and returns its port.
  std::uint16_t adopt(Descriptor listener);

  /// Returns once a message may have come, `other_fd` is readable, or `at_most` has passed. Bytes
  /// reach and leave the network only in this call.
  void wait(int other_fd, Nanos at_most);

  /// 64, or fewer if the host's descriptor limit is low.
  std::size_t most_watchers() const;

  // Neither ever waits.
  std::optional<Message> receive();
  Sent send(const std::string& route, const std::string& bytes);

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace poolscope
