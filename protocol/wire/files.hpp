#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace poolscope {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// These throw std::system_error, whose text names the file and the cause.

[[noreturn]] void throw_errno(const std::string& what);

/// Empty if there is no such file.
Descriptor open_to_read(const std::string& path);

/// Empty if there is no such file. A file longer than `max_bytes` is an error.
std::optional<std::string> read_file(const std::string& path, std::size_t max_bytes = 1 << 20);
std::string read_all(const Descriptor& file, const std::string& path, std::size_t max_bytes);
void write_all(const Descriptor& file, const std::string& path, std::string_view bytes);

/// Empty for a bare file name.
std::string folder_of(const std::string& path);

/// Makes a folder and its parents, private to this user.
void make_folders(const std::string& path);

enum class IfExists { replace, keep };

/// Writes a file private to this user, so that readers and crashes see all of it or none.
void write_file(const std::string& path, std::string_view bytes,
                IfExists if_exists = IfExists::replace);

using WriteBytes = std::function<void(std::string_view)>;

/// The same, for content that `produce` makes a part at a time.
void write_file_in_parts(const std::string& path,
                         const std::function<void(const WriteBytes&)>& produce,
                         IfExists if_exists = IfExists::replace);

/// A name as one component of a path. Different names stay different.
std::string file_name_for(std::string_view name);

}  // namespace poolscope
