#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include <zmq.hpp>

#include "wire/keys.hpp"

namespace poolscope {

/// A ZeroMQ socket's connection events, read without waiting. It must not outlive the socket.
class SocketMonitor {
 public:
  struct Event {
    std::uint16_t kind = 0;
    /// A descriptor or an error number, depending on the kind.
    std::int32_t value = 0;
    std::string address;
  };

  SocketMonitor(zmq::context_t& context, zmq::socket_ref watched, int kinds)
      : watched_(watched), events_(context, zmq::socket_type::pair) {
    const std::string endpoint = "inproc://monitor-" + id_to_text(random_id());
    // ZeroMQ's I/O thread would block on a full pipe.
    events_.set(zmq::sockopt::rcvhwm, 0);
    events_.set(zmq::sockopt::linger, 0);
    events_.connect(endpoint);
    if (zmq_socket_monitor(watched_.handle(), endpoint.c_str(), kinds) != 0) throw zmq::error_t();
  }
  SocketMonitor(const SocketMonitor&) = delete;
  SocketMonitor& operator=(const SocketMonitor&) = delete;
  // Stopped first, for it would block on a closed pipe too.
  ~SocketMonitor() { zmq_socket_monitor(watched_.handle(), nullptr, 0); }

  zmq::socket_ref socket() { return events_; }

  std::optional<Event> next() {
    zmq::message_t frame;
    if (!events_.recv(frame, zmq::recv_flags::dontwait)) return std::nullopt;
    Event event;
    std::memcpy(&event.kind, frame.data(), sizeof event.kind);
    std::memcpy(&event.value, frame.data<char>() + sizeof event.kind, sizeof event.value);
    if (events_.recv(frame, zmq::recv_flags::dontwait)) event.address = frame.to_string();
    return event;
  }

 private:
  zmq::socket_ref watched_;
  zmq::socket_t events_;
};

}  // namespace poolscope
