#include "console/charts/distribution.hpp"

#include <QPainter>
#include <cmath>

#include "console/look/words.hpp"

namespace poolscope {
namespace {

double decade_of(Nanos span) {
  return std::log10(std::max<double>(1, static_cast<double>(span.count())));
}

QString summary_of(const Histogram& histogram) {
  // The mean is exact, and the longest only as fine as its bucket.
  return Tr::tr("%1 tasks · mean %2 · longest %3")
      .arg(number_text(histogram.count()), span_text(histogram.mean()),
           span_text(std::max(histogram.maximum(), histogram.mean())));
}

}  // namespace

Distribution::Distribution(QColor color) : color_(color) { setMinimumSize(200, 150); }

void Distribution::show_histogram(const QString& title, Histogram histogram) {
  title_ = title;
  setAccessibleName(title);
  histogram_ = std::move(histogram);
  setAccessibleDescription(summary_of(histogram_));
  update();
}

void Distribution::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  draw_card(painter, rect(), theme().border);
  QRect heading(12, 8, width() - 24, 26);
  heading.setLeft(heading.left() + draw_text(painter, heading, title_, Type::strong, theme().text) +
                  12);
  const QRect plot = rect().adjusted(24, 62, -24, -28);
  if (histogram_.empty()) {
    draw_text(painter, rect(), Tr::tr("No task was timed in this range."), Type::body,
              theme().muted, Qt::AlignHCenter);
    return;
  }
  draw_text(painter, heading, summary_of(histogram_), Type::caption, theme().muted, Qt::AlignRight);

  const auto& buckets = histogram_.buckets();
  const int first = static_cast<int>(decade_of(Histogram::bucket_start(buckets.front().index)));
  const int last =
      static_cast<int>(decade_of(Histogram::bucket_start(buckets.back().index + 1))) + 1;
  const auto x_of = [&](double decade) {
    return plot.left() + qRound(plot.width() * (decade - first) / (last - first));
  };
  const int stride = 1 + (last - first) * 52 / plot.width();
  for (int decade = first; decade <= last; decade += stride) {
    painter.fillRect(x_of(decade), plot.top(), 1, plot.height(), theme().grid);
    draw_text(painter, {x_of(decade) - 30, plot.bottom() + 4, 60, 18},
              seconds_text(std::pow(10, decade - 9)), Type::caption, theme().muted,
              Qt::AlignHCenter);
  }

  // Bars of whole buckets, so that none is taller for holding one bucket more than its neighbour.
  const int per_bar =
      static_cast<int>(std::bit_ceil(unsigned(1 + (last - first) * 53 * 5 / plot.width())));
  std::map<int, std::int64_t> bars;
  std::int64_t tallest = 1;
  for (const auto& [index, count] : buckets)
    tallest = std::max(tallest, bars[index / per_bar] += count);
  for (const auto& [bar, count] : bars) {
    const int left = std::max(plot.left(), x_of(decade_of(Histogram::bucket_start(bar * per_bar))));
    const int right = x_of(decade_of(Histogram::bucket_start((bar + 1) * per_bar)));
    const int height = std::max(2, qRound(plot.height() * double(count) / double(tallest)));
    painter.fillRect(left, plot.bottom() - height, std::max(1, right - left - 1), height,
                     with_alpha(color_, 0.8));
  }
  painter.fillRect(plot.left(), plot.bottom(), plot.width(), 1, theme().border);

  const auto label_of = [&](int percent) {
    return QString("p%1 %2").arg(percent).arg(span_text(histogram_.percentile(percent / 100.0)));
  };
  int free_until = width() - 8;
  for (const int percent : {99, 50}) {
    const int x = x_of(decade_of(*histogram_.percentile(percent / 100.0)));
    painter.fillRect(x, plot.top() - 4, 1, plot.height() + 4, theme().muted);
    const int length = text_width(label_of(percent), Type::caption_strong);
    const int earliest = percent == 99 ? text_width(label_of(50), Type::caption_strong) + 20 : 8;
    const int left = std::max(earliest, std::min(x - length / 2, free_until - length));
    draw_text(painter, {left, plot.top() - 23, length, 18}, label_of(percent), Type::caption_strong,
              theme().text);
    free_until = left - 12;
  }
}

}  // namespace poolscope
