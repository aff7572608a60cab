#include "etcd/client.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/eventfd.h>

#include "etcd/access.hpp"
#include "etcd/http.hpp"
#include "model/text.hpp"
#include "wire/keys.hpp"

namespace poolscope::etcd_v3 {

using namespace std::chrono_literals;
using Kind = Error::Kind;

namespace {

/// A frozen member says nothing, so silence is the only sign of it.
constexpr auto request_patience = 2500ms;
/// A login costs the member a tenth of a CPU-second, and a whole fleet may log in at once.
constexpr auto login_patience = 10s;
/// How long a member has to answer alone, before the next is asked as well.
constexpr auto head_start = 100ms;

std::string password_of(const EtcdOptions& options) {
  if (options.password_file.empty()) return options.password;
  try {
    const auto text = read_file(options.password_file, 4096);
    if (!text) throw std::runtime_error("there is no file " + options.password_file);
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const std::size_t start = text->starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    return std::string(trimmed(std::string_view(*text).substr(start)));
  } catch (const std::runtime_error& error) {
    throw Error(Kind::denied, error.what());
  }
}

}  // namespace

class Client::Impl {
 public:
  Impl(EtcdOptions options, IfOpen if_open)
      : options_(std::move(options)),
        if_open_(if_open),
        endpoints_(parse_endpoints(options_.endpoints)),
        next_(random_id() % endpoints_.size()) {
    if (!bell_) throw_errno("cannot make an eventfd");
  }

  /// Tries each member once at most.
  Json call(const char* path, const Json& body) {
    Failures failures;
    while (member_ || choose_member(failures)) {
      try {
        return call_logged_in(path, body);
      } catch (const Error& error) {
        if (error.kind != Kind::unreachable) {
          throw Error(Kind::denied, "etcd at " + *member_ + " refused: " + error.what());
        }
        failures[*member_] = error.what();
        leave_member();
      }
    }
    std::vector<std::string> causes;
    for (const auto& [endpoint, cause] : failures)
      causes.push_back(fmt::format("{}: {}", endpoint, cause));
    throw Error(Kind::unreachable,
                fmt::format("etcd cannot be reached ({})", fmt::join(causes, "; ")));
  }

  Json call_once(const char* path, const Json& body, Clock::duration patience) {
    if (!member_) throw Error(Kind::unreachable, "no member has answered");
    const std::string text = json_text(body);
    Http::Request request(http(), *member_ + path, text, token_);
    if (!wait([&] { return request.ended(); }, Clock::now() + patience)) {
      throw Error(Kind::unreachable, "it does not answer");
    }
    if (!request.failure().empty()) throw Error(Kind::unreachable, request.failure());
    return parse_reply(request.received());
  }

  void watch(const Json& body) {
    watch_.reset();
    if (member_) watch_.emplace(http(), *member_ + "/v3/watch", body.dump(), token_);
  }

  std::vector<KeyValue> await_changes(Clock::time_point deadline) {
    if (!watch_) throw Error(Kind::watch_ended, "another member has taken over");
    std::string& stream = watch_->received();
    // An event may span several reads.
    wait([&] { return watch_->ended() || stream.find('\n') != std::string::npos; }, deadline);
    const std::size_t end = stream.find('\n');
    if (end == std::string::npos && !watch_->ended()) return {};
    const std::string line = stream.substr(0, end);
    stream.erase(0, line.size() + 1);
    try {
      return parse_watch_line(line);
    } catch (const Error& error) {
      watch_.reset();
      if (error.kind == Kind::unreachable) leave_member();
      throw Error(Kind::watch_ended, error.what());
    }
  }

  bool wait(const std::function<bool()>& done, Clock::time_point deadline) {
    const bool is_done = http().run_until([&] { return interrupted_ || done(); }, deadline);
    if (interrupted_.exchange(false)) throw Interrupted{};
    return is_done;
  }

  void interrupt() {
    interrupted_ = true;
    eventfd_write(bell_.get(), 1);
  }

 private:
  /// By endpoint, so that the same trouble always reads the same.
  using Failures = std::map<std::string, std::string>;

  Http& http() { return http_ ? *http_ : http_.emplace(options_, bell_); }

  void leave_member() {
    watch_.reset();
    member_.reset();
  }

