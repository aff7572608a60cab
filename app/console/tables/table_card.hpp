#pragma once

#include "console/tables/row_view.hpp"

namespace poolscope {

/// A small table with a title and a search box, which filters and sorts its rows by their cells.
class TableCard : public QFrame {
 public:
  /// With `describe`, rows come without cells, and get them when seen, searched or sorted.
  TableCard(const QString& title, std::vector<Column> columns, const QString& empty_text,
            RowModel::Describe describe = {});

  void set_rows(std::vector<Row> rows);
  /// What to say when there are no rows.
  void set_empty_text(const QString& text);
  /// Puts it beside the search box.
  void add_tool(QWidget* widget);
  RowView& view() const { return *view_; }

 private:
  void show_rows();

  RowModel::Describe describe_;
  RowView* view_;
  QLineEdit* search_;
  QBoxLayout* tools_;
  QString empty_text_;
  std::vector<Row> rows_;
};

/// Whether each word of `query` is somewhere in `text`, whatever the case.
bool matches_search(const QString& text, const QStringList& query);
QStringList search_words(const QLineEdit& box);

}  // namespace poolscope
