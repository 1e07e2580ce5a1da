#include "commands/blame/BisectionVerdict.h"

#include "commands/blame/Evidence.h"
#include "support/Plural.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::commands {

using namespace api;
using namespace text;

namespace {
/// Joins lambdas into one visitor of a variant.
template <typename... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <typename... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;
} // namespace

void BisectionVerdict::add(const Judgement &judgement, const PassChange &last) {
  const FunctionChange &change = last.change;
  if (change.isFirst())
    verdict.stage = last.stage();
  std::visit(Overloaded{[](const Judgement::Baseline &) {},
                        [&](const Judgement::Agrees &agrees) {
                          addAgreement(agrees, last.stage(),
                                       judgement.changeCount);
                        },
                        [&](const Judgement::NotJudged &gap) {
                          addGap(last.stage(), gap);
                        },
                        [&](const Judgement::DiffersPrivately &differs) {
                          addPrivateDifference(*differs.comparison, last);
                        },
                        [&](const Judgement::Differs &differs) {
                          presentDifference(*differs.comparison, change.before,
                                            change.after, settings, verdict);
                          blame(last);
                        },
                        [&](const Judgement::DiffersAcrossGap &differs) {
                          addDifferenceAcrossGap(differs, last);
                        },
                        [&](const Judgement::HasFault &found) {
                          presentFinding(found.fault, change, verdict);
                          if (!found.caveat.empty())
                            verdict.remarks.push_back(found.caveat);
                          blame(last);
                        }},
             judgement.kind);
}

void BisectionVerdict::addAgreement(const Judgement::Agrees &agrees,
                                    size_t stage, size_t changeCount) {
  const FunctionComparison &comparison = *agrees.comparison;
  size_t lastGood = verdict.stage;
  verdict.stage = stage;
  comparedCount += changeCount;
  provedCount += comparison.proof.isProved ? changeCount : 0;
  if (!comparison.proof.isProved && proof.reason.empty())
    proof.reason =
        "at stage " + std::to_string(stage) + ", " + comparison.proof.reason;
  for (const std::string &assumption : comparison.proof.assumptions)
    if (!llvm::is_contained(proof.assumptions, assumption))
      proof.assumptions.push_back(assumption);
  for (const std::string &remark : comparison.remarks)
    if (!llvm::is_contained(remarks, remark))
      remarks.push_back(remark);
  std::string skipped =
      agrees.doubtsLowering
          ? "a stage between " + std::to_string(lastGood) + " and " +
                std::to_string(stage) +
                " differs once it is lowered, but those two agree, so the "
                "lowering seems to go wrong on it"
          : "it is slow to run, so where two stages agree, the stages between "
            "them were not run";
  if (changeCount > 1 && !llvm::is_contained(verdict.remarks, skipped))
    verdict.remarks.push_back(skipped);
}

/// Records a stage as not judged. It joins the last gap if the reasons are
/// alike and no stage has agreed since.
void BisectionVerdict::addGap(size_t stage, const Judgement::NotJudged &gap) {
  UnjudgedStages *last = verdict.gaps.empty() ? nullptr : &verdict.gaps.back();
  if (last && last->last >= verdict.stage &&
      (last->reason == gap.reason ||
       (last->hasUnsupportedOp && gap.hasUnsupportedOp)))
    last->last = stage;
  else
    verdict.gaps.push_back({stage, stage, gap.reason, gap.hasUnsupportedOp});
}

void BisectionVerdict::addPrivateDifference(
    const FunctionComparison &comparison, const PassChange &last) {
  FunctionVerdict &tentative = tentativeVerdicts.emplace_back(verdict);
  presentDifference(comparison, last.change.before, last.change.after, settings,
                    tentative);
  attributeFault(last, tentative);
  addGap(last.stage(),
         {comparison.message +
          "; but it is private, and no caller was seen to differ"});
}

void BisectionVerdict::addDifferenceAcrossGap(
    const Judgement::DiffersAcrossGap &difference, const PassChange &last) {
  addGap(last.stage(), difference.lastOfGap);
  presentDifference(*difference.comparison, *difference.beforeGap,
                    last.change.after, settings, verdict);
  verdict.lastGood = difference.beforeGap->stage;
  verdict.stage = last.stage();
  verdict.message += "; but the stages between could not be run, so any of "
                     "their passes may be guilty";
}

