#include "workers/Worker.h"

#include "workers/Limits.h"
#include "workers/Sections.h"

namespace slicewise::workers {

using namespace os;
using namespace rules;

/// Runs the worker's main loop.
static void serve(const Service &service, const MessageSocket &parent,
                  size_t memory, Progress &progress) {
  size_t inherited = dataSize();
  auto sendPart = [&](std::string_view part) {
    parent.send(part, /*isPart=*/true);
  };
  auto answerAll = [&](std::string_view batch) {
    std::vector<std::string> replies;
    for (std::string_view request : sectionsOf(batch)) {
      ++progress.steps;
      replies.push_back(service.answer(request, progress, sendPart));
    }
    return joinSections(replies);
  };
  while (std::optional<Message> message = parent.receive()) {
    limitMemory(inherited + memory +
                limits::workerMemoryPerRequestByte * message->content.size());
    if (!parent.send(message->isBatch
                         ? answerAll(message->content)
                         : service.answer(message->content, progress, sendPart),
                     /*isPart=*/false))
      break;
    limitMemory(std::nullopt);
    service.afterReply();
  }
}

Worker::Worker(const Service &service, const Budget &budget)
    : sharedProgress(new (sharedMemory.data()) Progress),
      process(
          [&](const MessageSocket &parent) {
            serve(service, parent, budget.memory, *sharedProgress);
          },
          // A worker may also get stuck in the middle of a long message.
          std::chrono::ceil<std::chrono::seconds>(budget.blockedTime)) {}

bool Worker::send(std::string &message, bool isBatch) {
  sharedProgress->depth = Depth::Errors;
  sharedProgress->site = Progress::noSite;
  sharedProgress->isCancelled = false;
  return process.socket().startSending(message, isBatch);
}

Failure Worker::stop() {
  using Cause = ForkedProcess::Ending::Cause;
  auto [cause, detail] = process.stop();
  if (cause == Cause::Killed)
    return {Failure::Cause::Interruption,
            "was ended from outside (" + detail + ")", sharedProgress->depth};
  return {Failure::Cause::Crash,
          cause == Cause::OutOfMemory ? "ran out of memory"
                                      : "crashed (" + detail + ")",
          sharedProgress->depth, sharedProgress->site};
}

} // namespace slicewise::workers
