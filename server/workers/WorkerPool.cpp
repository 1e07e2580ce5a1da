#include "workers/WorkerPool.h"

#include "os/Polling.h"
#include "workers/Limits.h"
#include "workers/Sections.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/ADT/SmallVector.h"

#include <system_error>

namespace slicewise::workers {

using namespace os;
using namespace rules;
using namespace std::chrono_literals;

WorkerPool::WorkerPool(Service service, unsigned size, Budget budget)
    : service(std::move(service)), budget(budget), seats(size) {}

void WorkerPool::submit(Job job, Priority priority) {
  queues[llvm::to_underlying(priority)].push_back(std::move(job));
}

void WorkerPool::raise(const std::shared_ptr<void> &owner, Priority priority) {
  auto isOfOther = [&](const Job &job) {
    return !job.owner || job.owner->lock() != owner;
  };
  for (std::deque<Job> &queue :
       llvm::drop_begin(queues, llvm::to_underlying(priority) + 1)) {
    auto owned = std::stable_partition(queue.begin(), queue.end(), isOfOther);
    for (Job &job : llvm::make_range(owned, queue.end()))
      submit(std::move(job), priority);
    queue.erase(owned, queue.end());
  }
}

bool WorkerPool::isIdle() const {
  return llvm::all_of(queues,
                      [](const auto &queue) { return queue.empty(); }) &&
         llvm::none_of(seats,
                       [](const Seat &seat) { return seat.job.has_value(); });
}

bool WorkerPool::hasJob(Priority priority) const {
  return llvm::any_of(queues[llvm::to_underlying(priority)],
                      std::mem_fn(&Job::isWanted)) ||
         llvm::any_of(seats, [&](const Seat &seat) {
           return seat.job && seat.priority == priority && seat.job->isWanted();
         });
}

bool WorkerPool::hasWorker() const {
  return llvm::any_of(seats,
                      [](const Seat &seat) { return seat.worker != nullptr; });
}

WorkerPool::Seat *WorkerPool::freeSeatFor(const Job &job, Priority priority) {
  bool mayStart = Clock::now() >= nextStart || !hasWorker();
  // If no other worker exists or can be started, the spare one takes every job.
  bool mayUseSpare =
      priority == Priority::Edit || priority == Priority::ErrorCheck ||
      (priority == Priority::Request &&
       llvm::all_of(seats,
                    [](const Seat &seat) {
                      return seat.isSpare ||
                             (seat.job && seat.priority == Priority::Run);
                    })) ||
      (!mayStart && llvm::none_of(seats, [](const Seat &seat) {
        return seat.worker && !seat.isSpare;
      }));
  auto rankOf = [&](const Seat &seat) {
    return std::pair(job.subject && seat.subject == job.subject, seat.isSpare);
  };
  Seat *best = nullptr;
  for (Seat &seat : seats) {
    if (seat.job && !seat.isSpare && !seat.job->isWanted() &&
        priority >= Priority::Recheck)
      return nullptr;
    if (!seat.job && (seat.worker || mayStart) &&
        (mayUseSpare || !seat.isSpare) &&
        (!best || rankOf(seat) > rankOf(*best)))
      best = &seat;
  }
  return best;
}

WorkerPool::StepWatch WorkerPool::watch(const Worker &worker) {
  Clock::time_point now = Clock::now();
  Clock::duration used = worker.processorTime();
  return {worker.progress().steps, now, now, used, used};
}

std::optional<Failure> WorkerPool::sendJob(const Job &job, Seat &seat) {
  std::string message = job.makeMessage();
  bool isBatch = job.form == Job::Form::Batch;
  size_t megabytes = message.size() >> 20;
  // A worker that died while idle is not this job's fault.
  if (!seat.worker || !seat.worker->send(message, isBatch)) {
    seat.worker.reset();
    try {
      seat.worker = std::make_unique<Worker>(service, budget);
    } catch (const std::system_error &error) {
      return Failure{Failure::Cause::NoWorker,
                     "cannot start a worker process: " +
                         error.code().message()};
    }
    seat.worker->send(message, isBatch);
  }
  seat.subject = job.subject;
  seat.allowance = budget.processorTime + std::chrono::seconds(megabytes);
  seat.step = watch(*seat.worker);
  return std::nullopt;
}

/// Takes the first job, or a batch of the first few if that leaves enough for
/// the other workers. Waking a process for each short job would take as long as
/// the work itself. If a batch fails, its jobs are run again one by one, to
/// find out which is to blame.
Job WorkerPool::takeNext(std::deque<Job> &queue) const {
  auto limit = static_cast<ptrdiff_t>(
      std::min(limits::maxBatchedJobs, queue.size() / (2 * seats.size())));
  auto end =
      std::find_if(queue.begin(), queue.begin() + limit, [](const Job &job) {
        return job.form != Job::Form::Batchable || !job.isWanted();
      });
  if (end - queue.begin() < 2) {
    Job job = std::move(queue.front());
    queue.pop_front();
    return job;
  }
  auto jobs = std::make_shared<std::vector<Job>>(
      std::move_iterator(queue.begin()), std::move_iterator(end));
  queue.erase(queue.begin(), end);
  auto makeMessage = [jobs] {
    std::erase_if(*jobs, std::not_fn(&Job::isWanted));
    std::vector<std::string> messages;
    for (const Job &job : *jobs)
      messages.push_back(job.makeMessage());
    return joinSections(messages);
  };
  auto finish = [jobs,
                 &queue](const std::variant<std::string, Failure> &outcome) {
    if (const auto *replies = std::get_if<std::string>(&outcome)) {
      for (auto [job, reply] : llvm::zip(*jobs, sectionsOf(*replies)))
        if (job.isWanted())
          job.finish(std::string(reply));
      return;
    }
    for (Job &job : llvm::reverse(*jobs))
      queue.emplace_front(std::move(job)).form = Job::Form::Single;
  };
  return {
      .makeMessage = makeMessage, .finish = finish, .form = Job::Form::Batch};
}

/// Starts or discards the first job of this priority. Returns false if that job
/// has to wait.
bool WorkerPool::assignNext(Priority priority) {
  std::deque<Job> &queue = queues[llvm::to_underlying(priority)];
  if (!queue.front().isWanted()) {
    queue.pop_front();
    return true;
  }
  Seat *seat = freeSeatFor(queue.front(), priority);
  if (!seat)
    return false;
  Job job = takeNext(queue);
  std::optional<Failure> failure = sendJob(job, *seat);
  if (!failure) {
    seat->job = std::move(job);
    seat->priority = priority;
  } else if (hasWorker()) {
    nextStart = Clock::now() + 1s;
    queue.push_front(std::move(job));
  } else {
    job.finish(std::move(*failure));
  }
  return true;
}

void WorkerPool::assignJobs() {
  for (Seat &seat : seats)
    if (seat.job && !seat.job->isWanted())
      seat.worker->cancel();
  while (true) {
    auto *first =
        llvm::find_if(queues, [](const auto &queue) { return !queue.empty(); });
    if (first == queues.end() ||
        !assignNext(static_cast<Priority>(first - queues.begin())))
      return;
  }
}

static std::string inSeconds(WorkerPool::Clock::duration time) {
  return std::to_string(std::chrono::ceil<std::chrono::seconds>(time).count()) +
         " s";
}

std::optional<Failure> WorkerPool::findOverrun(Seat &seat) const {
  const Worker &worker = *seat.worker;
  StepWatch &step = seat.step;
  if (worker.progress().steps != step.number)
    step = watch(worker);
  Clock::time_point now = Clock::now();
  Depth depth = worker.progress().depth;
  // MLIR's parser cannot be cancelled, so the worker is killed instead. The job
  // is unwanted, so this failure is never reported.
  if (!seat.job->isWanted() && now - step.start > 1s)
    return Failure{Failure::Cause::Interruption, "was not wanted", depth};
  if (now - step.lastPoll < limits::workerPollInterval)
    return std::nullopt;
  step.lastPoll = now;

  // Blocked time is counted in polls, since the clock also runs while this
  // process is suspended.
  if (!worker.isRunnable())
    step.blocked += limits::workerPollInterval;
  if (step.blocked > budget.blockedTime)
    return Failure{Failure::Cause::Interruption,
                   "was blocked for more than " + inSeconds(budget.blockedTime),
                   depth};

  Clock::duration used = worker.processorTime();
  std::uint64_t site = worker.progress().site;
  if (site == Progress::noSite)
    step.usedAtOwnCode = used;
  if (used - step.usedAtStart <= seat.allowance)
    return std::nullopt;
  // The time may run out during a quick MLIR rewrite that our own slow code
  // calls, so the rewrite is blamed only if it used over half the allowance.
  bool isRewriteToBlame = used - step.usedAtOwnCode > seat.allowance / 2;
  return Failure{Failure::Cause::ProcessorTime,
                 "took more than " + inSeconds(seat.allowance) +
                     " of processor time",
                 depth, isRewriteToBlame ? site : Progress::noSite};
}

void WorkerPool::collect(Seat &seat, bool isReadable) {
  std::variant<std::string, Failure> outcome;
  if (!isReadable) {
    std::optional<Failure> overrun = findOverrun(seat);
    if (!overrun)
      return;
    outcome = std::move(*overrun);
  } else if (std::optional<Message> reply = seat.worker->receive()) {
    if (reply->isPart) {
      if (seat.job->isWanted())
        seat.job->takePart(reply->content);
      return;
    }
    outcome = std::move(reply->content);
  } else {
    outcome = seat.worker->stop();
  }
  if (std::holds_alternative<Failure>(outcome))
    seat.worker.reset();
  Job job = std::move(*seat.job);
  seat.job.reset();
  if (job.isWanted())
    job.finish(std::move(outcome));
}

bool WorkerPool::wait(llvm::ArrayRef<int> descriptors, bool mayBlock) {
  bool hadWork = !isIdle();
  assignJobs();
  std::vector<Seat *> busy;
  llvm::SmallVector<PolledDescriptor, 32> events;
  for (Seat &seat : seats) {
    if (seat.job) {
      busy.push_back(&seat);
      events.push_back({seat.worker->descriptor(), seat.worker->isSending()});
    }
  }
  if (busy.empty() && (hadWork || descriptors.empty()))
    return false;
  for (int descriptor : descriptors)
    events.push_back({descriptor});
  std::optional<std::chrono::milliseconds> timeout;
  if (!mayBlock)
    timeout = 0ms;
  else if (!busy.empty())
    timeout = limits::workerPollInterval;
  if (!pollDescriptors(events, timeout))
    return false;
  for (auto [seat, event] : llvm::zip(busy, events)) {
    if (event.isWritable && !event.isReadable)
      seat->worker->sendMore();
    else
      collect(*seat, event.isReadable);
  }
  // Refill the workers now, since the caller may be busy for a while.
  assignJobs();
  return llvm::any_of(llvm::drop_begin(events, busy.size()),
                      std::mem_fn(&PolledDescriptor::isReadable));
}

} // namespace slicewise::workers
