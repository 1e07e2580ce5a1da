#include "rewriting/meaning/Description.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise {

Element Element::of(Attribute constant) {
  if (auto number = dyn_cast<IntegerAttr>(constant);
      number && number.getType().isIndex())
    return {std::nullopt, {number.getInt()}, {}};
  return {std::nullopt, {}, constant};
}

Description Description::of(Number number) {
  Description description;
  description.kind = Kind::Number;
  description.number = number;
  description.elementAt = [number](const Index &) {
    return Element{std::nullopt, {number.value}, {}};
  };
  return description;
}

Description Description::unspecified(Numbers shape) {
  Description description;
  description.shape = std::move(shape);
  description.elementAt = [](const Index &) { return Element(); };
  return description;
}

std::optional<Index> contiguousStrides(const Index &extents) {
  Index strides(extents.size());
  std::optional<int64_t> running = 1;
  for (size_t dim = extents.size(); running && dim-- > 0;) {
    strides[dim] = *running;
    running = llvm::checkedMul(*running, extents[dim]);
  }
  return running ? std::optional(strides) : std::nullopt;
}

std::string toString(const Index &index) {
  return llvm::formatv("[{0}]", llvm::make_range(index.begin(), index.end()));
}

/// Every place of a small value; else corners, landmarks, their neighbours and
/// some at random.
static SmallVector<Index> placesToCompare(const Description &a,
                                          const Description &b, Trial &trial) {
  constexpr uint64_t smallValue = 128;
  constexpr int randomPlaces = 16;
  Index extents = a.extents();
  uint64_t count = 1;
  for (int64_t extent : extents)
    count = llvm::SaturatingMultiply<uint64_t>(count, extent);
  SmallVector<Index> places;
  if (count <= smallValue) {
    for (uint64_t linear = 0; linear < count; ++linear) {
      Index &place = places.emplace_back(extents.size());
      for (size_t dim = extents.size(), rest = linear; dim-- > 0;
           rest /= extents[dim])
        place[dim] = static_cast<int64_t>(rest % extents[dim]);
    }
    return places;
  }

  SmallVector<Index, 0> landmarks = a.landmarks;
  landmarks.append(b.landmarks);
  landmarks.emplace_back(extents.size(), 0);
  landmarks.push_back(
      llvm::map_to_vector<4>(extents, [](int64_t n) { return n - 1; }));
  for (const Index &landmark : landmarks) {
    places.push_back(landmark);
    for (auto [dim, extent] : llvm::enumerate(extents))
      for (int64_t neighbour : {landmark[dim] - 1, landmark[dim] + 1})
        if (neighbour >= 0 && neighbour < extent)
          places.emplace_back(landmark)[dim] = neighbour;
  }
  for (int sample = 0; sample < randomPlaces; ++sample)
    places.push_back(llvm::map_to_vector<4>(
        extents, [&](int64_t n) { return trial.pick(n); }));
  return places;
}

static std::string nameOf(unsigned input, ArrayRef<std::string> names) {
  return input < names.size() ? names[input] : "another op's result";
}

static std::string toString(const Element &element,
                            ArrayRef<std::string> names) {
  if (element.input)
    return nameOf(*element.input, names) +
           (element.index.empty() ? "" : toString(element.index));
  if (element.constant)
    return llvm::formatv("{0}", element.constant);
  return element.index.empty() ? "unspecified"
                               : std::to_string(element.index.front());
}

/// An empty view has no place, and one element has no stride.
static std::string differenceOfViews(const Description &before,
                                     const Description &after,
                                     ArrayRef<std::string> names) {
  Index extents = before.extents();
  if (llvm::is_contained(extents, 0))
    return {};
  Index place(extents.size());
  auto differsAt = [&](int64_t was, int64_t is) -> std::string {
    if (before.buffer == after.buffer && was == is)
      return {};
    return llvm::formatv("element {0} would be at position {1} in the memory "
                         "of {2}, instead of {3}{4}",
                         toString(place), is, nameOf(after.buffer, names), was,
                         before.buffer == after.buffer
                             ? ""
                             : " in that of " + nameOf(before.buffer, names));
  };
  std::string difference = differsAt(before.offset.value, after.offset.value);
  for (size_t dim = 0; dim < extents.size() && difference.empty();
       place[dim++] = 0) {
    place[dim] = 1;
    if (extents[dim] > 1)
      difference = differsAt(before.offset.value + before.strides[dim].value,
                             after.offset.value + after.strides[dim].value);
  }
  return difference;
}

std::string differenceOf(const Description &before, const Description &after,
                         Trial &trial, ArrayRef<std::string> inputNames) {
  if (before.kind != after.kind || before.extents() != after.extents())
    return llvm::formatv("the shape would be {0} instead of {1}",
                         toString(after.extents()), toString(before.extents()));
  if (before.kind == Description::Kind::View)
    return differenceOfViews(before, after, inputNames);
  for (const Index &place : placesToCompare(before, after, trial)) {
    Element expected = before.elementAt(place);
    if (Element actual = after.elementAt(place);
        expected.isSpecified() && expected != actual)
      return llvm::formatv(
          "{0} would be {1} instead of {2}",
          place.empty() ? "the value" : "element " + toString(place),
          toString(actual, inputNames), toString(expected, inputNames));
  }
  return {};
}

} // namespace slicewise
