#include "commands/blame/Blame.h"

#include "workers/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::commands {

using namespace text;

void Blame::addDoubt(const std::string &reason) {
  Stage &stage = result.stages.back();
  stage.state = Stage::State::NotJudged;
  stage.reason = reason;
  if (doubtReasons.insert(reason).second)
    result.doubts.push_back(
        "stage " + std::to_string(result.stages.size() - 1) + ": " + reason);
}

bool Blame::isWanted(const FunctionChange &change) const {
  const std::string &wanted = settings.runs.function;
  return wanted.empty() || change.name == wanted || change.key == wanted ||
         byKey.contains(change.key) || byKey.contains(change.formerKey);
}

Blame::Track &Blame::trackOf(const FunctionChange &change) {
  Track *track = byKey.lookup(change.formerKey);
  byKey.erase(change.formerKey);
  if (!track)
    track = byKey.lookup(change.key);
  if (!track)
    track = &tracks.emplace_back(engine, settings, change);
  byKey[change.key] = track;
  if (change.formerKey.empty())
    return *track;
  track->key = change.key;
  track->names[change.after.stage] = change.name;
  track->remarks.push_back(
      "stage " + std::to_string(change.after.stage) +
      (change.isTentativeRename ? " seems to rename @" : " renames @") +
      change.before.function().definition->name + " to @" + change.name);
  return *track;
}

/// Returns the stages that last showed what a dump changes, in order. A
/// function and each of its kernels may have been dumped at different stages.
static std::set<size_t> previousStagesOf(const FunctionChange &change) {
  std::set<size_t> changed;
  std::optional<size_t> last;
  if (change.after.hasKernels()) {
    for (const DumpedDefinition &part : change.after.parts) {
      if (part.dump != change.dump || part.isFirstSighting())
        continue;
      last = std::max(last.value_or(0), part.previousStage);
      if (part.hasChanged)
        changed.insert(part.previousStage);
    }
  }
  if (changed.empty())
    changed.insert(last.value_or(change.before.stage));
  return changed;
}

/// Finds the pass that made a change, or the reason why none can be named.
void Blame::attribute(PassChange &made) const {
  const DumpHeader &header = made.change.dump->header;
  made.pass = header.isBefore ? "" : header.pass;
  if (made.change.isFirst())
    return;
  std::set<size_t> stages = previousStagesOf(made.change);
  if (header.isBefore)
    made.pass = headers[*stages.rbegin()].pass;
  for (size_t earlier : stages) {
    if (header.isBefore && headers[earlier].pass != made.pass)
      made.whyUnnamed = "the dump shows the work of several passes; "
                        "--mlir-print-ir-after-all tells them apart";
    if (header.isBefore ? !headers[earlier].isBefore : header.pass.empty())
      made.whyUnnamed = "the pass that made this change was not dumped";
  }
  if (made.change.mayMixUpNamesakes)
    made.whyUnnamed = "several functions may have one name, and the dumps do "
                      "not tell them apart; --mlir-print-ir-module-scope may";
  if (lastUnreadStage > *stages.begin())
    made.whyUnnamed = "a dump between the two cannot be read";
}

void Blame::follow(const FunctionChange &change) {
  Track &track = trackOf(change);
  Stage &stage = result.stages.back();
  PassChange made{change};
  attribute(made);
  const DumpedDefinition &function = change.after.function();
  if (change.dump->header.isBefore &&
      (function.dump != change.dump || !function.definition->isInContainer))
    stage.pass = made.pass;
  track.sightings.emplace_back(change.after.stage, change.hasNewText());
  track.goneAt.reset();
  if (!change.isChange())
    return;
  stage.state = Stage::State::Changed;
  stage.functions.push_back(track.nameAt(change.after.stage));
  ++addedChanges;
  // The dump of one kernel is small, but its change lists all the others too.
  if (function.dump != change.dump)
    unreleasedBytes += 2 * change.after.parts.size() * sizeof(DumpedDefinition);
  if (settings.judges)
    track.driver.add(std::move(made));
}

