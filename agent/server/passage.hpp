#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "server/process_hooks.hpp"
#include "wire/codec.hpp"

namespace poolscope {

/// Carries one TCP connection's bytes, unread, to and from a Unix socket of ZeroMQ's. It holds none
/// of them itself, and never waits.
class Passage {
 public:
  /// The most that ZeroMQ gets before it must deliver a message. It would otherwise collect the
  /// frames of one message without end.
  static constexpr std::size_t window = 2 * max_watcher_message_bytes;

  enum class Peer { silent, spoke, gone };

  explicit Passage(Descriptor connection) : outside_(std::move(connection)) {}
  Passage(const Passage&) = delete;
  Passage& operator=(const Passage&) = delete;
  ~Passage();

  int outside() const { return outside_.get().get(); }
  /// The listener after `invite`, and the connection after `join`.
  int inside() const { return inside_.get(); }

  Peer peer() const;

  /// Starts to listen at `address`, for ZeroMQ to connect. False if the host is out of descriptors.
  bool invite();
  /// Empty before `invite`.
  const std::string& address() const { return address_; }
  /// Whether ZeroMQ has connected.
  bool join();

  /// Moves all that can move now. Returns how many bytes went in; empty once an end has closed.
  std::optional<std::size_t> carry();

  /// Closes the connection, and lets ZeroMQ read to the end.
  void hang_up();

  bool is_window_full() const { return undelivered_ >= window; }
  void delivered(std::size_t frames, std::size_t bytes);

  /// About how many bytes wait in ZeroMQ for the peer to read.
  std::size_t backlog() const { return backlog_; }
  void queued(std::size_t bytes) { backlog_ += bytes; }

 private:
  ParentOnly outside_;
  Descriptor inside_;
  std::string address_;
  std::size_t undelivered_ = 0;
  std::size_t backlog_ = 0;
};

}  // namespace poolscope
