#include "execution/runtime/RaceDetector.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::execution {

void RaceDetector::beginLoop(bool allowsEqualWrites) {
  loops.push_back({now + 1, now + 1, allowsEqualWrites});
}

void RaceDetector::advance() {
  if (now == UINT32_MAX - 1)
    fail(FaultKind::OverLimit, "it has too many parallel iterations");
  ++now;
}

void RaceDetector::nextIteration() {
  advance();
  loops.back().iterationStart = now;
  if (threads && loops.size() > launchDepth)
    threads->addTurn(now, threads->currentThread());
}

void RaceDetector::beginLaunch(LaunchSizes sizes) {
  threads.emplace(sizes);
  launchDepth = loops.size();
}

void RaceDetector::beginPhase(int64_t block) {
  threads->beginPhase(now + 1, block);
}

void RaceDetector::switchToThread(uint32_t thread) {
  if (loops.size() > launchDepth)
    fail(FaultKind::Unsupported,
         "a thread waits for others inside a parallel loop");
  advance();
  threads->addTurn(now, thread);
}

std::pair<std::string, std::string>
RaceDetector::describe(const Conflict &conflict) const {
  const Running *loop = concurrentLoopAt(conflict.time);
  if (!threads || (loop && loop != &loops[launchDepth - 1]))
    return {"a parallel iteration", ""};
  return {threads->describe(conflict.time),
          threads->isInCurrentBlock(conflict.time)
              ? ", with no barrier between the two"
              : ""};
}

void RaceDetector::endLoop() {
  for (const StorageRef &storage : loops.back().watched) {
    --storage->watchers;
    storage->updateLimits();
  }
  if (loops.size() == launchDepth) {
    threads.reset();
    launchDepth = 0;
  }
  loops.pop_back();
}

void RaceDetector::watch(const StorageRef &storage, bool untilOutermostEnds) {
  Budget::spend(20);
  (untilOutermostEnds ? loops.front() : loops.back())
      .watched.push_back(storage);
  ++storage->watchers;
  storage->updateLimits();
}

const RaceDetector::Running *
RaceDetector::concurrentLoopAt(uint32_t time) const {
  auto found = llvm::find_if(loops, [&](const Running &loop) {
    return loop.start <= time && time < loop.iterationStart;
  });
  return found == loops.end() ? nullptr : &*found;
}

RaceDetector::Overlap RaceDetector::overlapWith(uint32_t time) const {
  if (const Running *loop = concurrentLoopAt(time))
    return loop->allowsEqualWrites ? Overlap::AllowsEqualWrites
                                   : Overlap::Strict;
  return threads && threads->isConcurrent(time) ? Overlap::AllowsEqualWrites
                                                : Overlap::None;
}

std::optional<RaceDetector::Conflict> RaceDetector::access(Storage &storage,
                                                           int64_t cell,
                                                           bool isWrite,
                                                           Site site) const {
  if (storage.accesses.empty())
    storage.trackAccesses(now);
  CellAccesses &last = storage.accesses[cell];
  bool hasConcurrentRead = overlapWith(last.readTime) != Overlap::None;
  if (Overlap overlap = overlapWith(last.writeTime); overlap != Overlap::None) {
    Conflict conflict{last.writer, last.writeTime, true,
                      isWrite && overlap == Overlap::AllowsEqualWrites};
    if (conflict.mayBeEqual)
      last = {now, site, last.readTime, last.reader};
    return conflict;
  }
  if (isWrite && hasConcurrentRead)
    return Conflict{last.reader, last.readTime, false};
  // Whatever conflicts with this read also conflicts with a concurrent one.
  if (isWrite)
    last = {now, site, last.readTime, last.reader};
  else if (!hasConcurrentRead)
    last = {last.writeTime, last.writer, now, site};
  return std::nullopt;
}

} // namespace slicewise::execution
