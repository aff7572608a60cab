// The monitor, end to end, on real processes.

#include <list>

#include "app/monitor/running_monitor.hpp"
#include "core/monitor/announcer.hpp"
#include "core/monitor/pool_watch.hpp"
#include "support/etcd_cluster.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;
using Monitor = RunningMonitor;

TEST_F(Monitor, TellsOfAnAlarmWithFiguresAndDiagnosisThenRemindsAndResolves) {
  write_file("repeat = '3s'\ngroup_wait = '1s'");
  start();
  Shop a = shop("a", {"alarm.run=1500ms"});
  a.tell("hold 1");
  Json fired = told("fired run a/orders");
  EXPECT_EQ(fired["severity"], "critical");
  EXPECT_EQ(fired["alarm"]["task"], "held");
  EXPECT_EQ(fired["alarm"]["threshold"], 1.5);
  EXPECT_EQ(fired["load"]["active"], 1);
  Json reminder = told("reminder run a/orders");
  EXPECT_GE(time_from_json(reminder["time"]) - time_from_json(fired["time"]), 2999ms);
  EXPECT_EQ(reminder["diagnosis"]["finding"], "stuck");
  EXPECT_THAT(hook.all_text(),
              AllOf(HasSubstr("task \"held\" ran for"), HasSubstr("(threshold 1.5 s)"),
                    HasSubstr("Diagnosis: stuck.")));
  a.tell("release");
  told("resolved run a/orders");
  EXPECT_EQ(count("fired"), 1);
  EXPECT_THAT(monitor->out(), HasSubstr("critical fired run shop@a/orders: task \"held\""));
}

TEST_F(Monitor, OneFaultOnFiftyInstancesIsOneMessageToTheAppsOwnerAlone) {
  MockService slack("slack");
  MockService others;
  write_file("group_wait = '3s'", slack.toml() + "match = 'shop'\nseverity = 'critical'\n" +
                                      others.toml() + "match = 'billing'");
  std::list<Process> hosts;
  for (int n = 0; n < 50; ++n) {
    hosts.emplace_back(Words{program("test_host"), "alarm.sustain=1h"},
                       Words{"POOLSCOPE_INSTANCE=web-" + std::to_string(n)});
  }
  start();
  ASSERT_TRUE(serves("poolscope_monitor_connections{state=\"live\"} 50"));
  for (const Process& host : hosts) host.write_line("hold 30");
  told("fired rejections", 50);
  ASSERT_TRUE(eventually([&] { return !slack.messages().empty(); }));
  EXPECT_THAT(slack.messages()[0].text,
              AllOf(HasSubstr("shop/orders on 50 instances"), HasSubstr("web-49")));
  EXPECT_EQ(slack.requests(), 1);
  EXPECT_EQ(others.requests(), 0);
}

TEST_F(Monitor, ACleanExitAndARollingRestartPageNobodyButAKillDoes) {
  write_file("grace = '5s'");
  Shop leaving = shop("leaving");
  Shop same = shop("same");
  Shop old = shop("old");
  Shop killed = shop("killed", {}, {"POOLSCOPE_APP=other"});
  start();
  for (const char* name : {"leaving", "same", "old", "killed"}) ASSERT_TRUE(follows(name));

  same.signal(SIGTERM);
  same.wait();
  const Shop same_again = shop("same");
  told("replaced same");
  const Shop successor = shop("new");
  ASSERT_TRUE(follows("new"));
  old.signal(SIGTERM);
  EXPECT_EQ(told("replaced old")["severity"], "notice");
  leaving.close_input();
  told("pool-removed leaving/orders");

  killed.signal(SIGKILL);
  EXPECT_EQ(told("fired lost killed")["severity"], "critical");
  EXPECT_TRUE(serves(R"(instance_name="killed",alarm="lost",severity="critical"} 1)"));
  const Shop back = shop("killed", {}, {"POOLSCOPE_APP=other"});
  told("resolved lost killed");
  EXPECT_EQ(count("fired"), 1);
  EXPECT_EQ(count("pool-added"), count("pool-added new/"));
  EXPECT_EQ(count("pool-added new/"), 2);
}

