#include "parse/Verification.h"

#include "parse/FollowOnFilter.h"
#include "parse/StandIns.h"
#include "text/syntax/StatementStarts.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace slicewise::parse {

using namespace text;

namespace {

/// Treats two ops as equal if they differ only in which tensors or vectors of a
/// type they get.
struct SameForm : llvm::DenseMapInfo<Operation *> {
  static const void *formOf(Value operand) {
    return isa<RankedTensorType, VectorType>(operand.getType())
               ? operand.getType().getAsOpaquePointer()
               : operand.getAsOpaquePointer();
  }
  static unsigned getHashValue(Operation *op) {
    return llvm::hash_combine(
        op->getBlock(),
        OperationEquivalence::computeHash(
            op, [](Value operand) { return llvm::hash_value(formOf(operand)); },
            OperationEquivalence::ignoreHashValue,
            OperationEquivalence::IgnoreLocations));
  }
  static bool isEqual(Operation *a, Operation *b) {
    if (a == b || b == getEmptyKey() || b == getTombstoneKey())
      return a == b;
    return a->getName() == b->getName() && a->getBlock() == b->getBlock() &&
           llvm::equal(a->getResultTypes(), b->getResultTypes()) &&
           std::ranges::equal(a->getOpOperands(), b->getOpOperands(),
                              [](OpOperand &first, OpOperand &second) {
                                return formOf(first.get()) ==
                                       formOf(second.get());
                              }) &&
           a->getName().compareOpProperties(a->getPropertiesStorage(),
                                            b->getPropertiesStorage());
  }
};

class Verifier {
public:
  explicit Verifier(const ParsedUnit &unit)
      : unit(unit), map(unit.map()), followOn(unit) {}

  Rejections run() {
    // Most short units are valid, which one run of MLIR's verifier shows
    // soonest.
    if (!unit.isPlain() || unit.unit().isLong() ||
        failed(verify(unit.module())))
      verifyTree(unit.module());
    for (Operation *op : unit.ownedOps())
      if (auto user = dyn_cast<SymbolUserOpInterface>(op);
          user && !rejections.contains(op) &&
          !check(op, [&] { return user.verifySymbolUses(symbols); }) &&
          rejections.contains(op))
        rejections[op].isDoubtful = followOn.mayExplainSymbolUses(op);
    return std::move(rejections);
  }

private:
  bool isOwned(Operation *op) const { return unit.owns(op); }

  /// A diagnostic identifies an op only by its location, so this gives the op a
  /// unique one.
  static void giveOwnLocation(Operation *op) {
    if (op && !opAt(op->getLoc()))
      op->setLoc(OpaqueLoc::get<Operation *>(op, op->getLoc()));
  }

  /// Gives a unique location to each op that the failing verifier's diagnostics
  /// point at. Most point only at `op`, so the other ops are visited only when
  /// that is not enough.
  void locateOpsNamedBy(Operation *op,
                        llvm::function_ref<LogicalResult()> verifier) {
    if (hasOwnLocations)
      return;
    giveOwnLocation(op);
    ScopedDiagnosticHandler handler(op->getContext(), [&](Diagnostic &reason) {
      hasOwnLocations |= !opAt(reason.getLocation()) ||
                         llvm::any_of(reason.getNotes(), [](Diagnostic &note) {
                           return !opAt(note.getLocation());
                         });
    });
    (void)verifier();
    if (hasOwnLocations)
      unit.module().walk(giveOwnLocation);
  }

  static Operation *opAt(Location location) {
    return OpaqueLoc::getUnderlyingLocationOrNull<Operation *>(location);
  }

  MlirDiagnostic describe(const Diagnostic &diagnostic,
                          Operation *culprit) const {
    Location location = diagnostic.getLocation();
    if (auto own = dyn_cast<OpaqueLoc>(location))
      location = own.getFallbackLocation();
    MlirDiagnostic::Place place = Parse::placeOf(location);
    Span span = place == MlirDiagnostic::Place::Text
                    ? unit.parserRun().originOf(location)
                    : map.nameSpan(culprit);
    return {diagnostic.getSeverity() == DiagnosticSeverity::Note,
            withoutStandIns(diagnostic.str()), place,
            leadTo(map.syntax().tokens, span.begin)};
  }

  /// Whether the op uses a value that does not dominate it, or an undefined
  /// symbol.
  bool namesUndefined(Operation *op) {
    auto isMissing = [&](StringAttr property) {
      auto symbol = op->getAttrOfType<SymbolRefAttr>(property);
      return symbol && !symbols.lookupNearestSymbolFrom(op, symbol);
    };
    return llvm::any_of(op->getName().getAttributeNames(), isMissing) ||
           llvm::any_of(op->getOperands(), [&](Value operand) {
             return !dominance.properlyDominates(operand, op);
           });
  }

