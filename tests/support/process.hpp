#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "wire/files.hpp"

namespace poolscope::testing {

/// The path of a program of this build: "poolscopectl".
std::string program(const std::string& name);

/// A loopback port that was free a moment ago, from below the range that the kernel hands out.
std::uint16_t free_port();

/// A child process, killed when this is destroyed or the test's thread ends.
class Process {
 public:
  /// `environment` is laid over this process's: "NAME=value" sets, and "NAME" unsets.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  /// With SIGSTOP, it returns once the process has stopped.
  void signal(int number) const;
  void write_line(const std::string& line) const;
  void close_input() { input_ = {}; }

  /// All that it has printed so far.
  std::string out() const;
  std::string err() const;

  /// Waits for `text` on either stream, and returns its line from there on; empty if it never
  /// comes.
  std::string await_line(const std::string& text) const;

  bool has_ended();
  /// The exit status, 128 + a signal's number, or -1 if it does not end in time.
  int wait();

 private:
  Descriptor input_;
  Descriptor out_;
  Descriptor err_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

Finished run(const std::vector<std::string>& command,
             const std::vector<std::string>& environment = {});

/// Runs poolscopectl.
Finished ctl(std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

}  // namespace poolscope::testing
