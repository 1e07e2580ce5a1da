#pragma once

#include "execution/runtime/Shaped.h"

#include "mlir/IR/Types.h"

#include <deque>

namespace slicewise::execution {

/// An op that can only be taken for an unknown function of its operands.
struct OpaqueOp {
  enum class Kind : std::uint8_t { ExternalCall, ForeignOp, UnknownData };

  Kind kind;
  mlir::Operation *op;
  /// "@f" or "npu.send".
  std::string name;
  /// Equal for ops that do the same.
  std::string signature;
  /// It must be executed even if nothing uses its results.
  bool hasEffect = false;
  bool mayWriteBuffer = false;
  /// These differ from those of `op` where it has pointers or descriptors.
  llvm::SmallVector<mlir::Type, 2> operandTypes;
};

/// One execution of an opaque op.
struct OpaqueEvent {
  const OpaqueOp *opaque;
  /// Its results depend on this alone.
  std::uint64_t digest;
  /// Where its operands begin in the log.
  size_t start;
};

/// The executions of opaque ops in their order, each with its operands. It
/// counts against the limit on memory.
class OpaqueLog {
public:
  OpaqueLog() = default;
  OpaqueLog(const OpaqueLog &) = delete;
  OpaqueLog &operator=(const OpaqueLog &) = delete;
  ~OpaqueLog() { releaseMemory(reserved); }

  /// Its operands must be added next.
  void add(const OpaqueOp &opaque, std::uint64_t digest);
  void addOperand(Cell scalar);
  void addOperand(const Shaped &value);

  /// A scalar is a value of rank 0.
  std::vector<Shaped> operandsOf(const OpaqueEvent &event) const;

  std::deque<OpaqueEvent> events;

private:
  void reserve(std::int64_t bytes);

  /// A small value is its rank, its sizes and its elements. A large one is a
  /// negative number that counts into `largeValues`.
  std::deque<Cell> cells;
  std::deque<Shaped> largeValues;
  std::int64_t reserved = 0;
};

} // namespace slicewise::execution
