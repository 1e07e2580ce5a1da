#include "proof/symbolic/ShapeSemantics.h"

#include "proof/control/Gpu.h"
#include "proof/symbolic/Known.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace slicewise::proof {

bool isStridedView(Operation *op) {
  return isa<memref::SubViewOp, memref::ReinterpretCastOp,
             memref::ExpandShapeOp, memref::CollapseShapeOp>(op);
}

static ShapedType shapedResultTypeOf(Operation *op) {
  return cast<ShapedType>(op->getResult(0).getType());
}

/// Returns the number of elements in a group of dimensions.
static std::optional<Linear>
groupSizeOf(ArrayRef<int64_t> group,
            llvm::function_ref<Linear(unsigned)> extentAt, Domain &domain) {
  std::optional<Linear> count = Linear(1);
  for (int64_t dim : group)
    count = count ? domain.product(*count, extentAt(dim)) : std::nullopt;
  return count;
}

std::optional<Linear> resultExtentOf(Operation *op, unsigned dim,
                                     Domain &domain) {
  using Size = std::optional<Linear>;
  if (std::optional<Slice> slice = Slice::of(op); slice && !slice->inserted) {
    std::optional<SmallVector<unsigned>> keptDims = slice->keptDims();
    return keptDims ? Size(domain.numberOf(slice->sizes[(*keptDims)[dim]]))
                    : std::nullopt;
  }
  auto fromSizes = [&](ValueRange dynamicSizes) -> Size {
    ShapedType type = shapedResultTypeOf(op);
    if (!type.isDynamicDim(dim))
      return type.getDimSize(dim);
    unsigned position = type.getDynamicDimIndex(dim);
    return position < dynamicSizes.size()
               ? Size(domain.numberOf(dynamicSizes[position]))
               : std::nullopt;
  };
  if (std::optional<ValueRange> sizes = sizesOfGpuAlloc(op))
    return fromSizes(*sizes);
  return TypeSwitch<Operation *, Size>(op)
      .Case<tensor::EmptyOp, tensor::SplatOp, memref::AllocOp,
            memref::AllocaOp>(
          [&](auto creation) { return fromSizes(creation.getDynamicSizes()); })
      .Case([&](tensor::GenerateOp generate) {
        return fromSizes(generate.getDynamicExtents());
      })
      .Case([&](memref::ViewOp view) { return fromSizes(view.getSizes()); })
      .Case([&](memref::ReinterpretCastOp view) {
        return domain.numberOf(view.getMixedSizes()[dim]);
      })
      .Case([&](tensor::PadOp pad) {
        return domain.extentOf(pad.getSource(), dim) +
               domain.numberOf(pad.getMixedLowPad()[dim]) +
               domain.numberOf(pad.getMixedHighPad()[dim]);
      })
      .Case([&](tensor::ConcatOp concat) {
        Linear sum = domain.extentOf(concat.getInputs().front(), dim);
        if (concat.getDim() == dim)
          for (Value input : concat.getInputs().drop_front())
            sum = sum + domain.extentOf(input, dim);
        return sum;
      })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto expand) {
        return domain.numberOf(expand.getMixedOutputShape()[dim]);
      })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
          [&](auto collapse) {
            return groupSizeOf(
                collapse.getReassociationIndices()[dim],
                [&](unsigned wide) {
                  return domain.extentOf(collapse.getSrc(), wide);
                },
                domain);
          })
      .Default([&](Operation *) -> Size {
        // This op is matched by name, to avoid compiling its dialect's header.
        // Its dynamic sizes come first, and a `copy` operand is not an index.
        return op->getName().getStringRef() == "bufferization.alloc_tensor" &&
                       op->getNumOperands() > 0 &&
                       llvm::all_of(op->getOperandTypes(),
                                    llvm::IsaPred<IndexType>)
                   ? fromSizes(op->getOperands())
                   : std::nullopt;
      });
}

std::vector<Formula> shapePreconditionsOf(Operation *op, Domain &domain) {
  std::vector<Formula> conditions;
  auto resultExtent = [&](unsigned dim) {
    return *resultExtentOf(op, dim, domain);
  };
  auto sourceExtent = [&](unsigned dim) {
    return domain.extentOf(op->getOperand(0), dim);
  };
  // Only unit dimensions collapse to a scalar, or expand from one.
  auto requireSizes = [&](int64_t rank, auto extentAt, bool areUnits) {
    for (int64_t dim = 0; dim < rank; ++dim)
      conditions.push_back(areUnits ? equals(extentAt(dim), 1)
                                    : atMost(0, extentAt(dim)));
  };
  TypeSwitch<Operation *>(op)
      .Case<tensor::EmptyOp, tensor::SplatOp, memref::ReinterpretCastOp>(
          [&](Operation *) {
            requireSizes(shapedResultTypeOf(op).getRank(), resultExtent,
                         /*areUnits=*/false);
          })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
          [&](auto collapse) {
            requireSizes(collapse.getSrcType().getRank(), sourceExtent,
                         collapse.getReassociation().empty());
          })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto expand) {
        SmallVector<ReassociationIndices, 4> groups =
            expand.getReassociationIndices();
        requireSizes(shapedResultTypeOf(op).getRank(), resultExtent,
                     groups.empty());
        for (auto [dim, group] : llvm::enumerate(groups))
          if (std::optional<Linear> count =
                  groupSizeOf(group, resultExtent, domain))
            conditions.push_back(equals(sourceExtent(dim), *count));
      });
  return conditions;
}

