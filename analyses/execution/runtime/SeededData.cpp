#include "execution/runtime/SeededData.h"

#include "support/Limits.h"

#include "llvm/Support/Parallel.h"
#include "llvm/Support/xxhash.h"

#include <charconv>
#include <map>

using namespace mlir;

namespace slicewise::execution {

llvm::Expected<Numbers> parseNumbers(StringRef text) {
  Numbers numbers;
  SmallVector<StringRef> words;
  text.split(words, ',', -1, /*KeepEmpty=*/false);
  for (StringRef word : words) {
    if (int64_t whole = 0; !word.trim().getAsInteger(10, whole))
      numbers.emplace_back(whole);
    else if (double real = 0; !word.trim().getAsDouble(real))
      numbers.emplace_back(real);
    else
      return llvm::createStringError("'" + word + "' is not a number");
  }
  return numbers;
}

std::string spellNumbers(const Numbers &numbers) {
  auto spell = [](auto value) {
    char digits[32];
    return std::string(digits,
                       std::to_chars(digits, std::end(digits), value).ptr);
  };
  return llvm::join(
      llvm::map_range(numbers,
                      [&](Number number) { return std::visit(spell, number); }),
      ",");
}

uint64_t mix(uint64_t a, uint64_t b) {
  std::array words{a, b};
  return llvm::xxh3_64bits(
      ArrayRef(reinterpret_cast<const uint8_t *>(words.data()), sizeof words));
}

uint64_t hashOf(StringRef text) { return llvm::xxh3_64bits(text); }

namespace {

/// Knuth's linear congruential generator, whose high bits are good.
struct Generator {
  uint64_t next() {
    return state = state * 6364136223846793005U + 1442695040888963407U;
  }
  /// `count` must fit 32 bits.
  int64_t below(uint64_t count) {
    return static_cast<int64_t>((next() >> 32) * count >> 32);
  }
  int64_t between(int64_t least, int64_t greatest) {
    return least + below(greatest - least + 1);
  }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  uint64_t word() {
    uint64_t high = next() >> 32 << 32;
    return high | next() >> 32;
  }
  /// At least 0 and less than 1, with all the digits of a double.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double signOf(double size) { return oneIn(2) ? -size : size; }

  uint64_t state;
};

class IntegerSource {
public:
  IntegerSource(Element element, ArrayRef<Number> given, Generator &random)
      : element(element), width(std::max(element.width(), 1U)), random(random) {
    for (Number number : given)
      if (const auto *whole = std::get_if<int64_t>(&number))
        numbers.push_back(*whole);
  }

  uint64_t draw(DataKind kind) {
    int64_t choice = random.below(8);
    switch (kind) {
    case DataKind::Signs:
      return element.fromSigned(random.between(-1, 1));
    case DataKind::Positive:
      return ofAnyLength(/*mayBeNegative=*/false);
    case DataKind::Moderate:
      return element.fromSigned(choice < 4 ? random.between(-512, 512)
                                           : random.between(0, 65));
    case DataKind::AnyFinite:
      return choice < 4 ? atEdge() : anyBits();
    case DataKind::NearNumbers:
      return choice < 5 ? nearNumber() : choice < 7 ? atEdge() : anyBits();
    default:
      return choice < 2   ? element.fromSigned(random.between(-9, 9))
             : choice < 4 ? nearNumber()
             : choice < 6 ? atEdge()
             : choice < 7 ? ofAnyLength(/*mayBeNegative=*/true)
                          : anyBits();
    }
  }

private:
  APInt randomInt() {
    SmallVector<uint64_t, 2> words(llvm::divideCeil(width, 64));
    for (uint64_t &word : words)
      word = random.word();
    return {element.width(), words};
  }
  uint64_t anyBits() { return Element::fromInt(randomInt()); }
  uint64_t ofAnyLength(bool mayBeNegative) {
    APInt size = randomInt().lshr(random.between(1, width));
    return Element::fromInt(mayBeNegative && random.oneIn(2) ? -size : size);
  }
  /// Next to a power of two, and mostly to one at which a common type ends.
  uint64_t atEdge() {
    static constexpr unsigned ends[] = {7, 8, 15, 16, 31, 32};
    int64_t choice = random.below(3);
    uint64_t bit = choice == 0   ? width - 1
                   : choice == 1 ? ends[random.below(std::size(ends))]
                                 : random.below(width);
    APInt edge = APInt(width, 1).shl(std::min<uint64_t>(bit, width));
    if (random.oneIn(2))
      edge.negate();
    return Element::fromInt(edge + random.below(3) - 1);
  }
  uint64_t nearNumber() {
    if (numbers.empty())
      return atEdge();
    uint64_t number = numbers[random.below(numbers.size())];
    if (random.oneIn(8))
      number = -number;
    if (random.oneIn(2))
      number += random.between(-1, 1);
    return element.fromSigned(static_cast<int64_t>(number));
  }

