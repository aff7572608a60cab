#include "console/pool/saving.hpp"

#include <QApplication>
#include <QBuffer>
#include <QFileDialog>
#include <QRegularExpression>
#include <QSaveFile>
#include <QThreadPool>

#include "console/look/words.hpp"
#include "core/recording/csv.hpp"
#include "core/recording/recording.hpp"
#include "model/text.hpp"

namespace poolscope {
namespace {

using OnWritten = std::function<void(const std::string& failure)>;

/// `write` gets the path, and a report to make from any thread.
void ask_and_write(QWidget& parent, Session& session, const QString& name, const QString& kind,
                   const QString& extension,
                   std::function<void(const QString&, const OnWritten&)> write) {
  auto* dialog = new QFileDialog(&parent, Tr::tr("Save"), {}, kind + " (*." + extension + ')');
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(extension);
  dialog->selectFile(name + '.' + extension);
  QObject::connect(
      dialog, &QFileDialog::fileSelected, &session,
      [&session, write = std::move(write)](const QString& path) {
        const auto tell = while_alive(&session, [&session, path](const std::string& failure) {
          if (failure.empty()) {
            session.announce(Tone::good, Tr::tr("Saved %1").arg(path));
          } else {
            session.announce(Tone::critical, Tr::tr("%1 was not saved: %2").arg(path, qt(failure)));
          }
        });
        write(path, [tell](const std::string& failure) {
          QMetaObject::invokeMethod(qApp, [=] { tell(failure); }, Qt::QueuedConnection);
        });
      });
  dialog->open();
}

std::string write_bytes(const QString& path, QByteArrayView bytes) {
  QSaveFile file(path);
  const bool written = file.open(QFile::WriteOnly) &&
                       file.write(bytes.data(), bytes.size()) == bytes.size() && file.commit();
  return written ? std::string() : file.errorString().toStdString();
}

}  // namespace

void save_as_recording(QWidget& parent, Session& session, const QString& name,
                       const std::vector<PoolKey>& pools, TimeRange range) {
  ask_and_write(parent, session, name, Tr::tr("Poolscope recording"), recording_extension,
                [=, &session](const QString& path, const OnWritten& report) {
                  save_recording(*session.fleet(), *session.history(), pools, range,
                                 path.toStdString(), report);
                });
}

void save_as_csv(QWidget& parent, Session& session, const QString& name,
                 const std::vector<PoolKey>& pools, TimeRange range) {
  ask_and_write(parent, session, name, "CSV", "csv",
                [=, &session](const QString& path, const OnWritten& report) {
                  const auto write = [=](const std::vector<Series>& series) {
                    report(write_bytes(path, to_csv(series)));
                  };
                  if (session.history()) {
                    session.history()->collect(pools, range, write);
                    return;
                  }
                  // A point for each tenth of a second is as fine as anything is recorded.
                  const auto points = std::clamp<std::int64_t>(
                      range.length() / std::chrono::milliseconds(100), 1, 10'000'000);
                  std::vector<Series> series;
                  series.reserve(pools.size());
                  for (const PoolKey& key : pools)
                    series.push_back(session.timeline().read(key, range, static_cast<int>(points)));
                  QThreadPool::globalInstance()->start(
                      [write, series = std::move(series)] { write(series); });
                });
}

void save_as_png(QWidget& parent, Session& session, const QString& name, const QPixmap& picture) {
  ask_and_write(parent, session, name, "PNG", "png",
                [image = picture.toImage()](const QString& path, const OnWritten& report) {
                  QThreadPool::globalInstance()->start([=] {
                    QBuffer buffer;
                    image.save(&buffer, "PNG");
                    report(write_bytes(path, buffer.data()));
                  });
                });
}

QString suggested_name(const PoolKey& selection, WallTime time) {
  // A file's name holds 255 bytes, and three names can be longer.
  return QString(qt(printable(target_text(selection).toStdString(), 200)) +
                 time_text(time, "-yyyyMMdd-HHmm"))
      .replace(QRegularExpression("[@/\\s]"), "-");
}

}  // namespace poolscope
