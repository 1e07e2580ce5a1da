#pragma once

#include "execution/observe/Datum.h"

#include "llvm/Support/Error.h"

namespace slicewise::execution {

/// The names that the debugger has for the ids of a GPU's thread. The first
/// three are of the thread, and the others of its block.
inline constexpr std::array<llvm::StringLiteral, 6> gpuIdNames{
    "thread.x", "thread.y", "thread.z", "block.x", "block.y", "block.z"};

/// What a user types into the debugger: a value such as `%t[%i, 2]`, or
/// comparisons such as `%i == 8`, joined by `&&` and `||`. The names are those
/// that are visible at one op.
class Expression {
public:
  static llvm::Expected<Expression>
  parse(llvm::StringRef text, mlir::Operation *place, const Program &program);

  /// Fails unless it can serve as the condition of a breakpoint.
  llvm::Error checkCondition() const;
  /// The call must be at the expression's op.
  llvm::Expected<Datum> evaluate(const CallState &call) const;
  /// A comparison is false if a side is undefined or cannot be read.
  bool holds(const CallState &call) const;
  /// Gives a guard that holds whenever the condition does. It gets the counter
  /// only if it also holds no more often.
  Guard guardIn(const Function &function, const Program &program,
                std::int64_t *hitsToSkip) const;

  struct Operand {
    enum class Kind : std::uint8_t { Number, Value, Global, LoopIndex, GpuId };

    Kind kind = Kind::Number;
    std::string name;
    long double number = 0;
    mlir::Value value;
    /// The linalg op of a loop index, and the number of that or of an id.
    mlir::Operation *loops = nullptr;
    size_t dim = 0;
    std::vector<Operand> subscripts;
  };
  enum class Relation : std::uint8_t {
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    Greater
  };
  /// Without a relation, it is just its left side.
  struct Comparison {
    Operand left;
    std::optional<Relation> relation;
    Operand right;
  };

private:
  /// It holds if all comparisons of one of these do.
  std::vector<std::vector<Comparison>> alternatives;
  mlir::MLIRContext *context = nullptr;
};

} // namespace slicewise::execution
