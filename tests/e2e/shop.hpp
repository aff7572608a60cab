#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/eventually.hpp"
#include "support/matchers.hpp"
#include "support/process.hpp"
#include "support/temp_home.hpp"
#include "wire/json.hpp"

namespace poolscope::testing {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A `test_host` that is ready.
class Shop : public Process {
 public:
  explicit Shop(const Words& environment = {}, const Words& command = {program("test_host")})
      : Process(command, environment) {
    EXPECT_TRUE(eventually([this] { return out().starts_with("ready\n"); })) << err();
  }

  void tell(const std::string& command) {
    write_line(command);
    EXPECT_NE(await_line("done " + std::to_string(++commands_)), "") << command << ": " << err();
  }

  std::string address() const { return await_line("poolscope://"); }

  /// A figure of /proc/PID/status.
  long figure(const std::string& name) const {
    const std::string status = read_file(proc("status")).value();
    return std::stol(status.substr(status.find(name + ":") + name.size() + 1));
  }

  std::ptrdiff_t descriptors() const {
    return std::distance(std::filesystem::directory_iterator(proc("fd")), {});
  }

  /// Whether none of its threads wants the CPU.
  bool is_asleep() const {
    return std::ranges::none_of(
        std::filesystem::directory_iterator(proc("task")), [](const auto& thread) {
          return read_file(thread.path() / "stat").value_or("").find(") R ") != std::string::npos;
        });
  }

 private:
  std::string proc(const std::string& file) const {
    return "/proc/" + std::to_string(pid()) + "/" + file;
  }

  int commands_ = 0;
};

/// Null if it printed none.
inline Json json_of(const Finished& finished) {
  const Json json = Json::parse(finished.out, nullptr, false);
  return json.is_discarded() ? Json() : json;
}

/// What `list --json` gives for one pool; null if it is not found.
inline Json listed(const std::string& target = "shop/orders", const Words& options = {}) {
  return json_of(ctl(Words{"list", target, "--json"} + options))[0];
}

inline Json max_of(const std::string& target = "shop/orders") {
  return listed(target)["settings"]["max"];
}

inline ::testing::AssertionResult succeeds(const Finished& finished) {
  if (finished.status == 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << finished.status << ": " << finished.err;
}

inline ::testing::AssertionResult fails(const Finished& finished, int status,
                                        const std::string& text) {
  if (finished.status == status && finished.err.find(text) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "status " << finished.status << ": " << finished.err;
}

}  // namespace poolscope::testing
