#pragma once

#include <QAbstractItemModel>
#include <functional>
#include <optional>
#include <vector>

#include "console/look/painting.hpp"
#include "core/target.hpp"

namespace poolscope {

/// What one cell shows. Each part is optional.
struct Cell {
  QString text{};
  Tone tone = Tone::plain;
  Type type = Type::body;
  const char* symbol = nullptr;
  /// Quieter words: after the text, or under it in a tall row.
  QString note{};
  std::vector<Badge> badges{};
  /// A load from 0 to 1, and its recent peak.
  std::optional<double> bar{};
  std::optional<double> bar_peak{};
  /// Evenly spaced values, with NaN for a gap.
  std::vector<double> sparkline{};
  QString tip{};
  /// What it sorts by, if not its text.
  std::optional<double> order{};

  /// All its words, as a screen reader says them and a search finds them.
  QString words() const;
};

struct Row {
  /// Together these name it among its siblings, so that selection and expansion follow it.
  PoolKey key{};
  std::uint64_t id = 0;
  /// If empty, they are asked for when the row comes into view.
  std::vector<Cell> cells{};
  std::vector<Row> children{};
};

struct Column {
  QString title{};
  /// In pixels; 0 shares what is left.
  int width = 0;
  /// `AlignJustify` puts the text on the left and a badge on the right.
  Qt::Alignment side = Qt::AlignLeft;
  Qt::TextElideMode cut = Qt::ElideRight;
};

/// Names differ at their ends, as pods do, so one that is too long loses its middle.
inline Column column_of_names(const QString& title, int width = 0,
                              Qt::Alignment side = Qt::AlignLeft) {
  return {title, width, side, Qt::ElideMiddle};
}

/// A tree of rows that is replaced whole. Only rows in view are ever described, so ten thousand
/// cost little more than ten.
class RowModel : public QAbstractItemModel {
 public:
  using Describe = std::function<std::vector<Cell>(const Row&)>;

  RowModel(std::vector<Column> columns, Describe describe, QObject* parent);
  ~RowModel() override;

  void set_rows(std::vector<Row> rows);
  /// Has the rows described afresh when they are next shown.
  void forget_cells() { ++generation_; }

  const std::vector<Column>& columns() const { return columns_; }
  /// Its `children` are left empty.
  const Row& row_at(const QModelIndex& index) const;
  const Cell& cell_at(const QModelIndex& index) const;
  /// The first row, at any depth, that `wanted` accepts.
  QModelIndex find(const std::function<bool(const Row&)>& wanted,
                   const QModelIndex& under = {}) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Node;
  Node& node_at(const QModelIndex& index) const;

  std::vector<Column> columns_;
  Describe describe_;
  std::unique_ptr<Node> root_;
  std::uint64_t generation_ = 1;
};

}  // namespace poolscope
