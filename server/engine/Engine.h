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
  Engine(Service service, unsigned workers,
         WorkerPool::Clock::duration patience);

  struct Order {
    /// Asked when a worker is free, so that the queue holds no copies of text.
    /// Nothing if the request is no longer wanted.
    std::function<std::optional<Request>()> makeRequest;
    std::function<void(Response)> finish;
    bool isUrgent = false;
  };
  void submit(Order order);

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
};

} // namespace slicewise