  Element element;
  unsigned width;
  Generator &random;
  SmallVector<int64_t> numbers;
};

class FloatSource {
public:
  FloatSource(Element element, IndexSpan sizes, ArrayRef<Number> numbers,
              Generator &random)
      : element(element), numbers(numbers), random(random),
        count(std::clamp<int64_t>(productOf(sizes), 1, 1 << 28)) {
    // A contraction sums over about this many elements of a weight.
    if (sizes.size() > 1)
      termCount = std::max<int64_t>(
          count / std::max<int64_t>({sizes.front(), sizes.back(), 1}), 1);
    scale = std::ldexp(1, -static_cast<int>(llvm::Log2_64(termCount) + 1) / 2);
  }

  uint64_t draw(DataKind kind) {
    int64_t choice = random.below(16);
    switch (kind) {
    case DataKind::Signs:
      return element.fromDouble(static_cast<double>(random.between(-1, 1)));
    case DataKind::Mixed:
      return element.fromDouble(mixed(choice));
    case DataKind::Positive:
      return element.fromDouble(2 * scale * (1 - random.fraction()));
    case DataKind::AnyFinite:
      return choice < 4 ? atEdge() : ofAnySize();
    case DataKind::NearNumbers:
      return choice < 12 ? nearNumber() : moderate();
    case DataKind::FewSpecial:
      return random.oneIn(count / 2 + 2) ? special() : moderate();
    case DataKind::Any:
      return choice < 3    ? special()
             : choice < 5  ? atEdge()
             : choice < 8  ? ofAnySize()
             : choice < 12 ? nearNumber()
                           : moderate();
    default:
      return moderate();
    }
  }

private:
  double mixed(int64_t choice) {
    if (random.oneIn(8 * termCount))
      return random.signOf(8 * random.fraction());
    if (choice == 0)
      return random.signOf(random.oneIn(2) ? 0 : 0x1p-20 * random.fraction());
    if (choice < 3)
      return scale * static_cast<double>(random.between(-5, 5)) / 2;
    return random.signOf(2 * scale * random.fraction());
  }
  /// A number that the type is too small for becomes its largest.
  uint64_t finite(double value) const {
    uint64_t bits = element.fromDouble(value);
    return std::isfinite(element.toDouble(bits))
               ? bits
               : Element::fromFloat(
                     APFloat::getLargest(element.semantics(), value < 0));
  }
  uint64_t withExponentIn(int least, int greatest) {
    auto exponent = static_cast<int>(random.between(least, greatest));
    return finite(random.signOf(std::ldexp(1 + random.fraction(), exponent)));
  }
  /// Some are halves, at which the ways to round to a whole number differ.
  uint64_t moderate() {
    if (!random.oneIn(4))
      return withExponentIn(-8, 8);
    int64_t reach = random.oneIn(2) ? 8 : 600;
    return finite(static_cast<double>(random.between(-reach, reach)) / 2);
  }
  uint64_t ofAnySize() {
    const llvm::fltSemantics &format = element.semantics();
    int digits = static_cast<int>(APFloat::semanticsPrecision(format));
    int least = APFloat::semanticsMinExponent(format) - digits;
    int greatest = APFloat::semanticsMaxExponent(format);
    // The integer types end in the smaller range.
    int reach = random.oneIn(2) ? 66 : 1023;
    return withExponentIn(std::max(least, -reach), std::min(greatest, reach));
  }
  /// The value itself, or the next one of the type on either side.
  uint64_t nudged(uint64_t bits) {
    APFloat value = element.toFloat(bits);
    if (random.oneIn(2))
      value.next(random.oneIn(2));
    return value.isFinite() ? Element::fromFloat(value) : bits;
  }
  uint64_t atEdge() {
    const llvm::fltSemantics &format =
        element.isWide() ? APFloat::IEEEdouble() : element.semantics();
    double digits =
        std::ldexp(1, static_cast<int>(APFloat::semanticsPrecision(format)));
    std::array edges{APFloat::getLargest(format).convertToDouble(),
                     APFloat::getSmallest(format).convertToDouble(),
                     APFloat::getSmallestNormalized(format).convertToDouble(),
                     digits,
                     digits / 2,
                     0.5,
                     1.0,
                     0x1p31,
                     0x1p63};
    return nudged(finite(random.signOf(edges[random.below(edges.size())])));
  }
  uint64_t nearNumber() {
    if (numbers.empty())
      return moderate();
    double number =
        std::visit([](auto value) { return static_cast<double>(value); },
                   numbers[random.below(numbers.size())]);
    if (random.oneIn(8))
      number = -number;
    if (random.oneIn(3))
      number += static_cast<double>(random.between(-2, 2)) / 2;
    return nudged(finite(number));
  }
  uint64_t special() {
    std::array values{std::nan(""), std::nan(""), HUGE_VAL,
                      -HUGE_VAL,    -0.0,         0.0};
    return element.fromDouble(values[random.below(values.size())]);
  }

