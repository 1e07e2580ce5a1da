#include "execution/symbolic/SymbolicStorage.h"

#include "execution/translate/Values.h"

namespace slicewise::execution {

SymbolicStorage::SymbolicStorage(unsigned number, Storage::Kind kind,
                                 RegSpan sizes, RegSpan layout, Reg guard,
                                 bool prefersFlat)
    : number(number), kind(kind), sizes(sizes), shape(sizes),
      strides(layout.empty() ? rowMajorStrides(sizes)
                             : Regs(layout.drop_front())),
      isFlat(prefersFlat && isBuffer() && layout.empty() && constantsOf(sizes)),
      offset(layout.empty() ? guard.emitter().index(0) : layout[0]),
      isRowMajor(layout.empty()), guard(guard),
      isFreed(guard.emitter().truth(false)) {
  if (isFlat) {
    shape = {productOf(guard.emitter(), sizes)};
  } else if (strides.empty() || !strides.back().is(1)) {
    shape.push_back(offset.like(1));
    strides.push_back(offset.like(1));
  }
}

Words SymbolicStorage::words() const {
  auto once = [&](Reg term, size_t position) {
    Regs counts(1 + shape.size(), term.like(0));
    counts[position] = term.like(1);
    return Word{term, Word::Multiples{number, counts}};
  };
  Words all{offset.is(0) ? Word{offset} : once(offset, 0)};
  for (Reg size : sizes)
    all.push_back({size});
  for (size_t dim = 0; dim < rank(); ++dim)
    all.push_back(dim + 1 >= shape.size() ? Word{strides[dim]}
                                          : once(strides[dim], 1 + dim));
  return all;
}

Regs SymbolicStorage::stepOf(const Word &stride) const {
  Regs counts = countsOf(stride, number, 1 + shape.size());
  Regs step(RegSpan(counts).drop_front());
  step.back() = step.back() + counts[0] * offset;
  return step;
}

Regs SymbolicStorage::indexOf(const Word &address) const {
  return stepOf(compute(Opcode::Sub, {address, words()[0]}, RegType::index()));
}

} // namespace slicewise::execution
