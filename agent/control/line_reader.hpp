#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "wire/files.hpp"

namespace poolscope {

/// Reads a file a line at a time, so that the host's heap never holds all of it. Every call may
/// throw std::system_error.
class LineReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{16} << 20U;

  /// A missing file has no lines.
  explicit LineReader(std::string path) : path_(std::move(path)), file_(open_to_read(path_)) {}

  /// With its newline, if it has one. It is valid until the next call.
  std::optional<std::string_view> next();

  /// Where the next line starts.
  std::size_t offset() const { return buffer_offset_ + taken_; }
  void seek(std::size_t offset);

 private:
  bool read_more();

  std::string path_;
  Descriptor file_;
  std::string buffer_;
  std::size_t buffer_offset_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace poolscope
