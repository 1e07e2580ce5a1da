#pragma once

#include "api/Requests.h"
#include "parse/Dialects.h"
#include "workers/WorkerPool.h"

namespace slicewise::workers {

/// Says how a request is scheduled, and where its partial results go. See `Job`
/// for the members.
struct Routing {
  Priority priority = Priority::Background;
  std::optional<std::weak_ptr<void>> owner;
  std::uint64_t subject = 0;
  /// Gets each part once, even if the request has to be run again.
  std::function<void(api::Response)> takePart;
  Job::Form form = Job::Form::Single;
};

/// Answers typed requests in worker processes, and recovers when a worker
/// crashes or exceeds its budget.
///
/// If the worker failed in one of MLIR's rewrites, the request is run again
/// without rewriting that op. Any other failure is retried once, unless it
/// exceeded the processor time. If that does not help, an analysis is run again
/// at a lower `Depth`, and any other request fails.
///
/// For example, if the proofs for a function crash twice, its result has only
/// the errors and a `not-analyzed` finding that says what was left out.
class Engine {
public:
  /// If `workers` is 0, there is one for each core. The dialects must outlive
  /// the engine.
  Engine(const parse::Dialects &dialects, unsigned workers);
  Engine(Service service, unsigned workers, Budget budget);

  /// Queues a request. `makeRequest` is called only when a worker is free, so
  /// that the queue holds no copies of text.
  template <typename Typed>
  void submit(std::function<Typed()> makeRequest,
              api::Callback<typename Typed::Result> finish,
              Routing routing = {}) {
    auto unwrap = [finish = std::move(finish)](api::Response response) {
      if (auto *error = std::get_if<api::RequestError>(&response))
        return finish(std::move(*error));
      finish(std::get<typename Typed::Result>(std::move(response)));
    };
    submit(QueuedRequest{std::move(makeRequest), unwrap, std::move(routing)});
  }
  /// Gives the owner's queued requests at least this priority.
  void raise(const std::shared_ptr<void> &owner, Priority priority) {
    pool.raise(owner, priority);
  }
  /// Whether a large constant in this op may be replaced by a placeholder
  /// before the op is sent to a worker.
  bool elides(std::string_view op) const;
  /// Adds a spare worker for edits, and forks all workers while this process is
  /// still small.
  void warmUp();

  /// Waits for work and runs the callbacks that are due. Returns whether one of
  /// the descriptors is readable. See `WorkerPool::wait`.
  bool wait(llvm::ArrayRef<int> descriptors = {}, bool mayBlock = true);
  /// Has `wait` call `wake` once, when one of the descriptors is readable,
  /// unless the owner is gone by then.
  void watch(std::vector<int> descriptors, std::weak_ptr<void> owner,
             std::function<void()> wake) {
    watches.push_back(
        {std::move(descriptors), std::move(owner), std::move(wake)});
  }
  void waitUntilIdle() {
    while (!isIdle())
      wait();
  }
  size_t workerCount() const { return pool.size(); }
  bool isIdle() const;
  bool isCheckingEdit() const { return pool.hasJob(Priority::Edit); }
  /// Returns how often work was given up for a reason unrelated to its input,
  /// such as a killed worker. Trying such work again may succeed.
  size_t transientFailureCount() const { return transientFailures; }
  /// Returns why work was last given up for lack of a worker, or an empty
  /// string if that has never happened.
  const std::string &startFailure() const { return lastStartFailure; }

private:
  struct QueuedRequest {
    std::function<api::Request()> makeRequest;
    std::function<void(api::Response)> finish;
    Routing routing;
  };
  struct Attempts;
  struct Watch {
    bool isDropped() const { return owner.expired(); }

    std::vector<int> descriptors;
    std::weak_ptr<void> owner;
    std::function<void()> wake;
  };

  void submit(QueuedRequest order);
  void attempt(const std::shared_ptr<Attempts> &attempts);
  void recover(const std::shared_ptr<Attempts> &attempts,
               const Failure &failure);

  WorkerPool pool;
  std::vector<Watch> watches;
  const parse::Dialects *dialects = nullptr;
  size_t transientFailures = 0;
  std::string lastStartFailure;
};

} // namespace slicewise::workers
