#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <functional>
#include <initializer_list>

#include "console/look/painting.hpp"

namespace poolscope {

using Handler = std::function<void()>;

/// Plain text, never markup. One line that is elided to fit, unless it wraps.
class Label : public QLabel {
 public:
  explicit Label(const QString& text = {}, Type type = Type::body, Tone tone = Tone::plain);

  void set_tone(Tone tone);
  /// Sets the text, and hides the label if there is none.
  void say(const QString& text);
  Label* wrapping();

  QSize minimumSizeHint() const override;
  int heightForWidth(int width) const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  Type type_;
  Tone tone_;
};

/// Hidden while its badge has no text.
class BadgeLabel : public QWidget {
 public:
  BadgeLabel();

  void set(const Badge& badge, const QString& tip = {});
  const Badge& badge() const { return badge_; }

  QSize sizeHint() const override { return badge_.size(); }
  QSize minimumSizeHint() const override { return Badge{{}, {}, badge_.symbol}.size(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Badge badge_;
};

/// A row of choices, of which one at most is on.
class Segments : public QFrame {
 public:
  Segments(const QString& name, const QStringList& choices,
           const std::function<void(int)>& on_choice);

  /// -1 for none.
  void set_current(int index);

 private:
  QList<QPushButton*> buttons_;
};

/// `look` picks a rule of the style sheet: "primary", "quiet", "nav".
QPushButton* make_button(const QString& text, Handler on_click, const char* look = "plain",
                         const char* symbol = nullptr);
/// Changes what `make_button` was given. Cheap if nothing differs.
void restyle(QPushButton& button, const QString& text, const char* look, const char* symbol);
QPushButton* make_icon_button(const char* symbol, const QString& name, Handler on_click,
                              const char* look = "icon");
/// Copies `text()` to the clipboard, and says that it has.
QPushButton* make_copy_button(std::function<QString()> text, const char* look = "plain");
QLineEdit* make_search_box(const QString& name, Handler on_change);
QLineEdit* make_reason_box();
QWidget* make_rule();

/// A tool tip that shows `text` as it is.
QString plain_tip(const QString& text);

/// A widget, a layout, a gap in pixels, or `stretch`. `grow` makes one take the spare room.
struct Part {
  Part() = default;
  Part(QWidget* shown) : widget(shown) {}
  Part(QLayout* nested) : layout(nested) {}
  Part(int pixels) : gap(pixels) {}

  QWidget* widget = nullptr;
  QLayout* layout = nullptr;
  int gap = -1;
  int share = 0;
};

inline constexpr auto grow = [](Part part, int share = 1) {
  part.share = share;
  return part;
};
inline const Part stretch = grow({});

QBoxLayout* row(std::initializer_list<Part> parts, int spacing = 8, QMargins margins = {});
QBoxLayout* column(std::initializer_list<Part> parts, int spacing = 8, QMargins margins = {});
/// `name` picks a rule of the style sheet: "card".
QWidget* boxed(QLayout* layout, const char* name = "");

}  // namespace poolscope