/// Returns whether the pass itself reported failure. A pass also counts as
/// failed if the verifier refuses its result, but then the tool's error is the
/// verifier's.
static bool hasGivenUp(const PassChange &made) {
  const Dump &dump = *made.change.dump;
  llvm::StringRef ours =
      made.check->fault ? llvm::StringRef(made.check->fault->mlirMessage) : "";
  return dump.header.hasFailed && !dump.complaint.empty() &&
         !dump.complaint.starts_with('\'') && !ours.contains(dump.complaint);
}

/// Returns whether the fault is in a function or a kernel that the log has not
/// shown before, and that the pass has not made.
static bool isFaultOfFirstDump(const PassChange &guilty,
                               const FunctionVerdict &faulty) {
  const FunctionChange &change = guilty.change;
  if (change.isFirst())
    return true;
  if (faulty.fault == FunctionVerdict::Fault::Difference ||
      !guilty.check->fault)
    return false;
  const DumpedDefinition *earlier = change.before.counterpartOf(
      *partWith(*guilty.check->fault, change).definition);
  return earlier && earlier->dump == change.dump;
}

/// Returns the dump that the pass was given if that has all that it needs, and
/// otherwise the version as it was put together.
static std::string givenTextOf(const FunctionChange &change) {
  const DumpedDefinition &given = change.before.function();
  bool isComplete = given.definition->isInContainer &&
                    change.after.function().definition->isInContainer &&
                    !given.definition->isOnDevice() &&
                    change.after.function().dump == change.dump &&
                    given.stage == change.before.stage;
  return isComplete ? given.dump->text : change.before.text();
}

void BisectionVerdict::attributeFault(const PassChange &guilty,
                                      FunctionVerdict &faulty) const {
  const FunctionChange &change = guilty.change;
  faulty.stage = guilty.stage();
  faulty.pass = guilty.pass;
  bool isInFirstDump = isFaultOfFirstDump(guilty, faulty);
  std::string doubt =
      hasGivenUp(guilty)
          ? guilty.pass +
                " gave up with an error, so its output need not be valid: " +
                change.dump->complaint
      : isInFirstDump ? ""
                      : guilty.whyUnnamed;
  faulty.outcome = doubt.empty() ? BlameStatus::Broken : BlameStatus::Undecided;
  if (!doubt.empty())
    faulty.message += "; but " + doubt;
  if (isInFirstDump) {
    faulty.message.insert(0, guilty.stage() == 0
                                 ? "already in the first dump: "
                                 : "already in the first dump that has it: ");
    return;
  }
  faulty.lastGood = change.before.stage;
  if (settings.keepsGivenText)
    faulty.givenText = givenTextOf(change);
}

void BisectionVerdict::blame(const PassChange &guilty) {
  attributeFault(guilty, verdict);
  for (const DumpedDefinition &part : guilty.change.after.parts)
    if (!part.definition->isOnDevice())
      callees.push_back(part.definition->name);
}

FunctionVerdict BisectionVerdict::conclude(const BisectionState &state,
                                           size_t lastStage) const {
  FunctionVerdict result = verdict;
  if (isFinal())
    return result;
  llvm::append_range(result.remarks, remarks);
  if (!state.beforeGap)
    result.stage = lastStage;
  if (state.beforeGap || state.hasLastingGap) {
    result.message = result.gaps.front().reason;
    return result;
  }
  result.outcome = BlameStatus::Agrees;
  result.message = comparedCount == 0
                       ? "no dump shows a change of it"
                       : "agrees across " + countOf(comparedCount, "change");
  if (comparedCount > 0 && provedCount == comparedCount) {
    result.proof = {true, proof.assumptions};
    result.message += ", and is proved for all inputs";
  } else {
    result.proof.reason =
        comparedCount == 0 ? "nothing was compared" : proof.reason;
  }
  return result;
}

} // namespace slicewise::commands
