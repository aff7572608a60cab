#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "control/pool_control.hpp"
#include "model/messages.hpp"
#include "server/guarded_adapter.hpp"
#include "server/journal_writer.hpp"
#include "server/runtime.hpp"
#include "telemetry/pool_telemetry.hpp"

namespace poolscope {

/// One pool in an agent. Its control runs on a strand; its telemetry and all callbacks, on the
/// loop.
class PublishedPool : public std::enable_shared_from_this<PublishedPool> {
 public:
  // On the publishing thread. Both throw what the adapter throws, and the first BadInput.

  PublishedPool(std::shared_ptr<Runtime> runtime, std::shared_ptr<PoolAdapter> adapter);
  /// Takes over what is stored in `folder`, and takes the first reading.
  void resume(const std::string& instance, const std::string& folder, bool restore,
              SharedOffer shared);

  // On any thread.

  const std::string& name() const { return description_.name; }
  bool withdrawn() const { return withdrawn_; }
  /// Reverts a trial, waiting up to `patience` for that, and lets go of the adapter.
  void withdraw(std::chrono::milliseconds patience);
  /// The first half of `withdraw`, without the wait.
  void abandon_trial();

  // On the loop thread.

  /// Stores what `resume` decided.
  void start();
  /// Call every second.
  void tend(AgentTime now);
  void finish();

  /// `done` runs once the pool has taken or refused an offer that is new to it. While the pool is
  /// busy with one, only the newest waits.
  void offer(SharedOffer offer, const std::function<void()>& done);

  /// Does nothing, and returns false, if a reading is under way.
  bool read(Detail detail, std::function<void()> done);
  bool is_reading() const { return reading_since_.has_value(); }
  /// A viewer's command is logged as refused.
  void execute(Command command, std::string author, Role role, std::function<void(Reply)> done);
  /// `done` gets an encoded `Answer`.
  void answer(const Query& query, std::function<void(const std::string&)> done);

  const PoolSample& latest() const { return telemetry_.latest(); }
  /// The latest reading with the latest state, or an error if the adapter has hung.
  PoolSample sample(Moment now) const;
  std::optional<AgentTime> trial_end() const;

 private:
  /// Runs `job` on the strand, then `then` on the loop with what it returned and the record to
  /// store.
  template <class Job, class Then>
  void with_control(Job job, Then then);

  void deliver_offer(const std::function<void()>& done);
  PoolSample take_reading(Detail detail);
  void add_reading(PoolSample reading);
  void take_state(std::shared_ptr<const PoolState> state);
  void store(const JournalRecord& record);
  bool is_overloaded() const { return jobs_ >= 32; }

  std::shared_ptr<Runtime> runtime_;
  GuardedAdapter adapter_;
  PoolDescription description_;
  bool in_container_;
  std::atomic<bool> withdrawn_ = false;
  std::atomic<bool> in_trial_ = false;

  // The strand's.
  std::shared_ptr<Strands::Strand> strand_ = std::make_shared<Strands::Strand>();
  std::optional<PoolControl> control_;

  // The loop's.
  std::shared_ptr<JournalWriter> journal_;
  JournalRecord first_record_;
  PoolTelemetry telemetry_;
  std::shared_ptr<const PoolState> state_;
  std::optional<AgentTime> reading_since_;
  int jobs_ = 0;
  SharedOffer offer_;
  bool offering_ = false;
};

}  // namespace poolscope