  Element element;
  ArrayRef<Number> numbers;
  Generator &random;
  int64_t count;
  int64_t termCount = 1;
  double scale;
};

} // namespace

/// The few numbers that the data of a plain kind is drawn from.
static SmallVector<uint64_t, 32> plainNumbers(Element element, uint64_t kind) {
  struct Range {
    int64_t least;
    int64_t greatest;
    double floatScale;
  };
  // 0 and 1 serve as indices, and positive numbers as divisors.
  static constexpr Range ranges[plainKindCount] = {
      {-9, 9, 1}, {1, 9, 1},      {0, 1, 1},         {-99, 99, 1},
      {0, 3, 1},  {-9, 9, 0.125}, {1, 16, 1.0 / 16}, {-3, 3, 1}};
  auto [least, greatest, scale] = ranges[kind];
  SmallVector<uint64_t, 32> numbers;
  for (int64_t number = least; number <= greatest; ++number)
    numbers.push_back(
        element.isFloat()
            ? element.fromDouble(static_cast<double>(number) * scale)
            : element.fromSigned(number));
  if (scale != 1 && isa<IntegerType>(element.type())) {
    int64_t top = llvm::maxIntN(std::clamp(element.width(), 1U, 32U));
    for (int64_t number : {top, top - 1, top / 2 + 1, -top, -top - 1})
      numbers.push_back(element.fromSigned(number));
  }
  Budget::spend(20 * std::ssize(numbers));
  return numbers;
}

namespace {
/// All that a seeded value depends on.
struct SeededRecipe {
  void fill(Storage &storage, int64_t block) const {
    Generator random{block == 0 ? mix(seed, key) : mix(mix(seed, key), block)};
    auto fillWith = [&](auto draw) {
      int64_t first = block * limits::seededBlockElements;
      int64_t end = std::min(first + limits::seededBlockElements, storage.size);
      for (int64_t index = first; index < end; ++index)
        storage.setBits(index, draw());
    };
    auto fillFrom = [&](auto source) {
      auto kind = static_cast<DataKind>(seed % dataKindCount);
      fillWith([&] { return source.draw(kind); });
    };
    if (element.isForeign()) {
      fillWith([&] { return random.next(); });
    } else if (isPlainSeed(seed) || element.width() == 0) {
      auto choices = plainNumbers(element, seed % plainKindCount);
      fillWith([&] { return choices[random.below(choices.size())]; });
    } else if (element.isFloat()) {
      fillFrom(FloatSource(element, sizes, numbers, random));
    } else {
      fillFrom(IntegerSource(element, numbers, random));
    }
  }

