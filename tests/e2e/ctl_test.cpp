// poolscopectl on local agents, as a person or a script uses it.

#include <csignal>
#include <filesystem>

#include "e2e/shop.hpp"

namespace poolscope::testing {
namespace {

struct Ctl : ::testing::Test {
  TempHome home;
  std::optional<Shop> shop{std::in_place};
};

TEST_F(Ctl, ListCountsEveryTaskAndShowsTheAlarm) {
  shop->tell("hold 25");
  ASSERT_TRUE(
      eventually([] { return listed()["alarms"].dump().find("rejections") != std::string::npos; }));
  Json pool = listed();
  EXPECT_EQ(pool["pid"], shop->pid());
  EXPECT_EQ(pool["submitted"], 25);
  EXPECT_EQ(pool["active"], 4);
  EXPECT_EQ(pool["queued"], 16);
  EXPECT_EQ(pool["rejected"], 5);
  EXPECT_EQ(listed("shop/mail")["settings"]["capacity"], "unbounded");
  EXPECT_THAT(ctl({"list"}).out, AllOf(HasSubstr("/orders"), HasSubstr("rejections")));

  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=32"})));
  EXPECT_TRUE(eventually([] { return listed()["active"] == 20; }));
  shop->tell("release");
  EXPECT_TRUE(eventually([] { return listed()["completed"] == 20; }));
  EXPECT_EQ(listed()["peak_queued"], 16);
}

TEST_F(Ctl, WatchPrintsOneSampleALine) {
  const Finished watched =
      ctl({"watch", "shop/orders", "--interval", "20ms", "--count", "3", "--json"});
  ASSERT_TRUE(succeeds(watched));
  std::istringstream lines(watched.out);
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_EQ(Json::parse(line)["pool"], "orders");
  }
  EXPECT_EQ(count, 3);
}

TEST_F(Ctl, EachKindOfMistakeHasItsStatusAndChangesNothing) {
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "core=40"}), 1, "Raise both: core=40 max=40"));
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "max=2000"}), 1, "host's limit"));
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "max=8", "policy=block"}), 1, "allow_policy"));
  EXPECT_TRUE(fails(ctl({"set", "shop/mail", "capacity=8"}), 1, "--force"));
  EXPECT_TRUE(fails(ctl({"set", "shop", "max=8"}), 1, "add --all"));
  EXPECT_TRUE(fails(ctl({"set", "shop/order", "max=8"}), 1, "no pool matches shop/order"));
  EXPECT_TRUE(fails(ctl({"set", "shpo/orders", "max=8"}), 1, "There are shop@"));
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "keep_alive=3000"}), 2, "needs a unit"));
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "maxx=8"}), 2, "no setting \"maxx\""));
  EXPECT_TRUE(fails(ctl({"list", "--connect", "web-1:7700"}), 2, "poolscope://"));
  EXPECT_TRUE(fails(ctl({"lsit"}), 2, "no verb \"lsit\""));
  EXPECT_EQ(listed()["revision"], 1);
}

TEST_F(Ctl, AChangeIsKeptAuditedExportedAndUndone) {
  const std::string reason = "the \"sale\", 大促";
  ASSERT_TRUE(
      succeeds(ctl({"set", "shop/orders", "max=9", "--reason", reason}, {"SUDO_USER=alice"})));
  shop.emplace();
  EXPECT_EQ(max_of(), 9);
  EXPECT_EQ(listed()["sources"]["max"], "override");
  Json entry = json_of(ctl({"log", "shop", "--json"}))[0];
  EXPECT_EQ(entry["author"], "alice");
  EXPECT_EQ(entry["reason"], reason);
  EXPECT_EQ(entry["before"]["max"], 4);
  EXPECT_THAT(ctl({"export", "shop"}).out,
              AllOf(HasSubstr("{.max = 9}"), HasSubstr("alice"), HasSubstr(reason)));

  EXPECT_TRUE(fails(ctl({"undo", "shop/orders"}, {"SUDO_USER=bob"}), 1, "bob has no change"));
  EXPECT_TRUE(fails(ctl({"set", "shop/orders", "max=5", "--revision", "1"}), 1, "alice set max"));
  ASSERT_TRUE(succeeds(ctl({"undo", "shop"}, {"SUDO_USER=alice"})));
  shop.emplace();
  EXPECT_EQ(max_of(), 4);
}

