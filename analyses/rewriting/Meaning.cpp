#include "rewriting/Meaning.h"

#include "rewriting/Evaluator.h"

using namespace mlir;

namespace slicewise {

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

static bool areSame(const Description &before, const Description &after,
                    Trial &trial) {
  Index extents = before.extents();
  if (before.kind != after.kind || extents != after.extents())
    return false;
  switch (before.kind) {
  case Description::Kind::Number:
    return before.number.value == after.number.value;
  case Description::Kind::View:
    // An empty view has no place, and one element has no stride.
    return llvm::is_contained(extents, 0) ||
           (before.buffer == after.buffer &&
            before.offset.value == after.offset.value &&
            llvm::all_of(llvm::seq(extents.size()), [&](size_t dim) {
              return extents[dim] == 1 ||
                     before.strides[dim].value == after.strides[dim].value;
            }));
  case Description::Kind::Elements:
    return llvm::all_of(
        placesToCompare(before, after, trial), [&](const Index &place) {
          Element expected = before.elementAt(place);
          return !expected.isSpecified() || expected == after.elementAt(place);
        });
  }
  llvm_unreachable("every kind is handled");
}

/// Adjusts the trial until the fragment is defined in it.
static bool fit(const Fragment &fragment, Trial &trial) {
  constexpr int attempts = 48;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    trial.restart(/*mayAdjust=*/true);
    Evaluator evaluator(fragment.inputs, trial);
    auto holds = [&](const ExtentFact &fact) {
      const Description *size = evaluator.describe(fact.size);
      const Description *shaped = evaluator.describe(fact.shaped);
      return size && shaped && trial.demandEqual(size->number, shaped->shape[fact.dim]);
    };
    if (llvm::all_of(fragment.knownExtents, holds) && llvm::all_of(fragment.outputs,
                     [&](Value output) { return evaluator.describe(output); }))
      return true;
    if (!trial.wasAdjusted())
      break;
  }
  return false;
}

Meaning compareMeaning(const Fragment &before, const Fragment &after) {
  constexpr unsigned trials = 6;
  Meaning meaning = Meaning::Undecided;
  for (unsigned seed = 0; seed < trials; ++seed) {
    Trial trial(seed);
    if (fit(before, trial)) {
      trial.restart(/*mayAdjust=*/false);
      Evaluator old(before.inputs, trial);
      trial.restart(/*mayAdjust=*/false);
      Evaluator rewritten(after.inputs, trial);
      for (auto [was, is] : llvm::zip_equal(before.outputs, after.outputs)) {
        const Description *actual = rewritten.describe(is);
        if (rewritten.metUnknownOp())
          return Meaning::Undecided;
        if (!actual || !areSame(*old.describe(was), *actual, trial))
          return Meaning::Different;
      }
      meaning = Meaning::Same;
    }
    if (!trial.hasUnknowns())
      break;
  }
  return meaning;
}

} // namespace slicewise
