#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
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

  /// How long a stranger may stay silent, and a message unfinished behind a full window.
  static constexpr std::chrono::seconds patience{2};

  /// Throws std::system_error.
  Gate();

  void listen(Descriptor listener);

  /// Call `advance` once `fd` is readable, or `rest` has passed.
  int fd() const { return events_.get(); }
  Nanos rest() const;
  void advance();

  /// A private address at which ZeroMQ is to take up a connection.
  struct Invitation {
    Id id;
    std::string address;
  };
  std::optional<Invitation> invite();
  /// ZeroMQ has closed its end. The socket would not show that if the host has forked.
  void ended(const std::string& address);
  /// The addresses that ZeroMQ is to forget.
  std::vector<std::string> take_spent_addresses() { return std::exchange(spent_addresses_, {}); }

  /// ZeroMQ has delivered a message, which proves its sender's key.
  void delivered(Id id, std::size_t frames, std::size_t bytes);
  /// How many connections may have proved a key.
  std::size_t most_known() const;

  /// Whether a message may be queued, or too much waits for peers that do not read.
  bool has_room(Id id) const;
  void queued(Id id, std::size_t bytes);

  /// Once ZeroMQ's socket is closed: carries its last bytes out, waiting `at_most` for them.
  void flush(Nanos at_most);

 private:
  using Clock = std::chrono::steady_clock;

  /// A connection costs one descriptor until it is invited, and three from then. All but the known
  /// count as strangers.
  enum class Stage { silent, spoke, invited, handshaking, known, closing };

  struct Connection {
    explicit Connection(Descriptor socket) : passage(std::move(socket)) {}

    /// ZeroMQ times the handshake itself.
    bool is_timed() const {
      return passage.is_window_full() || (stage != Stage::handshaking && stage != Stage::known);
    }

    Passage passage;
    Stage stage = Stage::silent;
    /// When it last made progress.
    Clock::time_point since = Clock::now();
  };
  using Connections = std::map<Id, Connection>;

  bool watch(int socket, Id id) const;
  void take_events(int timeout_ms);
  void serve(Connections::iterator connection);
  void accept_one(const Descriptor& listener);
  void drop_overdue();
  void drop(Connections::iterator connection);
  void forget(Connections::iterator connection);

  std::size_t count(Stage stage) const;
  /// The one at this stage that has gone longest without progress; the end if there is none.
  Connections::iterator idlest(Stage stage);

  Descriptor events_;
  std::vector<ParentOnly> listeners_;
  Connections connections_;
  std::vector<std::string> spent_addresses_;
  Id last_id_ = 0;
  /// The host's limit, as it was at the latest connection.
  std::size_t host_descriptors_ = 0;
  /// Whether a listener may have connections waiting, and whether there was no room for them.
  bool knocking_ = false;
  bool full_ = false;
};

}  // namespace poolscope
