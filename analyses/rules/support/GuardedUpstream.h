#pragma once

#include "fixes/rewrite/DryRun.h"
#include "fixes/rewrite/Upstream.h"
#include "parse/SourceMap.h"
#include "rules/support/Progress.h"

namespace slicewise::rules {

/// Runs MLIR's folds and patterns, and records the current op in `progress`
/// meanwhile, so that a crash in one can be attributed to that op. On an op
/// that is listed in `crashSites`, they fail without running.
class GuardedUpstream {
public:
  /// `round` numbers the versions of the text that one request analyzes, so
  /// that equal offsets in two versions are different sites.
  GuardedUpstream(fixes::Upstream &upstream, const parse::SourceMap &map,
                  unsigned round, llvm::ArrayRef<std::uint64_t> crashSites,
                  Progress &progress)
      : progress(progress), upstream(upstream), map(map), round(round),
        crashSites(crashSites) {}

  void setCurrent(mlir::Operation *op);
  bool hasCrashedOn(mlir::Operation *op) const;
  bool hasSolverCrashed() const {
    return llvm::is_contained(crashSites, Progress::solverSite);
  }

  fixes::Rewrite fold();
  /// Returns a rewrite that applies the first pattern that matches and has
  /// `namePart` in its C++ name.
  fixes::Rewrite pattern(llvm::StringRef namePart);
  /// Applies the canonicalizer's next fold or pattern to the op, and returns
  /// its name, or nothing if none applies.
  std::optional<std::string> step(mlir::Operation *op,
                                  mlir::PatternRewriter &rewriter);

  /// Returns what is remembered of the scope's window. If the current op has
  /// crashed, no step runs, so the entry is a blank one that is not kept.
  fixes::WindowMemo::Entry &memoOf(const fixes::Scope &scope) {
    return hasCrashedOn(currentOp) ? blankEntry = {}
                                   : upstream.memo.entryFor(scope);
  }

  Progress &progress;

private:
  std::uint64_t siteOf(mlir::Operation *op) const;
  bool run(llvm::function_ref<bool()> rewrite);

  fixes::Upstream &upstream;
  const parse::SourceMap &map;
  unsigned round;
  llvm::ArrayRef<std::uint64_t> crashSites;
  mlir::Operation *currentOp = nullptr;
  fixes::WindowMemo::Entry blankEntry;
};

} // namespace slicewise::rules
