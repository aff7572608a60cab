#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/fleet.hpp"
#include "core/saved_connections.hpp"
#include "ctl/pool_output.hpp"
#include "ctl/verb.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/files.hpp"

namespace poolscope {
namespace {

bool is_plain_name(std::string_view word) {
  return !word.empty() && !word.starts_with('-') && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("@._-:/,").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

/// Whether a command only reaches a machine, and so is safe to take from a colleague's file.
bool only_connects(std::string_view command) {
  const auto is_one_of = [](std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) != 0;
  };
  const std::string_view program = take_word(command);
  const bool ssh = program == "ssh";
  if (!ssh && !is_one_of(program, {"kubectl", "docker", "podman"})) return false;
  std::vector<std::string_view> operands;
  while (!command.empty()) {
    const std::string_view word = take_word(command);
    const bool takes_name = ssh ? operands.empty() && is_one_of(word, {"-p", "-l", "-J"})
                                : is_one_of(word, {"-n", "--namespace", "--context", "-c", "-u"});
    if (takes_name) {
      if (!is_plain_name(take_word(command))) return false;
    } else if (ssh || !(word == "-i" || (word == "--" && command.empty()))) {
      if (!is_plain_name(word)) return false;
      operands.push_back(word);
    }
  }
  if (ssh) return operands.size() == 1 || (operands.size() == 2 && operands[1] == "sudo");
  return operands.size() == 2 && operands[0] == "exec";
}

std::vector<std::string> sources_named(const Arguments& arguments) {
  std::vector<std::string> addresses = arguments.all("WHAT");
  for (const std::string& address : arguments.all("--connect")) addresses.push_back(address);
  if (addresses.empty() && !arguments.has("--via") && !arguments.has("--etcd")) {
    throw BadInput("name an agent's address, or give --via COMMAND or --etcd URL");
  }
  return sources_from(addresses, arguments.all("--via"), arguments.all("--etcd")).remote;
}

/// All of a file or none of it.
std::vector<std::string> sources_to_import(const Arguments& arguments) {
  if (arguments.all("WHAT").size() != 1) throw BadInput("name one file, or - for standard input");
  const std::string path = arguments.text("WHAT") == "-" ? "/dev/stdin" : arguments.text("WHAT");
  const auto file = read_file(path);
  if (!file) throw Failure("there is no file " + path);
  std::vector<std::string> sources = parse_connections(*file, path);
  for (const std::string_view source : sources) {
    if (source.starts_with(via_prefix) && !arguments.has("--force") &&
        !only_connects(source.substr(via_prefix.size()))) {
      throw Failure(fmt::format(
          "nothing was imported: \"{}\" would be run as you, by a shell, whenever you connect. If "
          "you trust it, add --force",
          source.substr(via_prefix.size())));
    }
  }
  return sources;
}

ExitStatus connections(const Arguments& arguments) {
  const std::string action = arguments.text("ACTION");
  const bool json = arguments.has("--json");
  if (action == "add" || action == "import") {
    const std::vector<std::string> sources =
        action == "add" ? sources_named(arguments) : sources_to_import(arguments);
    const std::vector<bool> are_new = save_connections(sources);
    for (std::size_t i = 0; i < sources.size() && !json; ++i) {
      fmt::print("{} {}\n", are_new[i] ? "Saved" : "Already saved:", sources[i]);
    }
  } else if (action == "remove") {
    for (const std::string& source : sources_named(arguments)) {
      if (!remove_saved_connection(source)) throw Failure(source + " is not saved");
      if (!json) fmt::print("Removed {}\n", source);
    }
  } else if (action != "list") {
    throw BadInput("connections takes add, remove, list or import, not \"" + action + "\"");
  } else if (!json) {
    const std::vector<std::string> saved = saved_connections();
    for (const std::string& source : saved) fmt::print("{}\n", source);
    if (saved.empty()) warn("no connection is saved. See poolscopectl connections --help");
  }
  if (json) print_json(saved_connections());
  return ExitStatus::done;
}

}  // namespace

Verb connections_verb() {
  using Count = Option::Count;
  return {"connections",
          "Keep the list of agents that poolscopectl and the console use by default",
          {{"ACTION", Count::required, "add, remove, list or import"},
           {"WHAT", Count::any, "Addresses; for import, a file that list wrote"},
           {"--connect", Count::any, "An address", "ADDRESS"},
           {"--via", Count::any, "A command that reaches a machine", "COMMAND"},
           {"--etcd", Count::any, "The members of an etcd that agents register in", "URL"},
           {"--force", Count::flag, "Import commands other than plain ssh, kubectl or docker"}},
          {"connections add poolscope://web-1:7700/KEY", "connections add --via 'ssh web-2 sudo'",
           "connections list > fleet.txt", "connections import fleet.txt"},
          connections,
          false};
}

}  // namespace poolscope
