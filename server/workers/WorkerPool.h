#pragma once

#include "workers/Worker.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <deque>
#include <memory>
#include <variant>

namespace slicewise {

/// From the first to the last in the queue.
enum class Priority : std::uint8_t {
  /// A short job for a keystroke's diagnostics.
  Edit,
  /// Somebody waits for it.
  Request,
  /// The errors of a short unit. Only this and `Edit` get the spare worker.
  Reading,
  /// A long job for a keystroke, which the next one may outdate. From here on,
  /// jobs wait for outdated ones to end rather than take another core.
  Recheck,
  Background,
};

struct Job {
  bool isWanted() const { return !owner || !owner->expired(); }

  /// Asked when a worker is free.
  std::function<std::string()> makeMessage;
  std::function<void(std::variant<std::string, Failure>)> finish;
  /// Once this is gone, the work is stopped and neither callback runs.
  std::optional<std::weak_ptr<void>> owner;
  /// Unless it is 0, a worker whose last job had the same is preferred.
  std::uint64_t subject = 0;
  std::function<void(std::string_view)> takePart;
};

/// Hands jobs to workers, and replaces those that die or stop getting on. All
/// callbacks run inside `wait` or `assignJobs`.
class WorkerPool {
public:
  using Clock = std::chrono::steady_clock;

  WorkerPool(Service service, unsigned size, Budget budget);

  /// Keeps one more worker, so that an edit finds one free.
  void addSpare() { seats.emplace_back().isSpare = true; }
  void submit(Job job, Priority priority);
  /// `wait` does this too.
  void assignJobs();
  size_t size() const { return seats.size(); }
  bool isIdle() const;
  /// Whether such a job waits or runs, and is still wanted.
  bool hasJob(Priority priority) const;
  /// Blocks until a job ends or one of the descriptors is readable, and returns
  /// whether one is. It may also return early, and does at once unless
  /// `mayBlock`.
  bool wait(llvm::ArrayRef<int> descriptors = {}, bool mayBlock = true);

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
  bool assignNext(Priority priority);
  std::optional<Failure> hand(const Job &job, Seat &seat);
  static StepWatch watch(const Worker &worker);
  std::optional<Failure> findOverrun(Seat &seat) const;
  void collect(Seat &seat, bool isReadable);

  Service service;
  Budget budget;
  std::vector<Seat> seats;
  /// After a failed start, the workers that there are do the work until then.
  Clock::time_point nextStart;
  /// One for each priority.
  std::array<std::deque<Job>, 5> queues;
};

} // namespace slicewise
