#include "execution/dialects/Dialects.h"

using namespace mlir;

namespace slicewise::execution {
namespace {

/// How `linalg.pack` and `linalg.unpack` cut the plain side into tiles.
class Tiling {
public:
  template <typename Op>
  Tiling(Op op, RegSpan plainSizes, Translator &in)
      : tiledDims(op.getInnerDimsPos()), outerDims(op.getOuterDimsPerm()),
        laneRank(laneSizesOf(op.getSource().getType()).size()),
        tiles(plainSizes.size(), in.emit.index(1)) {
    if (outerDims.empty())
      outerDims =
          llvm::to_vector<4>(llvm::seq<int64_t>(plainSizes.size() - laneRank));
    for (auto [dim, size] :
         llvm::zip(tiledDims, in.indices(op.getMixedTiles()))) {
      checkAtLeast(in, size, 1, "a tile has the size {0}");
      tiles[dim] = size;
    }
    for (auto [size, tile] : llvm::zip(plainSizes, tiles))
      paddedSizes.push_back(ceilDiv(size, tile) * tile);
    for (int64_t dim : outerDims)
      packedSizes.push_back(ceilDiv(plainSizes[dim], tiles[dim]));
    for (int64_t dim : tiledDims)
      packedSizes.push_back(tiles[dim]);
    llvm::append_range(packedSizes, plainSizes.take_back(laneRank));
  }

  /// Takes a view of the padded sizes, and gives one of the packed sizes.
  View asPacked(const View &plain) const {
    View packed = plain;
    packed.sizes = packedSizes;
    packed.strides.clear();
    for (int64_t dim : outerDims)
      packed.strides.push_back(plain.strides[dim] * tiles[dim]);
    for (int64_t dim : tiledDims)
      packed.strides.push_back(plain.strides[dim]);
    llvm::append_range(packed.strides,
                       RegSpan(plain.strides).take_back(laneRank));
    return packed;
  }

  Indices tiledDims;
  Indices outerDims;
  /// The dimensions of an element stay the last ones.
  size_t laneRank;
  /// These two have an entry for each plain dimension.
  Regs tiles;
  Regs paddedSizes;
  Regs packedSizes;
};

} // namespace

static View cornerOf(const View &view, RegSpan sizes) {
  return view.slice({}, sizes);
}

static void translate(linalg::PackOp op, Translator &in) {
  View plain = in.view(op.getSource());
  Tiling tiling(op, plain.sizes, in);
  checkSameShape(in, in.view(op.getDest()), {}, tiling.packedSizes);
  if (!op.getPaddingValue()) {
    for (auto [dim, size, tile] : llvm::enumerate(plain.sizes, tiling.tiles))
      in.emit.check(
          equal(size % tile, 0), {size, tile},
          [dim = dim](Machine &, IndexSpan values) {
            int64_t size = values[0];
            int64_t tile = values[1];
            fail(
                FaultKind::ShapeMismatch,
                llvm::formatv("without padding, tiles of {0} do not divide the "
                              "{1} elements of dimension {2}",
                              tile, size, dim),
                Demand{size, size - size % tile + tile});
          });
  } else if (tiling.paddedSizes != plain.sizes) {
    View padded = allocate(in, plain.element, tiling.paddedSizes);
    copy(in, in.view(op.getPaddingValue()).broadcast(padded.sizes), padded);
    copy(in, plain, cornerOf(padded, plain.sizes));
    plain = padded;
  }
  View packed = destinationOf(in, op.getDest(), {.overwritesAll = true});
  copy(in, tiling.asPacked(plain), packed);
  for (Value result : op->getResults())
    in.define(result, packed);
}

static void translate(linalg::UnPackOp op, Translator &in) {
  View packed = in.view(op.getSource());
  View plain = destinationOf(in, op.getDest(), {.overwritesAll = true});
  Tiling tiling(op, plain.sizes, in);
  Regs allowed = tiling.packedSizes;
  Reg hasSurplus = in.emit.truth(false);
  for (auto [dim, size, actual] :
       llvm::zip(tiling.outerDims, allowed, packed.sizes))
    if (llvm::is_contained(tiling.tiledDims, dim)) {
      hasSurplus = hasSurplus | (actual > size);
      size = maxSigned(size, actual);
    }
  noteAmbiguityIf(in, hasSurplus,
                  "linalg.unpack has tiles that are all padding");
  checkSameShape(in, packed, {}, allowed);
  bool isPadded = tiling.paddedSizes != plain.sizes;
  View padded =
      isPadded ? allocate(in, plain.element, tiling.paddedSizes) : plain;
  copy(in, cornerOf(packed, tiling.packedSizes), tiling.asPacked(padded));
  if (isPadded)
    copy(in, cornerOf(padded, plain.sizes), plain);
  for (Value result : op->getResults())
    in.define(result, plain);
}

void addLinalgPacking(OpRegistry &registry) {
  registry.add<linalg::PackOp, linalg::UnPackOp>();
}

} // namespace slicewise::execution
