#pragma once

#include <QIcon>
#include <QString>

#include "console/look/theme.hpp"

class QPainter;

namespace poolscope {

// `symbol` is an id in resources/icons/symbols.svg.

void draw_symbol(QPainter& painter, const QRect& square, const char* symbol, const QColor& color);
QIcon symbol_icon(const char* symbol, const QColor& color);

/// A few words on a tinted ground, with a symbol if it has one.
struct Badge {
  QString text{};
  Tone tone = Tone::muted;
  const char* symbol = nullptr;

  QSize size() const;
  /// Elides the text to fit `room`, and centres itself in its height. Returns the width used.
  int draw(QPainter& painter, const QRect& room) const;

  friend bool operator==(const Badge&, const Badge&) = default;
};

/// One line of text, elided to fit and centred in the height. Returns the width used.
int draw_text(QPainter& painter, const QRect& room, const QString& text, Type type,
              const QColor& color, Qt::Alignment side = Qt::AlignLeft,
              Qt::TextElideMode cut = Qt::ElideRight);
int text_width(const QString& text, Type type);

void fill_rounded(QPainter& painter, const QRectF& area, double radius, const QColor& fill,
                  const QColor& outline = Qt::transparent);

/// Covers all of `area` with a card on the window's colour.
void draw_card(QPainter& painter, const QRect& area, const QColor& outline);

}  // namespace poolscope
