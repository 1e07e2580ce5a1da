#pragma once

#include "workers/Worker.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <deque>
#include <memory>
#include <variant>

namespace slicewise::workers {

/// The priorities of jobs, from the most to the least urgent.
enum class Priority : std::uint8_t {
  /// A short job for a keystroke or a hover.
  Edit,
  /// A job whose answer the client or user is waiting for. It gets the spare
  /// worker if all others have a `Run`.
  Request,
  /// A check of a short unit for errors. Only this and `Edit` normally get the
  /// spare worker.
  ErrorCheck,
  /// A long job for a keystroke, which the next keystroke may outdate. Jobs of
  /// this and lower priority wait for outdated jobs to end rather than take
  /// another core.
  Recheck,
  /// A run or a comparison in the editor, which may take minutes.
  Run,
  Background,
};

struct Job {
  bool isWanted() const { return !owner || !owner->expired(); }

  /// Builds the message. It is called when a worker is free.
  std::function<std::string()> makeMessage;
  std::function<void(std::variant<std::string, Failure>)> finish;
  /// If this is set and expires, the job is cancelled and no callback runs.
  std::optional<std::weak_ptr<void>> owner;
  /// Identifies the job's input, or is 0. A worker whose last job had the same
  /// subject is preferred, since it may be able to reuse its parse.
  std::uint64_t subject = 0;
  std::function<void(std::string_view)> takePart;
  enum class Form : std::uint8_t {
    Single,
    /// The job is short and has no parts, so it may be sent in a batch. It
    /// cannot be cancelled there.
    Batchable,
    Batch,
  };
  Form form = Form::Single;
};

/// Assigns jobs to workers, and replaces workers that die or stop making
/// progress. All callbacks run inside `wait` or `assignJobs`.
class WorkerPool {
public:
  using Clock = std::chrono::steady_clock;

  WorkerPool(Service service, unsigned size, Budget budget);

  /// Adds a worker that is reserved for short jobs, so that an edit finds one
  /// free.
  void addSpare() { seats.emplace_back().isSpare = true; }
  void submit(Job job, Priority priority);
  /// Gives the owner's queued jobs at least this priority.
  void raise(const std::shared_ptr<void> &owner, Priority priority);
  /// Starts queued jobs on free workers, and cancels unwanted ones. `wait` also
  /// does this.
  void assignJobs();
  size_t size() const { return seats.size(); }
  bool isIdle() const;
  /// Whether a job of this priority is queued or running, and still wanted.
  bool hasJob(Priority priority) const;
  /// Blocks until a job ends or one of the descriptors is readable, and returns
  /// whether one is readable. It may return early, and never blocks unless
  /// `mayBlock`.
  bool wait(llvm::ArrayRef<int> descriptors = {}, bool mayBlock = true);

private:
  /// The timing of a worker's current step, as measured by polling.
  struct StepWatch {
    std::uint64_t number = 0;
    Clock::time_point start;
    Clock::time_point lastPoll;
    /// The worker's processor time at the start, and when it was last seen
    /// outside MLIR's rewrites.
    Clock::duration usedAtStart{};
    Clock::duration usedAtOwnCode{};
    Clock::duration blocked{};
  };
  struct Seat {
    std::unique_ptr<Worker> worker;
    bool isSpare = false;
    std::optional<Job> job;
    Priority priority = Priority::Background;
    /// The processor time for each step of the job.
    Clock::duration allowance{};
    StepWatch step;
    std::uint64_t subject = 0;
  };

  bool hasWorker() const;
  Seat *freeSeatFor(const Job &job, Priority priority);
  Job takeNext(std::deque<Job> &queue) const;
  bool assignNext(Priority priority);
  std::optional<Failure> sendJob(const Job &job, Seat &seat);
  static StepWatch watch(const Worker &worker);
  std::optional<Failure> findOverrun(Seat &seat) const;
  void collect(Seat &seat, bool isReadable);

  Service service;
  Budget budget;
  std::vector<Seat> seats;
  /// After a worker fails to start, no other is started before this time unless
  /// none is left.
  Clock::time_point nextStart;
  /// There is one queue for each priority.
  std::array<std::deque<Job>, 6> queues;
};

} // namespace slicewise::workers
