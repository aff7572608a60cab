#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace poolscope {

// The list that the console and poolscopectl share, one source a line. It holds no secret. All
// throw BadInput or std::system_error.

std::string saved_connections_path();
/// `path` is for the error, which names the line.
std::vector<std::string> parse_connections(std::string_view file, const std::string& path);

std::vector<std::string> saved_connections();
/// Both return false if there was nothing to do.
bool save_connection(const std::string& source);
bool remove_saved_connection(const std::string& source);

/// Saves all or none, and returns whether each was new.
std::vector<bool> save_connections(const std::vector<std::string>& sources);

}  // namespace poolscope
