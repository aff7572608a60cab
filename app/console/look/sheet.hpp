#pragma once

#include <QDialog>

#include "console/look/widgets.hpp"

namespace poolscope {

/// A dialog with a heading, which deletes itself when it closes.
class Sheet : public QDialog {
 public:
  Sheet(const QString& title, const QString& explanation, QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("sheet");
    setWindowTitle(title);
    setLayout(body_);
    body_->addLayout(column({(new Label(title, Type::heading))->wrapping(),
                             (new Label(explanation, Type::body, Tone::muted))->wrapping()},
                            4));
  }

  void add(const Part& part) { body_->addLayout(column({part}), part.share); }

 private:
  QBoxLayout* body_ = column({}, 14, {22, 20, 22, 18});
};

}  // namespace poolscope
