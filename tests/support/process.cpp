#include "support/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/eventually.hpp"
#include "wire/keys.hpp"

namespace poolscope::testing {
namespace {

/// A file in memory, so that a child never blocks on its output.
Descriptor capture_file() {
  Descriptor file(memfd_create("output", MFD_CLOEXEC));
  if (!file || fcntl(file.get(), F_SETFL, O_APPEND) != 0) throw_errno("cannot capture output");
  return file;
}

std::string contents_of(const Descriptor& file) {
  const std::string path = "/proc/self/fd/" + std::to_string(file.get());
  return read_file(path, std::size_t{1} << 30U).value_or("");
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    std::erase_if(variables, [&](const std::string& old) { return old.starts_with(prefix); });
    if (change.starts_with(prefix)) variables.push_back(change);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string program(const std::string& name) { return POOLSCOPE_BIN_DIR "/" + name; }

std::uint16_t free_port() {
  while (true) {
    const auto port = static_cast<std::uint16_t>(12'000 + random_id() / 2 % 20'000);
    const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    if (!probe) throw_errno("cannot make a socket");
    if (bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
      return port;
    }
  }
}

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment)
    : out_(capture_file()), err_(capture_file()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_errno("no pipe");
  const Descriptor childs_input(ends[0]);
  input_ = Descriptor(ends[1]);
  std::vector<std::string> words = command;
  std::vector<std::string> variables = environment_with(environment);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);

  pid_ = fork();
  if (pid_ < 0) throw_errno("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(childs_input.get(), STDIN_FILENO);
  dup2(out_.get(), STDOUT_FILENO);
  dup2(err_.get(), STDERR_FILENO);
  execvpe(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  if (!status_) waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
  // Its other threads run on until one of them has taken the signal.
  siginfo_t stopped{};
  if (number == SIGSTOP)
    waitid(P_PID, static_cast<id_t>(pid_), &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

void Process::write_line(const std::string& line) const {
  send(input_.get(), (line + "\n").data(), line.size() + 1, MSG_NOSIGNAL);
}

std::string Process::out() const { return contents_of(out_); }
std::string Process::err() const { return contents_of(err_); }

std::string Process::await_line(const std::string& text) const {
  std::string line;
  const auto appeared = [&] {
    for (const std::string& printed : {out(), err()}) {
      const std::size_t start = printed.find(text);
      const std::size_t end = printed.find('\n', start);
      if (end != std::string::npos) line = printed.substr(start, end - start);
    }
    return !line.empty();
  };
  return eventually(appeared) ? line : "";
}

bool Process::has_ended() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

int Process::wait() {
  return eventually([this] { return has_ended(); }) ? *status_ : -1;
}

Finished run(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  Process process(command, environment);
  process.close_input();
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

Finished ctl(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), program("poolscopectl"));
  return run(arguments, environment);
}

}  // namespace poolscope::testing