  /// Takes the first to answer of those that have not failed. They are asked in turn, each without
  /// waiting long for the one before, so a frozen member costs only its head start.
  bool choose_member(Failures& failures) {
    std::vector<std::string> candidates;
    for (std::size_t i = 0; i < endpoints_.size(); ++i) {
      const std::string& endpoint = endpoints_[(next_ + i) % endpoints_.size()];
      if (!failures.contains(endpoint)) candidates.push_back(endpoint);
    }
    if (candidates.size() == 1) return take_member(candidates.front());

    std::map<std::string, Http::Request> asked;
    const auto any_ended = [&] {
      return std::ranges::any_of(asked, [](const auto& entry) { return entry.second.ended(); });
    };
    for (auto next = candidates.begin(); next != candidates.end() || !asked.empty();) {
      if (next != candidates.end()) {
        asked.try_emplace(*next, http(), *next + "/version", "", "");
        ++next;
      }
      const bool is_last = next == candidates.end();
      if (!wait(any_ended, Clock::now() + (is_last ? request_patience : head_start)) && is_last) {
        for (const auto& [endpoint, request] : asked) failures[endpoint] = "it does not answer";
        break;
      }
      for (const auto& [endpoint, request] : asked) {
        if (!request.ended()) continue;
        if (request.failure().empty()) return take_member(endpoint);
        failures[endpoint] = request.failure();
      }
      std::erase_if(asked, [](const auto& entry) { return entry.second.ended(); });
    }
    return false;
  }

  bool take_member(const std::string& endpoint) {
    member_ = endpoint;
    next_ = std::ranges::find(endpoints_, endpoint) - endpoints_.begin() + 1;
    return true;
  }

  Json call_logged_in(const char* path, const Json& body) {
    try {
      if (!logged_in_) log_in();
      return call_once(path, body, request_patience);
    } catch (const Error& error) {
      if (error.kind != Kind::stale_token) throw;
    }
    log_in();
    return call_once(path, body, request_patience);
  }

  void log_in() {
    logged_in_ = false;
    token_.clear();
    if (options_.user.empty()) return;
    try {
      const Json login = {{"name", options_.user}, {"password", password_of(options_)}};
      const Json token = call_once("/v3/auth/authenticate", login, login_patience)["token"];
      if (token.is_string()) token_ = printable(token.get<std::string>());
    } catch (const Error& error) {
      if (error.kind != Kind::no_logins) throw;
      const auto open = find_unguarded_endpoint(options_);
      if (open && if_open_ != IfOpen::proceed) throw Error(Kind::denied, open_etcd_reason(*open));
    }
    // With no token, each call asks again: authentication may be turned on at any time.
    logged_in_ = !token_.empty();
  }

  const EtcdOptions options_;
  const IfOpen if_open_;
  const std::vector<std::string> endpoints_;
  /// The endpoint to ask first. It starts at random, which spreads a fleet over the members.
  std::size_t next_;
  std::optional<std::string> member_;
  std::string token_;
  bool logged_in_ = false;
  Descriptor bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::atomic<bool> interrupted_ = false;
  std::optional<Http> http_;
  std::optional<Http::Request> watch_;
};

Client::Client(EtcdOptions options, IfOpen if_open)
    : impl_(std::make_unique<Impl>(std::move(options), if_open)) {}

Client::~Client() = default;

KeyValue Client::get(const std::string& key) {
  Listing found = listing_in(impl_->call("/v3/kv/range", {{"key", to_base64(key)}}));
  return found.items.empty() ? KeyValue{key} : std::move(found.items.front());
}

Listing Client::list(const std::string& prefix) {
  return listing_in(impl_->call("/v3/kv/range", prefix_range(prefix)));
}

void Client::put(const std::string& key, const std::string& value, std::int64_t lease) {
  impl_->call(
      "/v3/kv/put",
      {{"key", to_base64(key)}, {"value", to_base64(value)}, {"lease", std::to_string(lease)}});
}

bool Client::compare_and_swap(const std::vector<KeyValue>& items) {
  Json transaction;
  for (const auto& [key, value, revision] : items) {
    transaction["compare"].push_back({{"key", to_base64(key)},
                                      {"target", "MOD"},
                                      {"result", "EQUAL"},
                                      {"mod_revision", std::to_string(revision)}});
    transaction["success"].emplace_back()["request_put"] = {{"key", to_base64(key)},
                                                            {"value", to_base64(value)}};
  }
  return impl_->call("/v3/kv/txn", transaction)["succeeded"] == true;
}

std::int64_t Client::grant_lease(std::chrono::seconds length) {
  return number_in(impl_->call("/v3/lease/grant", {{"TTL", length.count()}}), "ID");
}

bool Client::renew_lease(std::int64_t lease) {
  return number_in(impl_->call("/v3/lease/keepalive", {{"ID", std::to_string(lease)}}), "TTL") > 0;
}

void Client::revoke_lease(std::int64_t lease, std::chrono::milliseconds patience) {
  impl_->call_once("/v3/lease/revoke", {{"ID", std::to_string(lease)}}, patience);
}

void Client::watch(const std::string& prefix, std::int64_t revision) {
  Json request = prefix_range(prefix);
  request["start_revision"] = std::to_string(static_cast<std::uint64_t>(revision) + 1);
  impl_->watch({{"create_request", std::move(request)}});
}

std::vector<KeyValue> Client::await_changes(Clock::time_point deadline) {
  return impl_->await_changes(deadline);
}

void Client::pause(Clock::duration length) {
  impl_->wait([] { return false; }, Clock::now() + length);
}

void Client::interrupt() { impl_->interrupt(); }

}  // namespace poolscope::etcd_v3
