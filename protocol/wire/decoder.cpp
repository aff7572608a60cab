#include <algorithm>
#include <cmath>

#include "model/packing.hpp"
#include "model/text.hpp"
#include "wire/codec.hpp"
#include "wire/received.hpp"

namespace poolscope {
namespace {

using Bytes = flatbuffers::Vector<std::uint8_t>;
using Values = flatbuffers::Vector<const fb::Value*>;

template <class Enum>
Enum enumerator(std::uint8_t number, Enum last, const char* what) {
  if (number > static_cast<std::uint8_t>(last)) {
    malformed(std::string("unknown ") + what + " " + std::to_string(number));
  }
  return static_cast<Enum>(number);
}

Setting setting_of(std::uint8_t number) {
  return enumerator(number, setting_table().back().id, "setting");
}

// Figures are held to ranges in which adding or subtracting two cannot overflow.

constexpr std::int64_t largest_figure = (std::int64_t{1} << 62U) - 1;

Nanos span(std::int64_t ticks) { return Nanos(std::clamp<std::int64_t>(ticks, 0, largest_figure)); }
WallTime moment(std::int64_t ticks) { return WallTime(span(ticks)); }

std::optional<std::int64_t> count(flatbuffers::Optional<std::int64_t> value) {
  const std::int64_t number = value.value_or(-1);
  if (number < 0 || number > (std::int64_t{1} << 52U)) return std::nullopt;
  return number;
}

std::optional<double> amount(flatbuffers::Optional<double> value) {
  const double number = value.value_or(-1.0);
  if (!std::isfinite(number) || number < 0) return std::nullopt;
  return number;
}

std::optional<Nanos> maybe_span(flatbuffers::Optional<std::int64_t> ticks) {
  if (!ticks) return std::nullopt;
  return span(*ticks);
}

/// `get` reads a table into its model type.
class Decoder {
 public:
  explicit Decoder(std::size_t message_bytes) : unspent_(4 * message_bytes) {}

  std::string_view view(const Bytes* bytes) {
    if (bytes == nullptr) return {};
    spend(bytes->size());
    return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
  }

  std::optional<Histogram> histogram(const Bytes* bytes) {
    if (bytes == nullptr) return std::nullopt;
    auto unpacked = unpack_histogram(view(bytes));
    if (!unpacked) malformed("a bad histogram");
    return unpacked;
  }

  std::string get(const flatbuffers::String* text) {
    if (text == nullptr) return {};
    spend(text->size());
    return printable({text->c_str(), text->size()});
  }

  std::string name(NameKind kind, const flatbuffers::String* text) {
    std::string result = get(text);
    if (const auto problem = find_name_problem(kind, result)) malformed(*problem);
    return result;
  }

  Settings get(const Values* values) {
    Settings settings;
    if (values == nullptr) return settings;
    // The verifier does not check that a vector's elements are aligned.
    if (reinterpret_cast<std::uintptr_t>(values->Data()) % alignof(fb::Value) != 0) {
      malformed("misaligned settings");
    }
    spend(values->size() * sizeof(fb::Value));
    for (const fb::Value* value : *values) {
      const Setting setting = setting_of(value->setting());
      if (info_of(setting).kind == SettingKind::choice) {
        if (const auto problem = find_problem(setting, value->value())) malformed(*problem);
      }
      assign(settings, setting, value->value());
    }
    return settings;
  }

  AuditEntry get(const fb::AuditEntry* e) {
    return {e->id(),           e->change(),      enumerator(e->kind(), last_entry_kind, "entry"),
            moment(e->time()), get(e->author()), get(e->instance()),
            get(e->reason()),  get(e->note()),   get(e->before()),
            get(e->after()),   e->undone()};
  }

  TaskStats get(const fb::Task* t) {
    return {get(t->name()), histogram(t->run()).value_or(Histogram()),
            histogram(t->wait()).value_or(Histogram())};
  }

