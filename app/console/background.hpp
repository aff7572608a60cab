#pragma once

#include <QCoreApplication>
#include <QThreadPool>
#include <exception>
#include <functional>

namespace poolscope {

/// Runs `work` on another thread. What it returns then runs on the GUI thread, or else `on_failure`
/// with the words of what it threw. Wrap both in `while_alive`.
inline void run_in_background(std::function<std::function<void()>()> work,
                              std::function<void(const QString&)> on_failure) {
  QThreadPool::globalInstance()->start(
      [work = std::move(work), on_failure = std::move(on_failure)] {
        std::function<void()> next;
        try {
          next = work();
        } catch (const std::exception& error) {
          next = [on_failure, why = QString::fromUtf8(error.what())] { on_failure(why); };
        }
        QMetaObject::invokeMethod(qApp, next, Qt::QueuedConnection);
      });
}

}  // namespace poolscope
