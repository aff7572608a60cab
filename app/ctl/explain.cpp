#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/diagnosis/diagnosis.hpp"
#include "core/diagnosis/period.hpp"
#include "ctl/pool_output.hpp"
#include "ctl/session.hpp"
#include "model/setting_parser.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

struct Verdict {
  Diagnosis diagnosis{};
  std::string error{};
  /// It started or was resized just now, so a few more seconds may settle it.
  bool too_new = false;
};

using Verdicts = std::map<PoolKey, Verdict>;

Verdict judge(const PoolSample* sample, const Answer& answer) {
  if (sample == nullptr) return {.error = "the pool is gone"};
  if (!sample->error.empty()) return {.error = sample->error};
  if (!answer.error.empty()) return {.error = answer.error};
  Verdict verdict{diagnose(answer.past, *sample)};
  verdict.too_new =
      !verdict.diagnosis.enough_data &&
      (settled_part(answer.past, *sample->state).size() < 8 ||
       (sample->state->last_entry && sample->time - sample->state->last_entry->time < 2s));
  return verdict;
}

void examine(Fleet& fleet, const std::vector<PoolKey>& pools, Verdicts& verdicts) {
  constexpr int most_at_once = 16;
  int asked = 0;
  for (const PoolKey& key : pools) {
    while (asked == most_at_once) fleet.wait();
    const PoolSample* sample = fleet.find(key);
    if (sample == nullptr) continue;
    ++asked;
    fleet.ask(key, Topic::past, sample->time - diagnosis_window, [&, key](const Answer& answer) {
      verdicts[key] = judge(fleet.find(key), answer);
      --asked;
    });
  }
  while (asked > 0) fleet.wait();
}

Verdicts examine_all(Fleet& fleet, std::vector<PoolKey> pools) {
  Verdicts verdicts;
  examine(fleet, pools, verdicts);
  // Only a pool in focus tells what each of its workers is doing.
  std::vector<PoolKey> stuck;
  for (const auto& [key, verdict] : verdicts) {
    const auto& findings = verdict.diagnosis.findings;
    if (!findings.empty() && findings[0].kind == FindingKind::stuck) stuck.push_back(key);
  }
  fleet.set_focus(stuck);
  const auto has_workers = [&](const PoolKey& key) {
    return fleet.find(key) == nullptr || !fleet.find(key)->stats.workers.empty();
  };
  fleet.wait_until([&] { return std::ranges::all_of(stuck, has_workers); }, 2s);
  examine(fleet, stuck, verdicts);

  for (int second = 0; second < 8; ++second) {
    std::erase_if(pools, [&](const PoolKey& key) { return !verdicts[key].too_new; });
    if (pools.empty()) break;
    if (second == 0) warn("a pool has only just started or changed; watching it for a few seconds");
    fleet.wait_until([] { return false; }, 1s);
    examine(fleet, pools, verdicts);
  }
  return verdicts;
}

/// As a shell would have to be given it.
std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-";
  if (text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

void print_text(const PoolKey& key, const Diagnosis& diagnosis, const Arguments& arguments) {
  if (diagnosis.findings.empty()) {
    fmt::print("{}: {}\n", to_string(key), diagnosis.enough_data ? "healthy" : "too early to tell");
  }
  for (const Finding& finding : diagnosis.findings) {
    fmt::print("{}: {} ({})\n  {}\n  {}\n", to_string(key), name_of(finding.kind),
               name_of(finding.severity), finding.evidence, finding.remedy);
    if (!finding.advice) continue;
    std::string command =
        fmt::format("poolscopectl set {} {} --trial 60s", shell_word(to_string(key)),
                    format_assignments(*finding.advice));
    for (const char* option : {"--connect", "--via", "--etcd"}) {
      for (const std::string& value : arguments.all(option)) {
        command += fmt::format(" {} {}", option, shell_word(value));
      }
    }
    fmt::print("    {}\n", command);
  }
}

ExitStatus explain(const Arguments& arguments) {
  Session session(arguments);
  const Verdicts verdicts = examine_all(session.fleet(), session.required_pools());
  ExitStatus status = session.reach_status();
  Json all = Json::array();
  for (const auto& [key, verdict] : verdicts) {
    if (!verdict.error.empty()) {
      warn(to_string(key) + ": " + verdict.error);
      status = ExitStatus::failed;
    } else if (!session.json()) {
      print_text(key, verdict.diagnosis, arguments);
    }
    for (const Finding& finding : verdict.diagnosis.findings) {
      all.emplace_back(key_json(key))
          .update({{"finding", name_of(finding.kind)},
                   {"severity", name_of(finding.severity)},
                   {"evidence", finding.evidence},
                   {"remedy", finding.remedy},
                   {"advice", finding.advice ? to_json(*finding.advice) : Json()}});
    }
  }
  if (session.json()) print_json(all);
  return status;
}

}  // namespace

Verb explain_verb() {
  return {"explain",
          "Say what is wrong with pools, and what to try",
          {{"TARGET", Option::Count::optional, "APP[@INSTANCE][/POOL]. Default: every pool"}},
          {"explain checkout", "explain checkout/orders --json"},
          explain};
}

}  // namespace poolscope
