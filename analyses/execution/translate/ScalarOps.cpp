#include "execution/translate/ScalarOps.h"

#include "execution/translate/Checks.h"
#include "execution/translate/Elements.h"
#include "execution/translate/Floats.h"
#include "execution/translate/ForProof.h"
#include "execution/translate/HostCalls.h"
#include "execution/translate/OpRegistry.h"
#include "execution/translate/Traversal.h"
#include "execution/translate/WideOps.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

static constexpr std::string_view madePoisonByOperands =
    "the operands of this op make it poison";

Scalar breakPromiseIf(Translator &in, Reg condition, const Scalar &value,
                      std::string_view why) {
  Reg isBroken = condition & value.isDefined();
  if (isBroken.is(false))
    return value;
  in.emit.note(RunNote::BrokePromise, isBroken);
  return {value.bits,
          select(isBroken, in.emit.tag(Cell::poison(in.poison(why)).tag),
                 value.tag),
          value.extra};
}

/// An unwritten result keeps the mask of its written bits in its extra word,
/// and is defined once they are all written.
static Scalar withKnownBits(const ScalarCode &code, ArrayRef<Scalar> operands,
                            Scalar result) {
  Reg isUnwritten =
      !result.isDefined() & lessUnsigned(result.tag, Cell::poisonTag);
  if (isUnwritten.is(false) || !result.bits.type().isNative() ||
      !operands[0].bits.type().isNative())
    return result;
  bool hasOneSuspect = llvm::count_if(operands, [](const Scalar &operand) {
                         return !operand.isDefined().is(true);
                       }) == 1;
  Regs known;
  for (const Scalar &operand : operands) {
    Reg mask = resizeUnsigned(operand.extra, operand.bits.type().width);
    bool isSuspect = hasOneSuspect && !operand.isDefined().is(true);
    known.push_back(
        isSuspect ? mask : select(operand.isDefined(), mask.like(-1), mask));
  }
  Reg mask = code.op.rule->knownBits(code, known);
  Reg isComplete = equal(mask, -1);
  result.tag = select(isUnwritten & isComplete, code.emit.tag(0), result.tag);
  if (mask.type().width <= 32)
    result.extra =
        select(isUnwritten & !isComplete, resizeUnsigned(mask, 32), 0);
  return result;
}

static Reg breaksFastMath(const ScalarOp &op, Element type,
                          const Scalar &value) {
  Reg isBroken = value.bits.emitter().truth(false);
  if (type.isFloat() && op.hasFlag(arith::FastMathFlags::nnan))
    isBroken = isNaN(type, value.bits);
  // In a wide run, the extra word has a value that is too large for the type.
  if (type.isFloat() && op.hasFlag(arith::FastMathFlags::ninf))
    isBroken =
        isBroken | (isInfinite(type, value.bits) & equal(value.extra, 0));
  return isBroken;
}

Scalar selectByCondition(Translator &in, Element type, const Scalar &condition,
                         const Scalar &a, const Scalar &b) {
  Scalar chosen = select(condition.bits, a, b);
  chosen.tag = select(condition.isDefined(), chosen.tag, condition.tag);
  chosen.extra = select(condition.isDefined(), chosen.extra, 0);
  return in.program.wideRules ? widenSelect(type, condition, a, b, chosen)
                              : chosen;
}

/// Names the C++ functions that the op's rule calls, for a proof.
static RuntimeModel laneModelOf(const ScalarOp &op) {
  const ScalarFlags &flags = op.flags;
  std::string name = llvm::formatv(
      "{0} {1} {2} {3} {4}", op.rule->name, op.resultNumber, op.result.type(),
      arith::stringifyCmpFPredicate(flags.floatPredicate),
      static_cast<int>(flags.rounding.value_or(llvm::RoundingMode::Invalid)));
  for (Element operand : op.operands)
    name += llvm::formatv(" {0}", operand.type());
  return {ModelKind::LaneFunction, std::move(name)};
}

