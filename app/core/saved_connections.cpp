#include "core/saved_connections.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "core/fleet.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/files.hpp"
#include "wire/paths.hpp"

namespace poolscope {
namespace {

/// Keeps the console and poolscopectl from losing each other's edits.
Descriptor lock_folder() {
  const std::string folder = config_folder();
  make_folders(folder);
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) throw_errno("cannot lock " + folder);
  return lock;
}

/// Through a symbolic link, for a list that is kept among dotfiles.
void write_list(const std::string& text) {
  write_file(std::filesystem::weakly_canonical(saved_connections_path()), text);
}

}  // namespace

std::string saved_connections_path() { return config_folder() + "/connections"; }

std::vector<std::string> parse_connections(std::string_view file, const std::string& path) {
  std::vector<std::string> sources;
  for (const auto& [number, text] : typed_lines(file)) {
    try {
      std::string source = checked_source(text);
      if (std::ranges::count(sources, source) == 0) sources.push_back(std::move(source));
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}, line {}: {}", path, number, error.what()));
    }
  }
  return sources;
}

std::vector<std::string> saved_connections() {
  const std::string path = saved_connections_path();
  return parse_connections(read_file(path).value_or(""), path);
}

std::vector<bool> save_connections(const std::vector<std::string>& sources) {
  const Descriptor lock = lock_folder();
  const std::vector<std::string> before = saved_connections();
  std::set<std::string> saved(before.begin(), before.end());
  std::string file = read_file(saved_connections_path()).value_or("");
  if (!file.empty() && !file.ends_with('\n')) file += '\n';
  std::vector<bool> are_new;
  for (const std::string& source : sources) {
    const auto [checked, is_new] = saved.insert(checked_source(source));
    if (is_new) file += *checked + "\n";
    are_new.push_back(is_new);
  }
  if (saved.size() > before.size()) write_list(file);
  return are_new;
}

bool save_connection(const std::string& source) { return save_connections({source}).front(); }

bool remove_saved_connection(const std::string& source) {
  const std::string checked = checked_source(source);
  const Descriptor lock = lock_folder();
  if (std::ranges::count(saved_connections(), checked) == 0) return false;
  const std::string file = read_file(saved_connections_path()).value_or("");
  // The other lines stay as they were typed, with their comments.
  std::string kept;
  std::size_t from = 0;
  for (const auto& [number, text] : typed_lines(file)) {
    if (checked_source(text) != checked) continue;
    const auto start = static_cast<std::size_t>(text.data() - file.data());
    kept += file.substr(from, start - from);
    from = std::min(file.find_first_not_of("\r\n", file.find_first_of("\r\n", start)), file.size());
  }
  write_list(kept + file.substr(from));
  return true;
}

}  // namespace poolscope