  void record(Operation *verified, Diagnostic &diagnostic) {
    Operation *culprit = opAt(diagnostic.getLocation());
    // A verifier may point at a symbol that the op names.
    if (!culprit || !verified->isAncestor(culprit))
      culprit = verified;
    if (!isOwned(culprit))
      return;
    // A symbol table also verifies the symbol uses in it, but only up to the
    // first error, so `run` checks each user separately.
    if (culprit != verified && isa<SymbolUserOpInterface>(culprit) &&
        verified->hasTrait<OpTrait::SymbolTable>() &&
        failed(cast<SymbolUserOpInterface>(culprit).verifySymbolUses(symbols)))
      return;
    Problem problem{
        .message = withoutStandIns(StringRef(diagnostic.str()).trim().str()),
        .span = map.nameSpan(culprit),
        .isMlirsWording = true};
    problem.isDoubtful = followOn.mayExplainOp(culprit);
    problem.needsConfirmation = mayDependOnRestOfChunk(culprit, symbols);
    problem.dependsOnVersion = !namesUndefined(culprit);
    problem.mlirDiagnostics = {describe(diagnostic, culprit)};
    for (const Diagnostic &note : diagnostic.getNotes()) {
      problem.mlirDiagnostics.push_back(describe(note, culprit));
      if (Operation *noted = opAt(note.getLocation());
          noted && noted != unit.module())
        problem.notes.push_back({note.str(), map.nameSpan(noted)});
    }
    rejections.try_emplace(culprit, std::move(problem));
  }

  bool check(Operation *op, llvm::function_ref<LogicalResult()> verifier) {
    if (succeeded(verifier()))
      return true;
    locateOpsNamedBy(op, verifier);
    bool hasReason = false;
    ScopedDiagnosticHandler handler(op->getContext(), [&](Diagnostic &reason) {
      if (reason.getSeverity() == DiagnosticSeverity::Error &&
          !std::exchange(hasReason, true))
        record(op, reason);
    });
    if (failed(verifier()) && !hasReason)
      op->emitOpError("fails to verify");
    return false;
  }

  /// A model repeats few forms of op many times. The verifiers of these
  /// dialects do not look at what defines a tensor, so one op of each form
  /// stands for the others.
  bool checkOncePerForm(Operation *op,
                        llvm::function_ref<LogicalResult()> verifier) {
    if (!llvm::is_contained({"arith", "math", "tensor"},
                            op->getName().getDialectNamespace()) ||
        op->hasTrait<OpTrait::IsTerminator>() || op->getNumSuccessors() > 0 ||
        !op->getRawDictionaryAttrs().empty())
      return check(op, verifier);
    auto [form, isNew] = validForms.insert(op);
    if (!isNew || check(op, verifier))
      return true;
    validForms.erase(form);
    return false;
  }

  /// Checks the block's terminator, which MLIR's verifier does only when it
  /// recurses.
  LogicalResult verifyEnds(Block &block) const {
    Operation *parent = block.getParentOp();
    for (Operation &op : block)
      if (op.getNumSuccessors() > 0 && &op != &block.back())
        return op.emitError("operation with block successors must terminate "
                            "its parent block");
    auto mayBeTerminator = [&](Operation &op) {
      return isStandIn(&op) && (&op == &block.back() || !map.isElided(&op));
    };
    if (block.mightHaveTerminator() || llvm::any_of(block, mayBeTerminator) ||
        (block.getParent()->hasOneBlock() &&
         parent->mightHaveTrait<OpTrait::NoTerminator>()))
      return success();
    if (block.empty())
      return parent->emitError("empty block: expect at least a terminator");
    return block.back().emitError("block with no terminator");
  }

  /// Whether the op's verifier ignores what its regions compute, as those of
  /// functions, control flow ops and modules do.
  static bool ignoresContents(Operation *op) {
    return isa<FunctionOpInterface, RegionBranchOpInterface, ModuleOp>(op);
  }

  bool endsBlock(Operation &op) const {
    return !op.getNextNode() || op.hasTrait<OpTrait::IsTerminator>() ||
           !map.isWritten(op.getNextNode());
  }

  /// Verifies the op and everything in it, and returns whether its parent's
  /// verifier can rely on it. A terminator's verifier relies on the parent in
  /// turn.
  bool verifyTree(Operation *op, bool isParentValid = true) {
    auto verifyAlone = [&] { return verify(op, /*verifyRecursively=*/false); };
    bool canVerify = !isStandIn(op) &&
                     (isParentValid || !op->hasTrait<OpTrait::IsTerminator>());
    if (op->getNumRegions() == 0)
      return canVerify && (!isOwned(op) || checkOncePerForm(op, verifyAlone));
    // A function that the unit only refers to has a dummy body.
    if (!isOwned(op) && isElided(op))
      return true;

    // Each verifier assumes that the earlier ones have passed. The order is the
    // op's invariants, its nested ops, and then its regions.
    bool isValid = canVerify && check(op, [&] {
                     return op->getName().verifyInvariants(op);
                   });
    bool canVerifyRegions = isValid;
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        for (Operation &nested : block) {
          if (!verifyTree(&nested, isValid) &&
              (!ignoresContents(op) ||
               (endsBlock(nested) && !isa<ModuleOp>(op))))
            canVerifyRegions = false;
        }
        if (isValid)
          canVerifyRegions &= check(op, [&] { return verifyEnds(block); });
      }
    }
    return canVerifyRegions ? check(op, verifyAlone) : isValid;
  }

  static bool isElided(Operation *op) {
    return llvm::any_of(op->getRegions(), [](Region &region) {
      return !region.empty() && !region.front().empty() &&
             std::string_view(
                 region.front().front().getName().getStringRef()) ==
                 elidedBodyName;
    });
  }

  const ParsedUnit &unit;
  const SourceMap &map;
  FollowOnFilter followOn;
  SymbolTableCollection symbols;
  DominanceInfo dominance;
  Rejections rejections;
  llvm::DenseSet<Operation *, SameForm> validForms;
  bool hasOwnLocations = false;
};

} // namespace

Rejections verifyEachOp(const ParsedUnit &unit) {
  return unit.module() ? Verifier(unit).run() : Rejections();
}

} // namespace slicewise::parse