Scalar apply(Translator &in, const ScalarOp &op, ArrayRef<Scalar> operands) {
  if (op.is<arith::SelectOp>()) {
    Scalar chosen =
        selectByCondition(in, op.result, operands[0], operands[1], operands[2]);
    if (op.result.isFloat())
      noteFastMath(in, op.flags.fastMath, chosen.bits);
    return chosen;
  }
  Reg tag = in.emit.tag(0);
  ScalarCode code{in.emit, op, {}, {}, in.emit.truth(false)};
  for (const Scalar &operand : operands) {
    tag = maxUnsigned(tag, operand.tag);
    code.operands.push_back(operand.bits);
  }
  code.isDefined = lessUnsigned(tag, Cell::unwrittenTag);
  llvm::SaveAndRestore model(in.emit.laneModel, in.program.isForProof
                                                    ? laneModelOf(op)
                                                    : RuntimeModel());
  Reg bits = op.rule->compute(code);
  if (op.flags.isDisjoint)
    code.poisonIf(unequal(code[0] & code[1], 0));
  if (bits.isNull()) {
    in.lack();
    return Scalar::of(in.emit, op.result, {});
  }
  if (op.result.width() > 1 && op.result.width() <= 32) {
    in.program.clearsBits |= op.is<arith::AndIOp>();
    in.program.setsBits |= op.is<arith::OrIOp>();
  }
  // An op that gives its operand back must not clear the operand's flags.
  if (arith::FastMathFlags flags = withoutPromises(op.flags.fastMath);
      (op.result.isFloat() || op.operand().isFloat()) &&
      (bits != code[0] || flags != arith::FastMathFlags::none))
    noteFastMath(in, flags, bits);
  Scalar result = Scalar::withTag(bits, tag);
  if (in.program.wideRules && (op.operand().isFloat() || op.result.isFloat()))
    result = widen(in, code, operands);
  Reg isPoison = code.isPoison | breaksFastMath(op, op.result, result);
  for (auto [type, operand] : llvm::zip(op.operands, operands))
    isPoison = isPoison | breaksFastMath(op, type, operand);
  result = breakPromiseIf(in, isPoison, result, madePoisonByOperands);
  return op.rule->knownBits ? withKnownBits(code, operands, result) : result;
}

Scalar applyNamed(Translator &in, StringRef name, Element operand,
                  Element result, ArrayRef<Scalar> operands) {
  return apply(in,
               {OpRegistry::get().scalarRuleOf(name),
                SmallVector<Element, 3>(operands.size(), operand), result},
               operands);
}

/// Gives an unranked tensor one dimension.
static View flattened(Translator &in, const View &view, const View &first) {
  return callHost(
      in, {view, first}, {},
      RankedTensorType::get(ShapedType::kDynamic, view.element.type()),
      [name = view.source, other = first.source](HostCall &call) {
        const Shaped &value = call.views[0];
        requireSameShape(call.machine, name, value.sizes, other,
                         call.views[1].sizes);
        call.results.push_back(value.reshaped(value.count()));
      })[0];
}

static void translateShapedElementwise(Operation *op, ArrayRef<ScalarOp> parts,
                                       Translator &in) {
  // The condition of a select applies to all lanes of an element.
  Indices lanes = laneSizesOf(op->getResult(0).getType());
  auto viewOf = [&](Value operand) {
    View view = in.view(operand);
    if (laneSizesOf(operand.getType()).empty()) {
      view.sizes.append(in.emit.indices(lanes));
      view.strides.resize(view.rank(), in.emit.index(0));
    }
    return view;
  };
  View first = viewOf(op->getOperand(0));
  bool isUnranked =
      llvm::any_of(llvm::concat<Type>(SmallVector<Type>(op->getOperandTypes()),
                                      SmallVector<Type>(op->getResultTypes())),
                   llvm::IsaPred<UnrankedTensorType>);
  if (isUnranked && !lanes.empty())
    return in.lack("on unranked tensors of this element type");
  Mapping mapping;
  for (Value operand : op->getOperands()) {
    View view = viewOf(operand);
    // The exponent of `llvm.intr.powi` is one scalar for all lanes.
    if (!isShaped(operand.getType())) {
      mapping.inputs.push_back(view.broadcast(mapping.inputs[0].sizes));
      continue;
    }
    if (isUnranked)
      view = flattened(in, view, first);
    else
      checkSameShape(in, view, first.source, first.sizes);
    // In one dimension, all lanes can be used whatever the shape.
    if (isSmallVector(operand.getType()))
      view = reshaped(in, view, productOf(in.emit, view.sizes));
    mapping.inputs.push_back(view);
  }
  mapping.sizes = mapping.inputs[0].sizes;
  for (Type type : fieldTypesOf(op->getResultTypes()))
    mapping.outputs.push_back(
        reshaped(in, allocate(in, type, mapping.sizes), mapping.sizes));
  mapOver(in, mapping, [&](const Point &point) {
    return llvm::map_to_vector<3>(parts, [&](const ScalarOp &part) {
      return apply(in, part, point.inputs);
    });
  });
  Views results;
  for (auto [type, output] :
       llvm::zip(fieldTypesOf(op->getResultTypes()), mapping.outputs))
    results.push_back(isUnranked
                          ? callHost(in, {output, first}, {}, type,
                                     [type = type](HostCall &call) {
                                       checkType(call.results.emplace_back(
                                                     call.views[0].reshaped(
                                                         call.views[1].sizes)),
                                                 type);
                                     })[0]
                          : reshaped(in, output, first.sizes));
  in.defineFields(op->getResults(), results);
}

