// Each encoding of each primitive, against the code that the stepper runs.

#include "execution/smt/Encoder.h"
#include "../../tools/Random.h"
#include "execution/runtime/WideIntegers.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <cmath>

using namespace slicewise;
using namespace slicewise::execution;
using llvm::APFloat;
using llvm::APInt;

namespace {

using Values = std::vector<APInt>;
using Build = std::function<Reg(RegSpan)>;

/// Returns on how many of the rows the encoding allows only the stepper's
/// result. It must allow that result on all of them.
size_t countExactRows(Encoding encoding, llvm::ArrayRef<RegType> types,
                      const Build &build, llvm::ArrayRef<Values> rows) {
  static z3::context context;
  Terms terms(INT32_MAX);
  // The first symbols round to whole numbers, each in the mode of its number.
  for (uint32_t mode = 0; mode < 5; ++mode)
    terms.add({TermSymbol::Kind::RoundToWhole, mode});
  Encoder encoder(terms, context, encoding);
  Regs variables;
  z3::expr_vector from(context);
  for (RegType type : types)
    from.push_back(
        encoder.encode(variables.emplace_back(terms.variable(type))));
  Reg term = build(variables);
  from.push_back(encoder.encode(terms.variable(term.type())));
  z3::expr isOther = encoder.encode(term) != from.back();
  // A proof sees the circuits that Z3 makes of floats, and not how it folds
  // them.
  if (encoding.hasExactFloats) {
    z3::goal goal(context);
    goal.add(isOther);
    isOther = (z3::tactic(context, "simplify") &
               z3::tactic(context, "fpa2bv"))(goal)[0]
                  .as_expr();
  }
  z3::expr lemmas = encoder.takeLemmas();
  size_t exactCount = 0;
  for (const Values &row : rows) {
    Regs constants;
    z3::expr_vector to(context);
    std::string operands;
    for (auto [type, value] : llvm::zip_equal(types, row)) {
      to.push_back(encoder.encode(
          constants.emplace_back(terms.emit.constant(type, bitsOf(value)))));
      operands += " 0x" + llvm::toString(value, 16, /*Signed=*/false);
    }
    // The emitter folds constants with the stepper's code.
    to.push_back(encoder.encode(build(constants)));
    z3::expr isWrong = isOther.substitute(from, to).simplify();
    if (isWrong.is_false()) {
      ++exactCount;
      continue;
    }
    z3::solver solver(context, z3::solver::simple());
    solver.add(!isWrong && lemmas.substitute(from, to));
    EXPECT_TRUE(!encoding.hasExactFloats && solver.check() == z3::sat)
        << "for" << operands;
  }
  return exactCount;
}

/// Gives all values of a narrow type, and the hard ones of a wide type.
Values integersOf(unsigned width, Random &random) {
  Values values;
  if (width <= 4) {
    for (uint64_t value = 0; value < 1U << width; ++value)
      values.emplace_back(width, value);
    return values;
  }
  for (int64_t small : {0, 1, 2, 3, -1, -2, -8, 7})
    values.emplace_back(width, small, /*isSigned=*/true);
  APInt half = APInt::getOneBitSet(width, width / 2);
  values.insert(values.end(), {APInt::getSignedMinValue(width),
                               APInt::getSignedMaxValue(width), half, half - 1,
                               APInt(width, width), APInt(width, width - 1)});
  for (int count = 0; count < 2; ++count)
    values.push_back(APInt(64, random.between(INT64_MIN, INT64_MAX))
                         .sextOrTrunc(width)
                         .rotl(width / 3));
  return values;
}

Values floatsOf(const llvm::fltSemantics &format, Random &random) {
  Values values;
  for (double value : {0.0,
                       0.3,
                       0.5,
                       0.7,
                       1.0,
                       1.5,
                       0x1.fffffffffffffp-2,
                       0x1.0000000000001p51,
                       0x1.0000000000001p52,
                       2.5,
                       0.1,
                       127.5,
                       128.0,
                       255.9,
                       256.0,
                       65519.0,
                       65520.0,
                       0x1p31,
                       0x1p63,
                       0x1p64,
                       0x1p-25,
                       0x1.8p-24,
                       0x1p-150,
                       0x1.fffffefp127,
                       HUGE_VAL}) {
    APFloat number(value);
    bool losesInfo = false;
    number.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
    values.push_back(number.bitcastToAPInt());
    values.push_back((-number).bitcastToAPInt());
  }
  for (const APFloat &number :
       {APFloat::getSmallest(format), APFloat::getSmallestNormalized(format),
        APFloat::getLargest(format), APFloat::getQNaN(format),
        APFloat::getSNaN(format, /*Negative=*/true)})
    values.push_back(number.bitcastToAPInt());
  for (int count = 0; count < 6; ++count)
    values.push_back(APInt(64, random.between(INT64_MIN, INT64_MAX))
                         .trunc(values[0].getBitWidth()));
  return values;
}

std::vector<Values> singlesOf(const Values &values) {
  std::vector<Values> rows;
  for (const APInt &value : values)
    rows.push_back({value});
  return rows;
}

std::vector<Values> pairsOf(const Values &values) {
  std::vector<Values> rows;
  for (const APInt &a : values)
    for (const APInt &b : values)
      rows.push_back({a, b});
  return rows;
}

constexpr std::array widths{1U, 2U, 3U, 4U, 37U, 64U, 65U};
constexpr std::array allNumbers{Encoding::Numbers::None, Encoding::Numbers::All,
                                Encoding::Numbers::Of64Bits};

auto opcodesBetween(Opcode first, Opcode last) {
  return llvm::map_range(
      llvm::seq_inclusive<int>(llvm::to_underlying(first),
                               llvm::to_underlying(last)),
      [](int number) { return static_cast<Opcode>(number); });
}

std::string nameOf(Opcode opcode, unsigned width,
                   Encoding::Numbers numbers = {}) {
  return "opcode " + std::to_string(llvm::to_underlying(opcode)) + " on " +
         std::to_string(width) + " bits, encoding " +
         std::to_string(llvm::to_underlying(numbers));
}

bool isLinear(Opcode opcode) {
  using enum Opcode;
  return opcode <= Sub || (opcode >= MinS && opcode <= MaxU) ||
         (opcode >= Equal && opcode <= SubOverflowsS);
}

/// An encoding that is not exact takes a query for each row.
std::vector<Values> someOf(const std::vector<Values> &rows, Random &random) {
  std::vector<Values> some;
  while (some.size() < 24)
    some.push_back(rows[random.between(0, std::ssize(rows) - 1)]);
  return some;
}

TEST(Encoder, IntegerPrimitivesOfTwoUnknowns) {
  Random random;
  for (unsigned width : widths) {
    RegType type = RegType::integer(width);
    std::vector<Values> rows = pairsOf(integersOf(width, random));
    for (Opcode opcode : opcodesBetween(Opcode::Add, Opcode::MulOverflowsU))
      for (Encoding::Numbers numbers : llvm::ArrayRef(allNumbers).drop_back()) {
        SCOPED_TRACE(nameOf(opcode, width, numbers));
        bool isExact = numbers == Encoding::Numbers::None || isLinear(opcode);
        size_t count = countExactRows(
            {numbers}, {type, type},
            [&](RegSpan x) { return binary(opcode, x[0], x[1]); },
            isExact || width == 3 ? rows : someOf(rows, random));
        if (isExact)
          EXPECT_EQ(count, rows.size());
      }
  }
}

// The encoding of numbers has special cases for constants and for known ranges.
TEST(Encoder, IntegerPrimitivesWithAConstantOrARange) {
  Random random;
  for (unsigned width : {3U, 4U, 64U, 65U}) {
    Values values = integersOf(width, random);
    RegType type = RegType::integer(width);
    RegType narrow = RegType::integer(width >= 64 ? 32 : 3);
    for (Opcode opcode : opcodesBetween(Opcode::Add, Opcode::MulOverflowsU)) {
      SCOPED_TRACE(nameOf(opcode, width));
      size_t count = 0;
      for (const APInt &constant : values)
        count += countExactRows(
            {Encoding::Numbers::All}, type,
            [&](RegSpan x) {
              return binary(opcode, x[0],
                            x[0].emitter().constant(type, bitsOf(constant)));
            },
            singlesOf(values));
      // As a number, an `or` is known only where the emitter folds it, and that
      // folds no wide integers.
      EXPECT_GE(count, opcode == Opcode::Or && width > 64 ? 0 : values.size());
      countExactRows(
          {Encoding::Numbers::All}, {narrow, narrow},
          [&](RegSpan x) {
            return binary(opcode, resizeUnsigned(x[0], width),
                          resizeUnsigned(x[1], width));
          },
          someOf(pairsOf(integersOf(narrow.width, random)), random));
    }
  }
}

TEST(Encoder, TheLemmasOnProductsHoldForTheTrueProduct) {
  z3::context context;
  z3::expr_vector lemmas(context);
  Products products(lemmas);
  z3::solver solver(context, z3::solver::simple());
  z3::expr_vector unknowns(context);
  for (const char *name : {"a", "b", "c", "d"})
    unknowns.push_back(context.int_const(name));
  products.expectFactor(context.int_val(2));
  z3::expr first = products.multiply(unknowns[0], unknowns[1]);
  z3::expr second = products.multiply(unknowns[2], unknowns[3]);
  z3::expr quotient = products.divide(unknowns[0], unknowns[3]);
  solver.add(lemmas);
  Random random;
  for (int round = 0; round < 400; ++round) {
    solver.push();
    std::array<int64_t, 4> x{};
    for (auto [number, value] : llvm::enumerate(x)) {
      value = random.between(-3, 4);
      solver.add(unknowns[static_cast<int>(number)] == context.int_val(value));
    }
    solver.add(first == context.int_val(x[0] * x[1]) &&
               second == context.int_val(x[2] * x[3]));
    if (x[3] > 0)
      solver.add(quotient ==
                 context.int_val(llvm::divideFloorSigned(x[0], x[3])));
    EXPECT_EQ(solver.check(), z3::sat) << testing::PrintToString(x);
    solver.pop();
  }
}

TEST(Encoder, CountsAndResizes) {
  Random random;
  for (unsigned width : widths) {
    std::vector<Values> rows = singlesOf(integersOf(width, random));
    for (Opcode opcode :
         opcodesBetween(Opcode::CountLeadingZeros, Opcode::ResizeU))
      for (unsigned to : widths)
        for (Encoding::Numbers numbers : allNumbers) {
          if (opcode < Opcode::ResizeS && to != width)
            continue;
          SCOPED_TRACE(nameOf(opcode, width, numbers) + " to " +
                       std::to_string(to));
          size_t count = countExactRows(
              {numbers}, RegType::integer(width),
              [&](RegSpan x) {
                return convert(opcode, x[0], RegType::integer(to));
              },
              rows);
          if (numbers == Encoding::Numbers::None)
            EXPECT_EQ(count, rows.size());
        }
  }
}

void expectExactFloats(llvm::ArrayRef<RegType> types, const Build &build,
                       llvm::ArrayRef<Values> rows) {
  // A primitive may give any NaN, and only this one is ever seen.
  auto quiet = [&](RegSpan x) {
    Reg result = build(x);
    return result.type().isFloat()
               ? convert(Opcode::QuietNaN, result, result.type())
               : result;
  };
  EXPECT_EQ(countExactRows({.hasExactFloats = true}, types, quiet, rows),
            rows.size());
}

TEST(Encoder, FloatArithmetic) {
  using enum Opcode;
  Random random;
  for (const auto *format : {&APFloat::IEEEsingle(), &APFloat::IEEEdouble()}) {
    Values values = floatsOf(*format, random);
    RegType type = RegType::real(values[0].getBitWidth());
    for (Opcode opcode :
         {FloatAdd, FloatSub, FloatMul, FloatDiv, FloatEqual, FloatLess}) {
      SCOPED_TRACE(nameOf(opcode, type.width));
      std::array types{type, type};
      std::vector<Values> rows(250);
      for (Values &row : rows)
        while (row.size() < types.size())
          row.push_back(values[random.between(0, std::ssize(values) - 1)]);
      expectExactFloats(
          types,
          [&](RegSpan x) {
            return x[0].emitter().primitive(
                opcode, x, opcode < FloatEqual ? type : RegType::boolean());
          },
          rows);
    }
    for (auto [opcode, to] :
         {std::pair(FloatSqrt, type), std::pair(QuietNaN, type),
          std::pair(FloatResize, RegType::real(96 - type.width))}) {
      SCOPED_TRACE(nameOf(opcode, type.width));
      expectExactFloats(
          type, [&](RegSpan x) { return convert(opcode, x[0], to); },
          singlesOf(values));
    }
  }
}

TEST(Encoder, RoundingToWholeNumbers) {
  using enum llvm::RoundingMode;
  Random random;
  RegType type = RegType::real(64);
  for (llvm::RoundingMode mode : {TowardZero, TowardPositive, TowardNegative,
                                  NearestTiesToAway, NearestTiesToEven}) {
    SCOPED_TRACE(llvm::to_underlying(mode));
    expectExactFloats(
        type,
        [&](RegSpan x) {
          Emitter &emit = x[0].emitter();
          if (emit.constantLanes(x[0]).empty())
            return emit.apply(llvm::to_underlying(mode), x, type);
          APFloat value(std::bit_cast<double>(emit.constantLanes(x[0])[0]));
          value.roundToIntegral(mode);
          return emit.real(type, value.convertToDouble());
        },
        singlesOf(floatsOf(APFloat::IEEEdouble(), random)));
  }
}

TEST(Encoder, FloatConversions) {
  using enum Opcode;
  Random random;
  for (const auto *format : {&APFloat::IEEEsingle(), &APFloat::IEEEdouble()}) {
    Values values = floatsOf(*format, random);
    RegType real = RegType::real(values[0].getBitWidth());
    for (unsigned width : {1U, 4U, 8U, 32U, 64U, 65U})
      for (Opcode opcode : opcodesBetween(IntToFloatS, FloatToIntU)) {
        SCOPED_TRACE(nameOf(opcode, width));
        RegType integer = RegType::integer(width);
        bool toReal = opcode < FloatToIntS;
        expectExactFloats(
            toReal ? integer : real,
            [&](RegSpan x) {
              return convert(opcode, x[0], toReal ? real : integer);
            },
            singlesOf(toReal ? integersOf(width, random) : values));
      }
  }
  RegType half = RegType::integer(16);
  RegType single = RegType::real(32);
  expectExactFloats(
      half, [&](RegSpan x) { return convert(FromHalf, x[0], single); },
      singlesOf(floatsOf(APFloat::IEEEhalf(), random)));
  expectExactFloats(
      single,
      [&](RegSpan x) {
        return convert(ToHalf, convert(QuietNaN, x[0], single), half);
      },
      singlesOf(floatsOf(APFloat::IEEEsingle(), random)));
}

} // namespace
