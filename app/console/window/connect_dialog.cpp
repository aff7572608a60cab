#include "console/window/connect_dialog.hpp"

#include "console/look/words.hpp"
#include "console/tables/row_view.hpp"
#include "core/saved_connections.hpp"
#include "core/user_key.hpp"

namespace poolscope {

ConnectDialog::ConnectDialog(Session& session, QWidget* parent)
    : Sheet(Tr::tr("Connect to an agent"),
            Tr::tr("Your own agents on this machine appear by themselves."), parent),
      fleet_(*session.fleet()),
      list_(new RowView(Tr::tr("Connections"),
                        {{Tr::tr("State"), 130},
                         {Tr::tr("Address or command")},
                         column_of_names(Tr::tr("Instance"))},
                        RowView::Look::table)),
      remove_(make_button(Tr::tr("Remove"), [this] { remove_selected(); })) {
  address_->setObjectName("address");
  QPushButton* connect_button =
      make_button(Tr::tr("Connect"), [this] { add_source(address_->text()); }, "primary");
  connect_button->setDefault(true);
  error_->setObjectName("address error");
  detail_->setObjectName("connection detail");
  list_->set_empty_text(
      Tr::tr("No remote connections yet. They are remembered, for poolscopectl too."));
  list_->on_select = [this] { show_selected(); };
  list_->setMinimumHeight(130);

  auto* way =
      new Segments(Tr::tr("How to connect"),
                   {Tr::tr("By address"), Tr::tr("Through a command"), Tr::tr("Through etcd")},
                   [this](int choice) { choose_way(static_cast<Way>(choice)); });
  add(column(
      {row({way, stretch}), row({grow(address_), connect_button}), hint_->wrapping(), error_}));
  add(grow(column({grow(boxed(column({list_}, 0, {1, 2, 1, 6}), "card")), detail_})));
  // First, since it clears the banner in which a key that cannot be read is reported.
  choose_way(Way::address);
  add(make_key_section());
  add(row({remove_, stretch, make_button(Tr::tr("Close"), [this] { accept(); })}));
  resize(760, 560);
  ticker_.callOnTimeout([this] { refresh(); });
  ticker_.start(200);
  refresh();
}

void ConnectDialog::choose_way(Way way) {
  way_ = way;
  const auto ask_for = [this](const QString& name, const char* example, const QString& hint) {
    address_->setAccessibleName(name);
    address_->setPlaceholderText(example);
    hint_->setText(hint);
  };
  if (way == Way::command) {
    ask_for(Tr::tr("Command"), "ssh web-1 sudo",
            Tr::tr("Runs poolscopectl relay there, with no restart and no key. For a pod: kubectl "
                   "exec -i web-1 --"));
  } else if (way == Way::etcd) {
    ask_for(Tr::tr("URLs of etcd"), "https://etcd-1:2379,https://etcd-2:2379",
            Tr::tr("Follows every agent that is registered there. A login and certificates come "
                   "from the POOLSCOPE_ETCD_… variables."));
  } else {
    ask_for(Tr::tr("Address"), "poolscope://HOST:PORT/SERVER-KEY",
            Tr::tr("A service that was started with POOLSCOPE_LISTEN logs its address."));
  }
  error_->hide();
  address_->setFocus();
}

QLayout* ConnectDialog::make_key_section() {
  auto* key = new QLineEdit;
  key->setObjectName("user key");
  key->setReadOnly(true);
  key->setFont(font_of(Type::code));
  key->setAccessibleName(Tr::tr("Your key"));
  try {
    key->setText(qt(clients_line()));
    key->setCursorPosition(0);
  } catch (const std::exception& error) {
    error_->say(Tone::critical, Tr::tr("Your key cannot be read"), qt(error.what()));
  }
  return column({new Label(Tr::tr("Your key"), Type::strong),
                 (new Label(Tr::tr("To connect by address, send this line to the agent's owner, "
                                   "for its clients file. It holds no secret."),
                            Type::body, Tone::muted))
                     ->wrapping(),
                 2, row({grow(key), make_copy_button([key] { return key->text(); })})},
                3);
}

void ConnectDialog::add_source(const QString& typed) {
  const Way way = typed.trimmed().startsWith("poolscope://") ? Way::address : way_;
  const std::string_view prefix = way == Way::command ? via_prefix
                                  : way == Way::etcd  ? etcd_prefix
                                                      : "";
  QString failure = way == Way::command ? Tr::tr("That command cannot be used")
                    : way == Way::etcd  ? Tr::tr("That is not an etcd URL")
                                        : Tr::tr("That is not an agent's address");
  try {
    const std::string text = typed.trimmed().toStdString();
    added_ = checked_source(std::string(prefix) + text);
    fleet_.connect(added_);
    failure = Tr::tr("The connection could not be remembered");
    save_connection(added_);
    address_->clear();
    error_->hide();
  } catch (const std::exception& error) {
    error_->say(Tone::critical, failure, qt(error.what()));
  }
  refresh();
}

const Connection* ConnectDialog::selected() const {
  const Row* chosen = list_->selected_row();
  const auto found = chosen ? fleet_.connections().find(chosen->id) : fleet_.connections().end();
  return found == fleet_.connections().end() ? nullptr : &found->second;
}

void ConnectDialog::remove_selected() {
  if (!selected()) return;
  const std::string source = selected()->source;
  try {
    remove_saved_connection(source);
    fleet_.disconnect(source);
  } catch (const std::exception& error) {
    error_->say(Tone::critical, Tr::tr("The connection could not be removed"), qt(error.what()));
  }
  refresh();
}

void ConnectDialog::refresh() {
  std::vector<Row> rows;
  std::optional<std::uint64_t> added;
  for (const auto& [id, connection] : fleet_.connections()) {
    if (connection.source.empty() && connection.state != LinkState::refused) continue;
    if (!added && !added_.empty() && connection.source == added_) added = id;
    const auto& who = connection.instance ? connection.instance : connection.announced;
    Cell instance{.text = who ? qt(to_string(*who)) : QString(),
                  .tone = who ? Tone::plain : Tone::muted};
    if (!who && connection.source.starts_with(via_prefix)) instance.text = Tr::tr("the relay");
    if (!who && connection.source.starts_with(etcd_prefix)) instance.text = Tr::tr("the registry");
    rows.push_back({.id = id,
                    .cells = {{.badges = {badge_of(connection.state)}},
                              {.text = source_text(connection), .tip = qt(connection.source)},
                              instance}});
  }
  list_->set_rows(std::move(rows));
  if (added) {
    added_.clear();
    list_->setCurrentIndex(list_->rows().find([&](const Row& each) { return each.id == added; }));
  }
  if (!list_->selected_row()) list_->setCurrentIndex(list_->rows().index(0, 0));
  show_selected();
}

void ConnectDialog::show_selected() {
  const Connection* connection = selected();
  remove_->setEnabled(connection && !connection->source.empty());
  const LinkState state = connection ? connection->state : LinkState::live;
  detail_->say(state == LinkState::refused ? Tone::critical : Tone::warning, {},
               state == LinkState::live ? QString() : qt(connection->detail));
}

}  // namespace poolscope
