#include "execution/debug/Expression.h"

#include "execution/debug/ExpressionParser.h"
#include "execution/runtime/GpuLaunch.h"
#include "execution/runtime/Layout.h"
#include "execution/translate/Global.h"

using namespace mlir;

namespace slicewise::execution {

using Operand = Expression::Operand;
using Relation = Expression::Relation;

llvm::Expected<Expression> Expression::parse(StringRef text, Operation *place,
                                             const Program &program) {
  Expression expression;
  expression.context = place->getContext();
  if (llvm::Error error = parseComparisons(text, place, program)
                              .moveInto(expression.alternatives))
    return error;
  return expression;
}

static llvm::Error checkIsNumber(const Operand &operand) {
  for (const Operand &subscript : operand.subscripts)
    if (llvm::Error error = checkIsNumber(subscript))
      return error;
  if (!operand.value)
    return llvm::Error::success();
  Type type = operand.value.getType();
  if (!Element(type).isForeign() &&
      (isUnranked(type) || sizesOf(type).size() == operand.subscripts.size()))
    return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("{0} is {1}, and only one number can be compared{2}",
                    operand.name, type,
                    Element(type).isForeign()
                        ? ""
                        : ", so it needs one subscript for each dimension")
          .str());
}

llvm::Error Expression::checkCondition() const {
  for (const std::vector<Comparison> &all : alternatives)
    for (const Comparison &comparison : all)
      for (const Operand *side : {&comparison.left, &comparison.right})
        if (llvm::Error error = checkIsNumber(*side))
          return error;
  return llvm::Error::success();
}

/// It is `noIndex` unless the operand is the index of a loop that the code has.
static RegId loopIndexIn(const Operand &operand, const Function &function,
                         const Program &program) {
  auto indices = program.probes->loopIndices.lookup({&function, operand.loops});
  return operand.dim < indices.size() ? indices[operand.dim] : noIndex;
}

static Datum scalarDatum(Type type, uint64_t bits) {
  return {type, Shaped::splat({}, Element(type).bytes(), {bits})};
}

static bool isUnsigned(Element element) {
  return element.width() == 1 || element.type().isUnsignedInteger();
}

namespace {

/// A number, with the type of its value. A literal has none.
struct Number {
  long double value;
  std::optional<Element> type;
};

class Evaluator {
public:
  explicit Evaluator(const CallState &call)
      : call(call), machine(call.frame.machine) {}

  llvm::Expected<Datum> datumOf(const Operand &operand) const {
    std::optional<Datum> datum = wholeOf(operand);
    if (!datum)
      return llvm::createStringError(operand.name + " has no value here");
    for (const Operand &subscript : operand.subscripts) {
      std::optional<Number> index = numberOf(subscript);
      if (std::string_view obstacle = datum->obstacle(); !obstacle.empty())
        return llvm::createStringError(operand.name + ": " +
                                       std::string(obstacle));
      if (datum->value.rank() == 0)
        return llvm::createStringError(operand.name +
                                       " has too many subscripts");
      int64_t size = datum->value.sizes.front();
      if (!index || index->value < 0 || index->value >= size ||
          index->value != std::floor(index->value))
        return llvm::createStringError(
            llvm::formatv("the subscript {0} of {1} is no index below {2}",
                          subscript.name, operand.name, size)
                .str());
      datum = datum->part(static_cast<int64_t>(index->value));
    }
    return std::move(*datum);
  }

  bool holds(const Expression::Comparison &comparison) const {
    std::optional<Number> left = numberOf(comparison.left);
    std::optional<Number> right = numberOf(comparison.right);
    if (!left || !right)
      return false;
    long double a = roundedLike(*left, *right);
    long double b = roundedLike(*right, *left);
    std::array results{a == b, a != b, a <= b, a >= b, (a < b), (a > b)};
    return results[llvm::to_underlying(
        comparison.relation.value_or(Relation::Unequal))];
  }

private:
  /// 0.1 has to equal the f32 that is shown as 0.1.
  static long double roundedLike(const Number &number, const Number &other) {
    return !number.type && other.type && other.type->isFloat()
               ? other.type->toDouble(
                     other.type->fromDouble(static_cast<double>(number.value)))
               : number.value;
  }

