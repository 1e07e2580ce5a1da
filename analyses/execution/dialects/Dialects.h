#pragma once

// This folder is the only place that knows what an op means. Each file adds its
// translations to the registry.

#include "execution/translate/Checks.h"
#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"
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
void addGlobals(OpRegistry &registry);
void addGpu(OpRegistry &registry);
void addIntegerArithmetic(OpRegistry &registry);
void addLinalg(OpRegistry &registry);
void addLinalgPacking(OpRegistry &registry);
void addLlvm(OpRegistry &registry);
void addMath(OpRegistry &registry);
void addMemRef(OpRegistry &registry);
void addPrintf(OpRegistry &registry);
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
/// Takes a `func.call` or an `llvm.call`.
void translateCall(mlir::Operation *op, Translator &in);
/// Gives the number that stands for a function as a value, or a null register
/// if it is external.
Reg functionValueOf(mlir::Operation *symbol, Translator &in);
/// Returns false unless the call is to a printing function of MLIR's runner
/// library.
bool translatePrintCall(mlir::Operation *call, Translator &in);
/// Returns false unless the call is to a complex function of the C library.
bool translateComplexCall(mlir::Operation *call, Translator &in);
/// Prints as `printf` does, and gives the arguments of the current op to it.
void emitPrintf(Translator &in, mlir::Value format, llvm::StringRef literal,
                mlir::ValueRange arguments);
/// Takes an `arith.select` or an `llvm.select`.
void translateSelect(mlir::Operation *op, Translator &in);
/// Reduces all lanes of a vector to the current op's result. The initial value
/// and the mask may be null.
void translateReduction(mlir::vector::CombiningKind kind, mlir::Value vector,
                        mlir::Value initial, const View *mask, Translator &in);
Combiner combinerOf(mlir::vector::CombiningKind kind, Element element,
                    mlir::Operation *reduction = nullptr);
/// Defines the result as a constant, whose attribute has as many elements.
void defineElements(mlir::Value result, mlir::Attribute value, Translator &in);
/// Records that the current op gives seeded data in place of `data`.
void noteUnknownData(mlir::Type type, mlir::Attribute data, std::string name,
                     Translator &in);
void emitBufferCopy(mlir::Value source, mlir::Value target, Translator &in);
void translateAllocation(mlir::Value result, mlir::ValueRange dynamicSizes,
                         mlir::ValueRange symbolValues, Storage::Kind kind,
                         Translator &in);
/// Takes `tensor.from_elements` or `vector.from_elements`.
void translateFromElements(mlir::Operation *op, Translator &in);
/// Defines the result as a new tensor, which is unwritten unless it is sparse.
void defineEmpty(mlir::Value result, mlir::ValueRange dynamicSizes,
                 Translator &in);

// What the other dialects need to know of GPUs; see gpu/.

bool isKernel(mlir::FunctionOpInterface function);
bool isInWorkgroupMemory(mlir::Type memref);
/// Defines a buffer that all threads of a block share.
void defineWorkgroupBuffer(mlir::Value buffer, mlir::ValueRange dynamicSizes,
                           Translator &in);
/// Launches a kernel with the sizes that its attributes state.
void launchWithKnownSizes(mlir::FunctionOpInterface kernel,
                          llvm::ArrayRef<Field> arguments, Translator &in);
/// Takes an op that orders a thread's accesses without waiting.
void translateFence(mlir::Operation *op, Translator &in);
/// Must come first in the translation of an atomic update. `dependsOnOrder`
/// says that even the memory afterwards depends on the order of the updates.
void beginAtomic(mlir::Operation *op, Translator &in,
                 bool dependsOnOrder = false);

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
