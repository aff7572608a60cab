#include "shared/etcd_values.hpp"

#include <set>

#include <fmt/core.h>

#include "model/bad_input.hpp"
#include "model/setting_parser.hpp"
#include "model/text.hpp"
#include "wire/shared_json.hpp"

namespace poolscope {
namespace {

void take(KnownValue& known, const etcd_v3::KeyValue& item, const std::string& epoch) {
  try {
    SharedValue value = parse_shared_value(item.value);
    // Edited by hand, around the name of whoever wrote it before.
    if (known.value && value.change != 0 && value.change == known.value->change &&
        value.settings != known.value->settings) {
      value = {value.settings, value.force};
    }
    known = {std::move(value), epoch};
  } catch (const BadInput& error) {
    known.problem =
        fmt::format("the value of {} in etcd changes nothing: {}", item.key, error.what());
  }
}

}  // namespace

KnownValues after_changes(KnownValues known, const std::vector<etcd_v3::KeyValue>& changes,
                          const std::string& prefix, const std::string& epoch) {
  for (const etcd_v3::KeyValue& change : changes) {
    if (!change.key.starts_with(prefix)) continue;
    const std::string pool = change.key.substr(prefix.size());
    if (change.revision == 0) {
      known.erase(pool);
    } else if (!find_name_problem(NameKind::pool, pool)) {
      take(known[pool], change, epoch);
    }
  }
  return known;
}

KnownValues after_listing(KnownValues known, const std::vector<etcd_v3::KeyValue>& items,
                          const std::string& prefix, const std::string& epoch) {
  std::set<std::string_view> listed;
  for (const etcd_v3::KeyValue& item : items) listed.insert(item.key);
  KnownValues kept;
  for (auto& [pool, one] : known) {
    const std::string key = prefix + pool;
    if (!listed.contains(key)) {
      const bool was_deleted = !epoch.empty() && one.epoch == epoch;
      if (was_deleted || !one.value || one.value->settings == Settings{}) continue;
      one.problem = fmt::format(
          "etcd no longer has {}, and seems to have lost its data. The pool keeps its cached "
          "shared settings ({}). Set them again with --shared, or drop them with reset --shared",
          key, format_assignments(one.value->settings));
    }
    kept.emplace(pool, std::move(one));
  }
  return after_changes(std::move(kept), items, prefix, epoch);
}

}  // namespace poolscope
