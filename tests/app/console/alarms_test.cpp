#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QLineEdit>
#include <QRegularExpression>
#include <csignal>

#include "app/console/shop.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;
using Alarms = OneShop;

TEST_F(Alarms, OneIsListedSilencedAndResolvedIntoTheHistory) {
  ASSERT_EQ(ctl({"set", "shop/orders", "alarm.sustain=0s", "alarm.activity=off"}).status, 0);
  shop.write_line("hold 19");
  EXPECT_TRUE(console.says("queue alarm", "queue"));
  EXPECT_FALSE(console.shown("run alarm"));

  console.click_row("pool list", "shop");
  EXPECT_TRUE(console.says("pool list", "shop 1"));

  console.press(QKeySequence("Ctrl+2"));
  console.click_row("Firing", "queue|shop@a/orders|");
  console.choose("Silence…", "Silence for 1h");
  EXPECT_TRUE(console.says("Firing", "silenced"));
  console.click_row("Silences", "shop@a/orders");
  console.click("End the silence");
  EXPECT_TRUE(soon([&] { return !console.state(orders).silence; }));

  shop.write_line("release");
  EXPECT_TRUE(console.says("History", "Resolved|shop@a/orders|queue It lasted"));
  EXPECT_TRUE(console.says("History", "Fired|shop@a/orders|queue"));
  EXPECT_EQ(console.text("Firing"), "");
}

TEST_F(Alarms, ASilenceThatASearchHidesCannotBeEnded) {
  ASSERT_EQ(ctl({"silence", "shop/orders", "--for", "1h"}).status, 0);
  console.press(QKeySequence("Ctrl+2"));
  console.click_row("Silences", "shop@a/orders");
  ASSERT_TRUE(console.find("End the silence").isEnabled());
  console.find("Silences").parent()->findChild<QLineEdit*>()->setText("nothing");
  EXPECT_FALSE(console.find("End the silence").isEnabled());
}

TEST_F(Alarms, ASilenceThatEndsOnAnotherDayGivesTheDate) {
  console.choose("Silence alarms", "Silence for 24h");
  EXPECT_TRUE(soon([&] {
    return std::ranges::any_of(console.window().findChildren<QWidget*>(), [](QWidget* widget) {
      return widget->accessibleName().contains(QRegularExpression(R"(^Silenced until \d{4}-)"));
    });
  }));
}

TEST_F(Alarms, AKilledInstanceIsLostAndOneThatSaidGoodbyeIsNot) {
  Shop second("b");
  ASSERT_TRUE(soon([&] { return console.session().members({"shop", "", "orders"}).size() == 2; }));
  console.session().alarms().set_grace(0s);
  second.close_input();
  shop.signal(SIGKILL);
  EXPECT_TRUE(console.says("lost alarm", "lost"));
  EXPECT_TRUE(console.says("pool list", "b Ended"));
  console.press(QKeySequence("Ctrl+2"));
  EXPECT_TRUE(console.says("Firing", "lost|shop@a|"));
  EXPECT_FALSE(console.text("Firing").contains("shop@b"));
}

/// A session bus of its own, with a notification service that keeps what it is sent.
class Desktop : public QDBusVirtualObject {
 public:
  explicit Desktop(const TempHome& home)
      : address("unix:path=" + home / "bus"),
        daemon_({"dbus-daemon", "--session", "--nofork", "--print-address", "--address", address}) {
    daemon_.await_line("unix:");
    QDBusConnection bus = QDBusConnection::connectToBus(QString::fromStdString(address), "desktop");
    EXPECT_TRUE(bus.registerVirtualObject("/org/freedesktop/Notifications", this));
    EXPECT_TRUE(bus.registerService("org.freedesktop.Notifications"));
  }
  ~Desktop() override { QDBusConnection::disconnectFromBus("desktop"); }

  QString introspect(const QString& /*path*/) const override { return {}; }
  bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*bus*/) override {
    EXPECT_EQ(message.member() + message.signature(), "Notifysusssasa{sv}i");
    const QString words =
        message.arguments().at(3).toString() + '\n' + message.arguments().at(4).toString();
    QMetaObject::invokeMethod(this, [this, words] { shown << words; }, Qt::QueuedConnection);
    return true;
  }

  const std::string address;
  QStringList shown;

 private:
  Process daemon_;
};

TEST(Notifications, TheDesktopHearsOfAlarmsAndRecoveriesButNotOfSilencedOnes) {
  start_qt();
  const TempHome home;
  const Desktop desktop(home);
  const std::vector<std::string> settings{"alarm.sustain=0s", "alarm.activity=off"};
  const Shop quiet("quiet", settings);
  const Shop loud("<b>", settings);
  const Shop louder("c", settings);
  ASSERT_EQ(ctl({"silence", "shop@quiet/orders", "--for", "1h"}).status, 0);
  for (const Shop* shop : {&quiet, &loud, &louder}) shop->write_line("hold 19");
  ASSERT_TRUE(soon(
      [&] { return QString::fromStdString(ctl({"list", "--json"}).out).count("\"queue\"") == 3; }));

  const Process console({program("poolscope")}, {"DBUS_SESSION_BUS_ADDRESS=" + desktop.address});
  ASSERT_TRUE(soon([&] { return !desktop.shown.isEmpty(); }));
  EXPECT_TRUE(desktop.shown[0].startsWith("2 alarms fired")) << desktop.shown[0].toStdString();
  EXPECT_TRUE(desktop.shown[0].contains("Fired · queue · shop@&lt;b&gt;/orders"));
  quiet.write_line("release");
  louder.write_line("release");
  ASSERT_TRUE(soon([&] { return desktop.shown.size() == 2; }));
  EXPECT_TRUE(desktop.shown[1].startsWith("Resolved · queue · shop@c/orders\nIt lasted"));
}

}  // namespace
}  // namespace poolscope::testing
