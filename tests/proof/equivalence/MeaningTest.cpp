// The check of meaning, against computing both chains for every small input.

#include "proof/equivalence/Meaning.h"
#include "../../tools/Random.h"
#include "parse/Dialects.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

using namespace slicewise;
using namespace slicewise::parse;
using namespace slicewise::proof;

namespace {

class MeaningTest : public testing::Test {
protected:
  /// Each body ends in `%r = ...`, which is its output.
  Comparison compare(const std::string &arguments, const std::string &before,
                     const std::string &after) {
    std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
    std::vector<Fragment> fragments;
    for (const std::string &body : {before, after}) {
      std::string text = llvm::formatv(
          "func.func @f({0}) {{\n{1}\nfunc.return\n}", arguments, body);
      modules.push_back(
          mlir::parseSourceString<mlir::ModuleOp>(text, context.get()));
      if (!modules.back()) {
        ADD_FAILURE() << "MLIR refuses\n" << text;
        return {};
      }
      mlir::Block &block =
          modules.back()->getBody()->front().getRegion(0).front();
      fragments.push_back({{block.args_begin(), block.args_end()},
                           block.back().getPrevNode()->getResults()});
    }
    return compareMeaning(fragments[0], fragments[1], {"%a", "%b", "%c"});
  }

  Dialects dialects;
  std::unique_ptr<mlir::MLIRContext> context =
      llvm::cantFail(dialects.createContext());
};

/// The arguments %p and %q, or else a constant.
constexpr int64_t p = 100;
constexpr int64_t q = 101;

struct Step {
  enum Kind : std::uint8_t { Extract, InsertPart, Transpose, Regroup } kind;
  /// Offsets, sizes and strides; an insert takes its part from the input's
  /// start.
  std::array<int64_t, 6> numbers;
};
using Chain = std::vector<Step>;

struct Matrix {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<int64_t> elements;
  bool operator==(const Matrix &) const = default;
};

/// The positions of a box's elements, or nothing if it leaves the matrix.
std::optional<std::vector<int64_t>> select(const Matrix &base,
                                           const std::array<int64_t, 6> &box) {
  for (size_t dim : {0, 1}) {
    if (box[2 + dim] < 0)
      return std::nullopt;
    for (int64_t step = 0; step < box[2 + dim]; ++step)
      if (int64_t at = box[dim] + step * box[4 + dim];
          at < 0 || at >= (dim == 0 ? base.rows : base.columns))
        return std::nullopt;
  }
  std::vector<int64_t> positions;
  for (int64_t row = 0; row < box[2]; ++row)
    for (int64_t column = 0; column < box[3]; ++column)
      positions.push_back((box[0] + row * box[4]) * base.columns + box[1] +
                          column * box[5]);
  return positions;
}

/// Nothing where the chain is undefined.
std::optional<Matrix> compute(const Chain &chain, const Matrix &input,
                              int64_t valueOfP, int64_t valueOfQ) {
  Matrix value = input;
  for (auto [kind, box] : chain) {
    std::ranges::replace(box, p, valueOfP);
    std::ranges::replace(box, q, valueOfQ);
    if (kind == Step::Regroup) {
      std::swap(value.rows, value.columns);
      continue;
    }
    if (kind == Step::Transpose) {
      Matrix turned{value.columns, value.rows, {}};
      for (int64_t at = 0; at < value.rows * value.columns; ++at)
        turned.elements.push_back(
            value.elements[at % value.rows * value.columns + at / value.rows]);
      value = turned;
      continue;
    }
    std::optional<std::vector<int64_t>> positions = select(value, box);
    if (!positions)
      return std::nullopt;
    if (kind == Step::Extract) {
      for (int64_t &position : *positions)
        position = value.elements[position];
      value = {box[2], box[3], *positions};
      continue;
    }
    std::optional<std::vector<int64_t>> part =
        select(input, {0, 0, box[2], box[3], 1, 1});
    if (!part || (box[2] > 1 && box[4] == 0) || (box[3] > 1 && box[5] == 0))
      return std::nullopt;
    for (auto [to, from] : llvm::zip(*positions, *part))
      value.elements[to] = input.elements[from];
  }
  return value;
}

std::string textOf(const Chain &chain, const std::string &inputType,
                   bool isBuffer) {
  std::string type = isBuffer ? "memref<?x?xi32, strided<[?, ?], offset: ?>>"
                              : "tensor<?x?xi32>";
  auto spell = [](int64_t number) {
    return number >= p ? std::string(number == p ? "%p" : "%q")
                       : "%c" + std::to_string(number);
  };
  std::string text;
  for (int64_t number = -2; number <= 4; ++number)
    text += llvm::formatv("%c{0} = arith.constant {0} : index\n", number);
  text += llvm::formatv("%v0 = {0}.cast %a : {1} to {2}\n",
                        isBuffer ? "memref" : "tensor", inputType, type);
  for (auto [at, step] : llvm::enumerate(chain)) {
    const std::array<int64_t, 6> &box = step.numbers;
    std::string sizes = "[" + spell(box[2]) + ", " + spell(box[3]) + "]";
    std::string lists =
        llvm::formatv("[{0}, {1}] {2} [{3}, {4}]", spell(box[0]), spell(box[1]),
                      sizes, spell(box[4]), spell(box[5]));
    const char *format =
        isBuffer ? "%v{1} = memref.subview %v{0}{2} : {4} to {4}\n"
                 : "%v{1} = tensor.extract_slice %v{0}{2} : {4} to {4}\n";
    if (step.kind >= Step::Transpose)
      text += llvm::formatv("%rows{0} = tensor.dim %v{0}, %c0 : {1}\n"
                            "%columns{0} = tensor.dim %v{0}, %c1 : {1}\n",
                            at, type);
    if (step.kind == Step::InsertPart)
      format =
          "%part{0} = tensor.extract_slice %v0[0, 0] {3} [1, 1] : {4} to {4}\n"
          "%v{1} = tensor.insert_slice %part{0} into %v{0}{2} : {4} into {4}\n";
    else if (step.kind == Step::Transpose)
      format = "%to{0} = tensor.empty(%columns{0}, %rows{0}) : {4}\n"
               "%v{1} = linalg.transpose ins(%v{0} : {4}) outs(%to{0} : {4}) "
               "permutation = [1, 0]\n";
    else if (step.kind == Step::Regroup)
      format = "%flat{0} = tensor.collapse_shape %v{0} [[0, 1]] : {4} into "
               "tensor<?xi32>\n"
               "%v{1} = tensor.expand_shape %flat{0} [[0, 1]] output_shape "
               "[%columns{0}, %rows{0}] : tensor<?xi32> into {4}\n";
    text += llvm::formatv(/*Validate=*/false, format, at, at + 1, lists, sizes,
                          type);
  }
  return text;
}

int64_t pickNumber(Random &random, size_t position) {
  if (random.oneIn(6))
    return random.oneIn(2) ? p : q;
  if (position >= 4)
    return random.oneIn(3) ? random.between(-1, 2) : 1;
  return position >= 2 ? random.between(1, 2) + (random.oneIn(6) ? 1 : 0)
                       : random.between(0, 3) / 2;
}

/// A chain, and one that is near it.
std::pair<Chain, Chain> pickChains(Random &random, bool isBuffer) {
  Chain chain(random.between(1, 4));
  for (Step &step : chain) {
    step.kind = static_cast<Step::Kind>(
        isBuffer ? 0 : random.between(0, random.oneIn(2) ? 1 : 3));
    for (auto [position, number] : llvm::enumerate(step.numbers))
      number = pickNumber(random, position);
  }
  Chain other = chain;
  auto place = other.begin() + random.between(0, std::ssize(other) - 1);
  size_t position = random.between(0, 5);
  switch (random.between(0, 3)) {
  case 0:
    other.erase(place);
    break;
  case 1:
    other.insert(place, random.between(1, 2), Step(*place));
    break;
  case 2:
    std::swap(*place, other.back());
    break;
  default:
    place->numbers[position] = pickNumber(random, position);
  }
  return {chain, other};
}

bool differSomewhere(const Chain &before, const Chain &after, int64_t rows,
                     int64_t columns) {
  Matrix input{rows, columns, std::vector<int64_t>(rows * columns)};
  std::iota(input.elements.begin(), input.elements.end(), 0);
  for (int64_t x = -4; x <= 5; ++x)
    for (int64_t y = -4; y <= 5; ++y)
      if (std::optional<Matrix> expected = compute(before, input, x, y);
          expected && compute(after, input, x, y) != expected)
        return true;
  return false;
}

} // namespace

