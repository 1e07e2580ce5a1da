// The complex dialect. A complex number is kept as a vector of its two parts.
// Sums and products are made of arith's ops on those, and the runtime computes
// the other functions; see ComplexFunctions.h.

#include "execution/core/LaneFunctions.h"
#include "execution/dialects/Dialects.h"
#include "execution/translate/Floats.h"
#include "execution/translate/WideOps.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {
namespace {

/// Emits code on the parts of the current op's operands, with the op's flags.
class ComplexCode {
public:
  explicit ComplexCode(Translator &in)
      : in(in), op(in.emit.op), part(op->getOperand(0).getType()),
        flags(ScalarFlags::of(op).fastMath) {}

  /// Gives the real and the imaginary part.
  Scalars operand(unsigned number) const {
    View view = in.view(op->getOperand(number));
    return {loadAt(in, view, view.offset),
            loadAt(in, view, view.addressOf(in.emit.index(1)))};
  }

  /// A result that is a real number takes the first.
  void define(ArrayRef<Scalar> parts) const {
    Value result = op->getResult(0);
    if (!isa<ComplexType>(result.getType()))
      return in.define(result, parts[0]);
    View view = View::inRegisters(in.emit, Element(result.getType()), 2);
    for (auto [lane, value] : llvm::enumerate(parts))
      storeAt(in, view, in.emit.index(lane), value);
    in.define(result, view);
  }

  template <typename ArithOp, typename... Operands>
  Scalar compute(const Operands &...operands) const {
    return apply(
        in,
        {.rule = OpRegistry::get().scalarRuleOf(ArithOp::getOperationName()),
         .operands = SmallVector<Element, 3>(sizeof...(operands), part),
         .result = part,
         .op = op,
         .flags = {.fastMath = flags}},
        {operands...});
  }

  /// Makes the value poison if it breaks the promise of `nnan` or `ninf`.
  Scalar promised(const Scalar &value) const {
    static const ScalarRule identity{[](ScalarCode &code) { return code[0]; }};
    arith::FastMathFlags promises =
        flags & (arith::FastMathFlags::nnan | arith::FastMathFlags::ninf);
    if (promises == arith::FastMathFlags::none)
      return value;
    return apply(in, {&identity, {part}, part, op, 0, {promises}}, value);
  }

  void defineAs(ComplexFunction function) const {
    if (part.isWide())
      return in.lack("of this type");
    Scalars parts;
    SmallVector<Element> types;
    for (auto [number, type] : llvm::enumerate(op->getOperandTypes())) {
      bool isComplex = isa<ComplexType>(type);
      for (const Scalar &value : isComplex ? operand(number) : exponent()) {
        parts.push_back(isComplex ? promised(value) : value);
        types.push_back(isComplex ? part : doubleElement());
      }
    }
    Scalars result =
        in.program.wideRules
            ? widenComplex(function, parts, types,
                           bitEnumContainsAny(flags, arith::FastMathFlags::afn))
            : callFunction(function, parts, types);
    for (const Scalar &value : result)
      noteFastMath(in, withoutPromises(flags), value.bits);
    define({promised(result[0]), promised(result[1])});
  }

  Translator &in;
  Operation *op;
  Element part;

private:
  Element doubleElement() const {
    return Element(Float64Type::get(op->getContext()));
  }

  /// Gives the integer operand of `powi` as a complex number of two doubles.
  Scalars exponent() const {
    Value integer = op->getOperand(1);
    ScalarOp conversion{
        OpRegistry::get().scalarRuleOf(arith::SIToFPOp::getOperationName()),
        {Element(integer.getType())},
        doubleElement()};
    return {apply(in, conversion, in.scalar(integer)),
            Scalar::of(in.emit, doubleElement(), {})};
  }

