#pragma once

#include "workers/Worker.h"

#include "llvm/ADT/ArrayRef.h"

#include <deque>
#include <memory>
#include <variant>

namespace slicewise {

struct Job {
  bool isWanted() const { return !owner || !owner->expired(); }

  /// Asked when a worker is free.
  std::function<std::string()> makeMessage;
  std::function<void(std::variant<std::string, Failure>)> finish;
  /// Once this is gone, the work is stopped and neither callback runs.
  std::optional<std::weak_ptr<void>> owner;
  /// Unless it is 0, a worker whose last job had the same is preferred.
  std::uint64_t subject = 0;
};

/// Hands jobs to workers, and replaces those that die or stop getting on. All
/// callbacks run inside `wait` or `assignJobs`.
class WorkerPool {
public:
  using Clock = std::chrono::steady_clock;

  WorkerPool(Service service, unsigned size, Budget budget);

  /// Urgent jobs go first.
  void submit(Job job, bool isUrgent);
  /// `wait` does this too.
  void assignJobs();
  size_t size() const { return seats.size(); }
  bool isIdle() const;
  /// Blocks until a job ends or one of the descriptors is readable, and returns
  /// whether one is. It may also return early.
  bool wait(llvm::ArrayRef<int> descriptors = {});

private:
  /// What is known of a worker's current step, from the looks at it.
  struct StepWatch {
    std::uint64_t number = 0;
    Clock::time_point start;
    Clock::time_point lastLook;
    /// The worker's processor time at the start, and when it was last seen
    /// outside MLIR's rewrites.
    Clock::duration usedAtStart{};
    Clock::duration usedAtOwnCode{};
    Clock::duration blocked{};
  };
  struct Seat {
    std::unique_ptr<Worker> worker;
    std::optional<Job> job;
    /// The processor time for each step of the job.
    Clock::duration allowance{};
    StepWatch step;
    std::uint64_t subject = 0;
  };

  bool hasWorker() const;
  Seat *freeSeatFor(const Job &job);
  std::optional<Failure> hand(const Job &job, Seat &seat);
  static StepWatch watch(const Worker &worker);
  std::optional<Failure> findOverrun(Seat &seat) const;
  void collect(Seat &seat, bool isReadable);

  Service service;
  Budget budget;
  std::vector<Seat> seats;
  /// After a failed start, the workers that there are do the work until then.
  Clock::time_point nextStart;
  std::deque<Job> urgentJobs;
  std::deque<Job> otherJobs;
};

} // namespace slicewise
