#include "execution/runtime/ThreadOrder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise::execution {

Triple idsOf(int64_t number, const Triple &sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1],
          number / sizes[0] / sizes[1]};
}

std::string spellIds(const Triple &ids) {
  return llvm::formatv("({0}, {1}, {2})", ids[0], ids[1], ids[2]);
}

void ThreadOrder::beginPhase(uint32_t start, int64_t number) {
  block = number;
  phaseStart = start;
  threads.clear();
  subgroupBarriers.clear();
}

void ThreadOrder::addTurn(uint32_t time, uint32_t thread) {
  threads.push_back(thread);
  if (turns.empty() || turns.back().block != block ||
      time - turns.back().time != thread - turns.back().thread)
    turns.push_back({time, thread, block});
}

void ThreadOrder::synchronizeSubgroup(uint32_t time) {
  size_t subgroup = currentThread() / sizes.subgroupSize;
  subgroupBarriers.resize(std::max(subgroupBarriers.size(), subgroup + 1));
  subgroupBarriers[subgroup] = time;
}

bool ThreadOrder::isConcurrent(uint32_t time) const {
  if (time < phaseStart)
    return false;
  uint32_t other = threads[time - phaseStart];
  if (other == currentThread() || subgroupBarriers.empty())
    return other != currentThread();
  size_t subgroup = other / sizes.subgroupSize;
  return subgroup != currentThread() / sizes.subgroupSize ||
         subgroup >= subgroupBarriers.size() ||
         time > subgroupBarriers[subgroup];
}

const ThreadOrder::Turns &ThreadOrder::turnsAt(uint32_t time) const {
  return llvm::partition_point(
      turns, [&](const Turns &some) { return some.time <= time; })[-1];
}

std::string ThreadOrder::describe(uint32_t time) const {
  const Turns &some = turnsAt(time);
  return "thread " +
         spellIds(idsOf(some.thread + (time - some.time), sizes.block)) +
         " of block " + spellIds(idsOf(some.block, sizes.grid));
}

} // namespace slicewise::execution
