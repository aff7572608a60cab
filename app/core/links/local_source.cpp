#include "core/links/local_source.hpp"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

#include "wire/paths.hpp"

namespace poolscope {

using namespace std::chrono_literals;

LocalSource::LocalSource(Reactor& reactor, std::shared_ptr<SocketContext> context,
                         ChannelListener& listener, Target scope, int only_pid)
    : reactor_(reactor),
      context_(std::move(context)),
      listener_(listener),
      scope_(std::move(scope)),
      only_pid_(only_pid),
      sees_everyone_(geteuid() == 0 && environment("POOLSCOPE_HOME").empty()),
      folders_(discovery_folders()) {
  tick(std::chrono::steady_clock::now());
}

void LocalSource::tick(SteadyTime now) {
  for (const auto& [secret, found] : found_) found.channel->tick(now);
  Sightings sightings = look(now);
  // Before any is followed, since a new process may have taken a dead one's name.
  end_the_dead();
  for (const auto& [secret, found] : found_) {
    for (const std::string& path : found.paths) sightings.erase(path);
  }
  for (const auto& [path, pid] : sightings) follow(path, pid);
}

Sightings LocalSource::look(SteadyTime now) {
  if (only_pid_ != 0) return sightings_in_process(only_pid_);
  Sightings sightings = sightings_in_own_folders(folders_);
  if (sees_everyone_ && now >= next_process_scan_) {
    for (const int pid : processes_with_agents()) sightings.merge(sightings_in_process(pid));
    // On a machine with very many threads or open files, scanning still takes only 1% of a core.
    const Nanos took = std::chrono::steady_clock::now() - now;
    next_process_scan_ = now + std::clamp<Nanos>(100 * took, 700ms, 10s);
  }
  return sightings;
}

void LocalSource::end_the_dead() {
  // A channel stays for one more tick, in case a goodbye is still on its way.
  std::erase_if(found_, [](const auto& entry) { return entry.second.ended; });
  std::erase_if(other_networks_, [](const auto& entry) { return entry.second.expired(); });
  for (auto& [secret, found] : found_) {
    const auto still_announces = [&wanted = secret](const std::string& path) {
      const auto announcement = read_live_announcement(path);
      return announcement && announcement->client_secret == wanted;
    };
    if (found.channel->is_connected() || std::ranges::any_of(found.paths, still_announces))
      continue;
    found.ended = true;
    listener_.changed(*found.channel, LinkState::ended, "the process ended without a goodbye");
  }
}

void LocalSource::follow(const std::string& path, int pid) {
  const auto announcement = read_live_announcement(path);
  if (!announcement && pid == 0) clear_if_dead(path);
  if (!announcement || announcement->boot_id != boot_id_) return;
  const InstanceKey announced{announcement->app, announcement->instance};
  if (!scope_.matches(announced)) return;
  if (const auto known = found_.find(announcement->client_secret); known != found_.end()) {
    known->second.paths.push_back(path);
    return;
  }
  auto context =
      context_for(announcement->network, pid != 0 ? pid : static_cast<int>(announcement->pid));
  if (!context) return;
  const SocketChannel::Route route{
      .address = {{"127.0.0.1", announcement->port}, announcement->server_key},
      .client_secret = announcement->client_secret,
      .announced = announced};
  found_[announcement->client_secret] = {
      {path}, std::make_unique<SocketChannel>(reactor_, std::move(context), listener_, "", route)};
}

std::shared_ptr<SocketContext> LocalSource::context_for(std::uint64_t network, int pid) {
  if (network == network_ || network == 0 || network_ == 0) return context_;
  // An announcement is believed only about the namespace that its own process is in.
  const Descriptor entrance(
      open(("/proc/" + std::to_string(pid) + "/ns/net").c_str(), O_RDONLY | O_CLOEXEC));
  if (network_id("/proc/self/fd/" + std::to_string(entrance.get())) != network) return nullptr;
  std::shared_ptr<SocketContext> context = other_networks_[network].lock();
  try {
    if (!context) other_networks_[network] = context = std::make_shared<SocketContext>(entrance);
  } catch (const std::exception&) {
    // Only root may enter.
  }
  return context;
}

}  // namespace poolscope
