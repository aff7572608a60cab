#include "control/line_reader.hpp"

#include <array>
#include <cerrno>

#include <unistd.h>

namespace poolscope {

std::optional<std::string_view> LineReader::next() {
  std::size_t length = 0;
  do {
    const std::size_t newline = buffer_.find('\n', taken_ + length);
    length = (newline == std::string::npos ? buffer_.size() : newline + 1) - taken_;
    if (newline != std::string::npos) break;
  } while (read_more());
  if (length == 0) return std::nullopt;
  return std::string_view(buffer_).substr(std::exchange(taken_, taken_ + length), length);
}

void LineReader::seek(std::size_t offset) {
  if (offset < buffer_offset_ || offset > buffer_offset_ + buffer_.size()) {
    buffer_.clear();
    buffer_offset_ = offset;
  }
  taken_ = offset - buffer_offset_;
}

bool LineReader::read_more() {
  if (!file_) return false;
  buffer_.erase(0, taken_);
  buffer_offset_ += std::exchange(taken_, 0);
  if (buffer_.size() > longest_line) {
    errno = EFBIG;
    throw_errno(path_ + " has a line longer than " + std::to_string(longest_line) + " bytes");
  }
  std::array<char, 8192> bytes{};
  const auto end = static_cast<off_t>(buffer_offset_ + buffer_.size());
  const ssize_t size = TEMP_FAILURE_RETRY(pread(file_.get(), bytes.data(), bytes.size(), end));
  if (size < 0) throw_errno("cannot read " + path_);
  buffer_.append(bytes.data(), static_cast<std::size_t>(size));
  return size > 0;
}

}  // namespace poolscope
