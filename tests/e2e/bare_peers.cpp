#include "e2e/bare_peers.hpp"

#include <filesystem>

#include <fcntl.h>
#include <zmq.hpp>

#include "support/eventually.hpp"
#include "support/process.hpp"
#include "wire/announcement.hpp"
#include "wire/codec.hpp"

namespace poolscope::testing {
namespace {

Announcement first_live_in(const std::string& home) {
  for (const auto& file : std::filesystem::directory_iterator(home + "/run")) {
    if (file.path().extension() == announcement_suffix &&
        is_locked(Descriptor(open(file.path().c_str(), O_RDONLY | O_CLOEXEC)))) {
      return parse_announcement(read_file(file.path()).value()).value();
    }
  }
  throw std::runtime_error("no agent is announced");
}

void send_frames_on(zmq::socket_t& socket, int count, std::size_t bytes_each) {
  zmq::message_t shared(std::string(bytes_each, 'x'));
  while (--count >= 0) {
    zmq::message_t frame;
    frame.copy(shared);
    socket.send(frame, count == 0 ? zmq::send_flags::none : zmq::send_flags::sndmore);
  }
}

}  // namespace

struct BareAgent::Socket {
  zmq::context_t context;
  zmq::socket_t router{context, zmq::socket_type::router};
};

BareAgent::BareAgent() : socket_(std::make_unique<Socket>()) {
  const KeyPair keys = make_key_pair();
  const HostPort where{"127.0.0.1", free_port()};
  zmq::socket_t& router = socket_->router;
  router.set(zmq::sockopt::curve_server, true);
  zmq_setsockopt(router.handle(), ZMQ_CURVE_SECRETKEY, keys.secret_key.data(), sizeof(Key));
  router.set(zmq::sockopt::linger, 1000);
  router.set(zmq::sockopt::rcvtimeo, static_cast<int>(long_wait.count() * 1000));
  router.bind("tcp://" + to_string(where));
  address_ = to_string(Address{where, keys.public_key});
}

BareAgent::~BareAgent() = default;

void BareAgent::answer_with_frames(int count, std::size_t bytes_each) {
  zmq::message_t route;
  zmq::message_t body;
  if (!socket_->router.recv(route) || !socket_->router.recv(body)) {
    throw std::runtime_error("no watcher spoke");
  }
  socket_->router.send(route, zmq::send_flags::sndmore);
  send_frames_on(socket_->router, count, bytes_each);
}

struct BareWatcher::Socket {
  zmq::context_t context;
  zmq::socket_t dealer{context, zmq::socket_type::dealer};
};

BareWatcher::BareWatcher(const std::string& home, std::uint16_t only_through)
    : socket_(std::make_unique<Socket>()) {
  const Announcement agent = first_live_in(home);
  const KeyPair keys = key_pair_of(agent.client_secret);
  zmq::socket_t& dealer = socket_->dealer;
  zmq_setsockopt(dealer.handle(), ZMQ_CURVE_SERVERKEY, agent.server_key.data(), sizeof(Key));
  zmq_setsockopt(dealer.handle(), ZMQ_CURVE_PUBLICKEY, keys.public_key.data(), sizeof(Key));
  zmq_setsockopt(dealer.handle(), ZMQ_CURVE_SECRETKEY, keys.secret_key.data(), sizeof(Key));
  dealer.set(zmq::sockopt::linger, 0);
  dealer.set(zmq::sockopt::rcvhwm, 16);
  dealer.set(zmq::sockopt::rcvbuf, 4096);
  dealer.set(zmq::sockopt::rcvtimeo, static_cast<int>(long_wait.count() * 1000));
  if (only_through != 0) dealer.set(zmq::sockopt::reconnect_ivl, -1);
  port_ = only_through != 0 ? only_through : agent.port;
  dealer.connect("tcp://127.0.0.1:" + std::to_string(port_));
}

BareWatcher::~BareWatcher() = default;

void BareWatcher::send_bytes(const std::string& bytes) {
  socket_->dealer.send(zmq::buffer(bytes), zmq::send_flags::none);
}

void BareWatcher::send_frames(int count, std::size_t bytes_each) {
  send_frames_on(socket_->dealer, count, bytes_each);
}

void BareWatcher::send(const WatcherMessage& message) { send_bytes(encode(message)); }

AgentMessage BareWatcher::receive() {
  zmq::message_t bytes;
  if (!socket_->dealer.recv(bytes)) throw std::runtime_error("the agent sent nothing");
  return decode_agent_message(bytes.to_string_view());
}

Command BareWatcher::command_for_max(std::int64_t max) {
  send(Subscribe{});
  const Report report = next<Report>();
  for (const PoolSample& sample : report.pools) {
    if (sample.name == "orders" && sample.state) revision_ = sample.state->revision;
  }
  return {.id = random_id(),
          .run_id = report.agent.run_id,
          .pool = "orders",
          .expires = report.clock + long_wait,
          .change = {.revision = revision_, .values = {.max = max}}};
}

}  // namespace poolscope::testing
