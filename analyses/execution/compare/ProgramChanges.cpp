#include "execution/compare/ProgramChanges.h"
#include "execution/translate/OpRegistry.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::execution {

namespace {

/// Hashes how each op and value of a program is computed. A computation that a
/// rewrite leaves alone has the same hash in both versions.
struct ValueHashes {
  explicit ValueHashes(const Program &program) {
    DenseMap<Operation *, const OpaqueOp *> opaqueOps;
    for (const OpaqueOp *opaque : program.opaqueOps)
      opaqueOps[opaque->op] = opaque;
    for (FunctionOpInterface function : program.functions)
      function->walk<WalkOrder::PreOrder>([&](Operation *op) {
        const OpaqueOp *opaque = opaqueOps.lookup(op);
        llvm::hash_code hash =
            opaque ? llvm::hash_value(opaque->signature)
                   : llvm::hash_combine(op->getName(), op->getAttrDictionary());
        for (Value operand : op->getOperands())
          hash = llvm::hash_combine(hash, ofValue.lookup(operand));
        ofOp[op] = hash;
        for (OpResult result : op->getResults())
          add(result, llvm::hash_combine(hash, result.getResultNumber()));
        for (Region &region : op->getRegions())
          for (Block &block : region)
            for (BlockArgument argument : block.getArguments())
              add(argument,
                  llvm::hash_combine(op->getName(), argument.getArgNumber()));
      });
  }

  void add(Value value, size_t hash) { all.insert(ofValue[value] = hash); }

  DenseMap<Value, size_t> ofValue;
  DenseMap<Operation *, size_t> ofOp;
  std::set<size_t> all;
};

/// The ops of a version that decide how its floats are rounded.
struct FloatOps {
  explicit FloatOps(const Program &program) {
    for (FunctionOpInterface function : program.functions)
      function.walk([&](Operation *op) { add(op); });
  }

  void add(Operation *op) {
    auto isFloat = [](Type type) { return Element(type).isFloat(); };
    if (llvm::none_of(op->getOperandTypes(), isFloat) &&
        llvm::none_of(op->getResultTypes(), isFloat))
      return;
    if (Attribute value; matchPattern(op, m_Constant(&value)))
      return addConstant(value);
    if (auto get = dyn_cast<memref::GetGlobalOp>(op))
      constants.insert(get.getNameAttr());
    // A float in a view of bytes keeps only the digits of its type, even in a
    // wide run.
    hasView |= isa<memref::ViewOp>(op);
    const ScalarRule *rule = OpRegistry::get().scalarRuleOf(op);
    ScalarOp scalar{rule};
    bool computes = rule || op->getName().getDialectNamespace() == "complex" ||
                    isa<LLVM::FastmathFlagsInterface, LLVM::AtomicRMWOp,
                        LLVM::MatrixMultiplyOp>(op) ||
                    op->hasAttr("kind") || op->hasAttr("reductions") ||
                    op->hasAttr("op") ||
                    op->getName().getStringRef().starts_with("llvm.intr.vp.");
    rounds |= computes &&
              (!rule || !isExact(scalar) ||
               ScalarFlags::of(op).fastMath != arith::FastMathFlags::none);
    if (rule && rule->isOfMath() && !scalar.is<math::FmaOp>())
      functions.insert(rule->name);
    if (isa<vector::BitCastOp, LLVM::BitcastOp, complex::BitcastOp>(op) ||
        (rule && scalar.is<arith::ExtFOp, arith::TruncFOp, arith::BitcastOp,
                           arith::ScalingExtFOp, arith::ScalingTruncFOp>()))
      conversions.insert({Element(op->getOperand(0).getType()).type(),
                          Element(op->getResult(0).getType()).type()});
  }

  static bool isExact(const ScalarOp &op) {
    using namespace arith;
    using namespace math;
    return op.is<NegFOp, AbsFOp, CopySignOp, FloorOp, CeilOp, TruncOp, RoundOp,
                 RoundEvenOp, MaximumFOp, MinimumFOp, MaxNumFOp, MinNumFOp,
                 CmpFOp, SelectOp, ExtFOp, BitcastOp, FPToSIOp, FPToUIOp>();
  }

  /// Ignores 0, 1, -1 and non-finite values. Passes add and remove them as the
  /// start values of reductions, so they are no sign of constant folding.
  void addConstant(Attribute value) {
    if (auto splat = dyn_cast<SplatElementsAttr>(value))
      value = splat.getSplatValue<Attribute>();
    auto real = dyn_cast<FloatAttr>(value);
    if (!real || (real.getValue().isFiniteNonZero() &&
                  std::abs(real.getValueAsDouble()) != 1))
      constants.insert(value);
  }

  bool rounds = false;
  bool hasView = false;
  DenseSet<Attribute> constants;
  std::set<StringRef> functions;
  DenseSet<std::pair<Type, Type>> conversions;
};

} // namespace

