#include "execution/translate/Checks.h"

#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"
#include "execution/translate/HostCalls.h"

using namespace mlir;

namespace slicewise::execution {

void failOutside(Machine &machine, const Storage *storage, Value name,
                 size_t dim, int64_t size, int64_t index, FaultKind kind,
                 const char *ifTooLarge) {
  std::string message = llvm::formatv(
      "index {0} is outside dimension {1} of {2}, whose size is {3}{4}", index,
      dim, machine.program.nameOf(name, "the operand"), size,
      index < 0 ? "" : ifTooLarge);
  Demand demand = index < 0
                      ? Demand{index, 0, true}
                      : Demand{size, std::min(index, INT64_MAX - 1) + 1, true};
  if (storage)
    machine.memory.failAt(*storage, kind, std::move(message), demand);
  fail(kind, std::move(message), demand);
}

void checkInside(Translator &in, Reg holds, const View &view, size_t dim,
                 Reg index, BoundsOptions options) {
  Regs values{view.sizes[dim], index};
  if (!view.isInRegisters())
    values.push_back(view.storage);
  in.emit.check(
      options.enabled.isNull() ? holds : holds | !options.enabled, values,
      [name = view.source, dim, kind = options.kind,
       suffix = options.ifTooLarge](Machine &machine, IndexSpan values) {
        failOutside(machine, values.size() > 2 ? storageOf(values[2]) : nullptr,
                    name, dim, values[0], values[1], kind, suffix);
      });
}

void checkIndex(Translator &in, const View &view, size_t dim, Reg index,
                BoundsOptions options) {
  Reg size = view.sizes[dim];
  checkInside(in,
              in.emit.rampOf(index)
                  ? lanesBelow(index, size) & !lanesBelow(index, size.like(0))
                  : lessUnsigned(index, size),
              view, dim, index, options);
}

void checkReach(Translator &in, const View &view, size_t dim, Reach reach,
                BoundsOptions options) {
  checkInside(in, (reach.least >= 0) & (reach.greatest < view.sizes[dim]), view,
              dim, select(reach.least < 0, reach.least, reach.greatest),
              options);
}

Regs checkedIndices(Translator &in, const View &view, ArrayRef<Scalar> indices,
                    ValueRange names) {
  Regs checked;
  for (auto [dim, index] : llvm::enumerate(indices)) {
    checked.push_back(in.defined(
        index, dim < names.size() ? names[dim] : Value(), "the index"));
    checkIndex(in, view, dim, checked.back());
  }
  return checked;
}

void requireSameShape(Machine &machine, Value left, IndexSpan leftSizes,
                      Value right, IndexSpan rightSizes) {
  if (leftSizes == rightSizes)
    return;
  std::optional<Demand> demand;
  for (auto [actual, needed] : llvm::zip(leftSizes, rightSizes))
    if (actual != needed)
      demand = {actual, needed};
  fail(FaultKind::ShapeMismatch,
       llvm::formatv(
           "{0} is {1}, but {2} is {3}",
           machine.program.nameOf(left, "the source"), spellShape(leftSizes),
           machine.program.nameOf(right, "the target"), spellShape(rightSizes)),
       demand);
}

void checkSameShape(Translator &in, const View &left, Value right,
                    RegSpan rightSizes) {
  Reg holds = in.emit.truth(left.rank() == rightSizes.size());
  for (auto [a, b] : llvm::zip(left.sizes, rightSizes))
    holds = holds & equal(a, b);
  Regs sizes = left.sizes;
  llvm::append_range(sizes, rightSizes);
  in.emit.check(holds, sizes,
                [name = left.source, right,
                 rank = left.rank()](Machine &machine, IndexSpan sizes) {
                  requireSameShape(machine, name, sizes.take_front(rank), right,
                                   sizes.drop_front(rank));
                });
}

void requireSameCount(int64_t count, IndexSpan shape) {
  for (int64_t size : shape)
    if (size < 0)
      fail(FaultKind::InvalidOperand, llvm::formatv("a size is {0}", size),
           Demand{size, 0, true});
  if (productOf(shape) != count)
    fail(FaultKind::ShapeMismatch,
         llvm::formatv("{0} elements cannot have the shape {1}", count,
                       spellShape(shape)),
         Demand{count, productOf(shape)});
}

void checkSameCount(Translator &in, Reg count, RegSpan shape) {
  Reg holds = equal(count, productOf(in.emit, shape));
  Regs values{count};
  for (Reg size : shape)
    holds = holds & (values.emplace_back(size) >= 0);
  in.emit.check(holds, values, [](Machine &, IndexSpan values) {
    requireSameCount(values[0], values.drop_front());
  });
}

void checkAtLeast(Translator &in, Reg value, int64_t least,
                  const char *message) {
  in.emit.check(value >= least, value, [=](Machine &, IndexSpan values) {
    fail(FaultKind::InvalidOperand, llvm::formatv(message, values[0]),
         Demand{values[0], least, true});
  });
}

View castTo(Translator &in, const View &view, Type type) {
  Indices sizes = sizesOf(type);
  if (view.isUnranked || isUnranked(type) || view.rank() != sizes.size())
    return callHost(in, view, {}, type, [type](HostCall &call) {
      checkType(call.views[0], type);
      call.results.push_back(std::move(call.views[0]));
    })[0];
  View stated = withStatedLayout(view, type);
  Reg isEmpty = view.isEmpty();
  Reg holds = isEmpty | equal(view.offset, stated.offset);
  for (size_t dim = 0; dim < view.rank(); ++dim)
    holds = holds & equal(view.sizes[dim], stated.sizes[dim]) &
            (isEmpty | (view.sizes[dim] <= 1) |
             equal(view.strides[dim], stated.strides[dim]));
  Regs values{view.offset};
  values.append(view.sizes);
  values.append(view.strides);
  in.emit.check(holds, values, [type](Machine &, IndexSpan values) {
    size_t rank = values.size() / 2;
    checkType({nullptr, values[0], Indices(values.slice(1, rank)),
               Indices(values.take_back(rank))},
              type);
  });
  if (in.program.isForProof) {
    auto restate = [&](Reg actual, Reg &word) {
      if (word != actual)
        word = callModel(in, {ModelKind::Restate}, {actual, word},
                         RegType::index())[0];
    };
    restate(view.offset, stated.offset);
    for (auto [actual, stride] : llvm::zip(view.strides, stated.strides))
      restate(actual, stride);
  } else if (!view.isBuffer && view.isSurelyRowMajor()) {
    stated.strides = rowMajorStrides(stated.sizes);
  }
  return stated;
}

} // namespace slicewise::execution
