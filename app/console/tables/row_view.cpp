#include "console/tables/row_view.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "console/tables/cell_painter.hpp"

namespace poolscope {
namespace {

class CellDelegate : public QStyledItemDelegate {
 public:
  CellDelegate(RowView& view, int height)
      : QStyledItemDelegate(&view), view_(view), height_(height) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const bool after_branch = view_.rootIsDecorated() && index.column() == view_.treePosition();
    draw_cell(*painter, option.rect.adjusted(after_branch ? 2 : cell_padding, 0, -cell_padding, 0),
              view_.rows().cell_at(index), view_.rows().columns()[index.column()]);
  }

  QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                 const QModelIndex& /*index*/) const override {
    return {80, height_};
  }

 private:
  RowView& view_;
  int height_;
};

class Headings : public QHeaderView {
 public:
  explicit Headings(RowView& view) : QHeaderView(Qt::Horizontal, &view), view_(view) {}

  QSize sizeHint() const override { return {0, fontMetrics().height() + 14}; }

 protected:
  void paintSection(QPainter* painter, const QRect& area, int section) const override {
    const Column& heading = view_.rows().columns()[section];
    const bool sorted = sectionsClickable() && sortIndicatorSection() == section;
    QRect words = area.adjusted(cell_padding, 0, -cell_padding, 0);
    if (view_.rootIsDecorated() && section == view_.treePosition()) {
      words.setLeft(area.left() + view_.indentation() + 2);
    }
    const int used = draw_text(*painter, words, heading.title, Type::caption_strong,
                               sorted ? theme().text : theme().muted, heading.side);
    if (sorted) {
      const int x =
          heading.side & Qt::AlignRight ? words.right() - used - 14 : words.left() + used + 3;
      draw_symbol(*painter, {x, area.center().y() - 5, 12, 12},
                  view_.sorts_descending() ? "down" : "up", theme().text);
    }
    painter->fillRect(area.left(), area.bottom(), area.width(), 1, theme().border);
  }

 private:
  RowView& view_;
};

}  // namespace

RowView::RowView(const QString& name, std::vector<Column> columns, Look look,
                 RowModel::Describe describe)
    : model_(new RowModel(std::move(columns), std::move(describe), this)), look_(look) {
  setAccessibleName(name);
  setHeader(new Headings(*this));
  setModel(model_);
  const int line = QFontMetrics(font_of(Type::body)).height();
  setItemDelegate(new CellDelegate(*this, look == Look::tall_table ? 2 * line + 18
                                          : look == Look::table    ? line + 16
                                                                   : line + 12));
  setUniformRowHeights(true);
  setRootIsDecorated(false);
  setExpandsOnDoubleClick(false);
  setIndentation(look == Look::list ? 14 : 18);
  setHeaderHidden(look == Look::list);
  setVerticalScrollMode(ScrollPerPixel);
  setMouseTracking(true);
  header()->setStretchLastSection(false);
  header()->setMinimumSectionSize(60);
  for (int index = 0; index < model_->columnCount(); ++index) {
    const int width = model_->columns()[index].width;
    header()->setSectionResizeMode(index, width ? QHeaderView::Interactive : QHeaderView::Stretch);
    if (width) header()->resizeSection(index, width * line / 16);
  }
  for (const bool twice : {false, true}) {
    connect(this, twice ? &QTreeView::doubleClicked : &QTreeView::clicked, this,
            [this, twice](const QModelIndex& index) {
              if (on_open && twice == opens_on_double_click) on_open(Row(model_->row_at(index)));
            });
  }
}

void RowView::set_rows(std::vector<Row> rows) {
  setAccessibleDescription(rows.empty() ? empty_text_ : QString());
  const bool had_selection = selected_row() != nullptr;
  model_->set_rows(std::move(rows));
  viewport()->update();
  // Qt drops the selection of a row that has gone without a signal.
  if (had_selection && !selected_row() && on_select) on_select();
}

