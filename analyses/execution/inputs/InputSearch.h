#pragma once

#include "execution/inputs/Execution.h"
#include "execution/inputs/InputHints.h"

#include <random>

namespace slicewise::execution {

/// Proposes inputs for a function, and learns from each run. Its knobs are the
/// dynamic sizes and the integers among the arguments. It starts with equal
/// sizes, varies them, and answers a fault by turning a knob to the number
/// demanded.
class InputSearch {
public:
  /// `types` are those of the arguments. `given` has the seed, and those that
  /// the search must leave alone. Without `hints`, the inputs are plain: small
  /// numbers and sizes. With them, they cover the whole range of each type.
  InputSearch(const Program &program, llvm::ArrayRef<mlir::Type> types,
              Input given, const InputHints *hints);

  bool hasKnobs() const { return !knobs.empty(); }
  Input next();
  /// Of the input that `next` gave last. Returns how far into the function the
  /// run got.
  size_t learn(const Execution &run);

private:
  struct Knob {
    size_t argument;
    /// Nothing for an integer.
    std::optional<size_t> dim;
  };
  struct Setting {
    Indices numbers;
    std::uint64_t seed = 0;
    /// The integers that are no sizes come from the seed, and not from knobs.
    bool seedsIntegers = false;
  };
  struct Failure {
    Setting setting;
    std::optional<Demand> demand;
    /// How far into the function it got.
    size_t position;
  };

  template <typename Range>
  auto pick(const Range &choices) {
    return choices[random() % std::size(choices)];
  }
  std::int64_t anyValue(const Knob &knob, const Setting &setting);
  std::uint64_t seedOf(std::uint64_t number) const;
  Setting fresh();
  Setting pastTwoTiles(Setting setting);
  Numbers numbersFor(std::uint64_t seed) const;
  Setting repaired(const Failure &failure);
  Input inputOf(const Setting &setting) const;

  llvm::SmallVector<mlir::Type> types;
  Input given;
  const InputHints *hints;
  std::vector<Knob> knobs;
  /// The function's integer constants.
  Indices constants;
  llvm::DenseMap<mlir::Operation *, size_t> positions;
  std::mt19937_64 random;

  std::uint64_t freshCount = 0;
  Setting current;
  std::vector<Setting> defined;
  /// The best of the attempts since the last fresh one, while they all fail.
  std::optional<Failure> failure;
  unsigned repairsLeft = 0;
  /// The inputs so far that reach past two tiles.
  size_t longCount = 0;
  /// The runs that took too long. After a few, large numbers are left out.
  unsigned overrunCount = 0;
};

} // namespace slicewise::execution
