#pragma once

#include "execution/symbolic/Executor.h"
#include "execution/translate/Program.h"

namespace slicewise::execution {

/// What a caller can see after an execution: its results, and the buffers that
/// outside code knows.
class Outputs {
public:
  /// Takes the words that the program has returned. `before` is null for the
  /// version before.
  Outputs(Executor &executor, ProofContext &context, const Program &program,
          llvm::ArrayRef<Words> words, const Program &other,
          const Outputs *before);

  /// Adds the goals that these refine the outputs of the version before.
  /// `buffers` and `isFragment` are as in Arguments and ProofOptions.
  void
  requireRefinementOf(const Outputs &before,
                      llvm::ArrayRef<std::pair<Element, std::string>> buffers,
                      bool isFragment);
  /// A float that is only rounded differently refutes a proof, but is no
  /// difference. This has the solver look for one that is far off.
  void searchForLargeDifference();

private:
  struct Result {
    Element element;
    Regs sizes;
    /// A tensor or a vector has its contents.
    std::optional<ContentsId> contents;
    /// An arbitrary index, and the cell that is there. A view that is compared
    /// by its layout has no cell.
    Regs point;
    std::optional<TermCell> cell;
    /// Only a buffer has these. The layout is its offset and its strides.
    const SymbolicStorage *storage = nullptr;
    Regs layout;
  };

  Result readResult(mlir::Type type, llvm::ArrayRef<Word> words,
                    mlir::Type otherType, const Result *before);
  void requireAllowed(Reg guard, ContentsId old, ContentsId now,
                      Element element, bool isFragment,
                      const std::string &name);
  void requireAllowed(Reg guard, const TermCell &old, const TermCell &now,
                      Element element, bool isFragment,
                      const std::string &name);
  /// Tells the buffers apart that a caller can: the shared ones, and then those
  /// that are returned.
  size_t identityOf(const SymbolicStorage *storage) const;

  Executor &executor;
  ProofContext &context;
  std::vector<Result> results;
  llvm::SmallVector<SymbolicStorage *> shared;
  std::vector<Claim> looseGoals;
};

} // namespace slicewise::execution
