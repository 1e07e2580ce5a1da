// The DMA ops of memref and affine. A transfer is complete as soon as it
// starts, which is one of the orders that the ops allow.

#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {
namespace {

/// Where a transfer reads or writes. It takes elements that are consecutive in
/// memory, or chunks of such elements.
struct DmaSide {
  /// Gives `count` chunks of `length` elements, from the chunk `first` on.
  Shaped chunks(int64_t first, int64_t count, int64_t length,
                Machine &machine) const {
    int64_t skipped = 0;
    int64_t begin = 0;
    int64_t last = 0;
    if (llvm::MulOverflow(first, stride, skipped) ||
        llvm::AddOverflow(start, skipped, begin) ||
        llvm::MulOverflow(count - 1, stride, skipped) ||
        llvm::AddOverflow(begin, skipped, last))
      failAtElement(stride < 0 ? INT64_MIN : INT64_MAX, machine);
    int64_t greatest = 0;
    if (llvm::AddOverflow(std::max(begin, last), length - 1, greatest))
      failAtElement(INT64_MAX, machine);
    check(std::min(begin, last), greatest, machine);
    Shaped view = buffer;
    view.offset += begin * lanes;
    view.sizes = {count, length * lanes};
    view.strides = {count > 1 ? stride * lanes : 0, 1};
    return view;
  }

  void check(int64_t least, int64_t greatest, Machine &machine) const {
    // In a buffer with gaps, only the allocation is a sure bound.
    bool isDense = buffer.isRowMajor();
    int64_t size = isDense ? buffer.count() / lanes : buffer.storage->size;
    if (least < (isDense ? 0 : -size))
      failAtElement(least, machine);
    if (greatest >= size)
      failAtElement(greatest, machine);
  }

  [[noreturn]] void failAtElement(int64_t element, Machine &machine) const {
    int64_t size = buffer.count() / lanes;
    machine.memory.failAt(
        *buffer.storage, FaultKind::AccessOutOfBounds,
        llvm::formatv("the transfer reaches element {0} of {1}, which has {2}",
                      element, machine.program.nameOf(name, "the buffer"),
                      size),
        Demand{size, std::min(element, INT64_MAX - 1) + 1, true});
  }

  const Shaped &buffer;
  Value name;
  /// The cells of one element. The other numbers count elements.
  int64_t lanes;
  int64_t start;
  int64_t stride;
};

/// A buffer and the indices of one of its elements.
struct DmaPlace {
  Value buffer;
  Subscripts at;
};

} // namespace

static void checkDmaTag(const DmaPlace &tag, Translator &in) {
  View view = in.view(tag.buffer);
  callHost(in, view.part(checkedIndices(in, view, tag.at.values, tag.at.names)),
           {}, {},
           [](HostCall &call) { call.memory.checkAllocation(call.views[0]); });
}

/// Gives nothing unless the memory space is a number.
static std::optional<int64_t> memorySpaceNumberOf(Value buffer) {
  Attribute space = cast<MemRefType>(buffer.getType()).getMemorySpace();
  return space ? getConstantIntValue(space) : 0;
}

/// Checks the indices, and gives their distance from the buffer's first cell.
static Reg startOfTransfer(const DmaPlace &place, Reg count, Translator &in) {
  View view = in.view(place.buffer);
  Regs at = place.at.defined(in);
  for (auto [dim, index] : llvm::enumerate(at))
    checkIndex(in, view, dim, index, {.enabled = count > 0});
  // The ops do not say whether consecutive elements are those in memory or
  // those in the order of the indices.
  Reg isClear =
      view.isRowMajor() &
      in.emit.truth(cast<MemRefType>(place.buffer.getType()).isStrided());
  noteAmbiguityIf(in, (count > 1) & !isClear,
                  "a DMA transfer has a buffer that is not contiguous");
  return view.addressOf(at) - view.offset;
}

