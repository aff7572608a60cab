#include "model/packing.hpp"
#include "poolscope_generated.h"
#include "wire/codec.hpp"

namespace poolscope {
namespace {

using flatbuffers::Offset;

std::int64_t ticks(WallTime time) { return time.time_since_epoch().count(); }

template <class T>
flatbuffers::Optional<T> maybe(const std::optional<T>& value) {
  // NOLINTNEXTLINE(bugprone-optional-value-conversion): not every build of it uses std::optional.
  return value ? flatbuffers::Optional<T>(*value) : flatbuffers::nullopt;
}

flatbuffers::Optional<std::int64_t> maybe(const std::optional<Nanos>& value) {
  return maybe(value ? std::optional(value->count()) : std::nullopt);
}

std::uint8_t number(auto enumerator) { return static_cast<std::uint8_t>(enumerator); }

/// `put` writes a model type and gives its offset; what is empty or absent takes no space.
class Encoder {
 public:
  template <class Variant>
  std::string finish(const Variant& message) {
    std::visit(
        [this](const auto& body) {
          const auto envelope = [this]<class T>(Offset<T> offset) {
            return fb::CreateEnvelope(b_, protocol_version, fb::BodyTraits<T>::enum_value,
                                      offset.Union());
          };
          fb::FinishEnvelopeBuffer(b_, envelope(put(body)));
        },
        message);
    return {reinterpret_cast<const char*>(b_.GetBufferPointer()), b_.GetSize()};
  }

 private:
  Offset<flatbuffers::String> put(const std::string& text) {
    return text.empty() ? 0 : b_.CreateString(text);
  }

