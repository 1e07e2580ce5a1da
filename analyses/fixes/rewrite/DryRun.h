#pragma once

#include "fixes/rewrite/BufferTies.h"
#include "fixes/rewrite/Proposal.h"
#include "fixes/rewrite/Window.h"

#include "mlir/IR/Dominance.h"

namespace slicewise::fixes {

/// Changes a window through the rewriter, or fails without a change. It gets
/// the clone of the scope's root.
using Rewrite = std::function<mlir::LogicalResult(
    mlir::Operation *root, mlir::PatternRewriter &rewriter)>;

enum class Purpose : std::uint8_t {
  /// The rewrite must keep the meaning.
  Simplify,
  /// The rewrite fixes a fault, so it may change the meaning.
  Repair,
};

/// How much a dry run does beyond checking the rewritten IR.
struct DryRunOptions {
  /// Without this, the proposal has no edits, and writing them may still turn
  /// out to be impossible.
  bool buildsEdits = false;
  /// If this is set, Z3 gets the rewrites that the quick proof leaves
  /// undecided. See `Effort::aroundProof`.
  std::function<void(bool isInside)> aroundProof;
};

struct DryRunResult {
  /// Whether the rewrite matched and its result verifies. A simplification must
  /// also not have been found to change the meaning.
  bool applies = false;
  /// The fix, or nothing if the rewrite cannot reliably be written as text
  /// edits.
  std::optional<Proposal> proposal;
  /// What the rewrite does, as in "replace tensor.cast with %t".
  std::string summary;
};

/// Tries a rewrite on a clone of some of a unit's ops, checks the result, and
/// turns it into a proposed fix.
class DryRun {
public:
  explicit DryRun(const parse::SourceMap &map) : map(map) {}

  DryRunResult run(const Scope &scope, const Rewrite &rewrite, Purpose purpose,
                   const DryRunOptions &options);

private:
  const parse::SourceMap &map;
  mlir::DominanceInfo dominance;
  BufferTies ties;
};

} // namespace slicewise::fixes
