#pragma once

#include "engine/Worker.h"

#include <chrono>
#include <deque>
#include <memory>
#include <variant>

namespace slicewise {

/// A worker died or was late.
struct Failure {
  /// "crashed (Segmentation fault)"
  std::string what;
  Depth depth;
  std::uint64_t site;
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
};

/// What one job may take, besides an allowance for the size of its message.
struct Budget {
  /// For one step. Each megabyte adds a second.
  std::chrono::steady_clock::duration patience = std::chrono::seconds(10);
  /// Each byte adds 64.
  size_t memory = size_t{4} << 30;
};

/// Hands jobs to workers, and replaces those that die or stop getting on. All
/// callbacks run inside `wait`.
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
  /// Blocks until a job ends or `descriptor` is readable, and returns whether
  /// it is. It may also return early.
  bool wait(int descriptor = -1);

private:
  struct Seat {
    std::unique_ptr<Worker> worker;
    std::optional<Job> job;
    Clock::duration patience{};
    Clock::time_point lastProgress;
    std::uint64_t steps = 0;
    std::uint64_t subject = 0;
  };

  Seat *freeSeatFor(const Job &job);
  static void collect(Seat &seat, bool isReadable);

  Service service;
  Budget budget;
  std::vector<Seat> seats;
  std::deque<Job> urgentJobs;
  std::deque<Job> otherJobs;
};

} // namespace slicewise