  WorkerStats get(const fb::Worker* w) {
    return {w->id(),
            get(w->thread_name()),
            get(w->task()),
            maybe_span(w->running_for()),
            amount(w->cpu_share()),
            amount(w->cpu_wait_share())};
  }

  Alarm get(const fb::Alarm* a) {
    return {enumerator(a->kind(), AlarmKind::lost, "alarm"), moment(a->since()),
            amount(a->value()).value_or(0), amount(a->threshold()).value_or(0), get(a->task())};
  }

  std::pair<Setting, Override> get(const fb::Override* o) {
    return {setting_of(o->value()->setting()),
            {o->value()->value(), o->code_value(), get(o->author()), get(o->reason()),
             moment(o->time())}};
  }

  std::pair<Setting, std::string> get(const fb::Fixed* f) {
    return {setting_of(f->setting()), get(f->reason())};
  }

  template <class T>
  auto get_all(const flatbuffers::Vector<flatbuffers::Offset<T>>* items) {
    std::vector<decltype(get(std::declval<const T*>()))> result;
    if (items == nullptr) return result;
    spend(items->size() * sizeof(flatbuffers::uoffset_t));
    result.reserve(items->size());
    for (const T* item : *items) result.push_back(get(item));
    return result;
  }

  std::shared_ptr<const PoolState> get(const fb::PoolState* s) {
    if (s == nullptr) return nullptr;
    auto state = std::make_shared<PoolState>();
    state->kind = get(s->kind());
    state->revision = s->revision();
    state->version = s->version();
    state->settings = get(s->settings());
    state->code = get(s->code());
    state->shared = get(s->shared());
    for (auto& override : get_all(s->overrides())) state->overrides.insert(std::move(override));
    for (auto& fixed : get_all(s->fixed())) state->fixed.insert(std::move(fixed));
    if (const fb::Trial* t = s->trial()) {
      state->trial = Trial{t->change(),      get(t->values()),     get(t->author()),
                           get(t->reason()), moment(t->started()), span(t->ends())};
    }
    if (const fb::Limits* l = s->limits()) {
      const Capacity most = l->max_capacity() == no_limit ? Capacity(unbounded) : l->max_capacity();
      state->limits = {l->min_core(), l->min_threads(),  l->max_threads(),       l->min_capacity(),
                       most,          l->allow_policy(), l->allow_expire_after()};
    }
    if (const fb::Silence* silence = s->silence()) {
      state->silence =
          Silence{moment(silence->until()), get(silence->author()), get(silence->reason())};
    }
    if (s->last_entry() != nullptr) state->last_entry = get(s->last_entry());
    state->problems = get_all(s->problems());
    state->shared_source = get(s->shared_source());
    if (const fb::SharedRefusal* r = s->shared_refusal()) {
      state->shared_refusal = SharedRefusal{get(r->values()), r->change(), get(r->reason())};
    }
    return state;
  }

  WorkerStack get(const fb::Stack* s) {
    return {s->id(), get(s->thread_name()), get(s->state()), get_all(s->frames())};
  }

  PoolStats get(const fb::Stats* s) {
    return {.threads = count(s->threads()),
            .active = count(s->active()),
            .queued = count(s->queued()),
            .peak_active = count(s->peak_active()),
            .peak_queued = count(s->peak_queued()),
            .submitted = count(s->submitted()),
            .completed = count(s->completed()),
            .failed = count(s->failed()),
            .rejected = count(s->rejected()),
            .dropped = count(s->dropped()),
            .expired = count(s->expired()),
            .wait = histogram(s->wait()),
            .run = histogram(s->run()),
            .wait_is_estimate = s->wait_is_estimate(),
            .oldest_wait = maybe_span(s->oldest_wait()),
            .busy_seconds = amount(s->busy_seconds()),
            .cpu_share = amount(s->cpu_share()),
            .cpu_wait_share = amount(s->cpu_wait_share()),
            .workers = get_all(s->workers()),
            .tasks = get_all(s->tasks())};
  }

