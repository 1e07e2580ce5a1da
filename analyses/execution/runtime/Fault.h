#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir {
class Operation;
} // namespace mlir

namespace slicewise::execution {

enum class FaultKind : std::uint8_t {
  SliceOutOfBounds,
  AccessOutOfBounds,
  VectorOverrun,
  ShapeMismatch,
  ImpossibleCast,
  InvalidOperand,
  UseAfterFree,
  InvalidFree,
  Leak,
  UninitializedRead,
  PoisonUse,
  WriteToConstant,
  DataRace,
  DivergentBarrier,
  ParallelInsertOverlap,
  ZeroStrideInsert,
  OverlappingCopy,
  DivisionByZero,
  FailedAssertion,
  // These end a run, but are not the program's fault.
  OutOfSteps,
  OverLimit,
  Cancelled,
  Unsupported,
};

/// That of the rule which proves such faults, where there is one.
std::string_view nameOf(FaultKind kind);

struct FaultNote {
  /// May be null, for what the caller made.
  mlir::Operation *op;
  std::string message;
  /// This is copied to `Note::onlyPoints`.
  bool onlyPoints = false;
  /// The note on an iteration has this short form too, such as "%i = 8".
  std::string brief;
};

/// A number that was not the one needed, which tells a search what to change.
struct Demand {
  std::int64_t actual;
  std::int64_t needed;
  /// More than is needed would do too.
  bool isMinimum = false;
  /// The numbers count all elements of an allocation.
  bool isOfAllocation = false;
};

/// Thrown to end a run. Each call adds notes on its loops as it passes.
struct Fault {
  bool isProgramsFault() const { return kind < FaultKind::OutOfSteps; }

  FaultKind kind;
  std::string message;
  std::optional<Demand> demand;
  std::vector<FaultNote> notes;
  /// The stepper fills this in.
  mlir::Operation *op = nullptr;
};

[[noreturn]] void fail(FaultKind kind, std::string message,
                       std::optional<Demand> demand = {});

/// "[1, 2]"
std::string spellIndices(llvm::ArrayRef<std::int64_t> indices);
/// "3x4"
std::string spellShape(llvm::ArrayRef<std::int64_t> sizes);

} // namespace slicewise::execution
