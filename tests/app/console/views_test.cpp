#include <QAbstractItemModelTester>
#include <QAccessible>
#include <QApplication>
#include <QCheckBox>
#include <QFileDialog>
#include <QPainter>

#include "app/console/shop.hpp"
#include "console/charts/time_charts.hpp"
#include "console/look/words.hpp"
#include "console/preferences.hpp"
#include "core/recording/recording.hpp"

namespace poolscope::testing {
namespace {

using namespace std::chrono_literals;
using Views = OneShop;

void choose_file(const std::string& path) {
  ASSERT_TRUE(soon([] { return qobject_cast<QFileDialog*>(QApplication::activeModalWidget()); }));
  auto* dialog = static_cast<QDialog*>(QApplication::activeModalWidget());
  dialog->findChild<QLineEdit*>("fileNameEdit")->setText(qt(path));
  dialog->accept();
}

TEST(FirstScreen, SaysHowToGetAPoolAndGivesWayToOne) {
  const TempHome home;
  const Driver console;
  EXPECT_TRUE(console.says("Example code", "agent.publish"));
  const Shop shop("a");
  EXPECT_TRUE(console.says("overview", "orders shop"));
}

TEST_F(Views, TheOverviewTotalsInstancesAndPutsTheWorstFirst) {
  const Shop second("b");
  console.press(QKeySequence("Ctrl+1"));
  const QAbstractItemModelTester tester(console.find<RowView>("overview").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  ASSERT_EQ(ctl({"set", "shop@b/orders", "alarm.sustain=0s"}).status, 0);
  second.write_line("hold 20");
  EXPECT_TRUE(soon([&] {
    const QString first = console.text("overview").section('\n', 0, 0);
    return first.startsWith("queue") && first.contains("2 instances|4 / 8|16 / 32");
  })) << console.text("overview").toStdString();

  console.press(QKeySequence::Find);
  console.enter("Search apps, instances and pools", "MAIL @b");
  EXPECT_TRUE(console.window().windowTitle().startsWith("shop@b/mail"));
}

TEST_F(Views, DetailNamesTasksAndWorkers) {
  console.press(QKeySequence("Alt+2"));
  shop.write_line("hold 2");
  EXPECT_TRUE(console.says("Workers", "|held|"));
  shop.write_line("release");
  EXPECT_TRUE(console.says("Named tasks, since the start", "held|100%|2|"));
}

TEST_F(Views, DraggingZoomsAndOneKeyGoesBackToLive) {
  auto& charts = console.find<TimeCharts>("charts");
  console.enter("max box", "8");
  ASSERT_TRUE(soon([&] { return !charts.shown().marks.empty(); }));
  console.mouse(QEvent::MouseButtonPress, charts, {200, 100});
  console.mouse(QEvent::MouseMove, charts, {300, 100});
  console.mouse(QEvent::MouseButtonRelease, charts, {300, 100});
  EXPECT_LT(charts.shown().range.length(), 20s);
  EXPECT_EQ(console.text("live").trimmed(), "Go live");
  console.press(Qt::Key_L);
  EXPECT_EQ(charts.shown().range.length(), 1min);
  console.click("7d");
  EXPECT_EQ(charts.shown().range.length(), 168h);
}

TEST_F(Views, ARangeIsSavedAndReplayedReadOnly) {
  console.enter("max box", "8");
  ASSERT_TRUE(reaches(Setting::max, 8));
  ASSERT_TRUE(soon([&] { return console.session().timeline().trend(orders) != nullptr; }));
  for (const auto& [keys, file] : {std::pair{"Ctrl+S", "saved.poolscope"},
                                   {"Ctrl+E", "saved.csv"},
                                   {"Ctrl+Shift+E", "saved.png"}}) {
    console.press(QKeySequence(keys));
    choose_file(home / file);
    ASSERT_TRUE(console.says("toast", "Saved " + qt(home / file)));
  }
  EXPECT_NE(home.read("saved.csv").find("orders"), std::string::npos);
  EXPECT_GT(QImage(qt(home / "saved.png")).width(), 600);

  console.window().open_recording(qt(home / "saved.csv"));
  EXPECT_TRUE(console.says("toast", "recording"));

  const Driver replay(
      std::make_unique<Session>(std::make_shared<Recording>(home / "saved.poolscope"), "saved"));
  replay.open(orders);
  EXPECT_EQ(replay.text("max box"), "8");
  EXPECT_FALSE(replay.find("max slider").isEnabled());
  EXPECT_FALSE(replay.find<TimeCharts>("charts").shown().lanes[0].curves[0].points.empty());
}

TEST_F(Views, TheOverviewOfARecordingPutsTheWorstFirstToo) {
  ASSERT_EQ(ctl({"set", "shop/orders", "alarm.sustain=0s"}).status, 0);
  shop.write_line("hold 19");
  ASSERT_TRUE(console.says("queue alarm", "queue"));
  ASSERT_EQ(ctl({"record", home / "both.poolscope", "--for", "2s"}).status, 0);
  const Driver replay(
      std::make_unique<Session>(std::make_shared<Recording>(home / "both.poolscope"), "both"));
  ASSERT_TRUE(replay.says("overview", "mail"));
  EXPECT_TRUE(replay.text("overview").section('\n', 0, 0).contains("orders"));
}

TEST_F(Views, EveryViewFitsASmallScreenAndEveryControlHasAName) {
  for (const char* keys : {"Alt+1", "Alt+2", "Alt+3", "Alt+4", "Ctrl+1", "Ctrl+2", "Ctrl+N"}) {
    console.press(QKeySequence(keys));
    QApplication::processEvents();
    EXPECT_LE(console.window().minimumSizeHint().width(), 1280) << keys;
    EXPECT_LE(console.window().minimumSizeHint().height(), 690) << keys;
    for (QWidget* widget : console.window().findChildren<QWidget*>()) {
      if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy())
        continue;
      EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
          << keys << ' ' << widget->metaObject()->className();
    }
  }
}

TEST_F(Views, ThemeAndLanguageChangeAtOnceAndAreRemembered) {
  for (const char* choice : {"Dark", "简体中文"}) {
    const auto actions = console.window().findChildren<QAction*>();
    (*std::ranges::find(actions, QString(choice), &QAction::text))->trigger();
    QApplication::processEvents();
  }
  EXPECT_TRUE(console.shown("总览"));
  EXPECT_TRUE(console.shown("max slider"));
  EXPECT_LT(console.window().grab().toImage().pixelColor(5, 300).lightness(), 50);
  EXPECT_EQ(Preferences().value("language"), "zh_CN");
  for (const SettingInfo& info : setting_table()) EXPECT_NE(help_text(info.id), qt(info.help));
}

TEST(DarkTheme, AnEmptyCheckBoxCanBeSeen) {
  start_qt();
  apply_theme(ThemeChoice::dark);
  const QImage box = QCheckBox().grab().toImage();
  int lightest = 0;
  for (int x = 0; x < box.width(); ++x)
    lightest = std::max(lightest, box.pixelColor(x, box.height() / 2).lightness());
  EXPECT_GT(lightest, theme().window.lightness() + 60);
}

TEST(Translations, NoneIsUnfinished) {
  const auto file = read_file(POOLSCOPE_TRANSLATIONS "/poolscope_zh_CN.ts");
  ASSERT_TRUE(file);
  EXPECT_EQ(file->find("unfinished"), std::string::npos);
}

TEST(RowModel, SelectionFollowsARowThatMovesAndLeavesOneThatGoes) {
  start_qt();
  int described = 0;
  RowView view("rows", {{"name"}}, RowView::Look::table, [&](const Row& row) {
    ++described;
    return std::vector<Cell>{{.text = "<i>" + QString::number(row.id), .tip = "<b>"}};
  });
  std::vector<Row> rows(10'000);
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index].id = index;
  view.set_rows(rows);
  view.setCurrentIndex(view.rows().index(3, 0));
  std::ranges::reverse(rows);
  view.set_rows(rows);
  view.grab();
  EXPECT_LT(described, 100);
  EXPECT_EQ(view.currentIndex().row(), 9'996);
  EXPECT_TRUE(view.currentIndex().data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
  rows.resize(5);
  view.set_rows(rows);
  EXPECT_EQ(view.selected_row(), nullptr);
}

TEST(Charts, APeakSetsTheScaleAndAGapStaysOpen) {
  start_qt();
  const WallTime start(1'800'000'000s);
  Series series{.step = 1s};
  for (const int second : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59}) {
    const WallTime from = start + second * 1s;
    series.slices.push_back({.start = from,
                             .end = from + 1s,
                             .covered = 1s,
                             .active = 5,
                             .peak_active = second == 4 ? 900 : 5});
  }
  const ChartData data = chart_data(series, {start, start + 1min}, {});
  EXPECT_EQ(data.lanes[0].curves[0].point_at(start + 30s), nullptr);
  EXPECT_TRUE(data.lanes[1].curves[0].points.empty()) << "a queue that is not known is not zero";

  const TimeAxis times{data.range, 0, 600};
  const LanePainter lane{data.lanes[0], times, ValueAxis(data.lanes[0], {0, 0, 600, 100})};
  EXPECT_TRUE(lane.values.shows(900));
  std::vector<LinePlot::Line> lines;
  lane.add_lines(lines);
  LinePlot plot;
  plot.set_lines(lines, {600, 100});
  QImage image(600, 100, QImage::Format_ARGB32);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  plot.paint(painter);
  const auto inked = [&](int x) {
    return image.pixelColor(x, 98).alpha() + image.pixelColor(x, 99).alpha() > 0;
  };
  EXPECT_TRUE(inked(50));
  EXPECT_FALSE(inked(300));
  EXPECT_TRUE(inked(550));
}

TEST(CommandLine, MistakesAreNamedWithoutADisplay) {
  const TempHome home;
  const Finished address = run({program("poolscope"), "--connect", "web-1:7700"});
  EXPECT_EQ(address.status, 2);
  EXPECT_NE(address.err.find("poolscope://"), std::string::npos) << address.err;
  const Finished foreign =
      run({program("poolscope"), home.write("notes.txt", "hello")}, {"QT_QPA_PLATFORM=offscreen"});
  EXPECT_EQ(foreign.status, 1);
  EXPECT_NE(foreign.err.find("notes.txt"), std::string::npos) << foreign.err;
}

}  // namespace
}  // namespace poolscope::testing
