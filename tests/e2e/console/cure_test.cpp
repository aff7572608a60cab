// The main job: see a pool in alarm, drag a slider, and watch it recover.

#include <gtest/gtest.h>

#include "app/console/driver.hpp"
#include "core/saved_connections.hpp"
#include "support/process.hpp"
#include "support/temp_home.hpp"

namespace poolscope::testing {
namespace {

const PoolKey orders{"demo", "web-1", "orders"};

const PoolSample& sample_of(const Driver& console, const PoolKey& key) {
  return *console.session().members(key).at(0).sample;
}

void cure_orders(Driver& console) {
  ASSERT_TRUE(console.says("pool list", "orders rejections"));
  console.open(orders);
  ASSERT_TRUE(console.says("rejections alarm", "rejections"));

  console.grab("max");
  console.drag_to(48);
  console.release();

  ASSERT_TRUE(soon([&] { return console.state(orders).settings.max == 48; }));
  EXPECT_TRUE(soon([&] { return sample_of(console, orders).stats.threads > 4; }));
  EXPECT_TRUE(soon([&] {
    return sample_of(console, orders).alarms.empty() && !console.shown("rejections alarm") &&
           !console.text("pool list").contains("orders rejections");
  }));
}

TEST(Cure, DraggingMaxClearsTheAlarmOfTheDemo) {
  const TempHome home;
  Driver console;
  const Process demo({program("poolscope-demo")}, {"POOLSCOPE_INSTANCE=web-1"});
  cure_orders(console);
}

TEST(Cure, AdviceIsOneClickFromATrialThatEndsTheWaiting) {
  const TempHome home;
  const Process demo({program("poolscope-demo")}, {"POOLSCOPE_INSTANCE=web-1"});
  const PoolKey reports{"demo", "web-1", "reports"};
  const Driver console;
  console.open(reports);
  ASSERT_TRUE(console.says("findings", "queue-hides-max"));
  // The traffic is random, and advice from its first few tasks can be a thread short.
  ASSERT_TRUE(soon([&] { return sample_of(console, reports).stats.completed >= 180; }));
  console.click("Try for 30 s");
  ASSERT_TRUE(console.says("trial", "reverts in"));
  console.click("Keep");
  // Advice aims to clear a backlog in about a minute, which is all that one wait allows.
  const auto queued = [&] { return sample_of(console, reports).stats.queued.value(); };
  const auto backlog = queued();
  ASSERT_TRUE(soon([&] { return queued() <= backlog / 2; }));
  EXPECT_TRUE(soon([&] { return queued() == 0; }));
  EXPECT_FALSE(console.state(reports).overrides.empty());
}

TEST(Cure, ItWorksOverARemoteAddressOnceTheKeyIsAnOperators) {
  const TempHome laptop;
  const TempHome server;
  const std::string clients = server.write("clients", "");
  const Process demo({program("poolscope-demo")},
                     {server.variable(), "POOLSCOPE_INSTANCE=web-1", "POOLSCOPE_CLIENTS=" + clients,
                      "POOLSCOPE_LISTEN=127.0.0.1:" + std::to_string(free_port())});
  const QString address =
      QString::fromStdString(demo.await_line("poolscope://")).section(' ', 0, 0);
  Driver console;

  console.press(QKeySequence("Ctrl+N"));
  console.enter("address", "web-1:7700");
  EXPECT_TRUE(console.says("address error", "poolscope://"));
  console.enter("address", "  " + address + " ");
  ASSERT_TRUE(console.says("Connections", "Refused"));
  EXPECT_EQ(saved_connections(), std::vector{address.toStdString()});
  const QString key = console.text("user key");
  EXPECT_TRUE(console.says("connection detail", key));
  server.write("clients", QString(key).replace("operator", "viewer").toStdString() + "\n");
  ASSERT_TRUE(console.says("Connections", "Live"));
  console.click("Close");

  console.open(orders);
  EXPECT_TRUE(console.says("read-only reason", "viewer"));
  EXPECT_FALSE(console.find("max slider").isEnabled());
  server.write("clients", key.toStdString() + "\n");
  ASSERT_TRUE(soon([&] { return console.find("max slider").isEnabled(); }));
  cure_orders(console);
}

}  // namespace
}  // namespace poolscope::testing
