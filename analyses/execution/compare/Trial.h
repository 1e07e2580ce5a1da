#pragma once

#include "execution/compare/Difference.h"
#include "execution/inputs/Sampler.h"

namespace slicewise::execution {

/// Two versions of a function, and how they are to be compared.
struct VersionPair {
  const Program &before;
  const Program &after;
  FloatRule floats;
  /// An earlier version that `before` was made from, or null. A difference
  /// counts only on an input on which this version is defined too.
  const Program *first = nullptr;
  /// See RunSettings.
  bool wantsOnlyAgreement = false;
};

/// The result of comparing two versions on one input.
struct TrialResult {
  enum class Kind : std::uint8_t {
    Same,
    Differs,
    /// The input is no evidence for or against a difference.
    Dropped,
    /// The versions may differ on this input, so they cannot be said to agree.
    Open,
    /// The comparison cannot be decided, and no other input would do better.
    Undecidable,
  };

  Kind kind;
  /// For any kind but `Same`, the message of this gives the reason.
  Difference difference;
  bool isOverBudget = false;
  /// It was dropped because the first version is not defined on it.
  bool isOutsideFirst = false;
  /// It is the same only because rounding explains the unequal floats.
  bool hasOtherBits = false;
};

/// Judges two versions on one input at a time.
///
/// Both are run, and their bits are compared. Where those are unequal and the
/// versions compute with floats, the runs are freed, and each version gets a
/// wide run (see WideFloat.h). An element differs if its wide values are
/// further apart than their errors explain.
class Trial {
public:
  /// The effort must have its `keptRuns`.
  Trial(const VersionPair &versions, Effort effort)
      : versions(versions), effort(std::move(effort)) {}

  /// Judges an input, given the fault-free run `earlier` of the version before.
  TrialResult judge(const Input &input, Execution earlier);
  /// Judges an input, first running the version before for at most `steps`.
  TrialResult judge(const Input &input, std::int64_t steps);

  std::int64_t spent = 0;

private:
  enum class WideRun : std::uint8_t { Before, After, AfterWithErrors };
  /// The digests of the foreign ops in the runs of the two versions.
  using Digests = std::array<std::vector<std::uint64_t>, 2>;

  Execution execute(const Program &program, const Input &input,
                    std::int64_t steps,
                    llvm::ArrayRef<std::uint64_t> digests = {});
  Execution executeWide(WideRun which, const Input &input,
                        const Digests &digests);
  TrialResult confirmStructuralDifference(const Difference &difference,
                                          const Input &input,
                                          const Digests &digests);
  TrialResult confirmElements(Mismatches &mismatches, const Input &input,
                              const Digests &digests);
  TrialResult confirmDifference(Difference difference, const Input &input);
  const std::optional<WideRules> &wideRules();

  VersionPair versions;
  Effort effort;
  // These are computed on demand, since most comparisons need none of them.
  std::optional<std::optional<WideRules>> lazyWideRules;
  std::optional<std::string> lazyDoubt;
};

} // namespace slicewise::execution
