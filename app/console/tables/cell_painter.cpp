#include "console/tables/cell_painter.hpp"

#include <QPainter>
#include <cmath>

namespace poolscope {
namespace {

/// A row this tall has room for two lines.
constexpr int tall_row = 42;

QColor graphic_color(const Cell& cell) {
  return cell.tone == Tone::plain ? theme().series[0] : theme().color(cell.tone);
}

void draw_bar(QPainter& painter, const QRectF& track, const Cell& cell) {
  const auto part = [&](double share) {
    const double width = share > 0 ? std::max(track.height(), track.width() * share) : 0;
    return QRectF(track.topLeft(), QSizeF(std::min(width, track.width()), track.height()));
  };
  const double radius = track.height() / 2;
  fill_rounded(painter, track, radius, with_alpha(theme().muted, 0.18));
  fill_rounded(painter, part(cell.bar_peak.value_or(0)), radius,
               with_alpha(graphic_color(cell), 0.3));
  fill_rounded(painter, part(*cell.bar), radius, graphic_color(cell));
}

void draw_sparkline(QPainter& painter, const QRectF& area, const Cell& cell) {
  double top = 1e-9;
  for (const double value : cell.sparkline) top = std::fmax(top, value);
  const double step = area.width() / std::max<double>(1, double(cell.sparkline.size()) - 1);
  QPolygonF run;
  const auto draw_run = [&] {
    if (run.isEmpty()) return;
    painter.setPen(QPen(graphic_color(cell), 1));
    painter.drawPolyline(run);
    run << QPointF(run.last().x(), area.bottom()) << QPointF(run.first().x(), area.bottom());
    painter.setPen(Qt::NoPen);
    painter.drawPolygon(run);
    run.clear();
  };
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(with_alpha(graphic_color(cell), 0.14));
  double x = area.left();
  for (const double value : cell.sparkline) {
    if (std::isnan(value)) {
      draw_run();
    } else {
      run << QPointF(x, area.bottom() - 0.5 - (area.height() - 1) * value / top);
    }
    x += step;
  }
  draw_run();
  painter.restore();
}

void draw_badges(QPainter& painter, QRect area, const std::vector<Badge>& badges) {
  for (std::size_t index = 0; index < badges.size(); ++index) {
    if (index > 0 && badges[index].size().width() > area.width()) {
      draw_text(painter, area, '+' + QString::number(badges.size() - index), Type::caption_strong,
                theme().muted);
      return;
    }
    area.setLeft(area.left() + badges[index].draw(painter, area) + 4);
  }
}

}  // namespace

void draw_cell(QPainter& painter, QRect area, const Cell& cell, const Column& column) {
  const Qt::Alignment side = column.side;
  const bool tall = area.height() >= tall_row;
  const int middle = area.top() + area.height() / 2;
  if (cell.symbol) {
    const QColor color = cell.tone == Tone::plain ? theme().muted : theme().color(cell.tone);
    draw_symbol(painter, {area.left(), middle - 7, 14, 14}, cell.symbol, color);
    area.setLeft(area.left() + 21);
  }
  if (!cell.sparkline.empty()) {
    const int figure = text_width("88.8k/s", Type::body) + 10;
    draw_sparkline(painter, QRectF(area.left(), middle - 11, area.width() - figure, 22), cell);
  }
  if (cell.bar && tall) {
    draw_bar(painter, QRectF(area.left(), middle + 7, area.width() - 8, 5), cell);
    area.setBottom(middle + 8);
  } else if (cell.bar) {
    const int length = area.width() - text_width("44.4%", Type::body) - 12;
    draw_bar(painter, QRectF(area.left(), middle - 2.5, length, 5), cell);
    area.setLeft(area.left() + length + 8);
  } else if (tall && !cell.note.isEmpty()) {
    draw_text(painter, {area.left(), middle + 1, area.width(), 16}, cell.note, Type::caption,
              theme().muted, side);
    area = {area.left(), middle - 18, area.width(), 20};
  }

  std::vector<Badge> badges = cell.badges;
  const bool justified = badges.size() == 1 && (side & Qt::AlignJustify);
  // Where both do not fit, the name stays whole and the badge shrinks to its symbol.
  if (justified && badges[0].symbol &&
      text_width(cell.text, cell.type) + badges[0].size().width() + 8 > area.width()) {
    badges[0].text.clear();
  }
  const int for_badges = badges.empty() || cell.text.isEmpty()
                             ? 0
                             : std::min(badges[0].size().width() + 8, area.width() / 2);
  const int used = draw_text(painter, area.adjusted(0, 0, -for_badges, 0), cell.text, cell.type,
                             theme().color(cell.tone), side, column.cut);
  if (used > 0) area.setLeft(area.left() + used + 6);
  if (cell.bar || !tall) {
    const int noted = draw_text(painter, area.adjusted(-2, 0, -for_badges, 0), cell.note,
                                Type::body, theme().muted);
    if (noted > 0) area.setLeft(area.left() + noted + 6);
  }
  if (justified) area.setLeft(std::max(area.left(), area.right() + 1 - badges[0].size().width()));
  draw_badges(painter, area, badges);
}

}  // namespace poolscope
