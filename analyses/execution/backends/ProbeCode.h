#pragma once

#include "execution/backends/Observer.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/IRBuilder.h"

namespace slicewise::execution {

/// Lets a kernel return to the stepper at a probe. The stepper then needs each
/// register that dominates the probe and that later code or the observer reads.
///
/// The code is cut into segments, at each probe and each end of a block. Each
/// segment has one exit block, which hands back its own registers and goes on
/// to the exit of the segment that dominates it. All exits together are
/// therefore no longer than the code.
class ProbeExits {
public:
  using HandBack = std::function<void(llvm::ArrayRef<RegId>)>;

  /// `handBack` emits its code through the builder.
  ProbeExits(const Function &function, const CoreLoop &range,
             llvm::IRBuilder<> &builder, HandBack handBack,
             llvm::BasicBlock *last);

  /// These must surround the code of each instruction.
  void before(const Instruction &instruction);
  void after(const Instruction &instruction);
  /// Gives the exit of the last segment that has ended.
  llvm::BasicBlock *exit();

private:
  struct Segment {
    size_t dominator;
    llvm::SmallVector<RegId> regs;
    llvm::BasicBlock *exit = nullptr;
  };

  llvm::IRBuilder<> &builder;
  HandBack handBack;
  llvm::DenseMap<std::uint32_t, std::uint32_t> dominators;
  /// The registers that are read outside their segments.
  llvm::BitVector isShared;
  std::vector<Segment> segments;
  llvm::DenseMap<std::uint32_t, size_t> lastSegments;
  std::uint32_t block = 0;
  size_t latest = 0;
  llvm::SmallVector<RegId> pending;
};

/// Emits the code that says whether a kernel stops at a guard.
llvm::Value *generateGuard(const Guard &guard,
                           llvm::function_ref<llvm::Value *(RegId)> valueOf,
                           llvm::IRBuilder<> &builder);
/// Emits the code that reads `Observer::interrupts`.
llvm::Value *generateInterruptTest(const Observer &observer,
                                   llvm::IRBuilder<> &builder);

} // namespace slicewise::execution
