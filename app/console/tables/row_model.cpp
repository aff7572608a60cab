#include "console/tables/row_model.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "console/look/widgets.hpp"

namespace poolscope {
namespace {

using Identity = std::tuple<const std::uint64_t&, const PoolKey&>;

Identity identity_of(const Row& row) { return std::tie(row.id, row.key); }

}  // namespace

struct RowModel::Node {
  Row row{};
  Node* parent = nullptr;
  std::vector<Node> children{};
  std::uint64_t described = 0;

  int position() const { return static_cast<int>(this - parent->children.data()); }

  bool has_shape_of(const std::vector<Row>& rows) const {
    return std::ranges::equal(children, rows, [](const Node& node, const Row& other) {
      return identity_of(node.row) == identity_of(other) && node.has_shape_of(other.children);
    });
  }

  void take(std::vector<Row> rows) {
    children.resize(rows.size());

    for (std::size_t index = 0; index < rows.size(); ++index) {
      Node& child = children[index];
      child.parent = this;
      child.take(std::exchange(rows[index].children, {}));
      child.row = std::move(rows[index]);
    }
  }

  /// By their parent in an older tree, the nodes to look for.
  using Sought = std::map<const Node*, std::map<Identity, const Node*>>;

  /// Looks among its children for those of `old`, and so on down. Few are sought, among many.
  void find_counterparts(const Node& old, const Sought& sought,
                         std::map<const Node*, const Node*>& moved) const {
    const auto wanted = sought.find(&old);
    if (wanted == sought.end()) return;
    for (const Node& child : children) {
      const auto found = wanted->second.find(identity_of(child.row));
      if (found == wanted->second.end()) continue;
      moved[found->second] = &child;
      child.find_counterparts(*found->second, sought, moved);
    }
  }
};

QString Cell::words() const {
  QStringList parts{text, note};
  for (const Badge& badge : badges) parts.push_back(badge.text);
  parts.removeAll(QString());
  return parts.join(' ');
}

RowModel::RowModel(std::vector<Column> columns, Describe describe, QObject* parent)
    : QAbstractItemModel(parent),
      columns_(std::move(columns)),
      describe_(std::move(describe)),
      root_(std::make_unique<Node>()) {}

RowModel::~RowModel() = default;

void RowModel::set_rows(std::vector<Row> rows) {
  forget_cells();
  if (root_->has_shape_of(rows)) {
    root_->take(std::move(rows));
    return;
  }
  Q_EMIT layoutAboutToBeChanged();
  const std::unique_ptr<Node> old_root = std::exchange(root_, std::make_unique<Node>());
  root_->take(std::move(rows));
  const QModelIndexList before = persistentIndexList();
  Node::Sought sought;
  for (const QModelIndex& old : before) {
    for (const Node* node = &node_at(old); node->parent; node = node->parent)
      sought[node->parent].emplace(identity_of(node->row), node);
  }
  std::map<const Node*, const Node*> moved;
  root_->find_counterparts(*old_root, sought, moved);
  QModelIndexList after;
  for (const QModelIndex& old : before) {
    const Node* node = moved[&node_at(old)];
    after.push_back(node ? createIndex(node->position(), old.column(), node) : QModelIndex());
  }
  changePersistentIndexList(before, after);
  Q_EMIT layoutChanged();
}

RowModel::Node& RowModel::node_at(const QModelIndex& index) const {
  return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : *root_;
}

const Row& RowModel::row_at(const QModelIndex& index) const { return node_at(index).row; }

const Cell& RowModel::cell_at(const QModelIndex& index) const {
  Node& node = node_at(index);
  if (describe_ && std::exchange(node.described, generation_) != generation_) {
    node.row.cells = describe_(node.row);
  }
  node.row.cells.resize(columns_.size());
  return node.row.cells.at(index.column());
}

QModelIndex RowModel::find(const std::function<bool(const Row&)>& wanted,
                           const QModelIndex& under) const {
  for (const Node& node : node_at(under).children) {
    const QModelIndex here = createIndex(node.position(), 0, &node);
    if (wanted(node.row)) return here;
    if (const QModelIndex below = find(wanted, here); below.isValid()) return below;
  }
  return {};
}

QModelIndex RowModel::index(int row, int column, const QModelIndex& parent) const {
  if (!hasIndex(row, column, parent)) return {};
  return createIndex(row, column, &node_at(parent).children[row]);
}

QModelIndex RowModel::parent(const QModelIndex& child) const {
  const Node* above = node_at(child).parent;
  return above && above->parent ? createIndex(above->position(), 0, above) : QModelIndex();
}

int RowModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(node_at(parent).children.size());
}

int RowModel::columnCount(const QModelIndex& /*parent*/) const {
  return static_cast<int>(columns_.size());
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::DisplayRole) return cell_at(index).words();
  if (role == Qt::ToolTipRole) {
    const Cell& cell = cell_at(index);
    // Long words may have been cut short.
    return plain_tip(cell.tip.isEmpty() && cell.words().size() > 20 ? cell.words() : cell.tip);
  }
  return {};
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  return columns_.at(section).title;
}

}  // namespace poolscope
