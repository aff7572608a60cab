#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "poolscope_generated.h"

namespace poolscope {

/// Throws BadInput.
[[noreturn]] void malformed(const std::string& what);

/// A message whose structure and version have been checked, copied so that it is aligned.
class Received {
 public:
  /// Takes untrusted bytes, and throws BadInput.
  Received(std::string_view bytes, std::size_t max_bytes);

  const fb::Envelope* operator->() const { return fb::GetEnvelope(bytes_.data()); }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace poolscope