template <typename Op>
static void translateDmaStart(Op op, const DmaPlace &source,
                              const DmaPlace &target, const DmaPlace &tag,
                              Translator &in) {
  if (getElementTypeOrSelf(source.buffer) !=
      getElementTypeOrSelf(target.buffer))
    return in.lack("between different element types");
  Reg count = in.defined(op.getNumElements(), "the number of elements");
  checkAtLeast(in, count, 0, "the number of elements is {0}");
  Reg length = count;
  std::array strides{count, count};
  if (op.isStrided()) {
    std::optional<int64_t> from = memorySpaceNumberOf(source.buffer);
    std::optional<int64_t> to = memorySpaceNumberOf(target.buffer);
    if (!from || !to || from == to)
      return in.lack("with a stride, where neither memory space is the slower");
    length = in.defined(op.getNumElementsPerStride(), "the size of a chunk");
    checkAtLeast(in, select(count > 0, length, 1), 1,
                 "the number of elements per stride is {0}");
    strides = {length, length};
    strides[from < to ? 0 : 1] = in.defined(op.getStride(), "the stride");
  }
  // Only the affine op forbids a last chunk that is shorter.
  if (std::is_same_v<Op, affine::AffineDmaStartOp> && op.isStrided())
    in.emit.check(equal(count % length, 0), {count, length},
                  [](Machine &, IndexSpan values) {
                    fail(FaultKind::InvalidOperand,
                         llvm::formatv("{0} elements are not a multiple of the "
                                       "{1} per stride",
                                       values[0], values[1]),
                         Demand{values[0], values[1]});
                  });
  checkDmaTag(tag, in);
  Regs numbers{startOfTransfer(source, count, in),
               startOfTransfer(target, count, in),
               strides[0],
               strides[1],
               count,
               length};
  callHost(
      in, {in.view(source.buffer), in.view(target.buffer)}, numbers, {},
      [names = std::array{source.buffer, target.buffer},
       lanes = productOf(laneSizesOf(source.buffer.getType())),
       site = in.site()](HostCall &call) {
        int64_t total = call.numbers[4];
        int64_t perChunk = call.numbers[5];
        auto transfer = [&](int64_t first, int64_t chunks, int64_t elements) {
          if (chunks == 0 || elements == 0)
            return;
          auto viewOf = [&](size_t side) {
            return DmaSide{call.views[side], names[side], lanes,
                           call.numbers[side] / lanes, call.numbers[2 + side]}
                .chunks(first, chunks, elements, call.machine);
          };
          Shaped read = viewOf(0);
          call.memory.copy(read, viewOf(1), site);
        };
        if (total == 0)
          return;
        transfer(0, total / perChunk, perChunk);
        transfer(total / perChunk, 1, total % perChunk);
      });
}

static void translate(memref::DmaStartOp op, Translator &in) {
  translateDmaStart(
      op, {op.getSrcMemRef(), Subscripts::of(op.getSrcIndices(), in)},
      {op.getDstMemRef(), Subscripts::of(op.getDstIndices(), in)},
      {op.getTagMemRef(), Subscripts::of(op.getTagIndices(), in)}, in);
}

static void translate(affine::AffineDmaStartOp op, Translator &in) {
  translateDmaStart(
      op,
      {op.getSrcMemRef(), evaluateMap(op.getSrcMap(), op.getSrcIndices(), in)},
      {op.getDstMemRef(), evaluateMap(op.getDstMap(), op.getDstIndices(), in)},
      {op.getTagMemRef(), evaluateMap(op.getTagMap(), op.getTagIndices(), in)},
      in);
}

static void translate(memref::DmaWaitOp op, Translator &in) {
  checkDmaTag({op.getTagMemRef(), Subscripts::of(op.getTagIndices(), in)}, in);
}

static void translate(affine::AffineDmaWaitOp op, Translator &in) {
  checkDmaTag(
      {op.getTagMemRef(), evaluateMap(op.getTagMap(), op.getTagIndices(), in)},
      in);
}

void addDma(OpRegistry &registry) {
  registry.add<memref::DmaStartOp, memref::DmaWaitOp, affine::AffineDmaStartOp,
               affine::AffineDmaWaitOp>();
}

} // namespace slicewise::execution