TEST_F(MeaningTest, AgreesWithBruteForce) {
  Random random;
  std::map<Meaning, int> counts;
  int missed = 0;
  for (int round = 0; round < 600; ++round) {
    bool isBuffer = round % 3 == 0;
    bool isStatic = round % 2 == 0;
    auto [before, after] = pickChains(random, isBuffer);
    std::string type = std::string(isBuffer ? "memref<" : "tensor<") +
                       (isStatic ? "4x3xi32>" : "?x?xi32>");
    std::string was = textOf(before, type, isBuffer);
    std::string is = textOf(after, type, isBuffer);
    Comparison comparison =
        compare("%a: " + type + ", %p: index, %q: index", was, is);
    ++counts[comparison.meaning];

    bool differ = differSomewhere(before, after, 4, 3);
    for (int64_t shape = 0; !isStatic && shape < 16 && !differ; ++shape)
      differ = differSomewhere(before, after, shape / 4, shape % 4);
    SCOPED_TRACE(testing::Message() << type << '\n'
                                    << was << '\n'
                                    << is << comparison.difference);
    if (comparison.meaning == Meaning::Same)
      ASSERT_FALSE(differ);
    // With a dynamic shape, it may take a larger input than those tried.
    if (comparison.meaning == Meaning::Different && isStatic)
      ASSERT_TRUE(differ);
    missed += differ && comparison.meaning != Meaning::Different ? 1 : 0;
  }
  EXPECT_GT(counts[Meaning::Same], 100);
  EXPECT_GT(counts[Meaning::Different], 100);
  EXPECT_LT(missed, 30);
}

