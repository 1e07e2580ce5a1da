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
  /// Asked when a worker is free. Nothing if the job is no longer wanted.
  std::function<std::optional<std::string>()> makeMessage;
  std::function<void(std::variant<std::string, Failure>)> finish;
};

/// Hands jobs to workers, and replaces those that die or stop getting on. All
/// callbacks run inside `wait`.
class WorkerPool {
public:
  using Clock = std::chrono::steady_clock;

  /// `patience` is how long one step of a job may take; a large message adds a
  /// second for each megabyte.
  WorkerPool(Service service, unsigned size, Clock::duration patience);

  /// Urgent jobs go first.
  void submit(Job job, bool isUrgent);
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
  };

  void assignJobs();
  static void collect(Seat &seat, bool isReadable);

  Service service;
  Clock::duration patience;
  std::vector<Seat> seats;
  std::deque<Job> urgentJobs;
  std::deque<Job> otherJobs;
};

} // namespace slicewise
