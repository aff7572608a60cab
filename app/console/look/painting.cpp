#include "console/look/painting.hpp"

#include <QCache>
#include <QFontMetrics>
#include <QGlyphRun>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>
#include <QTextLayout>

namespace poolscope {
namespace {

constexpr int badge_symbol_size = 12;

QPixmap symbol_pixmap(const char* symbol, const QColor& color, int pixels) {
  const QString key = QString("%1 %2 %3").arg(symbol).arg(color.rgba()).arg(pixels);
  QPixmap pixmap;
  if (QPixmapCache::find(key, &pixmap)) return pixmap;
  static QSvgRenderer sheet(QString(":/icons/symbols.svg"));
  pixmap = QPixmap(pixels, pixels);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.scale(pixels / sheet.viewBoxF().width(), pixels / sheet.viewBoxF().height());
  sheet.render(&painter, symbol, sheet.boundsOnElement(symbol));
  painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
  painter.fillRect(sheet.viewBoxF(), color);
  painter.end();
  QPixmapCache::insert(key, pixmap);
  return pixmap;
}

struct Shaped {
  QList<QGlyphRun> runs{};
  int width = 0;
  double ascent = 0;
};

/// Valid until the next call. Most labels are the same from frame to frame, and shaping is slow.
const Shaped& shaped(const QString& text, Type type) {
  // Never destroyed, since by then the application's fonts are gone.
  static auto& cache = *new QCache<std::pair<QString, int>, Shaped>(2000);
  const std::pair key(text, static_cast<int>(type));
  if (const Shaped* known = cache.object(key)) return *known;
  QTextLayout layout(text, font_of(type));
  layout.beginLayout();
  const QTextLine line = layout.createLine();
  layout.endLayout();
  cache.insert(key,
               new Shaped{layout.glyphRuns(), qRound(line.horizontalAdvance()), line.ascent()});
  return *cache.object(key);
}

}  // namespace

void draw_symbol(QPainter& painter, const QRect& square, const char* symbol, const QColor& color) {
  const int pixels = qRound(square.width() * painter.device()->devicePixelRatio());
  painter.drawPixmap(square, symbol_pixmap(symbol, color, pixels));
}

QIcon symbol_icon(const char* symbol, const QColor& color) {
  QIcon icon;
  for (const int pixels : {16, 32, 48}) {
    icon.addPixmap(symbol_pixmap(symbol, color, pixels));
    icon.addPixmap(symbol_pixmap(symbol, theme().faint, pixels), QIcon::Disabled);
  }
  return icon;
}

QSize Badge::size() const {
  const int words = text.isEmpty() ? 9 : text_width(text, Type::caption_strong) + 14;
  return {words + (symbol ? badge_symbol_size + 3 : 0),
          QFontMetrics(font_of(Type::caption)).height() + 5};
}

int Badge::draw(QPainter& painter, const QRect& room) const {
  QRect area(room.topLeft(), size().boundedTo(room.size()));
  area.moveTop(room.top() + (room.height() - area.height()) / 2);
  const QColor color = theme().color(tone);
  fill_rounded(painter, area, 5, theme().tint(tone, 0.13));
  QRect words = area.adjusted(7, 0, -6, 0);
  if (symbol) {
    const int top = area.top() + (area.height() - badge_symbol_size) / 2;
    draw_symbol(painter, {area.left() + 6, top, badge_symbol_size, badge_symbol_size}, symbol,
                color);
    words.setLeft(words.left() + badge_symbol_size + 3);
  }
  draw_text(painter, words, text, Type::caption_strong, color);
  return area.width();
}

int draw_text(QPainter& painter, const QRect& room, const QString& text, Type type,
              const QColor& color, Qt::Alignment side, Qt::TextElideMode cut) {
  if (text.isEmpty() || room.width() <= 0) return 0;
  const Shaped* shown = &shaped(text, type);
  if (shown->width > room.width()) {
    shown = &shaped(QFontMetrics(font_of(type)).elidedText(text, cut, room.width()), type);
  }
  int left = room.left();
  if (side & Qt::AlignRight) left += room.width() - shown->width;
  if (side & Qt::AlignHCenter) left += (room.width() - shown->width) / 2;
  const int baseline =
      room.top() + (room.height() + QFontMetrics(font_of(type)).capHeight() + 1) / 2;
  painter.setPen(color);
  for (const QGlyphRun& run : shown->runs)
    painter.drawGlyphRun({double(left), baseline - shown->ascent}, run);
  return shown->width;
}

int text_width(const QString& text, Type type) { return shaped(text, type).width; }

void fill_rounded(QPainter& painter, const QRectF& area, double radius, const QColor& fill,
                  const QColor& outline) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(fill);
  const double inset = outline.alpha() == 0 ? 0 : 0.5;
  painter.setPen(inset == 0 ? QPen(Qt::NoPen) : QPen(outline));
  painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), radius, radius);
  painter.restore();
}

void draw_card(QPainter& painter, const QRect& area, const QColor& outline) {
  // Only the corners are smoothed: a large rounded shape costs as much as all that is drawn on it.
  constexpr int radius = 8;
  painter.fillRect(area, theme().surface);
  for (const int y : {area.top(), area.bottom()})
    painter.fillRect(area.left(), y, area.width(), 1, outline);
  for (const int x : {area.left(), area.right()})
    painter.fillRect(x, area.top(), 1, area.height(), outline);
  for (const bool right : {false, true}) {
    for (const bool low : {false, true}) {
      const QRect corner(right ? area.right() + 1 - radius : area.left(),
                         low ? area.bottom() + 1 - radius : area.top(), radius, radius);
      painter.setClipRect(corner);
      painter.fillRect(corner, theme().window);
      const QPoint shift(right ? radius : 0, low ? radius : 0);
      fill_rounded(painter, QRect(corner.topLeft() - shift, 2 * corner.size()), radius,
                   theme().surface, outline);
    }
  }
  painter.setClipping(false);
}

}  // namespace poolscope
