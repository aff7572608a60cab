#include "core/links/socket_channel.hpp"

#include <cerrno>
#include <future>

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/resource.h>
#include <zmq.hpp>

#include "wire/codec.hpp"
#include "wire/socket_monitor.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

constexpr int most_queued_messages = 64;
constexpr int watched_events =
    ZMQ_EVENT_CONNECTED | ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED |
    ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL |
    ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH;

/// An agent takes four descriptors, so the usual soft limit would stop at 250 of them.
void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 65'536));
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::uint64_t bytes_received_on(int connection) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(connection, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_bytes_received;
}

}  // namespace

struct SocketContext::Impl {
  zmq::context_t context{1, 16'384};
};

SocketContext::SocketContext(const Descriptor& network_namespace)
    : impl_(std::make_unique<Impl>()) {
  raise_descriptor_limit();
  if (!network_namespace) return;
  // The first socket starts the I/O thread, which inherits the namespace and makes all connections.
  std::async(std::launch::async, [&] {
    if (setns(network_namespace.get(), CLONE_NEWNET) != 0) {
      throw_errno("cannot enter the agent's network namespace");
    }
    const zmq::socket_t first(impl_->context, zmq::socket_type::pair);
  }).get();
}

SocketContext::~SocketContext() = default;

struct SocketChannel::Sockets {
  zmq::socket_t dealer;
  std::optional<SocketMonitor> monitor{};
  std::optional<Reactor::Watch> messages{};
  std::optional<Reactor::Watch> events{};
  /// ZeroMQ's descriptor, as the monitor last told.
  int connection = -1;
  std::uint64_t delivered_bytes = 0;
};

SocketChannel::SocketChannel(Reactor& reactor, std::shared_ptr<SocketContext> context,
                             ChannelListener& listener, const std::string& source, Route route)
    : reactor_(reactor),
      context_(std::move(context)),
      listener_(listener),
      route_(std::move(route)) {
  listener_.opened(*this, {source, to_string(route_.address), route_.announced});
  restart();
}

SocketChannel::~SocketChannel() { listener_.closed(*this); }

void SocketChannel::restart() {
  close();
  accepted_ = false;
  retry_at_.reset();
  try {
    zmq::context_t& context = context_->impl_->context;
    auto sockets = std::make_unique<Sockets>(zmq::socket_t(context, zmq::socket_type::dealer));
    zmq::socket_t& dealer = sockets->dealer;
    const KeyPair keys = key_pair_of(route_.client_secret);
    for (const auto& [option, key] : {std::pair{ZMQ_CURVE_SERVERKEY, route_.address.server_key},
                                      std::pair{ZMQ_CURVE_PUBLICKEY, keys.public_key},
                                      std::pair{ZMQ_CURVE_SECRETKEY, keys.secret_key}}) {
      if (zmq_setsockopt(dealer.handle(), option, key.data(), key.size()) != 0) {
        throw zmq::error_t();
      }
    }
    dealer.set(zmq::sockopt::linger, 0);
    dealer.set(zmq::sockopt::ipv6, route_.address.where.host.find(':') != std::string::npos);
    dealer.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(max_agent_message_bytes));
    dealer.set(zmq::sockopt::rcvhwm, most_queued_messages);
    dealer.set(zmq::sockopt::reconnect_ivl, 250);
    dealer.set(zmq::sockopt::reconnect_ivl_max, 1000);
    dealer.set(zmq::sockopt::connect_timeout, 2500);
    dealer.set(zmq::sockopt::handshake_ivl, 2500);
    sockets->monitor.emplace(context, dealer, watched_events);
    sockets->events.emplace(reactor_, sockets->monitor->socket().get(zmq::sockopt::fd),
                            [this] { take_events(); });
    sockets->events->poke();
    sockets->messages.emplace(reactor_, dealer.get(zmq::sockopt::fd), [this] { take_message(); });
    dealer.connect("tcp://" + to_string(route_.address.where));
    sockets->messages->poke();
    sockets_ = std::move(sockets);
  } catch (const std::exception& error) {
    listener_.changed(*this, LinkState::connecting,
                      std::string("cannot open a socket: ") + error.what());
  }
}