  Offset<flatbuffers::Vector<std::uint8_t>> put_bytes(const std::string& bytes) {
    return b_.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  auto put(const Histogram& histogram) { return put_bytes(pack(histogram)); }

  auto put(const Settings& settings) {
    std::vector<fb::Value> values;
    for (const Setting setting : settings_in(settings)) {
      values.emplace_back(*value_of(settings, setting), number(setting));
    }
    return values.empty() ? 0 : b_.CreateVectorOfStructs(values);
  }

  auto put_if(const auto& optional) { return optional ? put(*optional) : 0; }

  auto put_all(const auto& items) {
    std::vector<decltype(put(*items.begin()))> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(put(item));
    return offsets.empty() ? 0 : b_.CreateVector(offsets);
  }

  auto put_texts(const std::vector<std::string>& texts) {
    return texts.empty() ? 0 : b_.CreateVectorOfStrings(texts);
  }

  auto put(const Overrides::value_type& item) {
    const auto& [setting, o] = item;
    const fb::Value value(o.value, number(setting));
    return fb::CreateOverride(b_, &value, o.code_value, put(o.author), put(o.reason),
                              ticks(o.time));
  }

  auto put(const std::pair<const Setting, std::string>& fixed) {
    return fb::CreateFixed(b_, number(fixed.first), put(fixed.second));
  }

  auto put(const Trial& t) {
    return fb::CreateTrial(b_, t.change, put(t.values), put(t.author), put(t.reason),
                           ticks(t.started), t.ends.count());
  }

  auto put(const Silence& s) {
    return fb::CreateSilence(b_, ticks(s.until), put(s.author), put(s.reason));
  }

  auto put(const AuditEntry& e) {
    return fb::CreateAuditEntry(b_, e.id, e.change, number(e.kind), ticks(e.time), put(e.author),
                                put(e.instance), put(e.reason), put(e.note), put(e.before),
                                put(e.after), e.undone);
  }

  auto put(const SharedRefusal& r) {
    return fb::CreateSharedRefusal(b_, put(r.values), r.change, put(r.reason));
  }

  auto put(const PoolState& s) {
    const Limits& l = s.limits;
    const fb::Limits limits(l.min_core, l.min_threads, l.max_threads, l.min_capacity,
                            l.max_capacity.limit().value_or(no_limit), l.allow_policy,
                            l.allow_expire_after);
    return fb::CreatePoolState(b_, put(s.kind), s.revision, s.version, put(s.settings), put(s.code),
                               put(s.shared), put_all(s.overrides), put_if(s.trial),
                               put_all(s.fixed), &limits, put_if(s.silence), put_if(s.last_entry),
                               put_texts(s.problems), put(s.shared_source),
                               put_if(s.shared_refusal));
  }

  auto put(const TaskStats& t) { return fb::CreateTask(b_, put(t.name), put(t.run), put(t.wait)); }

  auto put(const WorkerStats& w) {
    return fb::CreateWorker(b_, w.id, put(w.thread_name), put(w.task), maybe(w.running_for),
                            maybe(w.cpu_share), maybe(w.cpu_wait_share));
  }

  auto put(const WorkerStack& s) {
    return fb::CreateStack(b_, s.id, put(s.thread_name), put(s.state), put_texts(s.frames));
  }

  auto put(const PoolStats& s) {
    return fb::CreateStats(b_, maybe(s.threads), maybe(s.active), maybe(s.queued),
                           maybe(s.peak_active), maybe(s.peak_queued), maybe(s.submitted),
                           maybe(s.completed), maybe(s.failed), maybe(s.rejected), maybe(s.dropped),
                           maybe(s.expired), put_if(s.wait), put_if(s.run), s.wait_is_estimate,
                           maybe(s.oldest_wait), maybe(s.busy_seconds), maybe(s.cpu_share),
                           maybe(s.cpu_wait_share), put_all(s.workers), put_all(s.tasks));
  }

  auto put(const Alarm& a) {
    return fb::CreateAlarm(b_, number(a.kind), ticks(a.since), a.value, a.threshold, put(a.task));
  }

  auto put(const PoolSample& s) {
    return fb::CreateSample(b_, put(s.name), s.clock.count(), ticks(s.time), put(s.stats),
                            maybe(s.minute_peak_active), maybe(s.minute_peak_queued),
                            maybe(s.longest_run), put(s.longest_task), put_all(s.alarms),
                            put(s.error), put_if(s.state));
  }

  auto put(const AgentInfo& a) {
    return fb::CreateAgentInfo(b_, put(a.app), put(a.instance), put(a.host), a.pid, a.run_id,
                               ticks(a.started), put(a.address), number(a.role), put(a.user),
                               put_texts(a.problems));
  }

  auto put(const Subscribe& s) {
    return fb::CreateSubscribe(b_, put(s.user), s.interval.count(), put_texts(s.focus),
                               s.focus_interval.count());
  }

  auto put(const Command& command) {
    const Change& c = command.change;
    std::string settings;
    for (const Setting setting : c.settings) settings += static_cast<char>(setting);
    return fb::CreateCommand(b_, command.id, command.run_id, put(command.pool),
                             command.expires.count(), number(c.action), c.id, c.revision,
                             put(c.values), put_bytes(settings), maybe(c.duration), c.undoes,
                             put(c.reason), c.force);
  }

  auto put(const Query& q) {
    return fb::CreateQuery(b_, q.id, number(q.topic), put(q.pool), ticks(q.since));
  }

  auto put(const Report& r) {
    return fb::CreateReport(b_, put(r.agent), r.clock.count(), r.complete, put_all(r.pools));
  }

  auto put(const Reply& r) {
    return fb::CreateReply(b_, r.id, number(r.outcome), put(r.reason), put_texts(r.warnings),
                           r.stored, put_if(r.state));
  }

  auto put(const Answer& a) {
    std::string past;
    for (const Slice& slice : a.past) past += pack(slice);
    return fb::CreateAnswer(b_, a.id, put(a.error), put_all(a.log), put_bytes(past),
                            put_all(a.stacks));
  }

  auto put(const AuditEntry* entry) { return put(*entry); }

  auto put(const AnswerView* a) {
    return fb::CreateAnswer(b_, a->id, 0, put_all(a->log), put_bytes(a->packed_past));
  }

  auto put(const Refusal& r) { return fb::CreateRefusal(b_, put(r.reason)); }
  auto put(const Goodbye& /*goodbye*/) { return fb::CreateGoodbye(b_); }

  flatbuffers::FlatBufferBuilder b_;
};

}  // namespace

std::string encode(const WatcherMessage& message) { return Encoder().finish(message); }
std::string encode(const AgentMessage& message) { return Encoder().finish(message); }

std::string encode_answer(const AnswerView& answer) {
  return Encoder().finish(std::variant<const AnswerView*>(&answer));
}

}  // namespace poolscope