  std::optional<Datum> wholeOf(const Operand &operand) const {
    MLIRContext *context = machine.program.entryOp().getContext();
    switch (operand.kind) {
    case Operand::Kind::Number:
      return scalarDatum(
          Float64Type::get(context),
          std::bit_cast<uint64_t>(static_cast<double>(operand.number)));
    case Operand::Kind::Value:
      return readValue(call, operand.value);
    case Operand::Kind::Global: {
      auto buffer = machine.globals.find(operand.name.substr(1));
      std::optional<Global> global =
          Global::named(operand.name.substr(1), machine.program);
      if (buffer == machine.globals.end() || !global)
        return std::nullopt;
      return Datum{global->type, buffer->second};
    }
    case Operand::Kind::LoopIndex:
      if (RegId reg = loopIndexIn(operand, call.function, machine.program);
          reg != noIndex)
        return scalarDatum(IndexType::get(context), call.wordOf(reg));
      return std::nullopt;
    case Operand::Kind::GpuId:
      if (const GpuLaunch *launch = machine.launch)
        return scalarDatum(IndexType::get(context),
                           operand.dim < 3
                               ? idsOf(launch->threadNumber(),
                                       launch->sizes.block)[operand.dim]
                               : idsOf(launch->blockNumber(),
                                       launch->sizes.grid)[operand.dim - 3]);
      return std::nullopt;
    }
    llvm_unreachable("there is no other kind");
  }

  std::optional<Number> numberOf(const Operand &operand) const {
    if (operand.kind == Operand::Kind::Number)
      return Number{operand.number};
    std::optional<Datum> datum = llvm::expectedToOptional(datumOf(operand));
    std::optional<Cell> cell = datum ? datum->cell() : std::nullopt;
    if (!cell || !cell->isDefined())
      return std::nullopt;
    Element type(datum->type);
    if (type.isForeign())
      return std::nullopt;
    if (type.isFloat())
      return Number{type.toDouble(cell->bits), type};
    APInt whole = type.toInt(cell->bits);
    if (type.isWide())
      return Number{whole.roundToDouble(!isUnsigned(type)), type};
    return Number{isUnsigned(type)
                      ? static_cast<long double>(whole.getZExtValue())
                      : static_cast<long double>(whole.getSExtValue()),
                  type};
  }

  const CallState &call;
  const Machine &machine;
};

} // namespace

bool Expression::holds(const CallState &call) const {
  Evaluator evaluator(call);
  return llvm::any_of(alternatives, [&](const std::vector<Comparison> &all) {
    return llvm::all_of(
        all, [&](const Comparison &each) { return evaluator.holds(each); });
  });
}

llvm::Expected<Datum> Expression::evaluate(const CallState &call) const {
  const Comparison &first = alternatives.front().front();
  if (alternatives.size() == 1 && alternatives.front().size() == 1 &&
      !first.relation)
    return Evaluator(call).datumOf(first.left);
  if (llvm::Error error = checkCondition())
    return error;
  return scalarDatum(IntegerType::get(context, 1), holds(call) ? 1 : 0);
}

namespace {
/// A scalar that compiled code can compare.
struct ScalarRegisters {
  Element type;
  RegId bits;
  RegId tag = noIndex;
};
} // namespace

