#include "console/window/main_window.hpp"

#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QScreen>
#include <QShortcut>

#include "console/alarms/alarms_page.hpp"
#include "console/background.hpp"
#include "console/java/jvm_dialog.hpp"
#include "console/look/words.hpp"
#include "console/overview/overview_page.hpp"
#include "console/overview/welcome_page.hpp"
#include "console/preferences.hpp"
#include "console/window/app_menu.hpp"
#include "console/window/connect_dialog.hpp"
#include "console/window/toast.hpp"
#include "core/recording/recording.hpp"

namespace poolscope {
namespace {

constexpr int ticks_a_second = 10;
/// So many instances of a pool are sampled ten times a second, with their workers and tasks.
constexpr std::size_t most_in_focus = 32;

void restyle_all_windows() {
  apply_preferences();
  for (QWidget* window : QApplication::topLevelWidgets()) {
    QApplication::postEvent(window, new QEvent(QEvent::User));
  }
}

}  // namespace

MainWindow::MainWindow(std::unique_ptr<Session> session)
    : session_(std::move(session)),
      demo_([this](const QString& failure) { session_->announce(Tone::critical, failure); }) {
  session_->announce = [this](Tone tone, const QString& text) {
    toast_->say(tone, text);
    refresh();
  };
  session_->on_history = [this] {
    if (ticker_.isActive() && place_.kind == Place::pool)
      static_cast<PoolPage*>(page_)->show_loaded_history();
  };
  session_->on_alarm = [this](const AlarmEvent& event) { notifier_.take(event); };
  const Preferences preferences;
  resize(QSize(1440, 880).boundedTo(screen()->availableSize()));
  restoreGeometry(preferences.value("window/geometry").toByteArray());
  viewpoint_.tab = static_cast<Viewpoint::Tab>(preferences.value("window/tab").toUInt() % 4);
  if (const Recording* recording = session_->recording()) {
    viewpoint_.window.hold(recording->range(), recording->range().to);
  } else {
    session_->set_locked(preferences.value("locked").toBool());
    viewpoint_.window.set_length(
        std::chrono::seconds(preferences.value("window/seconds", 60).toInt()));
  }
  setLayout(row({}));
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.setInterval(1000 / ticks_a_second);
  ticker_.callOnTimeout([this] {
    // A frame takes longer than a nearby agent's reply, which should not have to wait behind it.
    if (!page_->awaits_reply()) return tick();
    QTimer::singleShot(3, Qt::PreciseTimer, this, [this] { tick(); });
  });
  build();
}

MainWindow::~MainWindow() {
  // The widgets read the session to their last moment, so they go before it.
  hide();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::build() {
  delete content_;
  delete toast_;
  page_ = nullptr;
  content_ = new QWidget;
  const bool live = session_->fleet() != nullptr;
  const auto if_live = [live](const Handler& handler) { return live ? handler : Handler(); };
  QMenu* menu = make_app_menu(*content_, {.connect = if_live([this] { show_connections(); }),
                                          .attach = if_live([this] { show_jvms(); }),
                                          .open_recording = [this] { choose_recording(); },
                                          .undo = if_live([this] { undo(); }),
                                          .toggle_lock = if_live([this] { toggle_lock(); }),
                                          .overview = [this] { go({Place::overview}); },
                                          .alarms = if_live([this] { go({Place::alarms}); }),
                                          .search =
                                              [this] {
                                                go({Place::overview});
                                                page_->setFocus();
                                              },
                                          .restyle = restyle_all_windows});
  sidebar_ = new Sidebar(*session_, {.go = [this](const Place& place) { go(place); },
                                     .connect = [this] { show_connections(); },
                                     .toggle_lock = [this] { toggle_lock(); },
                                     .menu = menu});
  new QShortcut(Qt::Key_F10, content_,
                [this] { sidebar_->findChild<QPushButton*>("menu")->showMenu(); });
  page_holder_ = boxed(row({}));
  content_->setLayout(row({make_splitter("sidebar", sidebar_, page_holder_, Side::left)}));
  layout()->addWidget(content_);
  content_->show();
  toast_ = new Toast(this);
  sidebar_->refresh();
  show_page();
  setFocus();
}

void MainWindow::go(const Place& place) {
  if (std::exchange(place_, place) != place) show_page();
  sidebar_->show_place(place_);
}

bool MainWindow::needs_welcome() const {
  const Fleet* fleet = session_->fleet();
  return place_.kind == Place::overview && fleet && fleet->instances().empty() &&
         fleet->connections().empty();
}

Page* MainWindow::make_page() {
  const OpenPool open = [this](const PoolKey& key) { go({Place::pool, key}); };
  const Handler connections = [this] { show_connections(); };
  welcoming_ = needs_welcome();
  if (welcoming_)
    return new WelcomePage({connections, [this] { start_demo(); }, [this] { choose_recording(); },
                            [this] { show_jvms(); }});
  if (place_.kind == Place::pool) return new PoolPage(*session_, place_.key, viewpoint_, open);
  if (place_.kind == Place::alarms) return new AlarmsPage(*session_, open);
  return new OverviewPage(*session_, open, connections);
}

void MainWindow::show_page() {
  if (page_) {
    if (page_->isAncestorOf(focusWidget())) setFocus();
    // It may be the caller.
    page_->hide();
    page_->deleteLater();
  }
  page_ = make_page();
  page_holder_->layout()->addWidget(page_);
  page_->show();
  page_holder_->layout()->activate();
  page_->refresh();
  sidebar_->show_place(place_);
  follow_selection();
  QStringList title{target_text(place_.key), session_->recording_name(), "Poolscope"};
  title.removeAll(QString());
  setWindowTitle(title.join(" – ").replace("[*]", "[*][*]"));
}

void MainWindow::tick() {
  ++ticks_since_refresh_;
  const bool reshaped = shown_shape_ != session_->shape() && ticks_since_refresh_ >= 3;
  if (reshaped || ticks_since_refresh_ >= ticks_a_second || welcoming_ != needs_welcome()) {
    refresh();
  } else {
    page_->tick();
  }
}

void MainWindow::refresh() {
  ticks_since_refresh_ = 0;
  shown_shape_ = session_->shape();
  sidebar_->refresh();
  welcoming_ == needs_welcome() ? page_->refresh() : show_page();
  follow_selection();
}

void MainWindow::follow_selection() {
  std::vector<PoolKey> focus;
  if (place_.kind == Place::pool && ticker_.isActive())
    focus = keys_of(session_->members(place_.key));
  focus.resize(std::min(focus.size(), most_in_focus));
  if (session_->fleet() && std::exchange(focus_, focus) != focus)
    session_->fleet()->set_focus(focus);
}

bool MainWindow::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::Show:
    case QEvent::Hide:
    case QEvent::WindowStateChange:
      // Out of sight, nothing is drawn and nothing is sampled fast.
      if (event->type() == QEvent::Hide || !isVisible() || isMinimized()) {
        ticker_.stop();
      } else if (!ticker_.isActive()) {
        ticks_since_refresh_ = ticks_a_second;
        ticker_.start();
      }
      follow_selection();
      break;
    case QEvent::Resize: toast_->place(); break;
    case QEvent::Close: remember_layout(); break;
    case QEvent::User: build(); break;
    default: break;
  }
  return QWidget::event(event);
}

