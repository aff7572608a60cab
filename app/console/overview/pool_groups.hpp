#pragma once

#include <QStringList>
#include <vector>

#include "console/session.hpp"

namespace poolscope {

/// One pool of one app, on all its instances.
struct PoolGroup {
  std::vector<Member> members{};
  /// Those that the search finds.
  std::vector<Member> found{};
};

/// A session's pools, in the order of app and name. Grouping and searching ten thousand takes most
/// of a frame, so it is done again only when the pools or the search have changed.
class PoolGroups {
 public:
  explicit PoolGroups(const Session& session) : session_(session) {}

  /// Valid until control returns to the event loop.
  const std::vector<PoolGroup>& read(const QStringList& query);

 private:
  void regroup();

  const Session& session_;
  std::vector<PoolGroup> groups_;
  std::uint64_t shape_ = 0;
  QStringList query_;
};

}  // namespace poolscope