TEST_F(Ctl, ATrialRevertsWithNobodyWatchingUnlessKept) {
  Json result = json_of(ctl({"set", "shop/orders", "max=9", "--trial", "300ms", "--json"}))[0];
  EXPECT_EQ(result["settings"]["max"], 9);
  EXPECT_TRUE(eventually([] { return max_of() == 4; }));
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=9", "--trial", "1h"})));
  ASSERT_TRUE(succeeds(ctl({"keep", "shop"})));
  shop.emplace();
  EXPECT_EQ(max_of(), 9);
  ASSERT_TRUE(succeeds(ctl({"reset", "shop/orders"})));
  shop.emplace();
  EXPECT_EQ(max_of(), 4);
}

TEST_F(Ctl, TuningSurvivesAnOverlappingRestart) {
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=9"})));
  const Shop next;
  EXPECT_EQ(max_of("shop@*.2/orders"), 9);
  shop.reset();
  EXPECT_EQ(max_of(), 9);
}

TEST_F(Ctl, TheProgramsOwnChangeWins) {
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=9"})));
  shop->tell("configure max=6");
  EXPECT_TRUE(eventually([] { return listed()["sources"]["max"] == "code"; }));
  EXPECT_EQ(max_of(), 6);
  EXPECT_THAT(ctl({"log", "shop"}).out, HasSubstr("the running program set it"));
}

TEST_F(Ctl, NamedInstancesKeepTheirOwnValuesAndAPartialFailureRollsBack) {
  shop.emplace(Words{"POOLSCOPE_INSTANCE=a"});
  const Shop b({"POOLSCOPE_INSTANCE=b"}, {program("test_host"), "core=6", "max=8"});
  const Finished partial = ctl({"set", "shop/orders", "max=5", "--all"});
  EXPECT_TRUE(fails(partial, 1, "applied to only 1 of 2"));
  EXPECT_THAT(partial.err, HasSubstr("shop@b/orders: refused: core=6 is above max=5"));
  shop.emplace(Words{"POOLSCOPE_INSTANCE=a"});
  EXPECT_EQ(max_of("shop@a/orders"), 5);
  EXPECT_EQ(max_of("shop@b/orders"), 8);
  ASSERT_TRUE(succeeds(ctl({"undo", "shop/orders", "--all"})));
  EXPECT_EQ(max_of("shop@a/orders"), 4);
}

TEST_F(Ctl, ADamagedStateFileIsSetAsideAndReported) {
  shop.reset();
  home.write("agents/shop/a/orders.jsonl", "\x01garbage\n");
  shop.emplace(Words{"POOLSCOPE_INSTANCE=a"});
  EXPECT_THAT(ctl({"list"}).err, HasSubstr("It is set aside as"));
  EXPECT_EQ(json_of(ctl({"set", "shop/orders", "max=9", "--json"}))[0]["stored"], true);
}

TEST_F(Ctl, ADeadProcessLeavesNothingAndAnEmptyListSaysWhatToTry) {
  shop.reset();
  const Finished empty = ctl({"list", "--json"});
  EXPECT_EQ(json_of(empty), Json::array());
  EXPECT_TRUE(fails(empty, 0, "--via 'ssh HOST'"));
  for (const auto& file : std::filesystem::directory_iterator(home / "run")) {
    EXPECT_NE(file.path().extension(), ".agent");
  }
}

TEST_F(Ctl, AStoppedProcessIsNamedAndHidesNoOther) {
  const Shop stopped({"POOLSCOPE_APP=bank"});
  stopped.signal(SIGSTOP);
  const Finished listing = ctl({"list"});
  EXPECT_THAT(listing.out, HasSubstr("shop@"));
  EXPECT_THAT(listing.err, AllOf(HasSubstr("bank@"), HasSubstr("was not reached")));
}

TEST_F(Ctl, AWatcherThatWasHeldUpStillHearsTheGoodbye) {
  const Process watch({program("poolscopectl"), "watch"});
  ASSERT_NE(watch.await_line("orders"), "");
  watch.signal(SIGSTOP);
  shop->close_input();
  ASSERT_EQ(shop->wait(), 0);
  watch.signal(SIGCONT);
  EXPECT_THAT(watch.await_line("ended:"), HasSubstr("the agent stopped"));
}

TEST_F(Ctl, UnusualNamesWorkAndUnusableOnesAreRefused) {
  const Words named{"POOLSCOPE_APP=商店 \"x\"", "POOLSCOPE_INSTANCE=.."};
  shop.emplace(named);
  ASSERT_TRUE(succeeds(ctl({"set", "商店 \"x\"@../orders", "max=9"})));
  shop.emplace(named);
  EXPECT_EQ(max_of("商店*/orders"), 9);
  shop.emplace(Words{"POOLSCOPE_APP=a\x1b[2J"});
  EXPECT_THAT(shop->err(), AllOf(HasSubstr("did not start"), Not(HasSubstr("\x1b"))));
  shop->tell("hold 1");
}

}  // namespace
}  // namespace poolscope::testing