TEST_F(MeaningTest, FindsOneWrongElementInAHugeValue) {
  const char *arguments = "%a: tensor<100000x100000xi8>, %b: tensor<1x1xi8>";
  auto readAfterInsert = [](const std::string &place) {
    return "%w = tensor.insert_slice %b into %a[" + place +
           "] [1, 1] [1, 1] : tensor<1x1xi8> into tensor<100000x100000xi8>\n"
           "%r = tensor.extract_slice %w[1, 0] [30000, 90000] [3, 1] "
           ": tensor<100000x100000xi8> to tensor<30000x90000xi8>";
  };
  std::string read = "%r = tensor.extract_slice %a[1, 0] [30000, 90000] [3, 1] "
                     ": tensor<100000x100000xi8> to tensor<30000x90000xi8>";
  EXPECT_EQ(compare(arguments, readAfterInsert("37036, 777"), read).difference,
            "element [12345, 777] would be %a[37036, 777] instead of %b[0, 0]");
  EXPECT_EQ(compare(arguments, readAfterInsert("37037, 777"), read).meaning,
            Meaning::Same);
}

TEST_F(MeaningTest, FindsADifferenceThatTakesANegativeNumber) {
  auto insert = [](const std::string &lists) {
    return "%r = tensor.insert_slice %a into %a" + lists +
           " : tensor<700xi8> into tensor<700xi8>";
  };
  Comparison comparison =
      compare("%a: tensor<700xi8>, %b: index, %c: index",
              insert("[%b] [700] [%c]"), insert("[0] [700] [1]"));
  EXPECT_TRUE(comparison.difference.ends_with("when %b = 699, %c = -1"))
      << comparison.difference;
}

TEST_F(MeaningTest, TellsAStrideThatOnlyMetadataShows) {
  auto view = [](const std::string &stride) {
    return "%r = memref.subview %a[0, 0] [1, 4] [" + stride +
           ", 1] : memref<8x4xi8> to memref<1x4xi8, strided<[?, 1]>>";
  };
  EXPECT_EQ(compare("%a: memref<8x4xi8>, %b: index, %c: index", view("%b"),
                    view("%c"))
                .meaning,
            Meaning::DifferentMetadata);
}

TEST_F(MeaningTest, TriesEveryElementOfAListOfConstants) {
  auto list = [](const std::string &values) {
    return "%r = arith.constant dense<[" + values + "]> : vector<3xi8>";
  };
  std::string slice =
      "%all = arith.constant dense<[5, 6, 7, 8]> : vector<4xi8>\n"
      "%r = vector.extract_strided_slice %all {offsets = [1], sizes = [3], "
      "strides = [1]} : vector<4xi8> to vector<3xi8>";
  EXPECT_EQ(compare("", slice, list("6, 7, 8")).meaning, Meaning::Same);
  EXPECT_EQ(compare("", slice, list("6, 7, 9")).difference,
            "element [2] would be 9 : i8 instead of 8 : i8");
}

