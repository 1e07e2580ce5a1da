// The iterations of a parallel loop are executed in order. That stands for
// every order only if no two of them touch an element which one of them writes.

#include "execution/symbolic/Executor.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

void Executor::beginParallel(bool allowsEqualWrites) {
  if (state.map)
    refuse("for each element");
  ParallelLoop &loop = state.parallelLoops.emplace_back();
  for (const SymbolicStorage &storage : state.storages)
    loop.contents.push_back(storage.contents);
  loop.unknownCount = state.unknowns.size();
  loop.allowsEqualWrites = allowsEqualWrites;
}

void Executor::endParallel() {
  ParallelLoop loop = std::move(state.parallelLoops.back());
  state.parallelLoops.pop_back();
  if (state.isProbing)
    return;
  // The same term of another iteration has other unknowns. They are found by
  // name, so that both versions make the same term of the same.
  auto otherThan = [&](Reg term) {
    return emit.apply(terms.named("other " + std::to_string(term.id()), {}), {},
                      term.type());
  };
  Terms::Replacements others;
  for (Reg unknown : RegSpan(state.unknowns).drop_front(loop.unknownCount))
    others[unknown.id()] = otherThan(unknown);
  auto ofOtherIteration = [&](Reg term) {
    return terms.rewrite(term, others, [&](Reg part) {
      const TermSymbol *symbol = terms.symbolOf(part);
      bool varies =
          symbol && (symbol->kind == TermSymbol::Kind::Point ||
                     (symbol->kind == TermSymbol::Kind::Read &&
                      !llvm::is_contained(loop.contents, symbol->number)));
      return varies ? otherThan(part) : part;
    });
  };

  llvm::SaveAndRestore outer(guard);
  std::set<unsigned> written;
  for (const ParallelLoop::Access &access : loop.accesses)
    if (access.isWrite)
      written.insert(access.storage);
  for (const ParallelLoop::Access &access : loop.accesses) {
    if (!written.contains(access.storage))
      continue;
    const SymbolicStorage &storage = state.storages[access.storage];
    guard = access.guard;
    if (before)
      require(isInside(emit, access.index, storage.shape),
              "each index in " + nameOfOp() + " is inside its row");
    for (const ParallelLoop::Access &other : loop.accesses) {
      terms.spend(1);
      if (!access.isWrite || other.storage != access.storage)
        continue;
      Regs index = llvm::map_to_vector<4>(other.index, ofOtherIteration);
      Reg conflicts =
          ofOtherIteration(other.guard) & isInside(emit, index, storage.shape) &
          !areEqual(emit, access.iteration,
                    llvm::map_to_vector<4>(other.iteration, ofOtherIteration)) &
          areEqual(emit, access.index, index);
      if (before)
        require(!conflicts, "the iterations of " + nameOfOp() + " do not race");
      else if (!loop.hasAtomics &&
               !(loop.allowsEqualWrites && storage.isBuffer()))
        check(!conflicts);
    }
  }
}

} // namespace slicewise::execution
