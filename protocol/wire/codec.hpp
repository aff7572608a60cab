#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/bad_input.hpp"
#include "model/messages.hpp"

namespace poolscope {

inline constexpr std::uint32_t protocol_version = 1;

inline constexpr std::size_t max_watcher_message_bytes = std::size_t{64} << 10U;
inline constexpr std::size_t max_agent_message_bytes = std::size_t{32} << 20U;
/// What ZMTP and CURVE add to a frame on the wire.
inline constexpr std::size_t most_frame_overhead = 9 + 33;
inline constexpr std::size_t max_reason_bytes = 1024;

/// Both ends send something this often.
inline constexpr std::chrono::seconds heartbeat_interval{1};
/// A watcher that has been silent this long gets no more samples.
inline constexpr std::chrono::seconds lease_length{5};

struct VersionMismatch : BadInput {
  explicit VersionMismatch(std::uint32_t other);

  std::uint32_t theirs;
};

std::string encode(const WatcherMessage& message);
std::string encode(const AgentMessage& message);

/// An `Answer` that refers to what the agent keeps. A copy would take megabytes of the host's heap.
struct AnswerView {
  std::uint64_t id = 0;
  std::vector<const AuditEntry*> log{};
  /// Slices as `pack` makes them, end to end.
  std::string packed_past{};
};
std::string encode_answer(const AnswerView& answer);

// These take untrusted bytes, and throw BadInput. All text that they return is `printable`.

WatcherMessage decode_watcher_message(std::string_view bytes);
AgentMessage decode_agent_message(std::string_view bytes);

}  // namespace poolscope
