#pragma once

#include <memory>
#include <string>

#include "core/links/channel.hpp"
#include "core/links/reactor.hpp"
#include "wire/address.hpp"

namespace poolscope {

/// The ZeroMQ context that channels share. Its connections are made in one network namespace.
class SocketContext {
 public:
  /// In this thread's namespace, or in the one that `network_namespace` is open on.
  explicit SocketContext(const Descriptor& network_namespace = {});
  ~SocketContext();

 private:
  friend class SocketChannel;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// A DEALER with CURVE, to one IP address.
class SocketChannel final : public Channel {
 public:
  struct Route {
    Address address{};
    Key client_secret{};
    /// What to say if the agent refuses our key. If empty, failures are not explained.
    std::string refusal_hint{};
    std::optional<InstanceKey> announced{};
  };

  SocketChannel(Reactor& reactor, std::shared_ptr<SocketContext> context, ChannelListener& listener,
                const std::string& source, Route route);
  ~SocketChannel() override;

  bool send(const std::string& message) override;
  void restart() override;

  bool is_connected() const { return connected_; }
  /// Connects again after a refusal or an end, and cuts off an endless message.
  void tick(SteadyTime now);

 private:
  struct Sockets;

  bool take_message();
  void take_events();
  void explain_failure(int kind, int value);
  void end_connection();
  bool is_swamped() const;
  void cut_off(const std::string& reason);
  void close();

  Reactor& reactor_;
  std::shared_ptr<SocketContext> context_;
  ChannelListener& listener_;
  Route route_;
  std::unique_ptr<Sockets> sockets_;
  bool connected_ = false;
  /// Whether the latest attempt got through TCP.
  bool accepted_ = false;
  std::optional<SteadyTime> retry_at_;
};

}  // namespace poolscope
