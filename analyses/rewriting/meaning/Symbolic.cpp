#include "rewriting/meaning/Symbolic.h"

#include "slices/Known.h"
#include "slices/Slice.h"

#include "mlir/IR/AffineExpr.h"

using namespace mlir;

namespace slicewise {
namespace {

/// A box in one of the inputs. MLIR keeps each expression once, so equal ones
/// compare equal.
struct Selection {
  struct Side {
    unsigned dim;
    AffineExpr size;
    AffineExpr stride;

    bool operator==(const Side &) const = default;
  };

  size_t input = 0;
  /// For each dimension of the input.
  SmallVector<AffineExpr> offsets;
  /// For each dimension of the value.
  SmallVector<Side> sides;
};

class Selector {
public:
  explicit Selector(const Fragment &fragment) : inputs(fragment.inputs) {}

  std::optional<Selection> selectionOf(Value value) {
    if (std::optional<int64_t> constant = constantOf(value);
        constant && value.getType().isIndex())
      return Selection{inputs.size(),
                       {getAffineConstantExpr(*constant, value.getContext())},
                       {}};
    auto type = dyn_cast<ShapedType>(value.getType());
    if (!isa<RankedTensorType, MemRefType>(value.getType()))
      return std::nullopt;
    if (const Value *input = llvm::find(inputs, value); input != inputs.end())
      return wholeInput(input - inputs.begin(), type);
    if (Value source = sourceOfCast(value))
      return isWidening(source.getType(), type) ? selectionOf(source)
                                                : std::nullopt;
    std::optional<Slice> slice = Slice::of(value.getDefiningOp());
    return slice && !slice->inserted ? select(*slice) : std::nullopt;
  }

private:
  /// Such a cast cannot fail.
  static bool isWidening(Type from, ShapedType to) {
    if (auto buffer = dyn_cast<MemRefType>(from))
      return buffer.isStrided() && cast<MemRefType>(to).isStrided() &&
             !cast<MemRefType>(to).getLayout().isIdentity() &&
             saysNoMoreThan(cast<MemRefType>(to), buffer);
    auto tensor = dyn_cast<RankedTensorType>(from);
    return tensor &&
           tensor.getEncoding() == cast<RankedTensorType>(to).getEncoding() &&
           llvm::equal(to.getShape(), tensor.getShape(),
                       [](int64_t said, int64_t known) {
                         return ShapedType::isDynamic(said) || said == known;
                       });
  }

  Selection wholeInput(size_t position, ShapedType type) const {
    MLIRContext *context = type.getContext();
    Selection whole{position,
                    SmallVector<AffineExpr>(type.getRank(),
                                            getAffineConstantExpr(0, context)),
                    {}};
    for (unsigned dim = 0; dim < type.getRank(); ++dim)
      whole.sides.push_back({dim, getAffineDimExpr(dim, context),
                             getAffineConstantExpr(1, context)});
    return whole;
  }

  AffineExpr exprOf(OpFoldResult entry) const {
    if (std::optional<int64_t> constant = constantOf(entry))
      return getAffineConstantExpr(*constant, entry.getContext());
    const Value *input = llvm::find(inputs, cast<Value>(entry));
    return input == inputs.end() ? AffineExpr()
                                 : getAffineSymbolExpr(input - inputs.begin(),
                                                       entry.getContext());
  }

  std::optional<Selection> select(const Slice &slice) {
    std::optional<Selection> base = selectionOf(slice.base);
    std::optional<llvm::SmallBitVector> dropped = slice.droppedDims();
    if (!base || !dropped)
      return std::nullopt;
    Selection part{base->input, base->offsets, {}};
    for (auto [dim, side] : llvm::enumerate(base->sides)) {
      AffineExpr offset = exprOf(slice.offsets[dim]);
      AffineExpr size = exprOf(slice.sizes[dim]);
      AffineExpr stride = exprOf(slice.strides[dim]);
      if (!offset || !size || !stride)
        return std::nullopt;
      part.offsets[side.dim] = part.offsets[side.dim] + offset * side.stride;
      if (!(*dropped)[dim])
        part.sides.push_back({side.dim, size, stride * side.stride});
    }
    return part;
  }

  ArrayRef<Value> inputs;
};

} // namespace

bool areSameSymbolically(const Fragment &before, const Fragment &after) {
  return before.effects.empty() && after.effects.empty() &&
         llvm::equal(before.outputs, after.outputs, [&](Value was, Value is) {
           std::optional<Selection> a = Selector(before).selectionOf(was);
           std::optional<Selection> b =
               a ? Selector(after).selectionOf(is) : std::nullopt;
           return b && a->input == b->input && a->offsets == b->offsets &&
                  a->sides == b->sides;
         });
}

} // namespace slicewise
