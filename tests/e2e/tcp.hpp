#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <thread>

#include "wire/files.hpp"

namespace poolscope::testing {

/// To a loopback port. It does not block.
Descriptor connection_to(std::uint16_t port, const std::string& first_words = "");

/// Forwards a loopback port, delaying the bytes each way.
class SlowLink {
 public:
  SlowLink(std::uint16_t to, std::chrono::milliseconds delay);
  ~SlowLink();

  std::uint16_t port() const { return port_; }

 private:
  std::uint16_t port_;
  Descriptor listener_;
  std::jthread acceptor_;
};

}  // namespace poolscope::testing
