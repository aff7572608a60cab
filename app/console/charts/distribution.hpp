#pragma once

#include <QWidget>

#include <poolscope/histogram.hpp>

namespace poolscope {

/// How long tasks took, on a logarithmic scale, with the percentiles marked.
class Distribution : public QWidget {
 public:
  explicit Distribution(QColor color);

  void show_histogram(const QString& title, Histogram histogram);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString title_;
  QColor color_;
  Histogram histogram_;
};

}  // namespace poolscope