const History::DumpChanges &Blame::add(Dump next) {
  auto dump = std::make_shared<const Dump>(std::move(next));
  size_t number = result.stages.size();
  step =
      dump->flaw.empty() ? history.add(dump, number) : History::DumpChanges();
  std::erase_if(step.changes, [&](const FunctionChange &change) {
    return !isWanted(change);
  });
  const DumpHeader &header = dump->header;
  result.stages.push_back({header.title,
                           !header.isBefore  ? header.pass
                           : headers.empty() ? ""
                                             : headers.back().pass,
                           dump->path, dump->line});
  headers.push_back(header);
  for (const FunctionChange &change : step.changes)
    follow(change);
  for (const std::string &key : step.gone)
    if (Track *track = byKey.lookup(key))
      track->goneAt = number;
  for (const std::string &key : step.absorbed)
    if (Track *track = byKey.lookup(key); byKey.erase(key))
      track->isAbsorbed = true;

  if (!dump->flaw.empty()) {
    lastUnreadStage = number;
    addDoubt("it cannot be read: " + std::string(dump->flaw));
  } else if (!step.ambiguous.empty()) {
    addDoubt("several functions are named @" + step.ambiguous.front() +
             ", and the dump does not tell them apart; "
             "--mlir-print-ir-module-scope may");
  } else if (!step.unplaced.empty()) {
    result.stages.back().state = Stage::State::NotJudged;
    result.stages.back().reason = "several functions are named @" +
                                  step.unplaced +
                                  ", and the dump does not say which it shows";
  }
  if (header.hasFailed)
    addDoubt(header.pass + " failed" +
             (dump->complaint.empty() ? "" : ": " + dump->complaint));

  if (!result.stages.back().functions.empty())
    unreleasedBytes += dump->text.size();
  if (unreleasedBytes > limits::blameBatchBytes)
    release();
  work(/*waits=*/false);
  return step;
}

void Blame::work(bool waits) {
  while (!busy.empty()) {
    // Guesses get only the workers that no function needs, so that they never
    // delay a comparison that is awaited.
    size_t spare =
        engine.workerCount() - std::min(engine.workerCount(), busy.size());
    for (auto [index, driver] : llvm::enumerate(busy))
      driver->advance(spare / busy.size() +
                      (index < spare % busy.size() ? 1 : 0));
    std::erase_if(busy, std::mem_fn(&BisectionDriver::isIdle));
    engine.wait({}, /*mayBlock=*/waits && !busy.empty());
    onProgress();
    if (!waits)
      return;
  }
}

size_t Blame::settledCount() const {
  size_t count = releasedChanges;
  for (const BisectionDriver *driver : busy)
    count -= driver->pendingCount();
  return count;
}

void Blame::release() {
  work(/*waits=*/true);
  unreleasedBytes = 0;
  releasedChanges = addedChanges;
  for (Track &track : tracks) {
    track.driver.release();
    if (!track.driver.isIdle())
      busy.push_back(&track.driver);
  }
}

/// Returns whether the faulty stage looks like the start of another input. A
/// log of several inputs repeats the same passes, and the function's text
/// changes where each repetition begins.
bool Blame::seemsToRestart(const Track &track,
                           const FunctionVerdict &verdict) const {
  const auto &sightings = track.sightings;
  size_t position =
      llvm::lower_bound(sightings,
                        std::pair<std::uint32_t, bool>(verdict.stage, false)) -
      sightings.begin();
  auto titleAt = [&](size_t index) -> const std::string & {
    return headers[sightings[index].first].title;
  };
  // If the function agreed across an earlier repetition, that was the same
  // input, so without gaps only a period that ends here counts.
  for (size_t period = std::max<size_t>(2, verdict.gaps.empty() ? position : 0);
       period <= position; ++period) {
    bool repeats = position % period == 0 && sightings.size() % period == 0;
    bool hasSeveralPasses = false;
    for (size_t index = 0; repeats && index < sightings.size(); ++index) {
      repeats = titleAt(index) == titleAt(index % period) &&
                (index % period > 0 || sightings[index].second);
      hasSeveralPasses |= titleAt(index) != titleAt(0);
    }
    if (repeats && hasSeveralPasses)
      return true;
  }
  return false;
}

