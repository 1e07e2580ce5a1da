#pragma once

// This folder is the only place that knows what an op means. Each file adds its
// translations to the registry.

#include "execution/translate/Checks.h"
#include "execution/translate/Elements.h"
#include "execution/translate/HostCalls.h"
#include "execution/translate/OpRegistry.h"
#include "execution/translate/Passing.h"
#include "execution/translate/Traversal.h"

namespace slicewise::execution {

void addAffine(OpRegistry &registry);
void addBufferization(OpRegistry &registry);
void addComplex(OpRegistry &registry);
void addConstants(OpRegistry &registry);
void addConversions(OpRegistry &registry);
void addDma(OpRegistry &registry);
void addFloatArithmetic(OpRegistry &registry);
void addFunctions(OpRegistry &registry);
void addIntegerArithmetic(OpRegistry &registry);
void addLinalg(OpRegistry &registry);
void addLinalgPacking(OpRegistry &registry);
void addMath(OpRegistry &registry);
void addMemRef(OpRegistry &registry);
void addPrinting(OpRegistry &registry);
void addScf(OpRegistry &registry);
void addSlices(OpRegistry &registry);
void addTensor(OpRegistry &registry);
void addVectorAccesses(OpRegistry &registry);
void addVectorLanes(OpRegistry &registry);
void addVectorReductions(OpRegistry &registry);
void addVectorTransfers(OpRegistry &registry);
void addViews(OpRegistry &registry);

// What several dialects share.

/// Takes a foreign op without regions, or a call of an external function.
void translateOpaque(mlir::Operation *op, Translator &in);
/// Returns false unless the call is to a function of MLIR's runner library.
bool translateLibraryCall(mlir::func::CallOp call, Translator &in);
/// Returns false unless the call is to a complex function of the C library.
bool translateComplexCall(mlir::func::CallOp call, Translator &in);
/// Takes `tensor.from_elements` or `vector.from_elements`.
void translateFromElements(mlir::Operation *op, Translator &in);
/// Defines the result as a new tensor, which is unwritten unless it is sparse.
void defineEmpty(mlir::Value result, mlir::ValueRange dynamicSizes,
                 Translator &in);

/// The indices of an access. Those that an affine map computes have no names.
struct Subscripts {
  static Subscripts of(mlir::ValueRange values, Translator &in);
  /// Checks that they are defined.
  Regs defined(Translator &in) const;

  llvm::SmallVector<Scalar, 4> values;
  llvm::SmallVector<mlir::Value, 4> names;
};

/// These access one element of a tensor or a memref, which may be a vector.
void loadElement(mlir::Value result, const View &source, const Subscripts &at,
                 Translator &in);
void storeElement(mlir::Value value, const View &target, const Subscripts &at,
                  Translator &in);
/// These access consecutive elements, as `vector.load` and `vector.store` do.
void loadVector(mlir::Value result, const View &source, const Subscripts &at,
                Translator &in);
void storeVector(mlir::Value value, const View &target, const Subscripts &at,
                 Translator &in);

/// Gives a float with another sign, if its format has that value.
Reg withSign(Element type, Reg bits, Reg isNegative);
/// Computes an op of two floats in doubles. Gives null for a wider type.
Reg callLibrary(const ScalarCode &code, double (*function)(double, double));
/// Emits the check that a scalar op does not divide by 0.
void requireDivisor(const ScalarCode &code, Reg isUsable);

/// The operands are the dimensions and then the symbols. A result that
/// overflows is poison.
Scalar evaluateAffine(mlir::AffineExpr expression, unsigned dimCount,
                      llvm::ArrayRef<Scalar> operands, Translator &in);
Subscripts evaluateMap(mlir::AffineMap map, mlir::ValueRange operands,
                       Translator &in);

} // namespace slicewise::execution