  Scalars callFunction(ComplexFunction function, ArrayRef<Scalar> parts,
                       ArrayRef<Element> types) const {
    RegType real = RegType::real(64);
    Regs doubles(4, in.emit.real(real, 0));
    Reg tag = in.emit.tag(0);
    for (auto [reg, value, type] : llvm::zip(doubles, parts, types)) {
      reg = toDouble(type, value.bits);
      tag = maxUnsigned(tag, value.tag);
    }
    llvm::SaveAndRestore model(
        in.emit.laneModel,
        {RuntimeModel::Kind::LaneFunction,
         llvm::formatv("complex {0} {1}", llvm::to_underlying(function),
                       part.type())});
    Regs result = callOnEachLane(
        doubles, {real, real}, function == ComplexFunction::Div ? 100 : 1000,
        [function](LaneOperands words, LaneResults out) {
          auto at = [&](size_t index) -> long double {
            return std::bit_cast<double>(words[index]);
          };
          LongComplex value =
              computeComplex(function, {at(0), at(1)}, {at(2), at(3)});
          out[0] = std::bit_cast<uint64_t>(static_cast<double>(value.real()));
          out[1] = std::bit_cast<uint64_t>(static_cast<double>(value.imag()));
        });
    return {Scalar::withTag(fromReal(part, result[0]), tag),
            Scalar::withTag(fromReal(part, result[1]), tag)};
  }

  arith::FastMathFlags flags;
};

struct NamedComplexFunction {
  StringRef op;
  /// The C library's function of doubles, if it has one.
  StringRef libraryName;
  ComplexFunction function;
};

} // namespace

static constexpr NamedComplexFunction complexFunctions[] = {
    {"abs", "cabs", ComplexFunction::Abs},
    {"angle", "carg", ComplexFunction::Angle},
    {"atan2", "", ComplexFunction::Atan2},
    {"cos", "ccos", ComplexFunction::Cos},
    {"div", "", ComplexFunction::Div},
    {"exp", "cexp", ComplexFunction::Exp},
    {"expm1", "", ComplexFunction::Expm1},
    {"log", "clog", ComplexFunction::Log},
    {"log1p", "", ComplexFunction::Log1p},
    {"pow", "cpow", ComplexFunction::Pow},
    {"powi", "", ComplexFunction::Pow},
    {"rsqrt", "", ComplexFunction::Rsqrt},
    {"sign", "", ComplexFunction::Sign},
    {"sin", "csin", ComplexFunction::Sin},
    {"sqrt", "csqrt", ComplexFunction::Sqrt},
    {"tan", "ctan", ComplexFunction::Tan},
    {"tanh", "ctanh", ComplexFunction::Tanh}};

static std::optional<ComplexFunction> complexFunctionOf(Operation *op) {
  if (op->isRegistered() && isa<complex::ComplexDialect>(op->getDialect()))
    for (const NamedComplexFunction &known : complexFunctions)
      if (known.op == op->getName().stripDialect())
        return known.function;
  return std::nullopt;
}

static void translate(complex::CreateOp op, Translator &in) {
  ComplexCode(in).define(
      {in.scalar(op.getReal()), in.scalar(op.getImaginary())});
}

template <typename Op>
  requires llvm::is_one_of<Op, complex::ReOp, complex::ImOp>::value
static void translate(Op, Translator &in) {
  ComplexCode code(in);
  code.define(code.promised(
      code.operand(0)[std::is_same_v<Op, complex::ImOp> ? 1 : 0]));
}

template <typename Op>
  requires llvm::is_one_of<Op, complex::AddOp, complex::SubOp>::value
static void translate(Op, Translator &in) {
  using PartOp = std::conditional_t<std::is_same_v<Op, complex::AddOp>,
                                    arith::AddFOp, arith::SubFOp>;
  ComplexCode code(in);
  Scalars a = code.operand(0);
  Scalars b = code.operand(1);
  code.define(
      {code.compute<PartOp>(a[0], b[0]), code.compute<PartOp>(a[1], b[1])});
}

static void translate(complex::NegOp, Translator &in) {
  ComplexCode code(in);
  Scalars a = code.operand(0);
  code.define(
      {code.compute<arith::NegFOp>(a[0]), code.compute<arith::NegFOp>(a[1])});
}

static void defineConjugate(const ComplexCode &code) {
  Scalars a = code.operand(0);
  code.define({code.promised(a[0]), code.compute<arith::NegFOp>(a[1])});
}

static void translate(complex::ConjOp, Translator &in) {
  defineConjugate(ComplexCode(in));
}

static void translate(complex::MulOp, Translator &in) {
  ComplexCode code(in);
  Scalars a = code.operand(0);
  Scalars b = code.operand(1);
  Scalars terms;
  for (const Scalar &left : a)
    for (const Scalar &right : b)
      terms.push_back(code.compute<arith::MulFOp>(left, right));
  Scalars product{code.compute<arith::SubFOp>(terms[0], terms[3]),
                  code.compute<arith::AddFOp>(terms[2], terms[1])};
  // C recovers an infinite product where this formula gives NaN, and the
  // dialect does not say which is meant.
  if (in.program.wideRules) {
    Reg isOpen =
        isNaN(code.part, product[0].bits) | isNaN(code.part, product[1].bits);
    for (Scalar &value : product)
      value.tag = select(
          isOpen, maxUnsigned(value.tag, Cell::estimate(0, HUGE_VAL).tag),
          value.tag);
  }
  code.define(product);
}

