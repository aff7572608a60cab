#include "server/published_pool.hpp"

#include <algorithm>
#include <future>

#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "server/configuration.hpp"
#include "wire/codec.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view overloaded = "the pool is not answering, and has requests waiting";
constexpr std::string_view container_notice =
    "this instance runs in a container, so the change ends with the container. To make it last, "
    "set it with --shared, or put what export --json prints in the POOLSCOPE_SETTINGS file";

/// Bounds what a host's adapter can make the agent keep and send.
void trim(PoolStats& stats) {
  constexpr std::size_t most_workers = 4096;
  constexpr std::size_t most_tasks = 256;
  if (stats.workers.size() > most_workers) stats.workers.resize(most_workers);
  if (stats.tasks.size() > most_tasks) stats.tasks.resize(most_tasks);
}

std::string answer_with_log(const Query& query, const AuditLog& log) {
  AnswerView answer{.id = query.id};
  for (const LoggedEntry& logged : log.entries()) {
    if (logged.entry.time >= query.since) answer.log.push_back(&logged.entry);
  }
  return encode_answer(answer);
}

std::string answer_with_stacks(const Query& query, PoolAdapter& adapter) {
  try {
    return encode(Answer{.id = query.id, .stacks = adapter.stacks()});
  } catch (const std::exception& error) {
    return encode(Answer{query.id, std::string("the pool said: ") + error.what()});
  }
}

}  // namespace

PublishedPool::PublishedPool(std::shared_ptr<Runtime> runtime, std::shared_ptr<PoolAdapter> adapter)
    : runtime_(std::move(runtime)),
      adapter_(std::move(adapter)),
      description_(adapter_.describe()),
      in_container_(storage_ends_with_container()) {
  if (const auto problem = find_name_problem(NameKind::pool, name())) throw BadInput(*problem);
}

void PublishedPool::resume(const std::string& instance, const std::string& folder, bool restore,
                           SharedOffer shared) {
  offer_ = std::move(shared);
  control_.emplace(adapter_, description_, instance);
  if (description_.stable_name) {
    journal_ =
        std::make_shared<JournalWriter>(runtime_, folder + "/" + file_name_for(name()) + ".jsonl");
    control_->resume(journal_->load(), restore, runtime_->now(), offer_);
    control_->set_storage_problems(journal_->problems());
  } else {
    control_->offer(offer_, runtime_->now());
  }
  telemetry_.add(take_reading(Detail::summary));
  first_record_ = control_->take_record();
  take_state(control_->state());
}

template <class Job, class Then>
void PublishedPool::with_control(Job job, Then then) {
  runtime_->adapters.post(
      strand_, [self = shared_from_this(), job = std::move(job), then = std::move(then)]() mutable {
        auto result = job(*self->control_);
        auto state = self->control_->state();
        self->in_trial_ = state->trial.has_value();
        self->runtime_->loop.post([self, then = std::move(then), result = std::move(result),
                                   state = std::move(state),
                                   record = self->control_->take_record()]() mutable {
          self->take_state(std::move(state));
          then(std::move(result), record);
        });
      });
}

void PublishedPool::abandon_trial() {
  with_control(
      [this](PoolControl& control) {
        control.abandon_trial(runtime_->now());
        return true;
      },
      [this](bool /*done*/, const JournalRecord& record) {
        store(record);
        finish();
      });
}

void PublishedPool::withdraw(std::chrono::milliseconds patience) {
  withdrawn_ = true;
  if (in_trial_ && patience > 0ms) {
    abandon_trial();
    const auto reverted = std::make_shared<std::promise<void>>();
    const std::future<void> done = reverted->get_future();
    runtime_->adapters.post(strand_, [reverted] { reverted->set_value(); });
    done.wait_for(patience);
  }
  adapter_.release(std::min(patience, 100ms));
}

void PublishedPool::start() { store(std::exchange(first_record_, {})); }

void PublishedPool::finish() {
  if (journal_) journal_->finish();
}

void PublishedPool::offer(SharedOffer offer, const std::function<void()>& done) {
  if (offer == offer_) return;
  offer_ = std::move(offer);
  if (!offering_) deliver_offer(done);
}

void PublishedPool::deliver_offer(const std::function<void()>& done) {
  offering_ = true;
  with_control(
      [this, offer = offer_](PoolControl& control) {
        try {
          control.refresh(runtime_->now());
        } catch (const std::exception&) {
          // The next reading reports it.
        }
        control.offer(offer, runtime_->now());
        return offer;
      },
      [this, done](const SharedOffer& delivered, const JournalRecord& record) {
        offering_ = false;
        done();
        store(record);
        if (delivered != offer_) deliver_offer(done);
      });
}

void PublishedPool::tend(AgentTime now) {
  if (journal_) journal_->tend(now);
}

void PublishedPool::store(const JournalRecord& record) {
  if (journal_ && !record.empty()) journal_->store(record, nullptr);
}

void PublishedPool::take_state(std::shared_ptr<const PoolState> state) {
  if (state == state_) return;
  const auto before = std::exchange(state_, std::move(state));
  for (const std::string& problem : state_->problems) {
    if (before && std::ranges::count(before->problems, problem) != 0) continue;
    runtime_->host.tell(LogLevel::warning, name() + ": " + problem);
  }
  const auto& entry = state_->last_entry;
  const bool is_new = before ? entry != before->last_entry : !first_record_.empty();
  if (entry && is_new) runtime_->host.note(LogLevel::info, name() + ": " + describe(*entry));
}