TEST_F(MeaningTest, ProvesNothingOfArithmeticThatMayWrap) {
  auto apply = [](const std::string &result) {
    return "%r = affine.apply affine_map<(i)[n] -> (" + result + ")>(%a)[%a]";
  };
  auto halved = [&](const std::string &factor) {
    return "%s = affine.apply affine_map<(i) -> (i * " + factor +
           ")>(%a)\n%r = affine.apply affine_map<(i) -> (i floordiv " + factor +
           ")>(%s)";
  };
  EXPECT_EQ(compare("%a: index", halved("4"), apply("i")).meaning,
            Meaning::Same);
  EXPECT_EQ(
      compare("%a: index", halved("1152921504606846976"), apply("i")).meaning,
      Meaning::Undecided);
}

namespace {

/// An op on indices, and what it computes on 64 bits. In its text, {0} and {1}
/// are the operands.
struct IndexOp {
  const char *text;
  int64_t (*compute)(int64_t, int64_t);
};

int64_t addWrapping(int64_t x, int64_t y) {
  return static_cast<int64_t>(static_cast<uint64_t>(x) + y);
}

constexpr IndexOp indexOps[] = {
    {"arith.addi {0}, {1} : index", addWrapping},
    {"arith.minsi {0}, {1} : index",
     [](int64_t x, int64_t y) { return std::min(x, y); }},
    {"index.maxs {0}, {1}",
     [](int64_t x, int64_t y) { return std::max(x, y); }},
    {"arith.minui {0}, {1} : index",
     [](int64_t x, int64_t y) {
       return static_cast<int64_t>(std::min<uint64_t>(x, y));
     }},
    {"arith.select %less, {0}, {1} : index",
     [](int64_t x, int64_t y) { return x < y ? x : y; }},
    {"arith.select %below, {0}, {1} : index",
     [](int64_t x, int64_t y) {
       return static_cast<int64_t>(std::min<uint64_t>(x, y));
     }},
    {"arith.divsi {0}, %c2 : index", [](int64_t x, int64_t) { return x / 2; }},
    {"arith.floordivsi {0}, %c2 : index",
     [](int64_t x, int64_t) { return x >> 1; }},
    {"index.ceildivs {0}, %c2",
     [](int64_t x, int64_t) { return (x >> 1) + (x & 1); }},
    {"arith.shrsi {0}, %c1 : index", [](int64_t x, int64_t) { return x >> 1; }},
    {"arith.remsi {0}, %c2 : index", [](int64_t x, int64_t) { return x % 2; }},
    {"arith.andi {0}, %c1 : index", [](int64_t x, int64_t) { return x & 1; }},
    {"arith.andi {0}, %c2 : index", [](int64_t x, int64_t) { return x & 2; }},
    {"arith.ori {0}, %c2 : index", [](int64_t x, int64_t) { return x | 2; }},
    {"index.xor {0}, %c1", [](int64_t x, int64_t) { return x ^ 1; }},
};

/// Each step holds an index into `indexOps`, and the numbers of its operands.
/// The values are %a, %b, 1, 2 and then the results of the steps.
using Arithmetic = std::vector<std::array<int64_t, 3>>;

constexpr const char *indexConstants = "%c1 = arith.constant 1 : index\n"
                                       "%c2 = arith.constant 2 : index\n"
                                       "%c4 = arith.constant 4 : index\n";

std::string textOf(const Arithmetic &steps) {
  std::vector<std::string> names{"%a", "%b", "%c1", "%c2"};
  std::string text = indexConstants;
  for (auto [op, left, right] : steps) {
    std::string number = std::to_string(names.size());
    std::string format = "%v{2} = " + std::string(indexOps[op].text) + "\n";
    for (auto [flag, comparison] :
         {std::pair("%less", "{2} = arith.cmpi slt, {0}, {1} : index\n"),
          std::pair("%below", "{2} = index.cmp ult({0}, {1})\n")})
      if (size_t at = format.find(flag); at != std::string::npos)
        format = flag + (comparison + format.insert(at + strlen(flag), number));
    text += llvm::formatv(/*Validate=*/false, format.c_str(), names[left],
                          names[right], number);
    names.push_back("%v" + number);
  }
  return text;
}

int64_t compute(const Arithmetic &steps, int64_t a, int64_t b) {
  std::vector<int64_t> values{a, b, 1, 2};
  for (auto [op, left, right] : steps)
    values.push_back(indexOps[op].compute(values[left], values[right]));
  return values.back();
}

bool differSomewhere(const Arithmetic &before, const Arithmetic &after) {
  std::vector<int64_t> inputs{INT64_MIN, INT64_MIN + 1, INT64_MAX - 1,
                              INT64_MAX};
  llvm::append_range(inputs, llvm::seq<int64_t>(-24, 25));
  for (int64_t a : inputs)
    for (int64_t b : inputs)
      if (compute(before, a, b) != compute(after, a, b))
        return true;
  return false;
}

} // namespace

