#include "console/alarms/silence_menu.hpp"

#include <QMenu>
#include <QWidgetAction>

#include "console/look/widgets.hpp"
#include "console/look/words.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

void fill(QMenu& menu, Session& session, const PoolKey& key) {
  menu.clear();
  QLineEdit* reason = make_reason_box();
  reason->setMinimumWidth(220);
  auto* holder = new QWidgetAction(&menu);
  holder->setDefaultWidget(boxed(row({reason}, 0, {2, 2, 2, 6})));
  menu.addAction(holder);

  const std::vector<Member> members = session.members(key);
  const bool writable = session.why_read_only(members).isEmpty();
  for (const Nanos length : std::array<Nanos, 4>{15min, 1h, 8h, 24h}) {
    const QString text = value_text(Setting::keep_alive, length.count());
    const auto silence = [=, &session] {
      session.apply(session.members(key),
                    {.action = Action::silence,
                     .duration = length,
                     .reason = reason->text().trimmed().toStdString()},
                    Tr::tr("%1 is silenced for %2.").arg(target_text(key), text));
    };
    menu.addAction(Tr::tr("Silence for %1").arg(text), &menu, silence)->setEnabled(writable);
  }
  menu.addSeparator();
  const bool silenced = std::ranges::any_of(
      members, [](const Member& member) { return member.state().silence.has_value(); });
  menu.addAction(Tr::tr("End the silence"), &menu, [=, &session] { end_silence(session, key); })
      ->setEnabled(writable && silenced);
}

}  // namespace

QMenu* make_silence_menu(QWidget& parent, Session& session, std::function<PoolKey()> selection) {
  auto* menu = new QMenu(&parent);
  QObject::connect(
      menu, &QMenu::aboutToShow, menu,
      [menu, &session, selection = std::move(selection)] { fill(*menu, session, selection()); });
  return menu;
}

void end_silence(Session& session, const PoolKey& key) {
  session.apply(session.members(key), {.action = Action::silence, .duration = 0s},
                Tr::tr("%1 is no longer silenced.").arg(target_text(key)));
}

}  // namespace poolscope
