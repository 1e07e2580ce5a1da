#include "execution/compare/InputShrinking.h"

#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

/// Returns numbers that are easier to read than this one, the easiest first.
static SmallVector<uint64_t> simplerThan(uint64_t bits, Element element) {
  SmallVector<uint64_t> simpler;
  if (element.isInteger()) {
    APInt value = element.toInt(bits);
    for (int64_t small : {0, 1, 2, -1})
      simpler.push_back(element.fromSigned(small));
    for (unsigned length = 2; length < value.getSignificantBits(); ++length) {
      APInt power = APInt::getOneBitSet(value.getBitWidth(), length);
      if (length + 1 == value.getSignificantBits() && value.abs() == power)
        break;
      simpler.push_back(
          Element::fromInt(value.isNegative() ? -power - 1 : power));
    }
    if (!value.isSignedIntN(4))
      simpler.push_back(Element::fromInt(value.ashr(1)));
  } else if (element.isFloat()) {
    double value = element.toDouble(bits);
    for (double small : {0.0, 1.0, 2.0, -1.0, 0.5, 0.1, 100.0, -100.0})
      simpler.push_back(element.fromDouble(small));
    for (int digits = 0; digits < 4 && std::isfinite(value); ++digits) {
      double unit =
          std::pow(10, std::floor(std::log10(std::abs(value))) - digits);
      if (double rounded = std::round(value / unit) * unit;
          std::isfinite(rounded))
        simpler.push_back(element.fromDouble(rounded));
    }
  }
  simpler.erase(llvm::find(simpler, bits), simpler.end());
  return simpler;
}

namespace {

class InputShrinker {
public:
  InputShrinker(Input input, const Input &given, TypeRange parameters,
                function_ref<bool(const Input &)> stillDiffers)
      : best(std::move(input)), given(given), parameters(parameters),
        stillDiffers(stillDiffers) {}

  Input run() {
    if (best.callCount > 1)
      attempt([](Input &input) { input.callCount = 1; });
    simplifyData();
    for (size_t number = 0; number < best.arguments.size(); ++number)
      if (isFree(number))
        simplifyScalar(number);
    while (shrinkSizes()) {
    }
    simplifyData();
    bool isPlain = isPlainSeed(best.seed);
    // A complex number is always written out, as other numbers are.
    for (auto [number, parameter] : llvm::enumerate(parameters))
      if (isFree(number) && (!isPlain || isa<ComplexType>(parameter) ||
                             hasData(best.arguments[number])))
        spellOutElements(number);
    if (!isPlain)
      simplifyData();
    return best;
  }

private:
  bool isFree(size_t number) const {
    return (number >= given.arguments.size() || !given.arguments[number]) &&
           !best.aliases.contains(number);
  }

  bool attempt(function_ref<void(Input &)> change) {
    Input candidate = best;
    change(candidate);
    if (!stillDiffers(candidate))
      return false;
    best = std::move(candidate);
    return true;
  }

  void simplifyData() {
    for (uint64_t seed : {0, 1, 2, 3, 5})
      if (seed < best.seed && attempt([&](Input &input) {
            input.seed = seed;
            input.numbers.clear();
          }))
        return;
    if (!best.numbers.empty())
      attempt([](Input &input) { input.numbers.clear(); });
  }

  void simplifyScalar(size_t number) {
    if (!isa<IntegerAttr, FloatAttr>(best.arguments[number]))
      return;
    Element element(cast<TypedAttr>(best.arguments[number]).getType());
    auto becomes = [&](uint64_t bits) {
      return attempt([&](Input &input) {
        input.arguments[number] = element.toAttribute(bits);
      });
    };
    for (int round = 0; round < 4; ++round)
      if (llvm::none_of(
              simplerThan(*element.fromAttribute(best.arguments[number]),
                          element),
              becomes))
        break;
  }