/// On the strand.
PoolSample PublishedPool::take_reading(Detail detail) {
  PoolSample reading{.name = name()};
  try {
    if (!adapter_.alive()) withdraw(0ms);
    control_->refresh(runtime_->now());
    reading.stats = adapter_.stats(judges_run_time(*control_->state()) ? Detail::full : detail);
    trim(reading.stats);
  } catch (const std::exception& error) {
    reading.error = printable(std::string("the pool could not be read: ") + error.what(), 1024);
  }
  const Moment now = runtime_->now();
  reading.clock = now.clock;
  reading.time = now.wall;
  reading.state = control_->state();
  return reading;
}

bool PublishedPool::read(Detail detail, std::function<void()> done) {
  if (reading_since_) return false;
  reading_since_ = runtime_->now().clock;
  with_control(
      [this, detail, problems = journal_ ? journal_->problems() : std::vector<std::string>()](
          PoolControl& control) {
        control.set_storage_problems(problems);
        return take_reading(detail);
      },
      [this, done = std::move(done)](PoolSample reading, const JournalRecord& record) {
        reading_since_.reset();
        store(record);
        if (!withdrawn_) add_reading(std::move(reading));
        done();
      });
  return true;
}

void PublishedPool::add_reading(PoolSample reading) {
  if (!reading.error.empty() && latest().error.empty()) {
    runtime_->host.tell(LogLevel::warning, name() + ": " + reading.error);
  }
  const std::vector<Alarm> before = latest().alarms;
  telemetry_.add(std::move(reading));
  const auto report_edges = [this](const std::vector<Alarm>& alarms, AlarmMask others,
                                   bool firing) {
    for (const Alarm& alarm : alarms) {
      if ((others & mask_of(alarm.kind)) != 0) continue;
      runtime_->host.alarm({.pool = name(),
                            .alarm = std::string(name_of(alarm.kind)),
                            .firing = firing,
                            .critical = severity_of(alarm.kind) == Severity::critical,
                            .silenced = state_->silence.has_value(),
                            .message = describe(alarm)});
    }
  };
  report_edges(before, mask_of(latest().alarms), false);
  report_edges(latest().alarms, mask_of(before), true);
}

void PublishedPool::execute(Command command, std::string author, Role role,
                            std::function<void(Reply)> done) {
  if (is_overloaded()) {
    done({.outcome = Outcome::refused, .reason = std::string(overloaded), .state = state_});
    return;
  }
  ++jobs_;
  const bool is_trial = command.change.action == Action::set && command.change.duration;
  auto decide = [this, command = std::move(command), author = std::move(author),
                 role](PoolControl& control) {
    // Only now, so that no wait for the adapter can make a command take effect late.
    const Moment now = runtime_->now();
    if (role != Role::operate) {
      return control.refuse(command.change, author,
                            author +
                                " is a viewer. The agent's owner can make them an operator in "
                                "its clients file",
                            now);
    }
    if (now.clock > command.expires) {
      return control.refuse(command.change, author,
                            "the command expired " + format_time_span(now.clock - command.expires) +
                                " before it could take effect",
                            now);
    }
    // In this order, so that `withdraw` either waits to revert a trial or prevents it.
    if (command.change.duration) in_trial_ = true;
    if (withdrawn_) {
      return control.refuse(command.change, author, "the pool is no longer published", now);
    }
    Reply reply = control.execute(command.change, author, now);
    const Action action = command.change.action;
    const bool lasts =
        action == Action::keep || (action == Action::set && !command.change.duration);
    if (reply.outcome != Outcome::applied || !lasts) return reply;
    if (!description_.change_notice.empty()) reply.warnings.push_back(description_.change_notice);
    if (in_container_) reply.warnings.emplace_back(container_notice);
    return reply;
  };
  with_control(std::move(decide), [this, is_trial, done = std::move(done)](
                                      Reply reply, const JournalRecord& record) {
    --jobs_;
    auto send = [done, reply = std::move(reply), is_trial](const std::string& failure) mutable {
      const bool meant_to_last = reply.outcome == Outcome::applied && !is_trial;
      reply.stored = meant_to_last && failure.empty();
      if (meant_to_last && !reply.stored) {
        reply.warnings.push_back("it was not stored, so a restart ends it: " + failure);
      }
      done(std::move(reply));
    };
    if (journal_) {
      journal_->store(record, std::move(send));
    } else {
      send("the pool's name may stand for another pool then");
    }
  });
}

void PublishedPool::answer(const Query& query, std::function<void(const std::string&)> done) {
  if (query.topic == Topic::past) {
    done(encode_answer({.id = query.id, .packed_past = telemetry_.past().since(query.since)}));
    return;
  }
  if (is_overloaded()) {
    done(encode(Answer{query.id, std::string(overloaded)}));
    return;
  }
  ++jobs_;
  with_control(
      [this, query](PoolControl& control) {
        return query.topic == Topic::log ? answer_with_log(query, control.log())
                                         : answer_with_stacks(query, adapter_);
      },
      [this, done = std::move(done)](const std::string& answer, const JournalRecord& record) {
        --jobs_;
        store(record);
        done(answer);
      });
}

PoolSample PublishedPool::sample(Moment now) const {
  PoolSample sample = latest();
  if (reading_since_ && now.clock - *reading_since_ >= 900ms) {
    sample = {
        .name = name(),
        .clock = now.clock,
        .time = now.wall,
        .alarms = sample.alarms,
        .error = "the pool has not answered for " + format_time_span(now.clock - *reading_since_)};
  }
  sample.state = state_;
  return sample;
}

std::optional<AgentTime> PublishedPool::trial_end() const {
  // A trial that could not be reverted is tried again with each regular reading.
  if (!state_->trial || latest().clock >= state_->trial->ends + 1ms) return std::nullopt;
  return state_->trial->ends;
}

}  // namespace poolscope
