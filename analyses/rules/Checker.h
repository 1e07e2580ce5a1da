#pragma once

#include "reading/ParsedUnit.h"
#include "rewriting/DryRun.h"
#include "rewriting/Upstream.h"
#include "rules/ReadingFindings.h"
#include "rules/Request.h"
#include "rules/Rule.h"
#include "slices/Model.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

/// What a hint says, and the ways to make its change. The first way that keeps
/// the meaning wins, so MLIR's own come before the rule's.
struct Suggestion {
  std::string message;
  std::string title;
  Scope scope;
  llvm::SmallVector<Rewrite, 3> rewrites;
};

/// Runs the rules over one unit, and is what they report through.
class Checker {
public:
  /// `round` tells apart the texts that one request goes through.
  Checker(const ParsedUnit &parsed, const Request &request, unsigned round,
          Upstream &upstream, Progress &progress);

  std::deque<Report> run();
  /// For a caller that goes through the ops itself.
  void turnTo(mlir::Operation *op);

  /// What MLIR's verifier says against the op, or null.
  const Problem *rejectionOf(mlir::Operation *op) const;
  /// Whether a rule has already explained why MLIR rejects the op.
  bool hasError(mlir::Operation *op) const { return inError.contains(op); }
  bool hasFault(mlir::Operation *op) const { return faulty.contains(op); }
  /// Whether a rule that needs a valid op is to try a proof on this one.
  bool shouldProve(mlir::Operation *op) const {
    return wantsProofs() && model.isReadable(op);
  }
  bool wantsProofs() const { return request.depth >= Depth::Proofs; }

  /// A finding of the rule that is running.
  Report &report(mlir::Operation *op, Severity severity, Span span,
                 std::string message);
  bool hasOldSyntax() const { return !parsed.upgrades().empty(); }
  /// Says that MLIR rejects the op only for its age, and how to upgrade it.
  void excuseAsOld(mlir::Operation *op, llvm::ArrayRef<Edit> upgrade);
  /// Adds the repair if its result verifies.
  void offerRepair(Report &report, std::string title, const Scope &scope,
                   const Rewrite &rewrite);
  /// Reports a hint on the op if one of the rewrites applies.
  void suggest(mlir::Operation *op, const Suggestion &suggestion);

  /// The root, these producers, and the constants that they use.
  Scope scopeOf(mlir::Operation *root,
                llvm::ArrayRef<mlir::Operation *> producers = {}) const;
  /// For a repair that changes the type of the root's result.
  Scope scopeWithUsers(mlir::Operation *root) const;
  /// Whether a rewrite may rely on the op and edit it.
  bool isSound(mlir::Operation *op) const;

  /// It verifies and has a statement, but may have a warning.
  bool isWellFormed(mlir::Operation *op) const;
  /// Whether the hint of an earlier op rewrites this one.
  bool hasSuggestionFor(mlir::Operation *op) const {
    return suggested.contains(op);
  }
  /// Whether the user asks for the actions of this very op.
  bool isAtCursor() const { return request.task == Task::Refactor; }

  DryRunResult attempt(const Scope &scope, const Rewrite &rewrite,
                       Purpose purpose);
  bool hasCrashedOn(mlir::Operation *op) const;
  /// A hazardous op is kept out of later windows, so that it is reported once.
  void markHazardous(mlir::Operation *op) { hazardous.insert(op); }
  bool isHazardous(mlir::Operation *op) const { return hazardous.contains(op); }
  Rewrite upstreamFold();
  Rewrite upstreamPattern(llvm::StringRef namePart);
  std::optional<std::string> upstreamStep(mlir::Operation *op,
                                          mlir::PatternRewriter &rewriter);

  const SourceMap &map;
  Model model;
  std::vector<SliceVerdict> verdicts;
  /// The last op that the canonicalizer was seen to leave as it is.
  mlir::Operation *lastCanonicalOp = nullptr;

private:
  void runRules(mlir::Operation *op, bool isDryRun);
  /// Blames a crash in `rewrite`, which must run only MLIR's code, on the
  /// current op. It fails if that has happened before.
  bool runUpstream(llvm::function_ref<bool()> rewrite);
  std::uint64_t siteOf(mlir::Operation *op) const;

  Upstream &upstream;
  const ParsedUnit &parsed;
  const Request &request;
  unsigned round;
  Progress &progress;
  DryRun dryRun;
  const Rejections &rejections;

  const Rule *currentRule = nullptr;
  mlir::Operation *currentOp = nullptr;
  std::deque<Report> reports;
  std::vector<Edit> layoutUpgrades;
  llvm::DenseSet<mlir::Operation *> inError;
  llvm::DenseSet<mlir::Operation *> faulty;
  llvm::DenseSet<mlir::Operation *> hazardous;
  llvm::DenseSet<mlir::Operation *> suggested;
};

} // namespace slicewise
