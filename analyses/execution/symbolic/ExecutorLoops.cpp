// A short loop is unrolled. For the others, see ExecutorInduction.cpp.

#include "execution/symbolic/Executor.h"

#include "execution/smt/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

Executor::Edges Executor::iterate(Call &call, uint32_t loop, Edge entry,
                                  uint32_t end) {
  uint32_t begin = call.function.loops[loop].begin;
  Edges own{{call.function.instructions[begin].details[0], {std::move(entry)}}};
  llvm::SaveAndRestore outer(call.edges, std::move(own));
  runBlocks(call, begin, end, loop);
  return std::move(call.edges);
}

/// Lists the registers that the loop defines, and that code after it uses.
static SmallVector<RegId> liveAfter(const CoreLoop &loop,
                                    const Function &function,
                                    std::vector<uint32_t> &lastUses) {
  if (lastUses.empty()) {
    lastUses.resize(function.registers.size());
    for (auto [index, instruction] : llvm::enumerate(function.instructions))
      for (RegId reg : instruction.operands)
        lastUses[reg] = index;
  }
  SmallVector<RegId> live;
  for (uint32_t index = loop.begin; index < loop.end; ++index)
    for (RegId reg : function.instructions[index].results)
      if (lastUses[reg] >= loop.end)
        live.push_back(reg);
  return live;
}

/// Gives nothing if the loop may repeat more than `limit` times.
std::optional<Executor::Edges> Executor::unroll(Call &call, uint32_t loop,
                                                Edge entry, uint64_t limit) {
  const CoreLoop &range = call.function.loops[loop];
  uint32_t header = call.function.instructions[range.begin].details[0];
  SmallVector<RegId> live = liveAfter(range, call.function, call.lastUses);
  std::vector<Words> kept(live.size());
  Edges exits;
  for (uint64_t count = 0; count <= limit; ++count) {
    Reg entered = entry.guard;
    Edges edges = iterate(call, loop, std::move(entry), range.end);
    auto repeats = edges.extract(header);
    Reg leaves = emit.truth(false);
    for (auto &[block, some] : edges)
      for (Edge &edge : some)
        leaves = leaves | exits[block].emplace_back(std::move(edge)).guard;
    for (auto [reg, words] : llvm::zip(live, kept)) {
      if (leaves.is(false))
        break;
      if (words.empty())
        words = call.registers[reg];
      for (auto [old, now] : llvm::zip(words, call.registers[reg]))
        old = merge(leaves, now, old);
    }
    if (!repeats) {
      for (auto [reg, words] : llvm::zip(live, kept))
        call.registers[reg] = std::move(words);
      return exits;
    }
    entry = merge(repeats.mapped());
    // Without a trip count, only constant conditions can be expected to end it.
    if (range.tripCount == noIndex && entry.guard != entered)
      break;
  }
  return std::nullopt;
}

void Executor::runLoop(Call &call, uint32_t loop) {
  const CoreLoop &range = call.function.loops[loop];
  uint32_t header = call.function.instructions[range.begin].details[0];
  Edge entry = merge(call.edges.extract(header).mapped());
  uint64_t allowed = context.maxUnrolling / copies;
  uint64_t most = context.maxUnrolling == 1 ? 2 : allowed;
  // Code that always leaves the loop may have lost its use of the trip count.
  if (range.tripCount != noIndex && !wordsOf(call, range.tripCount).empty())
    most = emit.rangeOf(wordsOf(call, range.tripCount)[0].term)
               .getUnsignedMax()
               .getZExtValue();
  context.hasShortLoops |= most > allowed && most <= limits::maxProofUnrolling;

  std::optional<Edges> exits;
  if (most <= allowed) {
    State start = copyOfState();
    llvm::SaveAndRestore more(copies,
                              copies * (range.tripCount == noIndex
                                            ? std::min<uint64_t>(most, 4)
                                            : std::max<uint64_t>(most, 1)));
    exits = unroll(call, loop, entry, most);
    if (!exits)
      state = std::move(start);
  }
  if (!exits)
    exits = summarize(call, loop, entry);
  for (auto &[block, edges] : *exits)
    llvm::append_range(call.edges[block], edges);
}

} // namespace slicewise::execution