void MainWindow::remember_layout() {
  if (session_->recording()) return;
  Preferences preferences;
  preferences.setValue("window/geometry", saveGeometry());
  preferences.setValue("window/tab", static_cast<int>(viewpoint_.tab));
  viewpoint_.window.go_live();
  preferences.setValue("window/seconds", qRound(seconds_in(viewpoint_.window.range({}).length())));
}

void MainWindow::show_connections() { (new ConnectDialog(*session_, content_))->open(); }

void MainWindow::show_jvms() { (new JvmDialog(*session_, content_))->open(); }

void MainWindow::undo() {
  std::set<PoolKey> pools = session_->changed();
  for (const Member& member : session_->members(place_.key)) pools.insert(member.key());
  session_->undo_latest({pools.begin(), pools.end()});
}

void MainWindow::toggle_lock() {
  session_->set_locked(!session_->locked());
  Preferences().setValue("locked", session_->locked());
  refresh();
}

void MainWindow::choose_recording() {
  auto* dialog = new QFileDialog(content_, Tr::tr("Open a recording"), {},
                                 Tr::tr("Poolscope recording") + " (*." + recording_extension +
                                     ");;" + Tr::tr("All files") + " (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, &MainWindow::open_recording);
  dialog->open();
}

void MainWindow::open_recording(const QString& path) {
  const auto fail =
      while_alive(this, [this](const QString& why) { session_->announce(Tone::critical, why); });
  run_in_background(
      [path] {
        return [path, read = std::make_shared<Recording>(path.toStdString())] {
          auto* window =
              new MainWindow(std::make_unique<Session>(read, QFileInfo(path).fileName()));
          window->setAttribute(Qt::WA_DeleteOnClose);
          window->show();
        };
      },
      fail);
}

}  // namespace poolscope