void SocketChannel::tick(SteadyTime now) {
  if (retry_at_ && now >= *retry_at_) restart();
  if (!is_swamped()) return;
  // The descriptor may have become another connection's.
  take_events();
  if (!is_swamped()) return;
  cut_off("the agent sent a message longer than " + std::to_string(max_agent_message_bytes >> 20U) +
          " MiB");
}

/// ZeroMQ bounds a frame, but collects those of one message without end.
bool SocketChannel::is_swamped() const {
  return connected_ && bytes_received_on(sockets_->connection) >
                           sockets_->delivered_bytes + 2 * max_agent_message_bytes;
}

void SocketChannel::close() {
  sockets_.reset();
  connected_ = false;
}

/// Its link starts it again, after some seconds of silence.
void SocketChannel::cut_off(const std::string& reason) {
  close();
  listener_.changed(*this, LinkState::refused, reason);
}

bool SocketChannel::send(const std::string& message) {
  if (!connected_) return false;
  // The descriptor signals only edges, and a send may swallow one.
  sockets_->messages->poke();
  return zmq_send(sockets_->dealer.handle(), message.data(), message.size(), ZMQ_DONTWAIT) >= 0;
}

bool SocketChannel::take_message() {
  zmq::message_t message;
  if (!sockets_ || !sockets_->dealer.recv(message, zmq::recv_flags::dontwait)) return false;
  if (message.more()) {
    cut_off("the agent sent a malformed message: it has more than one frame");
    return false;
  }
  // One at a time, so that one agent cannot keep the others waiting.
  sockets_->messages->poke();
  sockets_->delivered_bytes += message.size() + most_frame_overhead;
  listener_.received(*this, message.to_string_view());
  return true;
}

void SocketChannel::take_events() {
  while (const auto event = sockets_ ? sockets_->monitor->next() : std::nullopt) {
    if (event->kind == ZMQ_EVENT_CONNECTED) sockets_->connection = event->value;
    if (event->kind == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      connected_ = true;
      listener_.connected(*this);
    } else if (event->kind == ZMQ_EVENT_DISCONNECTED && connected_) {
      end_connection();
    } else if (!route_.refusal_hint.empty()) {
      explain_failure(event->kind, event->value);
    }
  }
}

/// What came last may be a goodbye, so it is read. What was not sent goes with the socket.
/// ZMQ_IMMEDIATE would drop both.
void SocketChannel::end_connection() {
  for (int taken = 0; taken < 2 * most_queued_messages && take_message(); ++taken) {
  }
  if (!sockets_) return;
  close();
  retry_at_ = std::chrono::steady_clock::now();
  if (route_.refusal_hint.empty()) return;
  listener_.changed(*this, LinkState::connecting,
                    "the connection to " + to_string(route_.address.where) + " was closed");
}

void SocketChannel::explain_failure(int kind, int value) {
  const std::string where = to_string(route_.address.where);
  const auto fail = [this](LinkState state, const std::string& detail) {
    listener_.changed(*this, state, detail);
  };
  switch (kind) {
    case ZMQ_EVENT_CONNECTED: accepted_ = true; break;
    case ZMQ_EVENT_CONNECT_RETRIED:
      if (std::exchange(accepted_, false)) break;
      fail(LinkState::connecting, "nothing accepts connections at " + where +
                                      ". Check the address, POOLSCOPE_LISTEN and any firewall");
      break;
    case ZMQ_EVENT_HANDSHAKE_FAILED_AUTH:
      fail(LinkState::refused, route_.refusal_hint);
      retry_at_ = std::chrono::steady_clock::now() + 400ms;
      break;
    case ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL:
      fail(LinkState::refused, "what answers at " + where + " is not a Poolscope agent");
      break;
    case ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL:
      if (retry_at_) break;
      if (value == EAGAIN) {
        fail(LinkState::connecting, where + " accepts connections, but does not answer");
      } else {
        fail(LinkState::refused,
             where +
                 " ended the handshake. The key in the address is not that agent's key, or "
                 "it is not an agent");
      }
      break;
    default: break;
  }
}

}  // namespace poolscope