static std::optional<ScalarRegisters> registersOf(const Operand &operand,
                                                  const Function &function,
                                                  const Program &program) {
  if (RegId index = loopIndexIn(operand, function, program);
      index != noIndex && operand.subscripts.empty())
    return ScalarRegisters{Element(IndexType::get(operand.loops->getContext())),
                           index};
  const ValuePlace *place =
      operand.value ? program.probes->placeOf(function, operand.value)
                    : nullptr;
  if (!place || !operand.subscripts.empty() ||
      !operand.value.getType().isIntOrIndexOrFloat())
    return std::nullopt;
  Element type(operand.value.getType());
  const auto &[bits, tag, extra] = place->front().cells.front();
  RegType held = function.registers[bits.reg].type;
  if (held.lanes != 1 || function.registers[tag.reg].type.lanes != 1 ||
      !held.isNative() || held.isFloat() != type.isFloat() ||
      held.width != type.width())
    return std::nullopt;
  return ScalarRegisters{type, bits.reg, tag.reg};
}

/// Gives nothing for a number that no integer of the type equals.
static std::optional<uint64_t> bitsOfLiteral(long double number, Element type) {
  if (type.isFloat())
    return type.fromDouble(static_cast<double>(number));
  long double end = std::ldexp(1.0L, static_cast<int>(type.width()) -
                                         (isUnsigned(type) ? 0 : 1));
  if (number != std::floor(number) || number >= end ||
      number < (isUnsigned(type) ? 0 : -end))
    return std::nullopt;
  return number < 0 ? type.fromSigned(static_cast<int64_t>(number))
                    : static_cast<uint64_t>(number);
}

/// Returns false, and adds no test, if compiled code cannot make the
/// comparison.
static bool addTests(const Expression::Comparison &comparison,
                     const Function &function, const Program &program,
                     std::vector<Guard::Test> &tests) {
  using enum llvm::CmpInst::Predicate;
  bool isSwapped = comparison.left.kind == Operand::Kind::Number;
  const Operand &other = isSwapped ? comparison.left : comparison.right;
  auto left = registersOf(isSwapped ? comparison.right : comparison.left,
                          function, program);
  if (!left)
    return false;
  auto right = registersOf(other, function, program);
  std::optional<uint64_t> constant;
  if (other.kind == Operand::Kind::Number)
    constant = bitsOfLiteral(other.number, left->type);
  if (!constant && (!right || right->type.type() != left->type.type()))
    return false;
  constexpr std::array onFloats{FCMP_OEQ, FCMP_UNE, FCMP_OLE,
                                FCMP_OGE, FCMP_OLT, FCMP_OGT};
  constexpr std::array onUnsigned{ICMP_EQ,  ICMP_NE,  ICMP_ULE,
                                  ICMP_UGE, ICMP_ULT, ICMP_UGT};
  constexpr std::array onSigned{ICMP_EQ,  ICMP_NE,  ICMP_SLE,
                                ICMP_SGE, ICMP_SLT, ICMP_SGT};
  llvm::CmpInst::Predicate predicate =
      (left->type.isFloat()     ? onFloats
       : isUnsigned(left->type) ? onUnsigned
                                : onSigned)[llvm::to_underlying(
          comparison.relation.value_or(Relation::Unequal))];
  tests.push_back(
      {isSwapped ? llvm::CmpInst::getSwappedPredicate(predicate) : predicate,
       left->bits, right ? right->bits : noIndex, constant.value_or(0)});
  for (const auto &side : {left, right})
    if (side && side->tag != noIndex)
      tests.push_back({ICMP_ULT, side->tag, noIndex, Cell::unwrittenTag});
  return true;
}

Guard Expression::guardIn(const Function &function, const Program &program,
                          int64_t *hitsToSkip) const {
  Guard guard{.hitsToSkip = hitsToSkip};
  for (const std::vector<Comparison> &all : alternatives) {
    std::vector<Guard::Test> &tests = guard.alternatives.emplace_back();
    for (const Comparison &comparison : all)
      if (!addTests(comparison, function, program, tests))
        guard.hitsToSkip = nullptr;
  }
  return guard;
}

} // namespace slicewise::execution
