#pragma once

#include "execution/symbolic/Executor.h"
#include "execution/symbolic/Proof.h"

namespace slicewise::execution {

/// The unknown arguments and globals that both versions start with.
class Arguments {
public:
  Arguments(ProofContext &context, const Program &before, const Program &after,
            const ProofOptions &options);

  /// Makes their storage in an execution, and gives the words of its call.
  std::vector<Words> passTo(Executor &executor, const Program &program) const;
  /// Gives an attribute for each argument, or nothing if one is too large.
  std::optional<llvm::SmallVector<mlir::Attribute>>
  valuesIn(const Counterexample &example) const;

  /// The types of the first of `Executor::sharedBuffers`, each with its name
  /// for a message.
  std::vector<std::pair<Element, std::string>> buffers;
  bool hasDynamicLayout = false;

private:
  struct Argument {
    mlir::Type type;
    /// A scalar has only this.
    TermCell scalar;
    Regs sizes;
    ContentsId contents = 0;
  };

  void preferSmall(Reg size);
  Argument unknownOf(mlir::Type type, bool mayBeUndefined);
  void addGlobals(const Program &before, const Program &after);
  mlir::Attribute elementsIn(const Argument &argument,
                             const Counterexample &example) const;
  SymbolicStorage &allocate(Executor &executor, const Argument &argument,
                            mlir::Type type, Storage::Kind kind) const;

  ProofContext &context;
  std::map<size_t, size_t> aliases;
  std::vector<Argument> arguments;
  std::map<std::string, Argument> globals;
};

} // namespace slicewise::execution
