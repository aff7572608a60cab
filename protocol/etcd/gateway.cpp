#include "etcd/gateway.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/text.hpp"

namespace poolscope::etcd_v3 {
namespace {

using Kind = Error::Kind;

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

[[noreturn]] void nonsense(std::string_view text) {
  throw Error(Kind::unreachable, "it does not answer like etcd 3.4 or later: \"" +
                                     printable(trimmed(text), 160) + "\"");
}

/// Null if `json` has no such member, or is no object.
const Json& member(const Json& json, const char* name) {
  static const Json null;
  const auto found = json.find(name);
  return found == json.end() ? null : *found;
}

std::string_view text_in(const Json& json, const char* name) {
  const Json& text = member(json, name);
  return text.is_string() ? std::string_view(text.get_ref<const std::string&>()) : "";
}

std::string from_base64(std::string_view text) {
  std::string bytes;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    const std::size_t value = alphabet.find(digit);
    if (value == std::string_view::npos) nonsense(text);
    bits = bits << 6U | static_cast<unsigned>(value);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

KeyValue key_value_in(const Json& json) {
  return {from_base64(text_in(json, "key")), from_base64(text_in(json, "value")),
          number_in(json, "mod_revision")};
}

[[noreturn]] void fail(std::string_view message, std::int64_t grpc_code) {
  const auto says = [&](std::string_view words) { return message.find(words) != message.npos; };
  const std::string text = printable(message, 300);
  if (says("invalid auth token") || says("revision of auth store is old")) {
    throw Error(Kind::stale_token, text);
  }
  if (says("authentication is not enabled")) throw Error(Kind::no_logins, text);
  if (says("user name is empty")) {
    throw Error(Kind::stale_token,
                "it asks for a login. Set POOLSCOPE_ETCD_USER and POOLSCOPE_ETCD_PASSWORD");
  }
  // Invalid argument, not found, permission denied, out of space, unauthenticated.
  for (const int lasting : {3, 5, 7, 8, 16}) {
    if (grpc_code == lasting) throw Error(Kind::denied, text);
  }
  throw Error(Kind::unreachable, text);
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char byte : bytes) {
    bits = bits << 8U | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6;) text += alphabet[bits >> (count -= 6) & 63U];
  }
  if (count > 0) text += alphabet[bits << (6 - count) & 63U];
  text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

Json prefix_range(std::string prefix) {
  Json range = {{"key", to_base64(prefix)}};
  ++prefix.back();
  range["range_end"] = to_base64(prefix);
  return range;
}

Json parse_reply(std::string_view body) {
  if (body.starts_with("CommonName of client")) {
    throw Error(
        Kind::denied,
        "with authentication on, its gateway takes only a client certificate with no Common Name");
  }
  Json reply;
  try {
    reply = parse_json(body);
  } catch (const BadInput&) {
    nonsense(body);
  }
  // A stream wraps its error in an object, and a plain call does not.
  if (const Json& error = member(reply, "error"); error.is_object()) {
    fail(text_in(error, "message"), number_in(error, "grpc_code") | number_in(error, "code"));
  }
  if (reply.contains("code")) fail(text_in(reply, "message"), number_in(reply, "code"));
  if (reply.contains("result")) reply = Json(std::move(reply["result"]));
  if (!reply.contains("header")) nonsense(body);
  return reply;
}

std::int64_t number_in(const Json& json, const char* name) {
  if (const Json& number = member(json, name); number.is_number_integer()) return number;
  const std::string_view text = text_in(json, name);
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Listing listing_in(const Json& reply) {
  Listing listing{number_in(member(reply, "header"), "revision")};
  for (const Json& item : member(reply, "kvs")) listing.items.push_back(key_value_in(item));
  return listing;
}

std::vector<KeyValue> parse_watch_line(std::string_view line) {
  const Json reply = parse_reply(line);
  if (member(reply, "canceled") == true) {
    throw Error(Kind::watch_ended, reply.contains("compact_revision")
                                       ? "what was to be watched has been compacted"
                                       : printable(text_in(reply, "cancel_reason"), 300));
  }
  std::vector<KeyValue> changes;
  for (const Json& event : member(reply, "events")) {
    changes.push_back(key_value_in(member(event, "kv")));
    if (text_in(event, "type") == "DELETE") changes.back().revision = 0;
  }
  return changes;
}

}  // namespace poolscope::etcd_v3
