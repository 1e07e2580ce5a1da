#include "interpreter/RaceDetector.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::interpreter {

RaceDetector::Loop::Loop(RaceDetector &detector) : detector(detector) {
  detector.loops.emplace_back(detector.now + 1, detector.now + 1);
}

void RaceDetector::Loop::nextIteration() {
  if (detector.now == UINT32_MAX - 1)
    fail(FaultKind::OverLimit, "it has too many parallel iterations");
  detector.loops.back().second = ++detector.now;
}

bool RaceDetector::isConcurrent(uint32_t time) const {
  return llvm::any_of(loops, [&](auto loop) {
    return loop.first <= time && time < loop.second;
  });
}

std::optional<RaceDetector::Conflict> RaceDetector::access(Storage &storage,
                                                           int64_t cell,
                                                           bool isWrite,
                                                           Site site) const {
  if (storage.accesses.empty())
    storage.trackAccesses();
  Storage::Accesses &last = storage.accesses[cell];
  if (isConcurrent(last.writeTime))
    return Conflict{last.writer, true};
  bool hasConcurrentRead = isConcurrent(last.readTime);
  if (isWrite && hasConcurrentRead)
    return Conflict{last.reader, false};
  // Whatever conflicts with this read also conflicts with a concurrent one.
  if (isWrite)
    last = {now, last.readTime, site, last.reader};
  else if (!hasConcurrentRead)
    last = {last.writeTime, now, last.writer, site};
  return std::nullopt;
}

} // namespace slicewise::interpreter
