// A host that does what embedded libraries dread, named by its argument. It prints "ready", goes on
// after a line of input, and exits with 0 only if every call of its own worked.

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <poolscope/poolscope.hpp>

namespace {

using namespace poolscope;
using namespace std::chrono_literals;

void require(bool condition, const char* what) {
  if (condition) return;
  std::cerr << "failed: " << what << '\n';
  std::_Exit(1);
}

void pause_at(const std::string& word) {
  std::cout << word << '\n' << std::flush;
  char input = 0;
  while (read(STDIN_FILENO, &input, 1) != 0 && input != '\n') {
  }
}

struct Service {
  ThreadPool pool{"orders", {.core = 2, .max = 4}};
  Agent agent{{.app = "shop"}};

  Service() { agent.publish(pool); }
  void work() {
    require(pool.submit([] { return 42; }).get() == 42, "a task");
  }
};

void limit_descriptors(rlim_t count) {
  const rlimit limit{count, count};
  require(setrlimit(RLIMIT_NOFILE, &limit) == 0, "setrlimit");
}

std::vector<int> take_all_descriptors() {
  std::vector<int> taken;
  while (taken.emplace_back(dup(STDOUT_FILENO)) >= 0) {
  }
  taken.pop_back();
  return taken;
}

void exhaust_descriptors() {
  limit_descriptors(128);
  std::vector<int> taken = take_all_descriptors();
  // Every number of free ones, from none to enough.
  for (bool started = false; !started; taken.pop_back()) {
    Service service;
    service.work();
    started = service.agent.running();
    close(taken.back());
  }
  for (const int descriptor : taken) close(descriptor);

  Service service;
  taken = take_all_descriptors();
  pause_at("ready");
  service.work();
  for (const int descriptor : taken) close(descriptor);
  pause_at("freed");
}

void fork_children() {
  std::optional<Service> service(std::in_place);
  service->work();
  for (int round = 0; round < 30; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      if (round % 3 == 0) execlp("true", "true", nullptr);
      if (round % 3 == 1) service.reset();
      std::exit(0);
    }
    int status = 1;
    require(waitpid(child, &status, 0) == child && status == 0, "a child's exit");
    service->work();
  }
  pause_at("ready");
  if (fork() == 0) {
    pause_at("orphaned");
  }
  std::_Exit(0);
}

void exit_with_work_in_flight() {
  Service service;
  for (int i = 0; i < 100; ++i) {
    require(service.pool.post([] { std::this_thread::sleep_for(1h); }), "post");
  }
  pause_at("ready");
  std::exit(0);
}

void use_static_lifetimes() {
  // In both orders, since either may be destroyed first.
  static Agent agent({.app = "shop"});
  static ThreadPool pool("orders");
  static ThreadPool earlier("mail");
  static Agent later({.app = "post"});
  agent.publish(pool);
  later.publish(earlier);
  pause_at("ready");
  require(pool.post([] { std::cout << "drained\n"; }), "post");
}

void take_a_storm_of_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) {};
  sigaction(SIGALRM, &action, nullptr);
  const itimerval often{{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &often, nullptr);
  for (int i = 0; i < 10; ++i) Service().work();
  Service service;
  pause_at("ready");
  service.work();
}

void use_descriptors_under_a_low_limit() {
  limit_descriptors(64);
  Service service;
  const std::jthread user([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      int ends[2];
      char byte = 0;
      require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "socketpair");
      require(write(ends[0], &byte, 1) == 1 && read(ends[1], &byte, 1) == 1, "its own socket");
      require(close(ends[0]) == 0 && close(ends[1]) == 0, "close");
      std::this_thread::sleep_for(50us);
    }
  });
  pause_at("ready");
}

void churn_pools() {
  Service service;
  for (int round = 1; round <= 10'000; ++round) {
    ThreadPool pool("job-" + std::to_string(round), {.core = 1});
    require(service.agent.publish(pool) && pool.post([] {}), "publish and post");
    if (round == 2'000) pause_at("ready");
  }
  pause_at("churned");
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> habits{{"descriptors", exhaust_descriptors},
                                                 {"fork", fork_children},
                                                 {"exit", exit_with_work_in_flight},
                                                 {"static", use_static_lifetimes},
                                                 {"signals", take_a_storm_of_signals},
                                                 {"low-limit", use_descriptors_under_a_low_limit},
                                                 {"churn", churn_pools}};
  require(argc == 2, "one argument");
  habits.at(argv[1])();
}
