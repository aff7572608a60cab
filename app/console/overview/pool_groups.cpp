#include "console/overview/pool_groups.hpp"

#include "console/look/words.hpp"
#include "console/tables/table_card.hpp"

namespace poolscope {

const std::vector<PoolGroup>& PoolGroups::read(const QStringList& query) {
  const bool reshaped = std::exchange(shape_, session_.shape()) != session_.shape();
  if (reshaped) regroup();
  if (std::exchange(query_, query) == query && !reshaped) return groups_;
  const auto is_left_out = [&](const Member& member) {
    const PoolKey key = member.key();
    return !matches_search(target_text(key) + ' ' + qt(key.app + '/' + key.pool), query);
  };
  for (PoolGroup& group : groups_) {
    group.found = group.members;
    if (!query.isEmpty()) std::erase_if(group.found, is_left_out);
  }
  return groups_;
}

void PoolGroups::regroup() {
  groups_.clear();
  const auto& instances = session_.instances();
  for (auto at = instances.begin(); at != instances.end();) {
    std::map<std::string_view, std::vector<Member>> by_name;
    for (const std::string& app = at->first.app; at != instances.end() && at->first.app == app;
         ++at) {
      for (const auto& [name, sample] : at->second.pools)
        by_name[name].push_back({&at->second, &sample});
    }
    for (auto& [name, members] : by_name) groups_.push_back({std::move(members)});
  }
}

}  // namespace poolscope
