#pragma once

#include "execution/backends/Kernel.h"

namespace slicewise::execution {

/// Decides which loops of a function are compiled, and runs them.
///
/// A loop's heat is the time that was spent stepping it. It is compiled when
/// that reaches about what compiling takes, so neither choice loses much. An
/// inner loop's heat starts anew each time that it is entered. In a nest of
/// short loops, the outermost that takes long is therefore the only one that is
/// compiled. The function as a whole is treated as one more loop.
class HotLoops {
public:
  explicit HotLoops(const Function &function);

  /// Is called at the header of a loop, or with `noIndex` at the start of the
  /// function. If it runs compiled code, it returns true and leaves the state
  /// at the instruction at which that stopped, even if it throws.
  bool runCompiled(std::uint32_t loop, bool isBackEdge, CallState &state);
  void finishCall(const CallState &state) { whole.heat += state.heat; }

private:
  struct Candidate {
    CoreLoop range;
    std::int64_t heat = 0;
    std::unique_ptr<Kernel> kernel;
    bool isCompilable = true;
    bool hasIndependentChild = false;
    /// For an independent loop, this is the cost of one element.
    double stepsPerPoint = 0;
    /// The lowest level of its probes, and the revision of the guards that
    /// `kernel` has.
    std::optional<std::uint32_t> probeLevel;
    std::uint64_t guardRevision = 0;
  };
  enum class Plan : std::uint8_t { StepInto, Compile, UseThreads, AsAnyLoop };

  void addHeat(std::uint32_t loop, bool isBackEdge, CallState &state);
  Plan planIndependent(const Candidate &loop, const CallState &state) const;
  bool prepareForObserver(Candidate &loop, const CallState &state);
  void compile(Candidate &loop, const CallState &state);

  const Function &function;
  std::vector<Candidate> loops;
  Candidate whole;
  /// An outer call or another GPU thread may still be inside one of these.
  std::vector<std::unique_ptr<Kernel>> replacedKernels;
};

} // namespace slicewise::execution
