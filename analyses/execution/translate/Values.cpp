#include "execution/translate/Values.h"

#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

RegType regTypeOf(Element element) {
  return element.type().isF32() || element.type().isF64()
             ? RegType::real(element.width())
             : RegType::integer(element.width());
}

Scalar Scalar::withTag(Reg bits, Reg tag) {
  return {bits, tag, bits.emitter().constant(RegType::integer(32), 0)};
}

Scalar Scalar::of(Reg bits) { return withTag(bits, bits.emitter().tag(0)); }

Scalar Scalar::of(Emitter &emit, Element element, Cell cell) {
  return withTag(emit.constant(regTypeOf(element), uint64_t{cell.bits}),
                 emit.tag(cell.tag));
}

Scalar Scalar::writtenAt(Site site) const {
  return {bits,
          select(lessUnsigned(tag, Cell::estimateTag), tag.like(site), tag),
          extra};
}

Scalars scalarsOf(RegSpan parts) {
  Scalars values;
  for (; !parts.empty(); parts = parts.drop_front(3))
    values.push_back({parts[0], parts[1], parts[2]});
  return values;
}

Scalar select(Reg condition, const Scalar &a, const Scalar &b) {
  return {select(condition, a.bits, b.bits), select(condition, a.tag, b.tag),
          select(condition, a.extra, b.extra)};
}

View View::splat(Element element, const Scalar &value, RegSpan sizes) {
  Emitter &emit = value.bits.emitter();
  return {.element = element,
          .offset = emit.index(0),
          .sizes = Regs(sizes),
          .strides = Regs(sizes.size(), emit.index(0)),
          .cells = std::make_shared<Cells>(
              1, Cells::value_type{{{value.bits.id(), 0},
                                    {value.tag.id(), 0},
                                    {value.extra.id(), 0}}}),
          .byteShift = emit.index(-1)};
}

View View::inRegisters(Emitter &emit, Element element, IndexSpan sizes) {
  View view =
      splat(element, Scalar::of(emit, element, {}), emit.indices(sizes));
  view.cells->resize(std::max<int64_t>(productOf(sizes), 1),
                     view.cells->front());
  view.strides = rowMajorStrides(view.sizes);
  return view;
}

bool View::isSurelyRowMajor() const {
  return llvm::all_of(llvm::zip(sizes, strides, rowMajorStrides(sizes)),
                      [](auto dimension) {
                        auto [size, stride, expected] = dimension;
                        return size.is(1) || stride == expected;
                      });
}

Reg View::isEmpty() const {
  Reg empty = emitter().truth(false);
  for (Reg size : sizes)
    empty = empty | equal(size, 0);
  return empty;
}

Reg View::isRowMajor() const {
  Reg holds = emitter().truth(true);
  for (auto [size, stride, expected] :
       llvm::zip(sizes, strides, rowMajorStrides(sizes)))
    holds = holds & ((size <= 1) | equal(stride, expected));
  return holds | isEmpty();
}

Reg View::addressOf(RegSpan indices) const {
  Reg address = offset;
  for (auto [index, stride] : llvm::zip(indices, strides))
    address = address + index * stride;
  return address;
}

View View::slice(RegSpan offsets, RegSpan counts, RegSpan steps) const {
  View result = *this;
  result.offset = addressOf(offsets);
  llvm::copy(counts, result.sizes.begin());
  for (auto [stride, step] : llvm::zip(result.strides, steps))
    stride = stride * step;
  return result;
}

View View::part(RegSpan position) const {
  return slice(position, {})
      .without(llvm::SmallBitVector(position.size(), true));
}

View View::without(const llvm::SmallBitVector &dims) const {
  View result = *this;
  result.sizes = result.strides = {};
  for (size_t dim = 0; dim < rank(); ++dim) {
    if (dim < dims.size() && dims[dim])
      continue;
    result.sizes.push_back(sizes[dim]);
    result.strides.push_back(strides[dim]);
  }
  return result;
}

View View::transposed(IndexSpan permutation) const {
  View result = *this;
  for (auto [dim, from] : llvm::enumerate(permutation)) {
    result.sizes[dim] = sizes[from];
    result.strides[dim] = strides[from];
  }
  return result;
}

View View::broadcast(RegSpan shape) const {
  View result = over(shape, {});
  size_t added = shape.size() - rank();
  for (size_t dim = 0; dim < rank(); ++dim)
    if (sizes[dim] == shape[added + dim])
      result.strides[added + dim] = strides[dim];
  return result;
}

View View::everyNthLane(int64_t first, int64_t step) const {
  View result = *this;
  result.offset = offset + strides.back() * first;
  result.sizes.back() = sizes.back() / step;
  result.strides.back() = strides.back() * step;
  return result;
}

View View::over(RegSpan space, IndexSpan dims) const {
  View result = *this;
  result.sizes = Regs(space);
  result.strides.assign(space.size(), emitter().index(0));
  for (auto [dim, stride] : llvm::zip(dims, strides))
    result.strides[dim] = stride;
  return result;
}

bool isSmallVector(Type type) {
  return isVectorLike(type) &&
         productOf(sizesOf(type)) <= limits::maxRegisterElements;
}

std::optional<Indices> constantsOf(RegSpan regs) {
  Indices values;
  for (Reg reg : regs) {
    if (!reg.constant())
      return std::nullopt;
    values.push_back(*reg.constant());
  }
  return values;
}

Reg productOf(Emitter &emit, RegSpan sizes) {
  Reg product = emit.index(1);
  for (Reg size : sizes)
    product = select(mulOverflows(product, size), emit.index(INT64_MAX),
                     product * size);
  return product;
}

Regs rowMajorStrides(RegSpan sizes) {
  Regs strides(sizes.size());
  for (size_t dim = sizes.size(); dim-- > 0;)
    strides[dim] = dim + 1 == sizes.size() ? sizes[dim].like(1)
                                           : strides[dim + 1] * sizes[dim + 1];
  return strides;
}

Reach reachOf(Reg start, RegSpan counts, RegSpan steps) {
  Reach reach{start, start};
  Reg overflows = start.emitter().truth(false);
  for (auto [count, step] : llvm::zip(counts, steps)) {
    Reg distance = (count - 1) * step;
    overflows = overflows | mulOverflows(count - 1, step);
    for (auto [end, isMoved] : {std::pair(&reach.least, step < 0),
                                std::pair(&reach.greatest, step > 0)}) {
      Reg part = select(isMoved, distance, 0);
      overflows = overflows | addOverflows(*end, part);
      *end = *end + part;
    }
  }
  return {select(overflows, start.like(INT64_MIN), reach.least),
          select(overflows, start.like(INT64_MAX), reach.greatest)};
}

} // namespace slicewise::execution
