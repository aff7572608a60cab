#include "server/endpoint.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

#include <sys/eventfd.h>
#include <zmq.hpp>

#include "server/gate.hpp"
#include "server/listen_address.hpp"
#include "wire/codec.hpp"
#include "wire/guest_thread.hpp"
#include "wire/socket_monitor.hpp"

namespace poolscope {
namespace {

// libzmq has these options, but its header shows them only among the drafts.
/// Makes authentication fail closed.
constexpr int zap_enforce_domain = 93;
/// While it is on, a frame of a few bytes can hold a whole receive buffer.
constexpr int zero_copy_receive = 10;

constexpr std::chrono::milliseconds time_for_a_goodbye{100};

/// libzmq aborts the process if it cannot get its descriptors or its two threads.
zmq::context_t make_context() {
  {
    std::array<Descriptor, 24> spare;
    for (Descriptor& descriptor : spare) {
      descriptor = Descriptor(eventfd(0, EFD_CLOEXEC));
      if (!descriptor) throw_errno("the process is short of descriptors");
    }
    start_guest_thread("poolscope", [] {}).join();
  }
  zmq::context_t context(1, 16);
  zmq_ctx_set(context.handle(), zero_copy_receive, 0);
  return context;
}

Gate::Id id_in(const std::string& route) {
  Gate::Id id = 0;
  std::memcpy(&id, route.data(), std::min(route.size(), sizeof id));
  return id;
}

void set_raw(zmq::socket_t& socket, int option, const void* value, std::size_t size) {
  if (zmq_setsockopt(socket.handle(), option, value, size) != 0) throw zmq::error_t();
}

}  // namespace

struct Endpoint::Sockets {
  explicit Sockets(std::function<bool(const Key&)> admit) : admits(std::move(admit)) {}

  std::function<bool(const Key&)> admits;
  zmq::context_t context = make_context();
  zmq::socket_t zap{context, zmq::socket_type::rep};
  zmq::socket_t router{context, zmq::socket_type::router};
  std::optional<SocketMonitor> monitor{std::in_place, context, router, ZMQ_EVENT_DISCONNECTED};
  Gate gate;

  void take_ends() {
    while (const auto event = monitor->next()) gate.ended(event->address);
  }

  /// Only between messages: libzmq aborts if a peer is disconnected while one of its is half read.
  void connect_and_disconnect() {
    const std::optional<Gate::Invitation> invitation = gate.invite();
    // libzmq knows an address by a pointer that it may have freed. Left until after a new
    // connection had taken that memory, the disconnect would end the new one.
    if (invitation) take_ends();
    for (const std::string& address : gate.take_spent_addresses()) {
      zmq_disconnect(router.handle(), address.c_str());
    }
    if (!invitation) return;
    set_raw(router, ZMQ_CONNECT_ROUTING_ID, &invitation->id, sizeof invitation->id);
    router.connect(invitation->address);
  }

  /// The frames are those of ZeroMQ RFC 27.
  bool answer_zap_request() {
    std::vector<zmq::message_t> request(1);
    if (!zap.recv(request.back(), zmq::recv_flags::dontwait)) return false;
    while (request.back().more() && zap.recv(request.emplace_back(), zmq::recv_flags::dontwait)) {
    }
    Key key{};
    const bool curve = request.size() == 7 && request[5].to_string_view() == "CURVE" &&
                       request[6].size() == key.size();
    if (curve) std::memcpy(key.data(), request[6].data(), key.size());
    const std::array<std::string, 6> reply{"1.0",
                                           request.size() > 1 ? request[1].to_string() : "",
                                           curve && admits(key) ? "200" : "400",
                                           "",
                                           to_text(key),
                                           ""};
    for (const std::string& frame : reply) {
      const auto more = &frame == &reply.back() ? zmq::send_flags::none : zmq::send_flags::sndmore;
      zap.send(zmq::buffer(frame), more | zmq::send_flags::dontwait);
    }
    return true;
  }
};

Endpoint::Endpoint(const Key& secret_key, std::function<bool(const Key&)> admits)
    : sockets_(std::make_unique<Sockets>(std::move(admits))) {
  sockets_->zap.set(zmq::sockopt::linger, 0);
  sockets_->zap.bind("inproc://zeromq.zap.01");

  zmq::socket_t& router = sockets_->router;
  const int yes = 1;
  router.set(zmq::sockopt::linger, static_cast<int>(time_for_a_goodbye.count()));
  router.set(zmq::sockopt::curve_server, true);
  set_raw(router, ZMQ_CURVE_SECRETKEY, secret_key.data(), secret_key.size());
  router.set(zmq::sockopt::zap_domain, "poolscope");
  set_raw(router, zap_enforce_domain, &yes, sizeof yes);
  router.set(zmq::sockopt::handshake_ivl,
             static_cast<int>(std::chrono::milliseconds(Gate::patience).count()));
  // CURVE adds 33 bytes to a frame.
  router.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(max_watcher_message_bytes) + 33);
  router.set(zmq::sockopt::rcvhwm, 64);
  router.set(zmq::sockopt::sndhwm, 256);
  router.set(zmq::sockopt::router_mandatory, true);
  // The gate's addresses serve once. With -1, libzmq would disconnect at a time of its own
  // choosing.
  router.set(zmq::sockopt::reconnect_ivl, 24 * 60 * 60 * 1000);
}

