#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/time.hpp"
#include "server/passage.hpp"

namespace poolscope {

/// Stands between the network and ZeroMQ, which bounds neither its connections nor the frames of a
/// message, and spins when it cannot accept. Whatever peers do, the descriptors and the memory that
/// they take from the host stay under the limits here. One thread owns it; no call waits.
class Gate {
 public:
  /// Names a connection, and is never used again.
  using Id = std::uint64_t;

  /// Connections that have not yet proved a key. Fewer if the host's descriptor limit is low.
  static constexpr std::size_t most_strangers = 64;
  /// More than may subscribe, so that the next few can be told why not.
  static constexpr std::size_t most_known = 80;
  /// How long a stranger may stay silent, and a message unfinished behind a full window.
  static constexpr std::chrono::seconds patience{2};

  /// How ZeroMQ is asked to take up a connection at a private address, and to forget it.
  struct Inside {
    std::function<void(Id, const std::string& address)> connect;
    std::function<void(const std::string& address)> disconnect;
  };

  /// Throws std::system_error.
  explicit Gate(Inside inside);

  void listen(Descriptor listener);

  /// Call `advance` once `fd` is readable, or `rest` has passed.
  int fd() const { return events_.get(); }
  Nanos rest() const;
  void advance();

  /// ZeroMQ has delivered a message, which proves its sender's key.
  void delivered(Id id, std::size_t frames, std::size_t bytes);

  /// Whether a message may be queued, or too much waits for peers that do not read.
  bool has_room(Id id) const;
  void queued(Id id, std::size_t bytes);

  /// Once ZeroMQ's socket is closed: carries its last bytes out, waiting `at_most` for them.
  void flush(Nanos at_most);

 private:
  using Clock = std::chrono::steady_clock;

  /// A connection costs one descriptor until it is invited, and three from then. `closing` comes
  /// last in time, but stands where it is counted.
  enum class Stage { silent, spoke, invited, closing, handshaking, known };

  struct Connection {
    explicit Connection(Descriptor socket) : passage(std::move(socket)) {}

    Passage passage;
    Stage stage = Stage::silent;
    /// When it was accepted, invited or dropped; once known, when it last made progress.
    Clock::time_point since = Clock::now();
  };
  using Connections = std::map<Id, Connection>;

  bool watch(int socket, Id id) const;
  void take_events(int timeout_ms);
  void serve(Connections::iterator connection);
  void accept_some();
  void invite_next();
  void drop_overdue();
  void drop(Connections::iterator connection);

  std::size_t count(Stage first, Stage last) const;
  /// The one that has been longest at one of these stages; the end if there is none.
  Connections::iterator oldest(Stage first, Stage last);

  Inside inside_;
  Descriptor events_;
  std::vector<ParentOnly> listeners_;
  Connections connections_;
  Id last_id_ = 0;
  std::size_t stranger_limit_ = most_strangers;
  /// Whether a listener may have connections waiting, and whether the host had no room for them.
  bool knocking_ = false;
  bool starved_ = false;
};

}  // namespace poolscope
