#pragma once

#include "execution/core/Emitter.h"

namespace slicewise::execution {

/// The operands or the results of a runtime function, at one lane.
template <typename Word>
struct LaneWords {
  Word &operator[](size_t number) const { return first[number * lanes]; }

  Word *first;
  size_t lanes;
};
using LaneOperands = LaneWords<const std::uint64_t>;
using LaneResults = LaneWords<std::uint64_t>;

/// Emits a call of C++ code for what the core has no primitive for. The code
/// gets all lanes at once: the first operands, the first results, and how many
/// lanes there are.
template <typename Compute>
Regs callOnAllLanes(RegSpan operands, llvm::ArrayRef<RegType> results,
                    std::int64_t stepsPerLane, Compute compute) {
  Emitter &emit = operands[0].emitter();
  unsigned lanes = 1;
  bool isPure = true;
  for (Reg operand : operands) {
    lanes = std::max(lanes, operand.lanes());
    isPure &= operand.type().isNative();
  }
  Regs vectors;
  for (Reg operand : operands)
    vectors.push_back(emit.splat(operand, lanes));
  llvm::SmallVector<RegType, 3> types;
  for (RegType type : results) {
    types.push_back(type.withLanes(lanes));
    isPure &= type.isNative();
  }
  RuntimeModel model = emit.laneModel;
  if (!model.name.empty())
    emit.laneModel.name += '+';
  return emit.callRuntime({[compute = std::move(compute), lanes](
                               Frame &, const std::uint64_t *in,
                               std::uint64_t *out) { compute(in, out, lanes); },
                           stepsPerLane * lanes, isPure, std::move(model)},
                          vectors, types);
}

/// The same for code that takes `LaneOperands` and `LaneResults`.
template <typename Compute>
Regs callOnEachLane(RegSpan operands, llvm::ArrayRef<RegType> results,
                    std::int64_t stepsPerLane, Compute compute) {
  return callOnAllLanes(operands, results, stepsPerLane,
                        [compute = std::move(compute)](const std::uint64_t *in,
                                                       std::uint64_t *out,
                                                       size_t lanes) {
                          for (size_t lane = 0; lane < lanes; ++lane)
                            compute(LaneOperands{in + lane, lanes},
                                    LaneResults{out + lane, lanes});
                        });
}

/// The same for code that takes `LaneOperands` and returns its one result.
template <typename Compute>
Reg mapLanes(RegSpan operands, RegType result, std::int64_t stepsPerLane,
             Compute compute) {
  return callOnEachLane(
      operands, result, stepsPerLane,
      [compute = std::move(compute)](LaneOperands in, LaneResults out) {
        out[0] = compute(in);
      })[0];
}

} // namespace slicewise::execution