Endpoint::~Endpoint() {
  sockets_->monitor.reset();
  sockets_->router.close();
  sockets_->gate.flush(time_for_a_goodbye);
}

std::uint16_t Endpoint::adopt(Descriptor listener) {
  const std::uint16_t port = local_port_of(listener);
  sockets_->gate.listen(std::move(listener));
  return port;
}

void Endpoint::wait(int other_fd, Nanos at_most) {
  Gate& gate = sockets_->gate;
  std::array<zmq_pollitem_t, 5> items{{{sockets_->zap.handle(), 0, ZMQ_POLLIN, 0},
                                       {sockets_->monitor->socket().handle(), 0, ZMQ_POLLIN, 0},
                                       {sockets_->router.handle(), 0, ZMQ_POLLIN, 0},
                                       {nullptr, gate.fd(), ZMQ_POLLIN, 0},
                                       {nullptr, other_fd, ZMQ_POLLIN, 0}}};
  const auto timeout =
      std::chrono::ceil<std::chrono::milliseconds>(std::clamp(at_most, Nanos(), gate.rest()));
  if (zmq_poll(items.data(), items.size(), timeout.count()) < 0) return;
  for (int answered = 0; items[0].revents != 0 && answered < 16; ++answered) {
    if (!sockets_->answer_zap_request()) break;
  }
  if (items[1].revents != 0) sockets_->take_ends();
  gate.advance();
}

// The rest of the connections are for telling the next few why they are refused.
std::size_t Endpoint::most_watchers() const { return sockets_->gate.most_known() * 4 / 5; }

std::optional<Endpoint::Message> Endpoint::receive() {
  zmq::message_t route;
  zmq::message_t body;
  zmq::socket_t& router = sockets_->router;
  if (!router.recv(route, zmq::recv_flags::dontwait)) {
    sockets_->connect_and_disconnect();
    return std::nullopt;
  }
  if (!router.recv(body, zmq::recv_flags::dontwait)) return std::nullopt;
  const char* user_id = zmq_msg_gets(body.handle(), "User-Id");
  Message message{route.to_string(), parse_key(user_id == nullptr ? "" : user_id).value_or(Key{}),
                  body.to_string()};
  std::size_t frames = 1;
  std::size_t bytes = body.size();
  // Ours have one frame; emptied, this one is refused as malformed.
  for (; body.more() && router.recv(body, zmq::recv_flags::dontwait); ++frames) {
    bytes += body.size();
    message.bytes.clear();
  }
  sockets_->gate.delivered(id_in(message.route), frames, bytes);
  sockets_->connect_and_disconnect();
  return message;
}

Endpoint::Sent Endpoint::send(const std::string& route, const std::string& bytes) {
  if (!sockets_->gate.has_room(id_in(route))) return Sent::backlog_full;
  void* router = sockets_->router.handle();
  if (zmq_send(router, route.data(), route.size(), ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
    return errno == EHOSTUNREACH ? Sent::peer_gone : Sent::backlog_full;
  }
  zmq_send(router, bytes.data(), bytes.size(), ZMQ_DONTWAIT);
  sockets_->gate.queued(id_in(route), bytes.size());
  return Sent::yes;
}

}  // namespace poolscope
