// A half-lowered stage has `builtin.unrealized_conversion_cast` wherever the
// LLVM dialect meets another. Any other cast of this kind is a foreign op.

#include "execution/dialects/llvm/Llvm.h"
#include "execution/translate/LoweredTypes.h"

using namespace mlir;

namespace slicewise::execution {

static std::optional<MemRefForm> formOf(TypeRange own, TypeRange lowered) {
  SmallVector<Type> parts = fieldTypesOf(lowered);
  if (own.size() == 1 && !hasFields(own[0]) && !parts.empty())
    for (MemRefForm form : {MemRefForm::Descriptor, MemRefForm::BarePointer})
      if (countLoweredParts(own[0], parts, form) == parts.size())
        return form;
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
  if (auto form = formOf(op.getInputs().getTypes(), op.getResultTypes()))
    in.defineFields(
        op.getResults(),
        lower(in, given[0], fieldTypesOf(op.getResultTypes()), *form));
  else if ((form = formOf(op.getResultTypes(), op.getInputs().getTypes())))
    in.defineFields(op.getResults(), raise(in, op.getType(0), given, *form));
  else
    translateOpaque(op, in);
}

void addUnrealizedCasts(OpRegistry &registry) {
  registry.add<UnrealizedConversionCastOp>();
}

} // namespace slicewise::execution