/// Finds a foreign op of `after` that has other operands than in `before`, all
/// of them constants or values that `before` computes too. Returns null if
/// there is none.
static const OpaqueOp *findOtherOperands(const Program &before,
                                         const Program &after) {
  if (after.opaqueOps.empty())
    return nullptr;
  ValueHashes old(before);
  ValueHashes now(after);
  std::set<size_t> oldOps;
  for (const OpaqueOp *opaque : before.opaqueOps)
    oldOps.insert(old.ofOp.lookup(opaque->op));
  for (const OpaqueOp *opaque : after.opaqueOps)
    if (opaque->kind == OpaqueOp::Kind::ForeignOp &&
        !oldOps.contains(now.ofOp.lookup(opaque->op)) &&
        llvm::all_of(opaque->op->getOperands(), [&](Value operand) {
          return old.all.contains(now.ofValue.lookup(operand)) ||
                 matchPattern(operand, m_Constant());
        }))
      return opaque;
  return nullptr;
}

/// Returns the ops that have no effect and are used only by other such ops.
static DenseSet<Operation *> deadOpsOf(const Program &program) {
  DenseSet<Operation *> dead;
  for (FunctionOpInterface function : program.functions)
    function->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (op->getNumRegions() == 0 && wouldOpBeTriviallyDead(op) &&
          llvm::all_of(op->getUsers(),
                       [&](Operation *user) { return dead.contains(user); }))
        dead.insert(op);
    });
  return dead;
}

/// Counts the live uses of a foreign op, since a pass may fold it into its
/// users and leave it in place. An op that is no constant counts as 0 or 1.
static size_t countUses(const OpaqueOp &opaque,
                        const DenseSet<Operation *> &dead) {
  size_t count = llvm::count_if(opaque.op->getUsers(), [&](Operation *user) {
    return !dead.contains(user);
  });
  bool isConstant = opaque.op->hasTrait<OpTrait::ConstantLike>() ||
                    StringRef(opaque.name).contains_insensitive("const");
  return isConstant ? count : std::min<size_t>(count, 1);
}

std::string doubtAbout(const Program &before, const Program &after) {
  if (const std::string &doubt =
          before.doubt.empty() ? after.doubt : before.doubt;
      !doubt.empty())
    return "one " + doubt;
  if ((before.usesSubgroups || after.usesSubgroups) &&
      before.subgroupSize != 0 && after.subgroupSize != 0 &&
      before.subgroupSize != after.subgroupSize)
    return "their subgroups have different sizes";
  std::map<std::pair<std::string, size_t>, std::pair<const OpaqueOp *, int>>
      balance;
  for (auto [program, sign] : {std::pair(&before, 1), std::pair(&after, -1)}) {
    DenseSet<Operation *> dead = deadOpsOf(*program);
    for (const OpaqueOp *opaque : program->opaqueOps) {
      // A pass may copy or drop calls, so only a new callee counts: it may
      // replace code of the version before.
      bool isCall = opaque->kind == OpaqueOp::Kind::ExternalCall;
      auto &[example, count] =
          balance[{opaque->signature, opaque->kind == OpaqueOp::Kind::ForeignOp
                                          ? countUses(*opaque, dead)
                                          : 0}];
      if (!isCall || (sign < 0 && !example))
        count += sign;
      example = opaque;
    }
  }
  for (const auto &[signature, entry] : balance)
    if (entry.second != 0)
      return "they do not have the same uses of " + entry.first->name +
             ", whose meaning is not known";
  if (const OpaqueOp *opaque = findOtherOperands(before, after))
    return opaque->name + " has other operands, and its meaning is not known";
  return {};
}

bool mayKnowOfWrites(const Program &before, const Program &after) {
  std::set<StringRef> callees[2];
  for (auto [program, names] : llvm::zip(std::array{&before, &after}, callees))
    for (const OpaqueOp *opaque : program->opaqueOps) {
      if (opaque->mayWriteBuffer && opaque->kind == OpaqueOp::Kind::ForeignOp)
        return true;
      if (opaque->mayWriteBuffer)
        names.insert(opaque->name);
    }
  // A function that took a tensor could not write it, so a callee that takes a
  // buffer in only one version may be known not to write it.
  return callees[0] != callees[1];
}

std::optional<WideRules> wideRulesFor(const Program &before,
                                      const Program &after) {
  FloatOps old(before);
  FloatOps now(after);
  // If the version before is exact, rounding explains no difference from it.
  if (!old.rounds)
    return std::nullopt;
  bool hasSameConversions = old.conversions == now.conversions;
  return WideRules{
      .countsRounding = !hasSameConversions || old.functions != now.functions ||
                        old.hasView || now.hasView ||
                        llvm::any_of(now.constants,
                                     [&](Attribute constant) {
                                       return !old.constants.contains(constant);
                                     }),
      .countsFormulas = !std::ranges::includes(now.functions, old.functions),
      .countsNarrowSums = hasSameConversions,
      .forgivesOverflow = true};
}

} // namespace slicewise::execution
