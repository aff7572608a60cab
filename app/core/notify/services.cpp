#include "core/notify/services.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "core/notify/signing.hpp"
#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/keys.hpp"
#include "wire/paths.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

template <class Unit>
std::string timestamp(WallTime now) {
  return std::to_string(std::chrono::floor<Unit>(now).time_since_epoch().count());
}

HttpRequest webhook(const ChannelSpec& channel, const Digest& digest, WallTime now) {
  Json events = Json::array();
  for (const Notification& one : digest.notifications) events.push_back(to_json(one));
  HttpRequest request{.url = channel.url,
                      .body = json_text({{"monitor", host_name()},
                                         {"severity", name_of(digest.severity)},
                                         {"title", digest.title},
                                         {"text", text_of(digest, channel.kind)},
                                         {"events", std::move(events)}})};
  if (channel.secret.empty()) return request;
  const std::string time = timestamp<std::chrono::seconds>(now);
  request.headers = {"X-Poolscope-Timestamp: " + time,
                     "X-Poolscope-Signature: sha256=" +
                         to_hex(hmac_sha256(channel.secret, time + "." + request.body))};
  return request;
}

HttpRequest slack(const ChannelSpec& channel, const Digest& digest) {
  return {.url = channel.url,
          .body = json_text({{"text", text_of(digest, channel.kind, {.bold = "*"})},
                             {"unfurl_links", false},
                             {"unfurl_media", false}})};
}

HttpRequest dingtalk(const ChannelSpec& channel, const Digest& digest, WallTime now) {
  const Json markdown{{"title", inert(channel.kind, printable(digest.title, 200))},
                      {"text", text_of(digest, channel.kind, {"**", "  \n"})}};
  HttpRequest request{.url = channel.url,
                      .body = json_text({{"msgtype", "markdown"}, {"markdown", markdown}})};
  if (channel.secret.empty()) return request;
  const std::string time = timestamp<std::chrono::milliseconds>(now);
  request.url += (channel.url.find('?') == std::string::npos ? "?" : "&");
  request.url += "timestamp=" + time + "&sign=";
  for (const char c : to_base64(hmac_sha256(channel.secret, time + "\n" + channel.secret))) {
    request.url += c == '+' ? "%2B" : c == '/' ? "%2F" : c == '=' ? "%3D" : std::string(1, c);
  }
  return request;
}

HttpRequest wecom(const ChannelSpec& channel, const Digest& digest) {
  const Json markdown{{"content", text_of(digest, channel.kind, {.bold = "**"})}};
  return {.url = channel.url, .body = json_text({{"msgtype", "markdown"}, {"markdown", markdown}})};
}

HttpRequest feishu(const ChannelSpec& channel, const Digest& digest, WallTime now) {
  Json body{{"msg_type", "text"}, {"content", {{"text", text_of(digest, channel.kind)}}}};
  if (!channel.secret.empty()) {
    const std::string time = timestamp<std::chrono::seconds>(now);
    body["timestamp"] = time;
    body["sign"] = to_base64(hmac_sha256(time + "\n" + channel.secret, ""));
  }
  return {.url = channel.url, .body = json_text(body)};
}

Json labels_of(const Notification& one) {
  std::string name(one.alarm ? name_of(one.alarm->kind) : "notice");
  name.front() = static_cast<char>(name.front() - 'a' + 'A');
  Json labels{{"alertname", "Poolscope" + name}, {"severity", name_of(one.severity)}};
  if (!one.key.app.empty()) labels["app"] = one.key.app;
  if (!one.key.instance.empty()) labels["instance_name"] = one.key.instance;
  if (!one.key.pool.empty()) labels["pool"] = one.key.pool;
  if (!one.alarm) {
    labels["kind"] = name_of(one.kind);
    labels["id"] = id_to_text(one.id);
  }
  return labels;
}

