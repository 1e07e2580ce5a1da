#pragma once

// A run is observed through the probes in its code. Only the stepper reports
// them. A loop whose probes the observer does not need is compiled as usual,
// and the compiled code returns to the stepper at a probe whose Guard holds. A
// run to a breakpoint is therefore about as quick as any other.

#include "execution/core/Core.h"

#include "llvm/IR/InstrTypes.h"

namespace slicewise::execution {

/// What the stepper knows of a running call.
struct CallState {
  std::uint64_t &wordOf(RegId reg, unsigned lane = 0) const {
    return slots[slotOf[reg] + lane];
  }
  const Instruction &instruction() const {
    return function.instructions[current];
  }
  /// The iterations around the current instruction, the innermost first.
  std::vector<FaultNote> iterations() const;

  const Function &function;
  Frame &frame;
  /// For the first call of a GPU's thread, this is the call that launched it.
  const CallState *caller;
  llvm::ArrayRef<std::uint32_t> slotOf;
  std::uint64_t *slots;
  /// For each loop, what `heat` was when its header last ran.
  std::uint64_t *heatAtHeaders;
  /// See HotLoops.
  std::int64_t heat = 0;
  std::uint32_t current = 0;
};

/// The condition on which compiled code stops at a probe.
struct Guard {
  /// Compares a scalar register with another one of its type, or with the bits
  /// of a constant.
  struct Test {
    llvm::CmpInst::Predicate predicate;
    RegId left;
    RegId right = noIndex;
    std::uint64_t constant = 0;
  };

  /// It holds if all tests of one of these do.
  std::vector<std::vector<Test>> alternatives;
  /// While this is above 0, the code counts it down and does not stop. It may
  /// be null.
  std::int64_t *hitsToSkip = nullptr;
};

class Observer {
public:
  static constexpr std::uint32_t allLevels = UINT32_MAX;

  Observer() { KeptTensor::allowCopies(); }
  Observer(const Observer &) = delete;
  Observer &operator=(const Observer &) = delete;
  virtual ~Observer() = default;

  virtual void reach(std::uint32_t probe, const CallState &call) = 0;
  /// A loop is stepped if it has a probe of this level or a lower one.
  virtual std::uint32_t steppedLevel(const CallState &call) const = 0;
  /// Whether the iterations of a linalg op should run one by one, with the
  /// probes of its body.
  virtual bool wantsBodyOf(mlir::Operation * /*op*/, std::int64_t /*points*/,
                           const CallState & /*call*/) const {
    return false;
  }
  /// Compiled code passes a probe that has no guard.
  virtual std::optional<Guard> guardOf(std::uint32_t /*probe*/,
                                       const Function & /*function*/) {
    return std::nullopt;
  }
  /// These are called when a call returns, and when a fault is about to leave
  /// one.
  virtual void leave(const CallState & /*call*/) {}
  virtual void fail(const Fault & /*fault*/, const CallState & /*call*/) {}

  /// It must grow whenever a guard changes.
  std::uint64_t guardRevision = 0;
  /// Setting this makes compiled code return to the stepper, which clears it.
  bool interrupts = false;
};

} // namespace slicewise::execution
