#pragma once

#include <QDeadlineTimer>
#include <QTreeView>

#include "console/look/widgets.hpp"
#include "console/tables/row_model.hpp"

namespace poolscope {

/// Shows a `RowModel` of its own: every list, tree and table of the console.
class RowView : public QTreeView {
 public:
  enum class Look : std::uint8_t { table, tall_table, list };

  RowView(const QString& name, std::vector<Column> columns, Look look,
          RowModel::Describe describe = {});

  RowModel& rows() const { return *model_; }
  void set_rows(std::vector<Row> rows);
  /// Describes and paints the rows in view again.
  void refresh();
  /// Null if none is selected.
  const Row* selected_row() const;
  /// Whether the pointer has just been moving over it.
  bool is_pointed_at() const { return pointer_y_ >= 0 && !pointing_.hasExpired(); }
  /// What to say when there are no rows.
  void set_empty_text(const QString& text);
  /// A click on a heading then sorts by it; a third goes back to the natural order, column -1.
  void make_sortable(Handler on_sort);
  int sort_column() const;
  bool sorts_descending() const;

  /// A click or Enter on a row, and any move or loss of the selection.
  std::function<void(const Row&)> on_open;
  Handler on_select;
  /// For a table whose rows are selected to be acted on.
  bool opens_on_double_click = false;

 protected:
  void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
  void drawBranches(QPainter* painter, const QRect& area, const QModelIndex& index) const override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

 private:
  RowModel* model_;
  Look look_;
  QString empty_text_;
  int pointer_y_ = -1;
  QDeadlineTimer pointing_;
};

}  // namespace poolscope
