// A half-lowered stage has `builtin.unrealized_conversion_cast` wherever the
// LLVM dialect meets another. Any other cast of this kind is a foreign op.

#include "execution/dialects/llvm/Llvm.h"
#include "execution/translate/BufferUses.h"
#include "execution/translate/LoweredTypes.h"

using namespace mlir;

namespace slicewise::execution {

static std::optional<MemRefForm> formOf(TypeRange own, TypeRange lowered,
                                        ValueRange given, Translator &in) {
  SmallVector<Type> parts = fieldTypesOf(lowered);
  if (own.size() != 1 || hasFields(own[0]) || parts.empty())
    return std::nullopt;
  for (MemRefForm form : {MemRefForm::Descriptor, MemRefForm::BarePointer})
    if (countLoweredParts(own[0], parts, form) == parts.size())
      return form;
  // LLVM pads or packs some vectors in memory. That does not matter where only
  // the descriptor is lowered yet, as after a `vector.type_cast`.
  auto memref = dyn_cast<MemRefType>(own[0]);
  if (memref && given.size() == 1 &&
      countLoweredParts(memref.clone(scalarTypeOf(memref)), parts) ==
          parts.size() &&
      isOnlyUsedAsMemRef(given[0], in.program))
    return MemRefForm::Descriptor;
  return std::nullopt;
}

/// Gives the values from which a chain of casts has come back to their types.
static std::optional<ValueRange> originOf(UnrealizedConversionCastOp cast) {
  constexpr int longestChain = 8;
  ValueRange values = cast.getInputs();
  for (int length = 0; length < longestChain && !values.empty(); ++length) {
    if (llvm::equal(values.getTypes(), cast.getResultTypes()))
      return values;
    auto earlier = values[0].getDefiningOp<UnrealizedConversionCastOp>();
    if (!earlier || !llvm::equal(earlier.getResults(), values))
      break;
    values = earlier.getInputs();
  }
  return std::nullopt;
}

static bool isOnlyCastBack(Operation *op) {
  return llvm::all_of(op->getUsers(), [&](Operation *user) {
    auto cast = dyn_cast<UnrealizedConversionCastOp>(user);
    return cast && llvm::equal(cast.getInputs(), op->getResults()) &&
           llvm::equal(cast.getResultTypes(), op->getOperandTypes());
  });
}

static void translate(UnrealizedConversionCastOp op, Translator &in) {
  if (std::optional<ValueRange> origin = originOf(op))
    return in.defineFields(op.getResults(), in.fields(*origin));
  // A descriptor may be incomplete here, so it is not checked without need.
  if (isOnlyCastBack(op)) {
    for (Value result : op.getResults())
      definePlaceholder(in, result);
    return;
  }
  Fields given = in.fields(op.getInputs());
  if (auto form = formOf(op.getInputs().getTypes(), op.getResultTypes(),
                         op.getInputs(), in))
    in.defineFields(
        op.getResults(),
        lower(in, given[0], fieldTypesOf(op.getResultTypes()), *form));
  else if (auto back = formOf(op.getResultTypes(), op.getInputs().getTypes(),
                              op.getInputs(), in))
    in.defineFields(op.getResults(), raise(in, op.getType(0), given, *back));
  else
    translateOpaque(op, in);
}

void addUnrealizedCasts(OpRegistry &registry) {
  registry.add<UnrealizedConversionCastOp>();
}

} // namespace slicewise::execution
