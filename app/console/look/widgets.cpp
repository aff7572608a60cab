#include "console/look/widgets.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QTextLayout>
#include <QTimer>
#include <QToolTip>
#include <QtMath>

#include "console/look/words.hpp"

namespace poolscope {
namespace {

QBoxLayout* fill(QBoxLayout* box, std::initializer_list<Part> parts, int spacing,
                 QMargins margins) {
  box->setSpacing(spacing);
  box->setContentsMargins(margins);
  for (const Part& part : parts) {
    if (part.widget) {
      box->addWidget(part.widget, part.share);
    } else if (part.layout) {
      box->addLayout(part.layout, part.share);
    } else if (part.gap >= 0) {
      box->addSpacing(part.gap);
    } else {
      box->addStretch(part.share);
    }
  }
  return box;
}

/// Returns the height. Unlike QLabel, it breaks a word that no line can hold: a name, or a path.
int wrap(QTextLayout& layout, int width) {
  layout.setText(layout.text().replace('\n', QChar::LineSeparator));
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  layout.setTextOption(option);
  layout.beginLayout();
  int height = 0;
  for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
    line.setLineWidth(width);
    line.setPosition(QPoint(0, height));
    height += qCeil(line.height());
  }
  layout.endLayout();
  return height;
}

}  // namespace

Label::Label(const QString& text, Type type, Tone tone) : type_(type), tone_(tone) {
  setTextFormat(Qt::PlainText);
  setFont(font_of(type));
  setText(text);
}

void Label::set_tone(Tone tone) {
  if (std::exchange(tone_, tone) != tone) update();
}

void Label::say(const QString& text) {
  setText(text);
  setHidden(text.isEmpty());
}

Label* Label::wrapping() {
  setWordWrap(true);
  return this;
}

QSize Label::minimumSizeHint() const { return {0, QLabel::minimumSizeHint().height()}; }

int Label::heightForWidth(int width) const {
  // Before the first layout there is no width, and a line for each letter would stretch the window.
  if (!wordWrap() || width < 100) return QLabel::heightForWidth(width);
  QTextLayout layout(text(), font());
  return wrap(layout, width);
}

void Label::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (wordWrap()) {
    painter.setPen(theme().color(tone_));
    QTextLayout layout(text(), font());
    layout.draw(&painter, QPoint(0, (height() - wrap(layout, width())) / 2));
  } else {
    // The hint is rounded down, so allow the last pixel.
    draw_text(painter, contentsRect().adjusted(0, 0, 1, 0), text(), type_, theme().color(tone_),
              alignment());
  }
}

bool Label::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip && !wordWrap() && sizeHint().width() > width()) {
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plain_tip(text()), this);
    return true;
  }
  return QLabel::event(event);
}

BadgeLabel::BadgeLabel() {
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  hide();
}

void BadgeLabel::set(const Badge& badge, const QString& tip) {
  setToolTip(plain_tip(tip));
  if (badge == badge_) return;
  badge_ = badge;
  setAccessibleName(badge.text);
  setHidden(badge.text.isEmpty());
  updateGeometry();
  update();
}

void BadgeLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  badge_.draw(painter, rect());
}

Segments::Segments(const QString& name, const QStringList& choices,
                   const std::function<void(int)>& on_choice) {
  setObjectName("segments");
  setAccessibleName(name);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  setLayout(row({}, 0, {2, 2, 2, 2}));
  for (int index = 0; index < choices.size(); ++index) {
    const auto choose = [this, index, on_choice] {
      set_current(index);
      on_choice(index);
    };
    buttons_.push_back(make_button(choices[index], choose, "segment"));
    buttons_.back()->setCheckable(true);
    layout()->addWidget(buttons_.back());
  }
  set_current(0);
}

void Segments::set_current(int index) {
  for (int each = 0; each < buttons_.size(); ++each) buttons_[each]->setChecked(each == index);
}

QPushButton* make_button(const QString& text, Handler on_click, const char* look,
                         const char* symbol) {
  auto* button = new QPushButton;
  button->setAutoDefault(false);
  // A click leaves no focus ring behind.
  button->setFocusPolicy(Qt::TabFocus);
  restyle(*button, text, look, symbol);
  if (on_click) QObject::connect(button, &QPushButton::clicked, button, std::move(on_click));
  return button;
}

void restyle(QPushButton& button, const QString& text, const char* look, const char* symbol) {
  // A style sheet cannot set the gap between an icon and its text.
  button.setText(symbol && !text.isEmpty() ? ' ' + text : text);
  if (button.property("look") == look && button.property("symbol") == symbol) return;
  button.setProperty("look", look);
  button.setProperty("symbol", symbol);
  if (symbol)
    button.setIcon(symbol_icon(symbol, qstrcmp(look, "primary") == 0 ? Qt::white : theme().muted));
  if (button.testAttribute(Qt::WA_WState_Polished)) button.style()->polish(&button);
}

QPushButton* make_icon_button(const char* symbol, const QString& name, Handler on_click,
                              const char* look) {
  QPushButton* button = make_button({}, std::move(on_click), look, symbol);
  button->setAccessibleName(name);
  button->setToolTip(name);
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return button;
}

QPushButton* make_copy_button(std::function<QString()> text, const char* look) {
  QPushButton* button = make_button(Tr::tr("Copy"), {}, look, "copy");
  QObject::connect(button, &QPushButton::clicked, button,
                   [button, text = std::move(text), caption = button->text()] {
                     QGuiApplication::clipboard()->setText(text());
                     button->setText(' ' + Tr::tr("Copied"));
                     QTimer::singleShot(1500, button, [=] { button->setText(caption); });
                   });
  return button;
}

QLineEdit* make_search_box(const QString& name, Handler on_change) {
  auto* box = new QLineEdit;
  box->setPlaceholderText(name);
  box->setAccessibleName(name);
  box->addAction(symbol_icon("search", theme().faint), QLineEdit::LeadingPosition);
  QObject::connect(box, &QLineEdit::textChanged, box, std::move(on_change));
  return box;
}

QLineEdit* make_reason_box() {
  auto* box = new QLineEdit;
  box->setPlaceholderText(Tr::tr("Reason, for the audit log"));
  box->setAccessibleName(box->placeholderText());
  // At three bytes each, they stay within what an agent takes.
  box->setMaxLength(300);
  return box;
}

QWidget* make_rule() {
  auto* rule = new QWidget;
  rule->setObjectName("rule");
  rule->setFixedHeight(1);
  return rule;
}

QString plain_tip(const QString& text) {
  if (text.isEmpty()) return {};
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QBoxLayout* row(std::initializer_list<Part> parts, int spacing, QMargins margins) {
  return fill(new QHBoxLayout, parts, spacing, margins);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing, QMargins margins) {
  return fill(new QVBoxLayout, parts, spacing, margins);
}

QWidget* boxed(QLayout* layout, const char* name) {
  auto* box = new QWidget;
  box->setObjectName(name);
  box->setLayout(layout);
  return box;
}

}  // namespace poolscope