TEST_F(Monitor, ASilenceIsObeyedAndEndsByItself) {
  write_file();
  Shop a = shop("a", {"alarm.run=100ms"});
  start();
  ASSERT_TRUE(follows("a"));
  ASSERT_TRUE(succeeds(ctl({"silence", "shop", "--for", "1h", "--reason", "load test"})));
  a.tell("hold 1");
  ASSERT_TRUE(serves(R"(alarm="run",severity="critical"} 1)"));
  ASSERT_TRUE(succeeds(ctl({"silence", "shop/orders", "--for", "2s"})));
  const WallTime shortened = time_from_json(told("change a/orders", 2)["change"]["time"]);
  EXPECT_GE(time_from_json(told("fired run a/orders")["time"]) - shortened, 1900ms);
  EXPECT_EQ(count("fired"), 1);
  EXPECT_THAT(hook.all_text(), HasSubstr("silenced the alarms for 60 min. Reason: load test"));
}

TEST_F(Monitor, TellsOfEveryChangeAndOfAnOverrideThatAReleaseDrops) {
  write_file();
  Shop a = shop("a");
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=5"})));
  start();
  ASSERT_TRUE(follows("a"));
  monitor->signal(SIGSTOP);
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=6", "--reason", "peak"})));
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=7"})));
  monitor->signal(SIGCONT);
  Json change = told("change a/orders")["change"];
  EXPECT_EQ(change["before"]["max"], 5);
  EXPECT_EQ(change["after"]["max"], 6);
  EXPECT_THAT(hook.all_text(),
              HasSubstr(change["author"].get<std::string>() + " set max 5 → 6. Reason: peak"));
  EXPECT_EQ(told("change a/orders", 2)["change"]["after"]["max"], 7);

  a.close_input();
  a.wait();
  const Shop release = shop("a", {"max=12"});
  EXPECT_EQ(told("change a/orders", 3)["summary"],
            "the code replaced an override: max 7 → 12 (a new release has another value in code)");
  EXPECT_EQ(count("change"), 3);
}

TEST_F(Monitor, AfterAKillItSendsWhatWaitedRepeatsNothingAndCatchesUp) {
  write_file("grace = '4s'");
  Shop lasting = shop("lasting", {"alarm.run=100ms"});
  Shop cured = shop("cured", {"alarm.run=100ms"});
  Shop dying = shop("dying");
  hook.fail_with({{503, "down"}});
  start();
  ASSERT_TRUE(follows("dying"));
  lasting.tell("hold 1");
  cured.tell("hold 1");
  ASSERT_TRUE(serves(R"(poolscope_channel_waiting{channel="webhook",kind="webhook"} 2)"));
  ASSERT_TRUE(serves(R"(poolscope_channel_failing{channel="webhook",kind="webhook"} 1)"));
  EXPECT_THAT(monitor->err(), HasSubstr("channel webhook failed: HTTP 503: down"));
  EXPECT_TRUE(fails(ctl({"monitor"}), 1, "another monitor is already running"));
  monitor.reset();

  cured.tell("release");
  dying.signal(SIGKILL);
  ASSERT_TRUE(succeeds(ctl({"set", "shop@lasting/orders", "max=9"})));
  hook.fail_with({});
  start();
  for (const char* what :
       {"fired run lasting/orders", "fired run cured/orders", "resolved run cured/orders",
        "change lasting/orders", "fired lost dying"}) {
    told(what);
  }
  EXPECT_EQ(count("fired"), 3);
  EXPECT_EQ(count("resolved") + count("closed") + count("pool-added"), 1);
  monitor->signal(SIGTERM);
  EXPECT_EQ(monitor->wait(), 0);
}