void RowView::refresh() {
  model_->forget_cells();
  viewport()->update();
}

const Row* RowView::selected_row() const {
  const QModelIndexList selected = selectionModel()->selectedRows();
  return selected.isEmpty() ? nullptr : &model_->row_at(selected.first());
}

void RowView::set_empty_text(const QString& text) {
  if (std::exchange(empty_text_, text) != text) viewport()->update();
}

void RowView::make_sortable(Handler on_sort) {
  header()->setSectionsClickable(true);
  header()->setSortIndicatorClearable(true);
  header()->setSortIndicator(-1, Qt::AscendingOrder);
  connect(header(), &QHeaderView::sortIndicatorChanged, this, std::move(on_sort));
}

int RowView::sort_column() const { return header()->sortIndicatorSection(); }

bool RowView::sorts_descending() const {
  return header()->sortIndicatorOrder() == Qt::DescendingOrder;
}

void RowView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                      const QModelIndex& index) const {
  const QRect area(0, option.rect.top(), viewport()->width(), option.rect.height());
  const bool selected = selectionModel()->isSelected(index);
  const bool hovered = pointer_y_ >= area.top() && pointer_y_ <= area.bottom();
  const bool focused = hasFocus() &&
                       currentIndex().siblingAtColumn(0) == index.siblingAtColumn(0) &&
                       window()->testAttribute(Qt::WA_KeyboardFocusChange);
  if (look_ != Look::list) painter->fillRect(0, area.bottom(), area.width(), 1, theme().grid);
  if (selected || hovered || focused) {
    fill_rounded(*painter, area, look_ == Look::list ? 6 : 0,
                 selected ? theme().selection() : theme().hover(),
                 focused ? theme().accent : Qt::transparent);
  }

  QTreeView::drawRow(painter, option, index);
}

void RowView::drawBranches(QPainter* painter, const QRect& area, const QModelIndex& index) const {
  const QModelIndex first = index.siblingAtColumn(0);
  if (!model_->hasChildren(first)) return;
  draw_symbol(*painter, {area.right() - 12, area.center().y() - 5, 12, 12},
              isExpanded(first) ? "down" : "right", theme().muted);
}

void RowView::paintEvent(QPaintEvent* event) {
  QTreeView::paintEvent(event);
  if (model_->rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(theme().muted);
  painter.drawText(viewport()->rect().adjusted(16, 8, -16, -8), Qt::AlignCenter | Qt::TextWordWrap,
                   empty_text_);
}

void RowView::resizeEvent(QResizeEvent* event) {
  QTreeView::resizeEvent(event);
  if (look_ == Look::list) return;
  // The columns that share what is left hold the names. Rather than crush those, it scrolls.
  constexpr int least_share = 130;
  int left = viewport()->width();
  std::vector<int> sharing;
  for (int index = 0; index < model_->columnCount(); ++index) {
    if (model_->columns()[index].width == 0) {
      sharing.push_back(index);
    } else {
      left -= columnWidth(index);
    }
  }
  const bool tight = left < least_share * std::ssize(sharing);
  for (const int index : sharing) {
    header()->setSectionResizeMode(index, tight ? QHeaderView::Interactive : QHeaderView::Stretch);
    if (tight) header()->resizeSection(index, least_share);
  }
}

void RowView::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (enter && on_open && currentIndex().isValid()) {
    on_open(Row(model_->row_at(currentIndex())));
  } else {
    QTreeView::keyPressEvent(event);
  }
}

bool RowView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
    const int y = event->type() == QEvent::Leave ? -1 : static_cast<QMouseEvent*>(event)->pos().y();
    pointing_.setRemainingTime(3000);
    if (indexAt({1, std::exchange(pointer_y_, y)}) != indexAt({1, y})) viewport()->update();
  }
  return QTreeView::viewportEvent(event);
}

void RowView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QTreeView::selectionChanged(selected, deselected);
  viewport()->update();
  if (on_select) on_select();
}

}  // namespace poolscope
