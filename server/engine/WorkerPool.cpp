#include "engine/WorkerPool.h"

#include "llvm/ADT/STLExtras.h"

#include <poll.h>

namespace slicewise {

WorkerPool::WorkerPool(Service service, unsigned size, Budget budget)
    : service(std::move(service)), budget(budget), seats(size) {}

void WorkerPool::submit(Job job, bool isUrgent) {
  (isUrgent ? urgentJobs : otherJobs).push_back(std::move(job));
}

bool WorkerPool::isIdle() const {
  return urgentJobs.empty() && otherJobs.empty() &&
         llvm::none_of(seats,
                       [](const Seat &seat) { return seat.job.has_value(); });
}

WorkerPool::Seat *WorkerPool::freeSeatFor(const Job &job) {
  Seat *best = nullptr;
  for (Seat &seat : seats)
    if (!seat.job && (!best || (job.subject && seat.subject == job.subject)))
      best = &seat;
  return best;
}

void WorkerPool::assignJobs() {
  for (Seat &seat : seats)
    if (seat.job && !seat.job->isWanted())
      seat.worker->cancel();
  while (!urgentJobs.empty() || !otherJobs.empty()) {
    std::deque<Job> &queue = urgentJobs.empty() ? otherJobs : urgentJobs;
    if (!queue.front().isWanted()) {
      queue.pop_front();
      continue;
    }
    Seat *seat = freeSeatFor(queue.front());
    if (!seat)
      return;
    Job &job = seat->job.emplace(std::move(queue.front()));
    queue.pop_front();
    std::string message = job.makeMessage();
    // A worker that died while idle is not this job's fault.
    if (!seat->worker || !seat->worker->send(message)) {
      seat->worker = std::make_unique<Worker>(service, budget.memory);
      seat->worker->send(message);
    }
    seat->subject = job.subject;
    seat->patience =
        budget.patience + std::chrono::seconds(message.size() >> 20);
    seat->lastProgress = Clock::now();
  }
}

void WorkerPool::collect(Seat &seat, bool isReadable) {
  const Progress &progress = seat.worker->progress();
  if (std::uint64_t steps = progress.steps;
      std::exchange(seat.steps, steps) != steps)
    seat.lastProgress = Clock::now();
  // MLIR's parser cannot be asked to stop.
  constexpr auto patienceWithStaleWork = std::chrono::seconds(1);
  if (!seat.job ||
      (!isReadable &&
       Clock::now() - seat.lastProgress <
           (seat.job->isWanted() ? seat.patience : patienceWithStaleWork)))
    return;
  Job job = std::move(*seat.job);
  seat.job.reset();
  std::variant<std::string, Failure> outcome;
  if (std::optional<std::string> reply =
          isReadable ? seat.worker->receive() : std::nullopt) {
    outcome = std::move(*reply);
  } else {
    std::string end = seat.worker->stop();
    auto seconds =
        std::chrono::ceil<std::chrono::seconds>(seat.patience).count();
    outcome = Failure{
        isReadable ? end : "took more than " + std::to_string(seconds) + " s",
        progress.depth, progress.site};
    seat.worker.reset();
  }
  if (job.isWanted())
    job.finish(std::move(outcome));
}

bool WorkerPool::wait(int descriptor) {
  assignJobs();
  bool isBusy = !isIdle();
  if (!isBusy && descriptor < 0)
    return false;
  std::vector<pollfd> events;
  events.reserve(seats.size() + 1);
  for (const Seat &seat : seats)
    events.push_back({seat.job ? seat.worker->descriptor() : -1, POLLIN, 0});
  events.push_back({descriptor, POLLIN, 0});
  constexpr int millisecondsBetweenLooks = 100;
  if (poll(events.data(), events.size(),
           isBusy ? millisecondsBetweenLooks : -1) < 0)
    return false;
  for (auto [seat, event] : llvm::zip(seats, events))
    if (seat.job)
      collect(seat, event.revents != 0);
  // The caller may now be busy for a while.
  assignJobs();
  return events.back().revents != 0;
}

} // namespace slicewise
