#pragma once

#include "execution/inputs/Input.h"
#include "execution/translate/Program.h"

namespace slicewise::execution {

/// One run of a program, and what it has left.
struct Execution {
  /// The program must lack nothing, and each argument must be given. It needs
  /// an observer if it has probes.
  Execution(const Program &program, const Input &input, std::int64_t steps,
            Budget::Pulse pulse, Transcript::Printer printer = {},
            llvm::ArrayRef<std::uint64_t> digestsToRepeat = {},
            Observer *observer = nullptr);

  /// The heap buffers that were neither freed nor returned, one fault for each
  /// op.
  std::vector<Fault> leaks() const;
  /// The first read of each workgroup memory that was unwritten, if such a
  /// value has reached an output or caused the fault.
  std::vector<Fault> usedUnwrittenSharedReads() const;
  /// Keeps only the fault.
  void forgetValues() {
    machine.reset();
    arguments.clear();
    results.clear();
  }

  std::shared_ptr<Machine> machine;
  std::optional<Fault> fault;
  std::int64_t spent = 0;
  unsigned finishedCalls = 0;
  /// Those of each call, one after another. Of the arguments, only buffers have
  /// storage.
  std::vector<Shaped> arguments;
  std::vector<Shaped> results;
  /// The one that gave them.
  mlir::Operation *returnOp = nullptr;

private:
  void call(std::vector<Shaped> values);
};

} // namespace slicewise::execution
