#include "execution/symbolic/SymbolicStorage.h"

#include "execution/translate/Values.h"

namespace slicewise::execution {

SymbolicStorage::SymbolicStorage(unsigned number, Storage::Kind kind,
                                 RegSpan sizes, RegSpan layout, Reg guard)
    : number(number), kind(kind), rank(sizes.size()), shape(sizes),
      strides(layout.empty() ? rowMajorStrides(sizes)
                             : Regs(layout.drop_front())),
      offset(layout.empty() ? guard.emitter().index(0) : layout[0]),
      isRowMajor(layout.empty()), guard(guard),
      isFreed(guard.emitter().truth(false)) {
  if (strides.empty() || !strides.back().is(1)) {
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
  for (Reg size : RegSpan(shape).take_front(rank))
    all.push_back({size});
  for (size_t dim = 0; dim < rank; ++dim)
    all.push_back(dim + 1 == shape.size() ? Word{strides[dim]}
                                          : once(strides[dim], 1 + dim));
  return all;
}

Regs SymbolicStorage::split(const Word &distance, bool mayDivide) const {
  Regs counts = countsOf(distance, number, 1 + shape.size());
  Regs index(RegSpan(counts).drop_front());
  index.back() = index.back() + counts[0] * offset;
  // A layout that is stated in numbers has no multiples, but those of a static
  // shape are easy to find.
  if (std::optional<Indices> known = constantsOf(strides);
      known && isRowMajor && !distance.multiples && mayDivide) {
    Reg rest = index.back();
    for (auto [count, stride] : llvm::zip(index, *known)) {
      count = rest / std::max<int64_t>(stride, 1);
      rest = rest - count * stride;
    }
  }
  return index;
}

Regs SymbolicStorage::stepOf(const Word &stride) const {
  return split(stride, stride.term.constant().has_value());
}

Regs SymbolicStorage::indexOf(const Word &address) const {
  return split(compute(Opcode::Sub, {address, words()[0]}, RegType::index()),
               /*mayDivide=*/true);
}

} // namespace slicewise::execution