/// Gives row-major strides to a group of dimensions, of which the last gets
/// `stride`.
static void spreadStride(std::optional<Linear> stride, ArrayRef<int64_t> group,
                         llvm::function_ref<Linear(unsigned)> extentAt,
                         Layout &layout, Domain &domain) {
  for (int64_t dim : llvm::reverse(group)) {
    layout.strides[dim] = stride;
    if (stride && dim != group.front())
      stride = domain.product(*stride, extentAt(dim));
  }
}

Layout contiguousLayoutOf(unsigned rank,
                          llvm::function_ref<Linear(unsigned)> extentAt,
                          Domain &domain) {
  Layout layout{Linear(), SmallVector<std::optional<Linear>>(rank)};
  spreadStride(Linear(1), llvm::to_vector(llvm::seq<int64_t>(rank)), extentAt,
               layout, domain);
  return layout;
}

Layout subviewLayoutOf(const Slice &slice, ArrayRef<unsigned> keptDims,
                       Domain &domain) {
  Layout base = domain.layoutOf(slice.base);
  auto times = [&](OpFoldResult count, unsigned dim) -> std::optional<Linear> {
    if (constantOf(count) == 0)
      return Linear();
    return base.strides[dim]
               ? domain.product(domain.numberOf(count), *base.strides[dim])
               : std::nullopt;
  };
  Layout layout{base.offset, {}};
  for (unsigned dim = 0; dim < slice.rank(); ++dim) {
    std::optional<Linear> shift = times(slice.offsets[dim], dim);
    layout.offset = layout.offset && shift
                        ? std::optional(*layout.offset + *shift)
                        : std::nullopt;
  }
  for (unsigned dim : keptDims)
    layout.strides.push_back(times(slice.strides[dim], dim));
  return layout;
}

/// Returns the stride of a collapsed group. If the group is not provably
/// contiguous, the stride that MLIR gives it depends on which of its extents
/// are 1 at run time, so it is not known.
static std::optional<Linear> collapsedStrideOf(Value source,
                                               const Layout &layout,
                                               ReassociationIndices group,
                                               Domain &domain) {
  auto adjoins = [&](auto pair) {
    auto [outer, inner] = pair;
    return layout.strides[outer] && layout.strides[inner] &&
           layout.strides[outer] ==
               domain.product(*layout.strides[inner],
                              domain.extentOf(source, inner));
  };
  auto isContiguous = [&] {
    return !group.empty() &&
           llvm::all_of(llvm::zip(group, llvm::drop_begin(group)), adjoins);
  };
  if (!isContiguous())
    llvm::erase_if(
        group, [&](int64_t dim) { return domain.extentOf(source, dim) == 1; });
  return isContiguous() ? layout.strides[group.back()] : std::nullopt;
}

Layout viewLayoutOf(Operation *op, Domain &domain) {
  Layout layout{std::nullopt, SmallVector<std::optional<Linear>>(
                                  shapedResultTypeOf(op).getRank())};
  TypeSwitch<Operation *>(op)
      .Case([&](memref::SubViewOp) {
        if (std::optional<Slice> slice = Slice::of(op))
          if (std::optional<SmallVector<unsigned>> kept = slice->keptDims())
            layout = subviewLayoutOf(*slice, *kept, domain);
      })
      .Case([&](memref::ReinterpretCastOp view) {
        layout.offset = domain.numberOf(view.getMixedOffsets().front());
        for (auto [stride, entry] :
             llvm::zip(layout.strides, view.getMixedStrides()))
          stride = domain.numberOf(entry);
      })
      .Case([&](memref::ExpandShapeOp expand) {
        Layout source = domain.layoutOf(expand.getSrc());
        layout.offset = source.offset;
        // The dimensions that expand from a scalar are in no group.
        llvm::fill(layout.strides, Linear(1));
        for (auto [stride, group] :
             llvm::zip(source.strides, expand.getReassociationIndices()))
          spreadStride(
              stride, group,
              [&](unsigned dim) { return *resultExtentOf(op, dim, domain); },
              layout, domain);
      })
      .Case([&](memref::CollapseShapeOp collapse) {
        Layout source = domain.layoutOf(collapse.getSrc());
        layout.offset = source.offset;
        for (auto [stride, group] :
             llvm::zip(layout.strides, collapse.getReassociationIndices()))
          stride = collapsedStrideOf(collapse.getSrc(), source, group, domain);
      });
  return layout;
}

} // namespace slicewise::proof