  /// Returns the tensor type that stands for a generated argument, or null if
  /// the argument is no such type or may not change.
  RankedTensorType toFillOf(const Input &input, size_t number) const {
    auto toFill = dyn_cast<TypeAttr>(input.arguments[number]);
    return toFill && isFree(number)
               ? dyn_cast<RankedTensorType>(toFill.getValue())
               : nullptr;
  }

  /// Replaces `size` in every dynamic dimension at once, since sizes that are
  /// equal often have to be. Returns whether anything changed.
  bool replaceSize(Input &input, int64_t size, int64_t smaller) const {
    bool hasChanged = false;
    for (auto [number, parameter] : llvm::enumerate(parameters)) {
      RankedTensorType type = toFillOf(input, number);
      if (!type || !cast<ShapedType>(parameter).hasRank())
        continue;
      SmallVector<int64_t> shape(type.getShape());
      for (auto [dim, extent] : llvm::enumerate(shape))
        if (extent == size && cast<ShapedType>(parameter).isDynamicDim(dim))
          extent = smaller;
      hasChanged |= shape != type.getShape();
      input.arguments[number] = TypeAttr::get(type.clone(shape));
    }
    return hasChanged;
  }

  bool shrinkSizes() {
    std::set<int64_t, std::greater<>> sizes;
    for (size_t number = 0; number < best.arguments.size(); ++number)
      if (RankedTensorType type = toFillOf(best, number))
        sizes.insert(type.getShape().begin(), type.getShape().end());
    for (int64_t size : sizes) {
      SmallVector<int64_t> choices{1};
      for (int64_t cut = size / 2; cut > 0; cut /= 2)
        choices.push_back(size - cut);
      for (int64_t smaller : choices) {
        Input candidate = best;
        if (smaller < size && replaceSize(candidate, size, smaller) &&
            stillDiffers(candidate)) {
          best = std::move(candidate);
          return true;
        }
      }
    }
    return false;
  }

  /// Writes out the elements of a small argument, then zeroes or
  /// simplifies those that the difference does not need.
  void spellOutElements(size_t number) {
    Attribute argument = best.arguments[number];
    auto toFill = dyn_cast<TypeAttr>(argument);
    Type type = toFill ? toFill.getValue() : typeOfData(argument);
    if (!isShaped(type))
      return;
    Element element(type);
    int64_t count = productOf(sizesOf(type));
    if (count == 0 || count > limits::maxSpelledOutElements ||
        (!laneSizesOf(type).empty() && !element.isComplexPart()) ||
        element.isForeign())
      return;
    Shaped value = toFill ? seededValue(element, sizesOf(type), best.seed,
                                        number + 1, best.numbers)
                          : valueOf(argument, 0).copied();
    auto becomes = [&](int64_t first, int64_t length, uint64_t bits) {
      Shaped changed = value.copied();
      bool isChanged = false;
      for (int64_t index = first; index < std::min(first + length, count);
           ++index) {
        isChanged |= changed.get(index).bits != bits;
        changed.set(index, {bits});
      }
      if (!isChanged)
        return false;
      bool differs = attempt([&](Input &input) {
        input.arguments[number] = attributeOf(changed, type);
      });
      if (differs)
        value = changed;
      return differs;
    };
    best.arguments[number] = attributeOf(value, type);
    for (auto length = static_cast<int64_t>(llvm::PowerOf2Ceil(count));
         length > 1; length /= 2)
      for (int64_t first = 0; first < count; first += length)
        becomes(first, length, 0);
    for (int64_t index = 0; index < count; ++index)
      (void)llvm::any_of(
          simplerThan(value.get(index).bits, element),
          [&](uint64_t bits) { return becomes(index, 1, bits); });
  }

  Input best;
  const Input &given;
  TypeRange parameters;
  function_ref<bool(const Input &)> stillDiffers;
};

} // namespace

Input shrinkInput(Input input, const Input &given, TypeRange parameters,
                  function_ref<bool(const Input &)> stillDiffers) {
  return InputShrinker(std::move(input), given, parameters, stillDiffers).run();
}

} // namespace slicewise::execution
