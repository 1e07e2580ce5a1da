#pragma once

#include "execution/debug/Expression.h"

namespace slicewise::execution {

class Breakpoint {
public:
  /// Each text may be empty. `count` is like "5", ">= 5" or "% 5". With a
  /// `message` the run does not stop, and each expression between braces in it
  /// stands for its value.
  static llvm::Expected<Breakpoint>
  make(mlir::Operation *op, const Program &program, llvm::StringRef condition,
       llvm::StringRef count, llvm::StringRef message);

  /// Counts a hit if the condition holds, and returns whether it is to act now.
  bool hit(const CallState &call);
  Guard guardIn(const Function &function, const Program &program);
  bool onlyLogs() const { return !message.empty(); }
  std::string messageIn(const CallState &call) const;

private:
  struct Piece {
    std::string text;
    std::optional<Expression> value;
  };

  std::optional<Expression> condition;
  std::int64_t hitsToSkip = 0;
  /// What `hitsToSkip` becomes each time that it acts.
  std::int64_t hitsBetween = 0;
  std::vector<Piece> message;
};

} // namespace slicewise::execution