FunctionVerdict Blame::conclude(Track &track) const {
  FunctionVerdict verdict = track.driver.conclude(track.sightings.back().first);
  if (verdict.outcome == BlameStatus::Broken &&
      seemsToRestart(track, verdict)) {
    verdict.outcome = BlameStatus::Undecided;
    verdict.message +=
        "; but the pipeline seems to start again here, on another input";
  }
  if (verdict.outcome != BlameStatus::Agrees)
    return verdict;
  std::string doubt;
  if (lastUnreadStage > verdict.stage)
    doubt = "a later dump cannot be read";
  else if (track.goneAt)
    doubt = "it is public, and is gone in stage " +
            std::to_string(*track.goneAt) + ", " +
            result.stages[*track.goneAt].description();
  else if (history.mayBeOutdated(track.key))
    doubt = "a dump may show it, a kernel or a callee of it, or else another "
            "function of the same name; --mlir-print-ir-module-scope tells "
            "them apart";
  else if (headers[verdict.stage].hasFailed)
    doubt = result.stages[verdict.stage].reason;
  else if (headers.size() == 1)
    doubt = "there is no other dump to compare it with";
  if (!doubt.empty()) {
    verdict.outcome = BlameStatus::Undecided;
    verdict.message += "; but " + doubt;
  }
  return verdict;
}

void Blame::markStages(const Track &track, const FunctionVerdict &verdict) {
  auto mark = [&](size_t number, Stage::State state,
                  const std::string &reason) {
    Stage &stage = result.stages[number];
    const std::string &name = track.nameAt(number);
    if (stage.state < state && llvm::is_contained(stage.functions, name))
      std::tie(stage.state, stage.reason) =
          std::pair(state, "@" + name + ": " + reason);
  };
  for (const UnjudgedStages &gap : verdict.gaps)
    for (size_t stage = gap.first; stage <= gap.last; ++stage)
      mark(stage, Stage::State::NotJudged, gap.reason);
  if (verdict.fault != FunctionVerdict::Fault::None)
    mark(verdict.stage,
         verdict.outcome == BlameStatus::Broken ? Stage::State::Guilty
                                                : Stage::State::NotJudged,
         verdict.message);
}

BlameResult Blame::finish() {
  if (!settings.judges)
    return std::move(result);
  release();
  work(/*waits=*/true);
  // The functions that launch a kernel speak for it, unless it broke earlier.
  tracks.remove_if([&](Track &track) {
    return track.isAbsorbed && conclude(track).outcome != BlameStatus::Broken;
  });
  for (Track &track : tracks)
    result.functions.push_back(conclude(track));
  std::set<std::pair<size_t, std::string>> calledByBroken;
  for (auto [track, verdict] : llvm::zip(tracks, result.functions))
    if (verdict.outcome == BlameStatus::Broken)
      for (const std::string &callee : track.driver.verdict.callees)
        calledByBroken.emplace(verdict.stage, callee);
  for (auto [track, verdict] : llvm::zip(tracks, result.functions)) {
    for (FunctionVerdict &suspicion :
         llvm::reverse(track.driver.verdict.tentativeVerdicts))
      if (calledByBroken.contains(
              {suspicion.stage, track.nameAt(suspicion.stage)}))
        verdict = std::move(suspicion);
    verdict.name = track.nameAt(verdict.stage);
    llvm::append_range(verdict.remarks, track.remarks);
    markStages(track, verdict);
  }
  if (!headers.empty() && !headers.front().isBefore &&
      !headers.front().pass.empty())
    result.remarks.push_back(
        "the log does not have the input of its first pass, " +
        headers.front().pass);
  if (!headers.empty() && headers.back().isBefore)
    result.remarks.push_back(
        "the log does not have the result of its last pass, " +
        headers.back().pass);
  return std::move(result);
}

} // namespace slicewise::commands
