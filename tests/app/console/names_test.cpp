// Names as long as they may be, with no space to break them at.

#include <QApplication>

#include <poolscope/poolscope.hpp>

#include "app/console/shop.hpp"
#include "console/look/words.hpp"
#include "console/pool/saving.hpp"
#include "console/tuning/rollout_dialog.hpp"
#include "model/text.hpp"

namespace poolscope::testing {
namespace {

const std::string longest(max_name_bytes, 'W');

class LongNames : public ::testing::Test {
 protected:
  LongNames() { agent.publish(pool); }

  const PoolKey key{longest, longest, longest};
  TempHome home;
  ThreadPool pool{longest, {.core = 1, .max = 1}};
  Agent agent{{.app = longest, .instance = longest}};
  Driver console;
};

TEST_F(LongNames, LeaveRoomForTheStateOfTheConnection) {
  console.open(key);
  const QWidget& state = console.find("link state");
  QApplication::processEvents();
  EXPECT_EQ(state.width(), state.sizeHint().width());
}

TEST_F(LongNames, AreBrokenAcrossTheLinesOfAMessage) {
  Label label(qt(longest));
  EXPECT_GT(label.wrapping()->heightForWidth(300), 3 * label.fontMetrics().height());
}

TEST_F(LongNames, LeaveTheReviewOnTheScreen) {
  Agent other({.app = longest, .instance = "z"});
  ThreadPool twin(longest, {.core = 1, .max = 1});
  other.publish(twin);
  const PoolKey all{longest, "", longest};
  ASSERT_TRUE(soon([&] { return console.session().members(all).size() == 2; }));
  auto* review =
      new RolloutDialog(console.session(), all, {.values = {.max = 2}}, &console.window());
  EXPECT_LT(review->minimumSizeHint().width(), 1000);
}

TEST_F(LongNames, GiveAFileNameThatCanBeSaved) {
  const std::string name = suggested_name(key, wall_now()).toStdString() + ".poolscope";
  EXPECT_LT(name.size(), 240);
}

TEST_F(LongNames, StayLegibleInTheOverviewOfASmallWindow) {
  ASSERT_TRUE(console.says("overview", "WWW"));
  console.window().resize(1000, 640);
  const auto& overview = console.find<RowView>("overview");
  ASSERT_TRUE(soon([&] { return overview.width() < 800; }));
  // The headings are laid out when they are next painted.
  console.window().grab();
  EXPECT_GE(overview.columnWidth(1), 120);
}

TEST_F(LongNames, ThatDifferOnlyAtTheEndLookDifferentInAList) {
  PoolKey other = key;
  other.pool.back() = '2';
  ThreadPool second(other.pool, {.core = 1, .max = 1});
  agent.publish(second);
  ASSERT_TRUE(console.says("pool list", "W2"));
  auto& list = console.find<RowView>("pool list");
  const auto picture_of = [&](const PoolKey& wanted) {
    const QModelIndex index = list.rows().find([&](const Row& row) { return row.key == wanted; });
    return list.viewport()->grab(list.visualRect(index)).toImage();
  };
  EXPECT_TRUE(picture_of(key) != picture_of(other));
}

}  // namespace
}  // namespace poolscope::testing
