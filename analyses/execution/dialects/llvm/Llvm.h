#pragma once

// The LLVM dialect, as LLVM's LangRef defines it. Its branches are in
// translate/Blocks.cpp, its calls in Func.cpp, and its globals in Globals.cpp.

#include "execution/dialects/Dialects.h"
#include "execution/translate/Pointers.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace slicewise::execution {

void addLlvmArithmetic(OpRegistry &registry);
void addLlvmLibrary(OpRegistry &registry);
void addLlvmMemory(OpRegistry &registry);
void addLlvmValues(OpRegistry &registry);
void addLlvmVectors(OpRegistry &registry);
void addUnrealizedCasts(OpRegistry &registry);

/// Gives an integer operand as a size, after a check that it is defined.
inline Reg definedSize(mlir::Value size, Translator &in) {
  return resizeUnsigned(in.defined(size, "the size"), 64);
}

/// These are translations for ops that change nothing in a run.
inline void translateNothing(mlir::Operation *, Translator &) {}
inline void translateAsFirstOperand(mlir::Operation *op, Translator &in) {
  Fields fields = in.fields(op->getOperand(0));
  if (!hasFields(op->getResult(0).getType()))
    fields[0].type = op->getResult(0).getType();
  in.defineFields(op->getResults(), fields);
}

} // namespace slicewise::execution
