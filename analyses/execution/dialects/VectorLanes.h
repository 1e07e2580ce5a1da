#pragma once

// The moves of lanes that the vector dialect shares with the LLVM dialect. Each
// defines `result`.

#include "execution/dialects/Dialects.h"

namespace slicewise::execution {

void defineLanes(mlir::Value result, Translator &in,
                 llvm::function_ref<Scalar(RegSpan)> laneAt);
/// A position that is outside gives poison.
void extractLanes(mlir::Value result, mlir::Value vector, Regs position,
                  Translator &in);
void insertLanes(mlir::Value result, mlir::Value inserted, mlir::Value vector,
                 Regs position, Translator &in);
void extractPiece(mlir::Value result, mlir::Value source, IndexSpan offsets,
                  Translator &in);
void insertPiece(mlir::Value result, mlir::Value source,
                 mlir::Value destination, IndexSpan offsets, Translator &in);
/// The position of a scalable piece scales too.
Indices scaledPosition(std::uint64_t position, mlir::VectorType piece);
/// A negative number in the mask gives poison.
void shuffleLanes(mlir::Value result, mlir::Value left, mlir::Value right,
                  IndexSpan mask, Translator &in);
void translateInterleave(mlir::Operation *op, Translator &in);
void translateDeinterleave(mlir::Operation *op, Translator &in);

} // namespace slicewise::execution
