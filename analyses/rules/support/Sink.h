#pragma once

#include "diagnostics/Verdict.h"
#include "rules/support/Checks.h"
#include "rules/support/Facts.h"
#include "rules/support/GuardedUpstream.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace slicewise::rules {

/// A finding with its proposed fixes, which point into the unit's IR.
struct Report {
  Finding finding;
  std::vector<fixes::Proposal> proposals;
};

/// A hint's message, and alternative rewrites that make its change. The first
/// one that is proved to keep the meaning is used, so rules list MLIR's own
/// rewrites before theirs.
struct Suggestion {
  std::string message;
  std::string title;
  fixes::Scope scope;
  llvm::SmallVector<fixes::Rewrite, 3> rewrites;
  /// A larger rewrite that also makes the changes that this one would lead to.
  /// It becomes the fix if both are safe.
  std::optional<std::pair<fixes::Scope, fixes::Rewrite>> chainedRewrite;
};

/// Selects which rules matter, and what they compute besides findings.
struct RuleOptions {
  /// The rules whose findings will be read.
  const RuleSet &rules;
  /// If set, dry runs and ranges are only for the ops that it accepts.
  std::function<bool(mlir::Operation *)> focus;
  /// Whether to compute the text edits of fixes, or only check that they apply.
  bool edits = false;
  /// Whether to have Z3 prove the fixes that the quick proof cannot.
  bool solver = false;
  /// Whether to add the accessed range of each dimension to a slice's verdict.
  bool coverage = false;
  /// Whether to offer every rewrite of an op, and not only its first hint.
  bool refactorings = false;
};

/// Collects the findings of the rules in one unit, and dry-runs their fixes.
class Sink {
public:
  Sink(const Facts &facts, RuleOptions ruleOptions, GuardedUpstream upstream)
      : ruleOptions(std::move(ruleOptions)), upstream(std::move(upstream)),
        facts(facts), dryRun(facts.map) {}

  void setCurrent(RuleId rule) { currentRule = rule; }
  RuleId rule() const { return currentRule; }
  bool isInFocus(mlir::Operation *op) const {
    return !ruleOptions.focus || ruleOptions.focus(op);
  }

  // These functions add findings and fixes for the rule that is running.
  Report &report(mlir::Operation *op, Severity severity, Span span,
                 std::string message);
  /// Reports a finding that belongs to no op, at the rule's default severity.
  Report &report(Span span, std::string message);
  /// Records that MLIR rejects the op only because it is written for an older
  /// version, with the edits that upgrade it.
  void markLegacyOp(mlir::Operation *op, llvm::ArrayRef<Edit> upgrade);
  /// Adds the rewrite to the report as a fix, if the rewritten IR verifies.
  void offerRepair(Report &report, std::string title, const fixes::Scope &scope,
                   const fixes::Rewrite &rewrite);
  /// Adds a fix from plain text edits, without a dry run. It is for moving or
  /// renaming something in the op's statement, which a window cannot express.
  void offerEdits(Report &report, std::string title, mlir::Operation *op,
                  std::vector<Edit> edits);
  /// Reports a hint on the op if one of the rewrites applies.
  void suggest(mlir::Operation *op, const Suggestion &suggestion);
  /// Records that the canonicalizer goes wrong on the op. Later windows do not
  /// take it as a producer, so that the problem is reported once.
  void markHazardous(mlir::Operation *op) { hazardous.insert(op); }

  // These functions track earlier findings, so that one cause gives one
  // finding.
  /// Whether a rule has already explained why MLIR rejects the op.
  bool hasError(mlir::Operation *op) const { return inError.contains(op); }
  bool hasFault(mlir::Operation *op) const { return faulty.contains(op); }
  /// Records that the running rule has reported what is wrong with the value.
  void markExplained(mlir::Value cause) {
    explained.insert({static_cast<unsigned>(currentRule), cause});
  }
  bool hasExplained(mlir::Value cause) const {
    return explained.contains({static_cast<unsigned>(currentRule), cause});
  }
  /// Whether a rewrite may rely on the op and edit it.
  bool isRewritable(mlir::Operation *op) const {
    return facts.isWellFormed(op) && !hasFault(op);
  }
  /// Whether a hint that was already reported rewrites this op.
  bool hasSuggestionFor(mlir::Operation *op) const {
    return suggested.contains(op);
  }
  bool isHazardous(mlir::Operation *op) const { return hazardous.contains(op); }

  /// Returns the scope of `root`, `producers` and the constants that they use.
  fixes::Scope scopeOf(mlir::Operation *root,
                       llvm::ArrayRef<mlir::Operation *> producers = {}) const;
  /// Returns the scope for a repair that changes the type of the root's result,
  /// which includes the users that may have to change with it.
  fixes::Scope scopeWithUsers(mlir::Operation *root) const;
  fixes::DryRunResult attempt(const fixes::Scope &scope,
                              const fixes::Rewrite &rewrite,
                              fixes::Purpose purpose);

  const RuleOptions ruleOptions;
  GuardedUpstream upstream;
  std::deque<Report> reports;
  std::vector<SliceVerdict> verdicts;
  /// The edits that were passed to markLegacyOp.
  std::vector<Edit> layoutUpgrades;
  /// The last op that the canonicalizer was found to leave unchanged, or null.
  mlir::Operation *lastCanonicalOp = nullptr;

private:
  bool wantsRepair(const Report &report, mlir::Operation *op) const;

  const Facts &facts;
  fixes::DryRun dryRun;
  RuleId currentRule{};
  llvm::DenseSet<std::pair<unsigned, mlir::Value>> explained;
  llvm::DenseSet<mlir::Operation *> inError;
  llvm::DenseSet<mlir::Operation *> faulty;
  llvm::DenseSet<mlir::Operation *> hazardous;
  llvm::DenseSet<mlir::Operation *> suggested;
};

} // namespace slicewise::rules
