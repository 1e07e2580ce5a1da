#include "execution/smt/Merging.h"

#include "execution/core/Primitives.h"
#include "execution/runtime/SeededData.h"
#include "execution/smt/Limits.h"

#include "llvm/ADT/DenseSet.h"

namespace slicewise::execution {

namespace {

class Merger {
public:
  Merger(Terms &terms, llvm::function_ref<bool(Reg)> isImpossible)
      : terms(terms), isImpossible(isImpossible) {}

  /// The operands of the part must have come before it.
  Reg representativeOf(Reg part) {
    RegType type = part.type();
    const Samples &own = samplesOf(part);
    // Conditions and tags agree too often by chance.
    if (type.width <= 2 || !type.isNative() || llvm::all_equal(own))
      return part;
    Regs &candidates = classes[{own, type.width, type.isFloat()}];
    if (llvm::is_contained(candidates, part))
      return part;
    for (Reg candidate : candidates) {
      // Other terms cannot take the place of one that may be any NaN.
      if (failureCount == limits::maxFailedMerges ||
          (hasAnyNaN(candidate) && !hasAnyNaN(part)))
        continue;
      if (isImpossible(differenceOf(candidate, part)))
        return candidate;
      ++failureCount;
    }
    candidates.push_back(part);
    return part;
  }

private:
  static constexpr size_t sampleCount = 32;
  using Samples = std::array<uint64_t, sampleCount>;

  /// Floats are ordinary numbers, and every other integer is small.
  static uint64_t seededBits(RegType type, uint64_t hash) {
    if (!type.isFloat())
      return (hash % 2 == 0 ? hash >> 60 : std::rotr(hash, 1)) &
             llvm::maskTrailingOnes<uint64_t>(type.isNative() ? type.width
                                                              : 63);
    double value = static_cast<double>(static_cast<int64_t>(hash)) * 0x1p-61;
    return type.width == 64
               ? std::bit_cast<uint64_t>(value)
               : std::bit_cast<uint32_t>(static_cast<float>(value));
  }

  const Samples &samplesOf(Reg term) {
    for (Reg part : terms.partsOf(
             term, [&](Reg any) { return samples.contains(any.id()); }))
      samples[part.id()] = compute(part);
    return samples.at(term.id());
  }

  Samples compute(Reg part) {
    Samples result{};
    const Instruction *definition = terms.definitionOf(part);
    if (!definition) {
      result.fill(terms.emit.constantLanes(part)[0]);
      return result;
    }
    Regs operands = terms.operandsOf(part);
    if (terms.symbolOf(part)) {
      for (auto [number, value] : llvm::enumerate(result)) {
        uint64_t hash = mix(definition->details[0], number);
        for (Reg operand : operands)
          hash = mix(hash, samples.at(operand.id())[number]);
        value = seededBits(part.type(), hash);
      }
      return result;
    }
    std::vector<uint64_t> words(sampleCount);
    PrimitiveSlots slots{.lanes = sampleCount,
                         .width = operands.back().type().width,
                         .resultWidth = part.type().width};
    for (auto [slot, operand] : llvm::zip(slots.operands, operands)) {
      slot = words.size();
      llvm::append_range(words, samples.at(operand.id()));
    }
    primitiveOf(definition->opcode, operands.back().type(),
                part.type())(slots, words.data());
    std::copy_n(words.begin(), sampleCount, result.begin());
    return result;
  }

  /// Whether it is a float whose NaNs nothing can tell apart; see Opcode.
  bool hasAnyNaN(Reg part) const {
    const Instruction *definition = terms.definitionOf(part);
    return definition && definition->opcode >= Opcode::FloatAdd &&
           definition->opcode <= Opcode::FloatResize;
  }

  Reg differenceOf(Reg candidate, Reg part) {
    llvm::DenseSet<RegId> ofCandidate;
    for (Reg used : terms.partsOf(candidate))
      ofCandidate.insert(used.id());
    // The unknowns have names, so that each lane or iteration asks the same.
    Terms::Replacements unknowns;
    terms.partsOf(part, [&](Reg used) {
      bool isShared =
          ofCandidate.contains(used.id()) && terms.definitionOf(used);
      if (isShared && !unknowns.contains(used.id()))
        unknowns.try_emplace(
            used.id(),
            terms.emit.apply(
                terms.named("shared " + std::to_string(unknowns.size()), {}),
                {}, used.type()));
      return isShared;
    });
    std::array both{terms.rewrite(candidate, unknowns),
                    terms.rewrite(part, unknowns)};
    if (hasAnyNaN(part))
      for (Reg &value : both)
        value = convert(Opcode::QuietNaN, value, value.type());
    return !haveSameBits(both[0], both[1]);
  }

  Terms &terms;
  llvm::function_ref<bool(Reg)> isImpossible;
  std::map<RegId, Samples> samples;
  std::map<std::tuple<Samples, unsigned, bool>, Regs> classes;
  int failureCount = 0;
};

} // namespace

Reg mergeEqualParts(Terms &terms, Reg term,
                    llvm::function_ref<bool(Reg)> isImpossible) {
  Merger merger(terms, isImpossible);
  Terms::Replacements merged;
  return terms.rewrite(term, merged,
                       [&](Reg part) { return merger.representativeOf(part); });
}

} // namespace slicewise::execution