void translateElementwise(Operation *op, Translator &in) {
  SmallVector<ScalarOp, 1> parts;
  SmallVector<Type> types = fieldTypesOf(op->getResultTypes());
  for (auto [number, type] : llvm::enumerate(types))
    parts.push_back({OpRegistry::get().scalarRuleOf(op),
                     llvm::to_vector_of<Element, 3>(op->getOperandTypes()),
                     Element(type), op, static_cast<unsigned>(number),
                     ScalarFlags::of(op)});
  if (isa<BaseMemRefType>(types[0]))
    return in.lack("on buffers");
  if (isShaped(types[0]))
    return translateShapedElementwise(op, parts, in);
  Scalars operands;
  for (Value operand : op->getOperands())
    operands.push_back(in.scalar(operand));
  Fields results;
  for (auto [type, part] : llvm::zip(types, parts))
    results.push_back(in.fieldOf(type, apply(in, part, operands)));
  in.defineFields(op->getResults(), results);
}

static bool hasOnlyPositiveConstantDivisors(AffineMap map) {
  auto isHarmless = [](AffineExpr part) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(part);
    if (!binary || binary.getKind() == AffineExprKind::Add ||
        binary.getKind() == AffineExprKind::Mul)
      return WalkResult::advance();
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    return divisor && divisor.getValue() > 0 ? WalkResult::advance()
                                             : WalkResult::interrupt();
  };
  return llvm::none_of(map.getResults(), [&](AffineExpr result) {
    return result.walk(isHarmless).wasInterrupted();
  });
}

bool canRunOnLanes(Block &block) {
  return llvm::all_of(block.without_terminator(), [](Operation &op) {
    auto isNoNumber = [](Type type) {
      return isShaped(type) || hasFields(type) || isPointer(type);
    };
    if (isMarker(&op))
      return true;
    if (!op.isRegistered() || llvm::any_of(op.getOperandTypes(), isNoNumber) ||
        llvm::any_of(op.getResultTypes(), isNoNumber))
      return false;
    if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
      return hasOnlyPositiveConstantDivisors(apply.getMap());
    const ScalarRule *rule =
        OpRegistry::get().scalarRuleOf(op.getName().getStringRef());
    if (!rule)
      return isa<arith::ConstantOp, index::ConstantOp, linalg::IndexOp>(op);
    APInt divisor;
    return rule->kind == ScalarRule::Kind::Division
               ? matchPattern(op.getOperand(1), m_ConstantInt(&divisor)) &&
                     !divisor.isZero() && !divisor.isAllOnes()
               : rule->kind != ScalarRule::Kind::MayFault;
  });
}

static StringRef opNameOf(arith::AtomicRMWKind kind, bool isFloat) {
  using enum arith::AtomicRMWKind;
  using namespace arith;
  static const std::map<AtomicRMWKind, StringRef> onFloats = {
      {addf, AddFOp::getOperationName()},
      {mulf, MulFOp::getOperationName()},
      {maximumf, MaximumFOp::getOperationName()},
      {minimumf, MinimumFOp::getOperationName()},
      {maxnumf, MaxNumFOp::getOperationName()},
      {minnumf, MinNumFOp::getOperationName()}};
  static const std::map<AtomicRMWKind, StringRef> onIntegers = {
      {addi, AddIOp::getOperationName()},  {muli, MulIOp::getOperationName()},
      {andi, AndIOp::getOperationName()},  {ori, OrIOp::getOperationName()},
      {xori, XOrIOp::getOperationName()},  {maxs, MaxSIOp::getOperationName()},
      {maxu, MaxUIOp::getOperationName()}, {mins, MinSIOp::getOperationName()},
      {minu, MinUIOp::getOperationName()}};
  const auto &names = isFloat ? onFloats : onIntegers;
  auto known = names.find(kind);
  return known == names.end() ? "" : known->second;
}

Combiner::Combiner(arith::AtomicRMWKind kind, Element element,
                   Operation *reduction)
    : kind(kind), isAssignment(kind == arith::AtomicRMWKind::assign),
      op{.rule = element.isFloat() || element.isInteger()
                     ? OpRegistry::get().scalarRuleOf(
                           opNameOf(kind, element.isFloat()))
                     : nullptr,
         .operands = {element, element},
         .result = element,
         .flags = ScalarFlags::of(reduction)} {}

std::optional<Cell> Combiner::neutral() const {
  if (!op.rule)
    return std::nullopt;
  Element element = op.result;
  bool ignoresNaN = op.is<arith::MaxNumFOp, arith::MinNumFOp>();
  // Without infinities, no value is beyond the largest one.
  if ((ignoresNaN || op.is<arith::MaximumFOp, arith::MinimumFOp>()) &&
      !APFloat::semanticsHasInf(element.semantics()) &&
      !(ignoresNaN && APFloat::semanticsHasNaN(element.semantics())))
    return Cell{element.fromDouble(
        (op.is<arith::MaximumFOp, arith::MaxNumFOp>() ? -1 : 1) *
        APFloat::getLargest(element.semantics()).convertToDouble())};
  OpBuilder builder(element.type().getContext());
  Type type = element.isFloat() ? element.type()
                                : builder.getIntegerType(element.width());
  Attribute neutral =
      arith::getIdentityValueAttr(kind, type, builder, builder.getUnknownLoc());
  return neutral ? std::optional(Cell{*element.fromAttribute(neutral)})
                 : std::nullopt;
}

} // namespace slicewise::execution