TEST_F(Monitor, AReloadTakesAGoodFileAndKeepsTheOldOneOverAWrongOne) {
  const Shop a = shop("a");
  write_file();
  start();
  ASSERT_TRUE(follows("a"));
  home.write("monitor.toml", "\n[[chanel]]");
  monitor->signal(SIGHUP);
  ASSERT_TRUE(serves("\npoolscope_monitor_reload_successful 0"));
  EXPECT_THAT(monitor->err(), HasSubstr("monitor.toml:2: unknown key \"chanel\""));
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=5"})));
  told("change a/orders");

  MockService added("feishu");
  write_file({}, added.toml());
  monitor->signal(SIGHUP);
  ASSERT_TRUE(serves("poolscope_monitor_reload_successful 1"));
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=6"})));
  told("change a/orders", 2);
  ASSERT_TRUE(eventually([&] { return !added.messages().empty(); }));
  EXPECT_THAT(added.all_text(), AllOf(HasSubstr("max 5 → 6"), Not(HasSubstr("max 4 → 5"))));
}

TEST_F(Monitor, AListedAgentIsLostUntilItIsReachedAndForgottenOnceUnlisted) {
  const TempHome there;
  const std::string where = "127.0.0.1:" + std::to_string(free_port());
  const std::string line = ctl({"key"}).out;
  const Words remote{
      there.variable(), "POOLSCOPE_LISTEN=" + where,
      "POOLSCOPE_CLIENTS=" + there.write("clients", "viewer" + line.substr(line.find(' ')))};
  const std::string address = shop("far", {}, remote).address();
  write_file("grace = '1s'\nlocal = false\nagents = '" + address.substr(0, address.find(' ')) +
             "'");
  start();
  told("fired lost " + where);
  Shop far = shop("far", {}, remote);
  told("resolved lost " + where);
  ASSERT_TRUE(follows("far"));
  far.signal(SIGKILL);
  told("fired lost far");
  write_file("grace = '1s'\nlocal = false");
  monitor->signal(SIGHUP);
  told("closed lost far");
}

TEST_F(Monitor, FollowsTheAgentsInEtcdAndMissesEtcdItself) {
  EtcdCluster etcd;
  write_file("grace = '3s'\nlocal = false\netcd = '" + etcd.urls() + "'");
  start();
  Shop a({etcd.variable(), "POOLSCOPE_INSTANCE=a"}, {program("etcd_host")});
  told("pool-added a/orders");
  ASSERT_TRUE(succeeds(ctl({"set", "shop/orders", "max=5", "--shared", "--etcd", etcd.urls()})));
  EXPECT_EQ(told("change a/orders")["change"]["after"]["max"], 5);
  etcd.kill_all();
  told("fired lost etcd 127.0.0.1");
  a.tell("hold 30");
  told("fired rejections a/orders");
  etcd.start();
  told("resolved lost etcd 127.0.0.1");
  EXPECT_EQ(count("replaced"), 0);
}