template <typename Op>
  requires llvm::is_one_of<Op, complex::EqualOp, complex::NotEqualOp>::value
static void translate(Op op, Translator &in) {
  static const ScalarRule equality{[](ScalarCode &code) {
    return floatEqual(code.op.operand(), code[0], code[1]);
  }};
  ComplexCode code(in);
  Scalar same = Scalar::of(in.emit.truth(true));
  for (auto [a, b] : llvm::zip(code.operand(0), code.operand(1))) {
    Scalar one = apply(
        in, {&equality, {code.part, code.part}, Element(op.getType())}, {a, b});
    same =
        Scalar::withTag(same.bits & one.bits, maxUnsigned(same.tag, one.tag));
  }
  if (std::is_same_v<Op, complex::NotEqualOp>)
    same.bits = !same.bits;
  code.define(same);
}

/// The real part has the low bits, as in memory.
static Reg joinComplexBits(ScalarCode &code) {
  Element part = code.op.operand();
  auto widened = [&](Reg bits) {
    noteIfComputedNaN(part, bits);
    return resizeUnsigned(patternOf(bits), 2 * part.width());
  };
  Reg low = widened(code[0]);
  return fromPattern(code.op.result, low | (widened(code[1]) << part.width()));
}

static Reg splitComplexBits(ScalarCode &code) {
  Element part = code.op.result;
  noteIfComputedNaN(code.op.operand(), code[0]);
  int64_t shift = int64_t{code.op.resultNumber} * part.width();
  return fromPattern(part,
                     resizeUnsigned(patternOf(code[0]) >> shift, part.width()));
}

static void translate(complex::BitcastOp op, Translator &in) {
  static const ScalarRule join{joinComplexBits, ScalarRule::Kind::Conversion};
  static const ScalarRule split{splitComplexBits, ScalarRule::Kind::Conversion};
  Value source = op.getOperand();
  if (source.getType() == op.getType())
    return in.define(op, in.take(source));
  ComplexCode code(in);
  Element from(source.getType());
  Element to(op.getType());
  if (from.isComplexPart())
    return code.define(apply(in, {&join, {from, from}, to}, code.operand(0)));
  auto half = [&](unsigned number) {
    return apply(in, {&split, {from}, to, nullptr, number}, in.scalar(source));
  };
  code.define({half(0), half(1)});
}

bool translateComplexCall(Operation *call, Translator &in) {
  if (call->getNumOperands() == 0 || call->getNumResults() != 1 ||
      !llvm::all_equal(call->getOperandTypes()))
    return false;
  auto type = dyn_cast<ComplexType>(call->getOperand(0).getType());
  StringRef name = calleeNameOf(call);
  if (!type || !(type.getElementType().isF64() ||
                 (type.getElementType().isF32() && name.consume_back("f"))))
    return false;
  bool isReal = name == "cabs" || name == "carg";
  if (name.empty() || call->getNumOperands() != (name == "cpow" ? 2 : 1) ||
      call->getResult(0).getType() != (isReal ? type.getElementType() : type))
    return false;
  const auto *known = std::ranges::find(complexFunctions, name,
                                        &NamedComplexFunction::libraryName);
  if (known != std::end(complexFunctions))
    ComplexCode(in).defineAs(known->function);
  else if (name == "conj")
    defineConjugate(ComplexCode(in));
  else
    return false;
  return true;
}

void addComplex(OpRegistry &registry) {
  using namespace complex;
  registry.addDialect("complex", {"fastmath", "value"});
  registry.add<AddOp, BitcastOp, ConjOp, CreateOp, EqualOp, ImOp, MulOp, NegOp,
               NotEqualOp, ReOp, SubOp>();
  registry.addFallback(
      [](Operation *op) { return complexFunctionOf(op).has_value(); },
      [](Operation *op, Translator &in) {
        ComplexCode(in).defineAs(*complexFunctionOf(op));
      });
}

} // namespace slicewise::execution
