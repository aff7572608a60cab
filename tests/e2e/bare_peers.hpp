#pragma once

#include <memory>
#include <string>

#include "model/messages.hpp"
#include "wire/address.hpp"

namespace poolscope::testing {

/// An agent's socket that admits any key, and says nothing but what a test says.
class BareAgent {
 public:
  BareAgent();
  ~BareAgent();

  const std::string& address() const { return address_; }
  /// One message, to the next watcher that speaks.
  void answer_with_frames(int count, std::size_t bytes_each);

 private:
  struct Socket;
  std::unique_ptr<Socket> socket_;
  std::string address_;
};

/// A socket to the first agent announced in a home, which sends exactly what a test says.
class BareWatcher {
 public:
  /// With `only_through`, it makes one connection, to that port, and never another.
  explicit BareWatcher(const std::string& home, std::uint16_t only_through = 0);
  ~BareWatcher();

  std::uint16_t port() const { return port_; }
  void send_bytes(const std::string& bytes);
  void send_frames(int count, std::size_t bytes_each);
  void send(const WatcherMessage& message);

  /// Skips other messages. Throws if none comes.
  template <class Message>
  Message next() {
    while (true) {
      AgentMessage message = receive();
      if (auto* wanted = std::get_if<Message>(&message)) return std::move(*wanted);
    }
  }

  /// A command that would set `max` of the pool "orders" as it is now.
  Command command_for_max(std::int64_t max);

 private:
  AgentMessage receive();

  struct Socket;
  std::unique_ptr<Socket> socket_;
  std::uint16_t port_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace poolscope::testing
