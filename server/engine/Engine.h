#pragma once

#include "engine/WorkerPool.h"
#include "reading/Dialects.h"

namespace slicewise {

/// Answers requests in worker processes. When a worker dies in a rewrite of
/// MLIR's, the request is run again without that op. Otherwise it gets a second
/// try, and then runs without that stage. The response says what was left out.
class Engine {
public:
  /// No workers means one for each core. The dialects must outlive the engine.
  Engine(const Dialects &dialects, unsigned workers);
  Engine(Service service, unsigned workers, Budget budget);

  struct Order {
    /// Asked when a worker is free, so that the queue holds no copies of text.
    std::function<Request()> makeRequest;
    std::function<void(Response)> finish;
    bool isUrgent = false;
    /// See Job.
    std::optional<std::weak_ptr<void>> owner;
    std::uint64_t subject = 0;
  };
  void submit(Order order);
  /// See `Elides`.
  bool elides(std::string_view op) const;
  /// Forks the workers while this process is still small.
  void warmUp();

  /// See WorkerPool, which runs the callbacks in here.
  bool wait(llvm::ArrayRef<int> descriptors = {}) {
    return pool.wait(descriptors);
  }
  void waitUntilIdle() {
    while (!isIdle())
      wait();
  }
  size_t workerCount() const { return pool.size(); }
  bool isIdle() const { return pool.isIdle(); }
  /// How often work was given up for a reason that is not in its text, so that
  /// another try may do better.
  size_t mishapCount() const { return mishaps; }
  /// Empty unless work was given up because no worker could be started.
  const std::string &startFailure() const { return lastStartFailure; }

private:
  struct Attempts;
  void attempt(const std::shared_ptr<Attempts> &attempts);
  void recover(const std::shared_ptr<Attempts> &attempts,
               const Failure &failure);

  WorkerPool pool;
  const Dialects *dialects = nullptr;
  size_t mishaps = 0;
  std::string lastStartFailure;
};

} // namespace slicewise