TEST_F(Monitor, ChecksAFileAndTestsEachChannelWithSecretsFromTheEnvironment) {
  MockService dingtalk("dingtalk");
  const std::string file =
      write_file({}, "[[channel]]\nkind = 'dingtalk'\nurl = '${URL}'\nsecret = '${SECRET}'");
  const Words check{"monitor", "--config", file, "--check"};
  const Words test{"monitor", "--config", file, "--test"};
  const Words url{"no_proxy=*", "URL=" + dingtalk.url()};
  EXPECT_TRUE(fails(ctl(check, url + Words{"SECRET"}), 1,
                    "monitor.toml:11: secret needs the environment variable SECRET"));
  EXPECT_TRUE(fails(ctl({"monitor", "--config", home / "missing", "--check"}), 1, "No such file"));
  EXPECT_TRUE(succeeds(ctl(check, url + Words{"SECRET=mistaken"})));
  EXPECT_EQ(hook.requests(), 0);

  const Finished wrong = ctl(test, url + Words{"SECRET=mistaken"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out + wrong.err,
              AllOf(HasSubstr("webhook: sent\ndingtalk: failed: HTTP 200"), HasSubstr("310000"),
                    Not(HasSubstr("mistaken")), Not(HasSubstr(MockService::token))));
  const Finished right =
      ctl(test + Words{"--json"}, url + Words{std::string("SECRET=") + MockService::secret});
  EXPECT_TRUE(succeeds(right));
  EXPECT_EQ(json_of(right)[1]["outcome"], "sent");
  EXPECT_THAT(dingtalk.all_text(), HasSubstr("this is a test of the channel dingtalk"));
}

TEST(PoolWatch, TellsOfPoolsThatComeAndGoButNotOfThoseThatARestartBringsBack) {
  const TempHome home;
  StateFile state(home / "state.db", {});
  Fleet fleet({});
  Words news;
  PoolWatch watch(fleet, state, wall_now(), [&](const Notification& one) {
    news.push_back(std::string(name_of(one.kind)) + " " + one.key.pool);
  });
  const auto see = [&](std::uint64_t run_id, const Words& pools) {
    Instance instance{.key = {"shop", "a"},
                      .info = {.run_id = run_id, .started = wall_now() - 1h},
                      .state = LinkState::live,
                      .heard = std::chrono::steady_clock::now()};
    for (const std::string& name : pools) {
      instance.pools[name] = {
          .name = name, .time = wall_now(), .state = std::make_shared<PoolState>()};
    }
    watch.on_instance_changed(instance);
  };
  see(1, {"orders", "mail"});
  see(1, {"orders", "mail", "import"});
  see(1, {"orders", "mail"});
  see(2, {"orders"});
  see(2, {"orders", "mail"});
  EXPECT_THAT(news, ElementsAre("pool-added import", "pool-removed import"));
}

TEST(Announcer, AnAlarmThatKeepsReturningCountsAsFiringUntilItStaysAway) {
  const TempHome home;
  StateFile state(home / "state.db", {});
  std::vector<std::string_view> kinds;
  int refreshes = 0;
  Announcer announcer(
      state, [](const PoolKey&) { return nullptr; },
      [&](const Notification& one) {
        if (is_news(one)) kinds.push_back(name_of(one.kind));
        refreshes += one.kind == NotificationKind::refresh ? 1 : 0;
      });
  const AlarmTracker tracker;
  WallTime now{500'000h};
  for (int burst = 0; burst < 100; ++burst) {
    for (const AlarmEventKind kind : {AlarmEventKind::fired, AlarmEventKind::resolved}) {
      announcer.take({kind, now += 20s, {"shop", "a", "orders"}, {AlarmKind::rejections}});
      announcer.tick(tracker, now);
    }
  }
  EXPECT_NEAR(refreshes, 65, 2) << "Alertmanager hears of it once a minute";
  announcer.tick(tracker, now + 4min);
  EXPECT_THAT(kinds, ElementsAre("fired", "resolved", "fired", "resolved", "fired"));
  announcer.tick(tracker, now + 5min);
  EXPECT_EQ(kinds.back(), "resolved");
  EXPECT_THAT(announcer.told(), IsEmpty());
}

TEST(Announcer, ACrashLoopIsAWarningOnceInEachRepeat) {
  const TempHome home;
  StateFile state(home / "state.db", {});
  std::vector<Notification> warnings;
  Announcer announcer(
      state, [](const PoolKey&) { return nullptr; },
      [&](const Notification& one) {
        if (one.severity == Severity::warning) warnings.push_back(one);
      });
  announcer.set_repeat(1h);
  const AlarmTracker tracker;
  WallTime now{500'000h};
  const auto crash = [&](const std::string& instance, Nanos after) {
    announcer.take({AlarmEventKind::replaced, now += after, {"shop", instance}});
    announcer.tick(tracker, now);
  };
  for (int n = 0; n < 50; ++n) crash("web-" + std::to_string(n), 1s);
  for (int n = 0; n < 5; ++n) crash("deployed", 6min);
  EXPECT_THAT(warnings, IsEmpty());
  for (int n = 0; n < 70; ++n) crash("a", 1min);
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_THAT(warnings[0].summary, HasSubstr("crash loop: that makes 3 times in 2 min"));
}

}  // namespace
}  // namespace poolscope::testing
