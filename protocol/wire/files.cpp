#include "wire/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire/keys.hpp"

namespace poolscope {

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

std::string read_all(const Descriptor& file, const std::string& path, std::size_t max_bytes) {
  std::string bytes;
  std::array<char, 16384> buffer{};
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
    if (size < 0) throw_errno("cannot read " + path);
    if (size == 0) return bytes;
    bytes.append(buffer.data(), static_cast<std::size_t>(size));
    if (bytes.size() > max_bytes) {
      errno = EFBIG;
      throw_errno(fmt::format("{} is longer than {} bytes", path, max_bytes));
    }
  }
}

Descriptor open_to_read(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno != ENOENT && errno != ENOTDIR) throw_errno("cannot read " + path);
  return file;
}

std::optional<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const Descriptor file = open_to_read(path);
  if (!file) return std::nullopt;
  return read_all(file, path, max_bytes);
}

void write_all(const Descriptor& file, const std::string& path, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(file.get(), &bytes.front(), bytes.size()));
    if (size < 0) throw_errno("cannot write " + path);
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

void make_folders(const std::string& path) {
  if (path.empty() || mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno == ENOENT) {
    make_folders(folder_of(path));
    if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return;
  }
  throw_errno("cannot make the folder " + path);
}

void write_file(const std::string& path, std::string_view bytes, IfExists if_exists) {
  write_file_in_parts(path, [bytes](const WriteBytes& write) { write(bytes); }, if_exists);
}

void write_file_in_parts(const std::string& path,
                         const std::function<void(const WriteBytes&)>& produce,
                         IfExists if_exists) {
  make_folders(folder_of(path));
  const std::string draft = fmt::format("{}.{}.tmp", path, id_to_text(random_id()));
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_errno("cannot write " + path);
  try {
    produce([&](std::string_view part) { write_all(file, path, part); });
    if (fdatasync(file.get()) != 0) throw_errno("cannot write " + path);
    const bool placed = if_exists == IfExists::replace
                            ? rename(draft.c_str(), path.c_str()) == 0
                            : link(draft.c_str(), path.c_str()) == 0 || errno == EEXIST;
    if (!placed) throw_errno("cannot write " + path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  unlink(draft.c_str());
}

std::string file_name_for(std::string_view name) {
  constexpr std::size_t longest = 180;
  std::string result;
  std::uint64_t fnv_hash = 0xcbf29ce484222325;
  for (const char c : name) {
    const bool escaped = c == '/' || c == '%' || (c == '.' && result.empty());
    result += escaped ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
    fnv_hash = (fnv_hash ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  }
  return result.size() <= longest ? result : "%" + id_to_text(fnv_hash);
}

}  // namespace poolscope
