#pragma once

#include "engine/WorkerPool.h"
#include "reading/Dialects.h"

namespace slicewise {

/// Answers requests in worker processes. When a worker dies, the request is run
/// again without the op or the stage that killed it, and the response says so.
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
  bool wait(int descriptor = -1) { return pool.wait(descriptor); }
  void waitUntilIdle() {
    while (!isIdle())
      wait();
  }
  size_t workerCount() const { return pool.size(); }
  bool isIdle() const { return pool.isIdle(); }

private:
  struct Attempts;
  void attempt(const std::shared_ptr<Attempts> &attempts);
  void recover(const std::shared_ptr<Attempts> &attempts,
               const Failure &failure);

  WorkerPool pool;
  const Dialects *dialects = nullptr;
};

} // namespace slicewise
