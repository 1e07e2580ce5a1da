#pragma once

#include "execution/backends/CodeGenerator.h"
#include "execution/backends/Jit.h"

namespace slicewise::execution {

/// A loop or a function as machine code.
///
/// The code runs until it leaves its range or meets a fault, and names the
/// instruction at which the stepper goes on. The stepper repeats a check that
/// failed, so each message and note is made in one place.
class Kernel {
public:
  /// With a `state`, the code relies on the strides that are 1 in it. Without
  /// an `observer`, it never stops at a probe.
  static llvm::Expected<std::unique_ptr<Kernel>>
  compile(const Function &function, const CoreLoop &range,
          const CallState *state, Observer *observer);

  bool suits(const CallState &state) const;
  bool hasGuards() const { return interface.hasGuards; }
  bool isThreadSafe() const { return interface.isThreadSafe; }

  /// Both leave the state at the instruction that comes next, or that throws.
  void run(CallState &state) const;
  /// Takes an independent loop that needs about this many steps.
  void runOnThreads(CallState &state, double steps) const;

private:
  struct Launch;

  Kernel(const Function &function, const CoreLoop &range)
      : function(function), range(range) {}
  Launch prepare(CallState &state) const;
  void finish(const Launch &launch, CallState &state) const;

  const Function &function;
  CoreLoop range;
  KernelInterface interface;
  std::shared_ptr<const MachineCode> code;
};

} // namespace slicewise::execution
