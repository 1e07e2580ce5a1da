#pragma once

#include "execution/core/Core.h"

namespace slicewise::execution {

/// A load or a store, with the values of its operands.
class RunningAccess {
public:
  /// `operandAt` gives the words of an `Access::Operand`.
  template <typename OperandAt>
  RunningAccess(const Function &function, const Instruction &instruction,
                OperandAt operandAt)
      : access(function.accesses[instruction.details[0]]),
        storage(*storageOf(*operandAt(Access::Base))),
        indices(operandAt(Access::Index)), stride(*operandAt(Access::Stride)),
        mask(operandAt(Access::Mask)),
        type(function
                 .registers[instruction.opcode == Opcode::Load
                                ? instruction.results[0]
                                : instruction.operands[Access::Bits]]
                 .type),
        isScattered(
            function.registers[instruction.operands[Access::Index]].type.lanes >
            1),
        isWrite(instruction.opcode == Opcode::Store) {}

  unsigned lanes() const { return type.lanes; }

  /// Throws unless each enabled lane may be accessed. Compiled code calls this
  /// if the limits of the storage do not allow the whole access.
  void check(Memory &memory) const;
  /// The results are as many words each as there are lanes.
  void load(std::uint64_t *bits, std::uint64_t *tags,
            std::uint64_t *extras) const;
  void store(const std::uint64_t *bits, const std::uint64_t *tags,
             const std::uint64_t *extras) const;

private:
  std::uint64_t indexAt(size_t lane) const {
    return isScattered ? indices[lane] : indices[0] + lane * stride;
  }
  /// The lane must have been checked.
  std::int64_t offsetAt(size_t lane) const {
    return static_cast<std::int64_t>(
        indexAt(lane) * (access.countsBytes ? 1 : access.cellBytes));
  }

  const Access &access;
  Storage &storage;
  const std::uint64_t *indices;
  std::uint64_t stride;
  const std::uint64_t *mask;
  RegType type;
  bool isScattered;
  bool isWrite;
};

} // namespace slicewise::execution
