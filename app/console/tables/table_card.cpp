#include "console/tables/table_card.hpp"

#include <algorithm>

#include "console/look/words.hpp"

namespace poolscope {

TableCard::TableCard(const QString& title, std::vector<Column> columns, const QString& empty_text,
                     RowModel::Describe describe)
    : describe_(std::move(describe)),
      view_(new RowView(title, std::move(columns), RowView::Look::table, describe_)),
      search_(make_search_box(Tr::tr("Search"), [this] { show_rows(); })),
      tools_(row({new Label(title, Type::strong), stretch, search_}, 8, {10, 8, 8, 2})),
      empty_text_(empty_text) {
  setObjectName("card");
  search_->setFixedWidth(160);
  setLayout(column({tools_, grow(view_)}, 0, {1, 1, 1, 6}));
  view_->make_sortable([this] { show_rows(); });
  show_rows();
}

void TableCard::set_rows(std::vector<Row> rows) {
  rows_ = std::move(rows);
  show_rows();
}

void TableCard::set_empty_text(const QString& text) {
  if (std::exchange(empty_text_, text) != text) show_rows();
}

void TableCard::add_tool(QWidget* widget) { tools_->insertWidget(tools_->count() - 1, widget); }

void TableCard::show_rows() {
  const QStringList query = search_words(*search_);
  const int by = view_->sort_column();
  const bool needs_all_cells = describe_ && (by >= 0 || !query.isEmpty());
  std::vector<Row> shown;
  shown.reserve(rows_.size());
  for (Row& each : rows_) {
    if (needs_all_cells && each.cells.empty()) {
      each.cells = describe_(each);
      each.cells.resize(view_->rows().columns().size());
    }
    QString words;
    if (!query.isEmpty()) {
      for (const Cell& cell : each.cells) words += cell.words() + ' ';
    }
    if (matches_search(words, query)) shown.push_back(each);
  }
  if (by >= 0) {
    std::ranges::stable_sort(shown, [by](const Row& first, const Row& second) {
      const Cell& a = first.cells.at(by);
      const Cell& b = second.cells.at(by);
      return a.order || b.order ? a.order < b.order : a.words().localeAwareCompare(b.words()) < 0;
    });
    if (view_->sorts_descending()) std::ranges::reverse(shown);
  }
  view_->set_empty_text(rows_.empty() ? empty_text_ : Tr::tr("Nothing matches the search."));
  view_->set_rows(std::move(shown));
}

bool matches_search(const QString& text, const QStringList& query) {
  return std::ranges::all_of(
      query, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QStringList search_words(const QLineEdit& box) {
  return box.text().simplified().split(' ', Qt::SkipEmptyParts);
}

}  // namespace poolscope