  PoolSample get(const fb::Sample* s) {
    return {.name = name(NameKind::pool, s->name()),
            .clock = span(s->clock()),
            .time = moment(s->time()),
            .stats = get(s->stats()),
            .minute_peak_active = count(s->minute_peak_active()),
            .minute_peak_queued = count(s->minute_peak_queued()),
            .longest_run = maybe_span(s->longest_run()),
            .longest_task = get(s->longest_task()),
            .alarms = get_all(s->alarms()),
            .error = get(s->error()),
            .state = get(s->state())};
  }

  AgentInfo get(const fb::AgentInfo* a) {
    return {.app = name(NameKind::app, a->app()),
            .instance = name(NameKind::instance, a->instance()),
            .host = get(a->host()),
            .pid = a->pid(),
            .run_id = a->run_id(),
            .started = moment(a->started()),
            .address = get(a->address()),
            .role = enumerator(a->role(), Role::operate, "role"),
            .user = get(a->user()),
            .problems = get_all(a->problems())};
  }

  Command get(const fb::Command* c) {
    Change change{.action = enumerator(c->action(), Action::silence, "action"),
                  .id = c->change(),
                  .revision = c->revision(),
                  .values = get(c->values()),
                  .duration = maybe_span(c->duration()),
                  .undoes = c->undoes(),
                  .reason = get(c->reason()),
                  .force = c->force()};
    for (const char number : view(c->settings())) {
      change.settings.push_back(setting_of(static_cast<std::uint8_t>(number)));
    }
    return {c->id(), c->run_id(), get(c->pool()), span(c->expires()), std::move(change)};
  }

  Answer get(const fb::Answer* a) {
    auto past = unpack_slices(view(a->past()));
    if (!past) malformed("a bad slice");
    return {a->id(), get(a->error()), get_all(a->log()), std::move(*past), get_all(a->stacks())};
  }

 private:
  /// Many offsets may lead to one string or vector, and each would get a copy of its own.
  void spend(std::size_t bytes) {
    if (bytes > unspent_) malformed("it repeats its parts too often");
    unspent_ -= bytes;
  }

  std::size_t unspent_;
};

}  // namespace

VersionMismatch::VersionMismatch(std::uint32_t other)
    : BadInput("the other side speaks protocol version " + std::to_string(other) +
               " and this side version " + std::to_string(protocol_version)),
      theirs(other) {}

WatcherMessage decode_watcher_message(std::string_view bytes) {
  const Received message(bytes, max_watcher_message_bytes);
  Decoder in(bytes.size());
  if (const auto* s = message->body_as_Subscribe()) {
    return Subscribe{in.get(s->user()), span(s->interval()), in.get_all(s->focus()),
                     span(s->focus_interval())};
  }
  if (const auto* command = message->body_as_Command()) return in.get(command);
  if (const auto* q = message->body_as_Query()) {
    return Query{q->id(), enumerator(q->topic(), Topic::stacks, "topic"), in.get(q->pool()),
                 moment(q->since())};
  }
  malformed("it is not one that an agent takes");
}

AgentMessage decode_agent_message(std::string_view bytes) {
  const Received message(bytes, max_agent_message_bytes);
  Decoder in(bytes.size());
  if (const auto* r = message->body_as_Report()) {
    return Report{in.get(r->agent()), span(r->clock()), r->complete(), in.get_all(r->pools())};
  }
  if (const auto* r = message->body_as_Reply()) {
    return Reply{r->id(),
                 enumerator(r->outcome(), Outcome::unknown, "outcome"),
                 in.get(r->reason()),
                 in.get_all(r->warnings()),
                 r->stored(),
                 in.get(r->state())};
  }
  if (const auto* answer = message->body_as_Answer()) return in.get(answer);
  if (const auto* refusal = message->body_as_Refusal()) return Refusal{in.get(refusal->reason())};
  if (message->body_as_Goodbye() != nullptr) return Goodbye{};
  malformed("it is not one that a watcher takes");
}

}  // namespace poolscope
