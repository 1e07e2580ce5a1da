#pragma once

#include "diagnostics/Depth.h"
#include "diagnostics/Toolchain.h"
#include "parse/ParsedUnit.h"
#include "parse/StandIns.h"
#include "proof/control/Barriers.h"
#include "proof/memory/Contents.h"
#include "proof/memory/Lifetimes.h"

namespace slicewise::rules {

/// The analyses of one unit, which all rules share.
class Facts {
public:
  /// `callees` and `foreignSlices` must outlive this object.
  Facts(const parse::ParsedUnit &parsed, Depth depth,
        llvm::ArrayRef<CalleeSummary> callees,
        const ForeignSlices &foreignSlices)
      : parsed(parsed), map(parsed.map()), model(parsed),
        calls(model, map, callees), buffers(parsed, model, calls),
        lifetimes(model, buffers), contents(model, map, calls, buffers),
        barriers(model, map, calls), foreignSlices(foreignSlices),
        depth(depth) {}

  /// Returns the error of MLIR's verifier on the op, or null if there is none.
  const parse::Problem *rejectionOf(mlir::Operation *op) const {
    auto found = parsed.rejections().find(op);
    return found == parsed.rejections().end() ? nullptr : &found->second;
  }
  /// Whether the op verifies, has a statement in the text, and is not a
  /// stand-in. It may still have a warning.
  bool isWellFormed(mlir::Operation *op) const {
    return op && !rejectionOf(op) && map.isWritten(op) && !parse::isStandIn(op);
  }
  bool hasOldSyntax() const { return !parsed.upgrades().empty(); }

  bool wantsProofs() const { return depth >= Depth::Proofs; }
  /// Whether proofs are wanted and the op's accessors are safe to call.
  bool shouldProve(mlir::Operation *op) const {
    return wantsProofs() && model.isReadable(op);
  }

  const parse::ParsedUnit &parsed;
  const parse::SourceMap &map;
  // These are mutable because they cache their results.
  mutable proof::Model model;
  mutable proof::Calls calls;
  mutable proof::Buffers buffers;
  mutable proof::Lifetimes lifetimes;
  mutable proof::Contents contents;
  mutable proof::Barriers barriers;
  const ForeignSlices &foreignSlices;
  const Depth depth;
};

} // namespace slicewise::rules