Json alert_of(const Notification& one, WallTime now) {
  // Four refreshes. A notice has no end of its own, and must outlast Alertmanager's grouping.
  constexpr Nanos life = 4min;
  Json annotations{{"summary", one.summary}};
  if (one.load) annotations["load"] = describe(*one.load);
  if (one.diagnosis) annotations["description"] = describe(*one.diagnosis);
  // The start is on the host's clock, and an alert that ends before it starts is refused.
  const WallTime end = one.alarm && !is_firing(one) ? one.time : now + life;
  const WallTime start = std::min({one.alarm ? one.alarm->since : one.time, one.time, end});
  return {{"labels", labels_of(one)},
          {"annotations", annotations},
          {"startsAt", format_utc(start)},
          {"endsAt", format_utc(end)}};
}

HttpRequest alertmanager(const ChannelSpec& channel, const Digest& digest, WallTime now) {
  // Two with the same labels in one request would be merged, and not in favour of the later.
  std::map<std::string, const Notification*> latest;
  for (const Notification& one : digest.notifications) latest[json_text(labels_of(one))] = &one;
  Json alerts = Json::array();
  for (const auto& [labels, one] : latest) alerts.push_back(alert_of(*one, now));

  constexpr std::string_view path = "/api/v2/alerts";
  HttpRequest request{.url = channel.url.substr(0, channel.url.find_last_not_of('/') + 1),
                      .body = json_text(alerts)};
  if (request.url.find(path) == std::string::npos) request.url += path;
  if (!channel.secret.empty()) request.headers = {"Authorization: Bearer " + channel.secret};
  return request;
}

/// Null if it is not JSON.
Json json_in(std::string_view reply) try { return parse_json(reply); } catch (const BadInput&) {
  return {};
}

/// The usual ways in which an API reports an error with status 200.
bool reports_error(const Json& body) {
  const auto field = [&](const char* key) {
    return body.is_object() ? body.value(key, Json()) : Json();
  };
  const auto is_bad_code = [](const Json& code) {
    return code.is_number() && code != 0 && (code < 200 || code > 299);
  };
  const Json error = field("error");
  return is_bad_code(field("errcode")) || is_bad_code(field("code")) || field("ok") == false ||
         field("success") == false || error == true || (error.is_object() && !error.empty()) ||
         (error.is_string() && !error.get<std::string>().empty());
}

}  // namespace

HttpRequest request_for(const ChannelSpec& channel, const Digest& digest, WallTime now) {
  switch (channel.kind) {
    case ChannelKind::slack: return slack(channel, digest);
    case ChannelKind::dingtalk: return dingtalk(channel, digest, now);
    case ChannelKind::wecom: return wecom(channel, digest);
    case ChannelKind::feishu: return feishu(channel, digest, now);
    case ChannelKind::alertmanager: return alertmanager(channel, digest, now);
    default: return webhook(channel, digest, now);
  }
}

Receipt receipt_for(ChannelKind kind, const HttpResponse& response) {
  const std::string_view text = trimmed(response.body);
  const Json body = json_in(text);
  const char* code_key = kind == ChannelKind::feishu ? "code" : "errcode";
  const Json code = body.is_object() ? body.value(code_key, Json()) : Json();
  bool agrees = false;
  switch (kind) {
    case ChannelKind::webhook: agrees = !reports_error(body); break;
    case ChannelKind::slack: agrees = text == "ok"; break;
    case ChannelKind::alertmanager:
      agrees = text.empty() || (body.is_object() && !reports_error(body));
      break;
    default: agrees = code == 0;
  }
  if (agrees && response.status / 100 == 2) return {};

  // "Too fast", from DingTalk, WeCom and Feishu. They count by the minute.
  const bool throttled = code == 130101 || code == 45009 || code == 11232;
  return {.error = "HTTP " + std::to_string(response.status) +
                   (text.empty() ? " with no body" : ": " + std::string(text)),
          .retry_after = std::max<Nanos>(response.retry_after, throttled ? 1min : 0min),
          .too_large = response.status == 413};
}

}  // namespace poolscope