  StorageRef generate() const {
    int64_t count = productOf(sizes);
    int64_t stepsPerElement = isPlainSeed(seed) ? 6 : 20;
    StorageRef storage = Storage::makeReadOnly(count, element.bytes(), 0);
    Budget::foresee(count * stepsPerElement);
    int64_t blockCount = llvm::divideCeil(count, limits::seededBlockElements);
    // Only one thread may use the table of wide integers.
    bool usesThreads = blockCount > 1 && !element.isWide();
    constexpr int64_t blocksPerRound = 64;
    for (int64_t first = 0; first < blockCount; first += blocksPerRound) {
      int64_t end = std::min(first + blocksPerRound, blockCount);
      int64_t fuel = Budget::fuel;
      auto fillBlock = [&](int64_t block) { fill(*storage, block); };
      if (usesThreads) {
        Budget::fuel = INT64_MAX / 2;
        llvm::parallelFor(first, end, fillBlock);
        Budget::fuel = fuel;
      } else {
        llvm::for_each(llvm::seq(first, end), fillBlock);
      }
      Budget::spend(stepsPerElement *
                    (std::min(end * limits::seededBlockElements, count) -
                     first * limits::seededBlockElements));
    }
    return storage;
  }

  Element element;
  IndexSpan sizes;
  uint64_t seed;
  uint64_t key;
  ArrayRef<Number> numbers;
};

/// The large values of the latest seed, which all runs on it share, and the
/// steps that it took to make each.
struct SharedSeededValues {
  uint64_t seed = 0;
  std::map<std::tuple<uint64_t, const void *, Indices, Numbers>,
           std::pair<StorageRef, int64_t>>
      values;
};
} // namespace

static SharedSeededValues &sharedSeededValues() {
  static SharedSeededValues shared;
  return shared;
}

void forgetSeededValues() { sharedSeededValues().values.clear(); }

Shaped seededValue(Element element, IndexSpan sizes, uint64_t seed,
                   uint64_t key, ArrayRef<Number> numbers) {
  return Shaped::over(
      SeededRecipe{element, sizes, seed, key, numbers}.generate(), sizes);
}

Shaped sharedSeededValue(Element element, IndexSpan sizes, uint64_t seed,
                         uint64_t key, ArrayRef<Number> numbers) {
  SharedSeededValues &shared = sharedSeededValues();
  if (std::exchange(shared.seed, seed) != seed)
    shared.values.clear();
  if (productOf(sizes) < limits::minSharedSeededElements)
    return seededValue(element, sizes, seed, key, numbers);
  std::tuple recipe{key, element.type().getAsOpaquePointer(), Indices(sizes),
                    numbers.vec()};
  if (auto known = shared.values.find(recipe); known != shared.values.end()) {
    // No count of steps may depend on what ran earlier in this process.
    Budget::spend(known->second.second);
    return Shaped::over(known->second.first, sizes);
  }
  // The same argument with other sizes is from an earlier input.
  std::erase_if(shared.values, [&](const auto &entry) {
    return std::get<0>(entry.first) == key &&
           entry.second.first->UseCount() == 1;
  });
  int64_t before = Budget::spentSoFar();
  Shaped value = seededValue(element, sizes, seed, key, numbers);
  shared.values[recipe] = {value.storage, Budget::spentSoFar() - before};
  return value;
}

} // namespace slicewise::execution