TEST_F(MeaningTest, AgreesWithBruteForceOnIndices) {
  Random random;
  auto pickStep = [&](int64_t position) -> std::array<int64_t, 3> {
    return {random.between(0, std::ssize(indexOps) - 1),
            position == 0 ? 0 : position + 3, random.between(0, position + 3)};
  };
  std::map<Meaning, int> counts;
  for (int round = 0; round < 1000; ++round) {
    Arithmetic before;
    for (int64_t left = random.between(1, 3); left > 0; --left)
      before.push_back(pickStep(std::ssize(before)));
    Arithmetic after = before;
    int64_t position = random.between(0, std::ssize(after) - 1);
    after[position] = pickStep(position);
    Comparison comparison =
        compare("%a: index, %b: index", textOf(before), textOf(after));
    ++counts[comparison.meaning];
    if (comparison.meaning != Meaning::Undecided)
      ASSERT_EQ(comparison.meaning == Meaning::Different,
                differSomewhere(before, after))
          << textOf(before) << '\n'
          << textOf(after) << comparison.difference;
  }
  EXPECT_GT(counts[Meaning::Same], 50);
  EXPECT_GT(counts[Meaning::Different], 100);
}

TEST_F(MeaningTest, KnowsMinMaxSelectAndDivision) {
  auto judge = [&](const std::string &before, const std::string &after) {
    return compare("%a: index, %b: index, %c: i1", indexConstants + before,
                   indexConstants + after)
        .meaning;
  };
  auto apply = [](const std::string &result) {
    return "%r = affine.apply affine_map<(a, b) -> (" + result + ")>(%a, %b)";
  };
  std::string min = "%r = arith.minsi %a, %b : index";
  std::string smaller = "%less = arith.cmpi slt, %a, %b : index\n"
                        "%r = arith.select %less, %a, %b : index";
  EXPECT_EQ(judge(smaller, min), Meaning::Same);
  EXPECT_EQ(judge(smaller, "%r = arith.maxsi %a, %b : index"),
            Meaning::Different);
  EXPECT_EQ(
      judge("%r = affine.min affine_map<(a, b) -> (b, a, a + 1)>(%a, %b)", min),
      Meaning::Same);
  EXPECT_EQ(
      judge("%r = affine.max affine_map<(a, b) -> (a, b)>(%a, %b)", apply("a")),
      Meaning::Different);

  std::string either = "%r = arith.select %c, %a, %b : index";
  EXPECT_EQ(
      judge("%true = arith.constant true\n%not = arith.xori %c, %true : i1\n"
            "%r = arith.select %not, %b, %a : index",
            either),
      Meaning::Same);
  EXPECT_EQ(judge(either, apply("a")), Meaning::Different);

  EXPECT_EQ(
      judge(
          "%h = arith.divsi %a, %c2 : index\n%r = arith.divsi %h, %c2 : index",
          "%r = index.divs %a, %c4"),
      Meaning::Same);
  EXPECT_EQ(
      judge("%r = arith.floordivsi %a, %c4 : index", apply("a floordiv 4")),
      Meaning::Same);
  EXPECT_EQ(judge("%r = arith.divsi %a, %c4 : index", apply("a floordiv 4")),
            Meaning::Different);

  // Each of these is wrong only through wrap-around, poison, an unsigned
  // reading or a division by zero.
  EXPECT_EQ(
      judge("%s = arith.addi %a, %c1 : index\n%r = arith.minsi %a, %s : index",
            apply("a")),
      Meaning::Undecided);
  EXPECT_EQ(
      judge("%s = arith.muli %a, %c4 : index\n%r = arith.divsi %s, %c4 : index",
            apply("a")),
      Meaning::Undecided);
  EXPECT_EQ(judge("%r = arith.divsi %a, %c4 : index",
                  "%r = arith.divsi %a, %c4 exact : index"),
            Meaning::Undecided);
  EXPECT_EQ(judge("%r = arith.minui %a, %b : index", min), Meaning::Undecided);
  EXPECT_EQ(judge(apply("1"), "%r = arith.divsi %a, %a : index"),
            Meaning::Undecided);
}
