#pragma once

#include "commands/blame/PassBisector.h"
#include "commands/blame/Verdicts.h"

namespace slicewise::commands {

/// Turns the judgements on one function's changes into its verdict, with the
/// messages and the evidence. It keeps no dump.
class BisectionVerdict {
public:
  BisectionVerdict(const BlameSettings &settings, std::string name)
      : settings(settings), verdict{std::move(name)} {}

  /// Records a judgement. `last` is the last change that it settles.
  void add(const Judgement &judgement, const PassChange &last);
  /// Returns whether a fault has been found, so that later changes do not
  /// matter.
  bool isFinal() const { return verdict.fault != FunctionVerdict::Fault::None; }
  /// Returns the verdict. `state` is the one that the search ended in, and
  /// `lastStage` is the last stage that has the function.
  FunctionVerdict conclude(const BisectionState &state, size_t lastStage) const;

  /// Differences of a private function, which stand only if a caller is broken
  /// at the same stage.
  std::vector<FunctionVerdict> tentativeVerdicts;
  /// If the function is broken, the symbols of its broken version: itself and
  /// those that it refers to.
  std::vector<std::string> callees;

private:
  void addAgreement(const Judgement::Agrees &agrees, size_t stage,
                    size_t changeCount);
  void addGap(size_t stage, const Judgement::NotJudged &gap);
  void addPrivateDifference(const api::FunctionComparison &comparison,
                            const PassChange &last);
  void addDifferenceAcrossGap(const Judgement::DiffersAcrossGap &difference,
                              const PassChange &last);
  void attributeFault(const PassChange &guilty, FunctionVerdict &faulty) const;
  void blame(const PassChange &guilty);

  const BlameSettings &settings;
  FunctionVerdict verdict;
  size_t comparedCount = 0;
  size_t provedCount = 0;
  ProofStatus proof;
  /// The remarks of the comparisons that agreed.
  std::vector<std::string> remarks;
};

} // namespace slicewise::commands
