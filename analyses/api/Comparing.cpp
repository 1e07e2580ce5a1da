#include "api/Comparing.h"

#include "api/Explaining.h"
#include "api/RunnableCalls.h"
#include "api/Running.h"
#include "api/SharedSignature.h"
#include "execution/compare/RunComparison.h"
#include "execution/smt/Limits.h"
#include "support/Limits.h"
#include "text/passlog/Renames.h"
#include "text/syntax/SourceText.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

namespace {

using Source = RunnableText::Function;

class TextComparer {
public:
  TextComparer(const CompareRequest &request, const WorkerContext &bench,
               KeptStages &kept)
      : request(request), bench(bench), kept(kept),
        beforeStage(kept.read(bench.context, request.content,
                              request.beforeBytecode.view)),
        afterStage(kept.read(bench.context, request.after,
                             request.afterBytecode.view)),
        firstStage(kept.read(bench.context, request.first)),
        typed(kept.read(bench.context, request.typed).text) {}

  llvm::Expected<CompareResult> run() {
    CompareResult result;
    StringRef wanted = request.settings.function;
    findRenames();
    for (auto [text, side, name] :
         {std::tuple(&before, "before", wanted),
          std::tuple(&after, "after", nameAfter(wanted))})
      if (!wanted.empty() && !text->find(name))
        return llvm::createStringError("in the version " + Twine(side) + ", " +
                                       text->describeMissing(name));
    std::vector<const Source *> paired;
    llvm::DenseSet<const Source *> successors;
    for (const Source &function : before.functions) {
      const Source *later = successorOf(function);
      successors.insert(later);
      if (!later)
        result.onlyBefore.push_back(function.name);
      if (wanted.empty()
              ? !function.isLaunched && (later || function.isPublic())
              : function.name == wanted)
        paired.push_back(&function);
    }
    for (const Source &function : after.functions)
      if (!successors.contains(&function))
        result.onlyAfter.push_back(function.name);
    if (!request.settings.arguments.empty() && paired.size() > 1)
      return llvm::createStringError(
          "the arguments are for one function; choose it with --function");
    if (before.syntaxError)
      result.beforeError = before.describe(*before.syntaxError);
    if (after.syntaxError)
      result.afterError = after.describe(*after.syntaxError);

    std::vector<FunctionComparison> unrun =
        wanted.empty() ? changedWithoutRun()
                       : std::vector<FunctionComparison>();
    if (request.pairs.empty()) {
      for (const Source *function : paired)
        result.functions.push_back(headingOf(*function));
      llvm::append_range(result.functions, unrun);
    }
    for (size_t pair : request.pairs) {
      if (pair >= paired.size()) {
        result.functions.push_back(unrun[pair - paired.size()]);
        continue;
      }
      llvm::Expected<FunctionComparison> comparison =
          compare(*paired[pair], request.mayRelyOnCallees);
      if (!comparison)
        return comparison.takeError();
      if (comparison->agreement == Agreement::Differs && wanted.empty())
        confirmWithCallers(*paired[pair], *comparison);
      noteRename(*paired[pair], *comparison);
      result.functions.push_back(std::move(*comparison));
    }
    return result;
  }

private:
  using Definitions = std::vector<std::shared_ptr<const text::Definition>>;

  static Definitions definitionsOf(const std::string &content) {
    text::SourceText file{content};
    return text::definitionsIn(file.tree(), text::UnitPlan(file.tree()));
  }

  void findRenames() {
    if (!request.afterName.empty()) {
      newNames[request.settings.function] = {request.afterName, true};
      return;
    }
    auto hasOneMissingIn = [](const RunnableText &own,
                              const RunnableText &other) {
      return llvm::any_of(own.functions, [&](const Source &function) {
        return !other.find(function.name);
      });
    };
    if (!hasOneMissingIn(before, after) || !hasOneMissingIn(after, before))
      return;
    Definitions earlier = definitionsOf(request.content);
    Definitions later = definitionsOf(request.after);
    auto isOnlyIn = [](const text::Definition &definition,
                       const RunnableText &own, const RunnableText &other) {
      return own.find(definition.name) && !own.find(definition.name + "#2") &&
             !other.find(definition.name);
    };
    std::vector<const text::Definition *> gone;
    std::vector<const text::Definition *> added;
    std::vector<const text::Definition *> surviving;
    for (const auto &definition : earlier)
      if (definition->hasBody && isOnlyIn(*definition, before, after))
        gone.push_back(definition.get());
    for (const auto &definition : later)
      (definition->hasBody && isOnlyIn(*definition, after, before) ? added
                                                                   : surviving)
          .push_back(definition.get());
    for (auto [old, now, isSure] :
         text::pairRenamedFunctions(gone, added, surviving))
      newNames[old->name] = {now->name, isSure};
  }

  StringRef nameAfter(StringRef name) const {
    auto renamed = newNames.find(name);
    return renamed == newNames.end() ? name : renamed->second.name;
  }
  const Source *successorOf(const Source &earlier) const {
    return after.find(nameAfter(earlier.name));
  }

  /// `blame` finds renames itself, and words them in its own way.
  void noteRename(const Source &earlier, FunctionComparison &comparison) const {
    auto renamed = newNames.find(earlier.name);
    if (renamed == newNames.end() || !request.afterName.empty())
      return;
    const auto &[name, isSure] = renamed->second;
    comparison.afterName = name;
    comparison.remarks.push_back("it is taken to be renamed to @" + name);
    if (isSure || comparison.agreement != Agreement::Differs)
      return;
    comparison.agreement = Agreement::Undecided;
    comparison.message += "; but @" + name + " may be another function";
    comparison.replay = {earlier.name};
  }

  /// Returns an undecided entry for each function that cannot be run, and that
  /// has changed or is public and gone.
  std::vector<FunctionComparison> changedWithoutRun() const {
    std::vector<FunctionComparison> changed;
    for (const auto &[name, earlier] : before.unrunnable) {
      auto later = after.unrunnable.find(name);
      bool isKept = later != after.unrunnable.end();
      if (isKept ? later->second->hash != earlier->hash : !earlier->isPrivate)
        changed.push_back(
            {.message =
                 "it has changed, and slicewise cannot run " + earlier->opName,
             .replay = {name},
             .before = earlier->span,
             .after = isKept ? later->second->span : Span(),
             .hasUnsupportedOp = true});
    }
    return changed;
  }

  FunctionComparison headingOf(const Source &earlier) const {
    const Source *later = successorOf(earlier);
    return {.replay = {earlier.name},
            .before = earlier.spanOf(earlier.op),
            .after = later ? later->spanOf(later->op) : Span()};
  }

  static size_t countNamesakes(const RunnableText &text,
                               const Source &function) {
    size_t count = 1;
    while (text.find(
        llvm::formatv("{0}#{1}", function.op.getName(), count + 1).str()))
      ++count;
    return count;
  }

  llvm::Expected<FunctionComparison> compare(const Source &earlier,
                                             bool mayRelyOnCallees) {
    const RunSettings &settings = request.settings;
    ++bench.progress.steps;
    FunctionComparison result = headingOf(earlier);
    if (!successorOf(earlier)) {
      result.hasUnsupportedOp = after.unrunnable.contains(earlier.name);
      result.message =
          result.hasUnsupportedOp
              ? after.describeMissing(earlier.name)
              : "it is public, and the version after does not have it";
      return result;
    }
    const Source &later = *successorOf(earlier);
    for (auto [function, side, notes] :
         {std::tuple(&earlier, "before", &result.beforeNotes),
          std::tuple(&later, "after", &result.afterNotes)}) {
      if (std::optional<Note> error = function->firstError()) {
        result.message = llvm::formatv("the version {0} has an error: {1}",
                                       side, error->message);
        notes->push_back(*error);
        result.canRunBefore =
            function == &later &&
            earlier.translate(request.settings.backend)->lacks.empty();
        return result;
      }
    }
    if (countNamesakes(before, earlier) != countNamesakes(after, later)) {
      result.message =
          "the two do not have equally many functions of this name";
      return result;
    }
    const Source *origin = earlierVersionIn(first, request.firstName, earlier);
    SharedSignature signature(
        earlier, later, earlierVersionIn(typed, request.typedName, earlier),
        origin, settings);
    Typing oldTyping = signature.typingOf(earlier);
    Typing newTyping = signature.typingOf(later);
    if (llvm::Expected<Input> suitsLater =
            later.inputOf(settings, newTyping.entry);
        !suitsLater)
      return suitsLater.takeError();
    llvm::Expected<Input> given = earlier.inputOf(settings, oldTyping.entry);
    if (!given)
      return given.takeError();

    bool isInChain =
        settings.function.empty() && callsBefore.isInLongChain(earlier);
    if (isInChain && mayRelyOnCallees && callsBefore.actsOnlyByCalls(earlier) &&
        callsAfter.actsOnlyByCalls(later)) {
      result = compareRuns(
          earlier,
          *earlier.translate(settings.backend, oldTyping,
                             Program::Calls::Opaque),
          later,
          *later.translate(settings.backend, newTyping, Program::Calls::Opaque),
          nullptr, *given, 1, /*listsOpaqueOps=*/false);
      if (result.agreement == Agreement::Agrees) {
        for (const Source *callee : callsBefore.calleesOf(earlier))
          result.reliesOn.push_back(callee->name);
        result.remarks.emplace_back("it is in a long chain of calls, so its "
                                    "callees were compared on their own");
        return result;
      }
    }
    const Program &old =
        kept.programOf(beforeStage, earlier, settings.backend, oldTyping);
    return compareRuns(
        earlier, old, later,
        kept.programOf(afterStage, later, settings.backend, newTyping),
        origin ? &kept.programOf(firstStage, *origin, settings.backend,
                                 signature.typingOf(*origin))
               : nullptr,
        *given, isInChain ? std::ssize(old.functions) / 4 : 1,
        /*listsOpaqueOps=*/true);
  }

  /// Gives null unless the text has a version without errors.
  static const Source *earlierVersionIn(const RunnableText &text,
                                        StringRef name,
                                        const Source &function) {
    const Source *version = text.find(name.empty() ? function.name : name);
    return version && !version->firstError() ? version : nullptr;
  }

  /// Compares two translated functions. The search for further inputs gets
  /// 1/`shares` of its usual steps.
  FunctionComparison compareRuns(const Source &earlier, const Program &old,
                                 const Source &later, const Program &now,
                                 const Program *firstProgram,
                                 const Input &given, int64_t shares,
                                 bool listsOpaqueOps) const {
    const RunSettings &settings = request.settings;
    Effort effort = effortOf(settings, bench.progress);
    effort.attempts = limits::maxInputAttempts;
    effort.searchDivisor *= shares;
    uint64_t site =
        rules::Progress::solverSite - earlier.spanOf(earlier.op).begin;
    const char *whyNoProof =
        old.calls == Program::Calls::Opaque ? "it is in a long chain of calls"
        : llvm::is_contained(request.crashSites, site)
            ? "the solver crashed, or took too long for one step"
            : nullptr;
    if (!whyNoProof)
      effort.solverSteps =
          std::max<int64_t>(effort.steps / settings.proofDivisor / shares /
                                limits::runStepsPerSolverStep,
                            1);
    effort.aroundProof = bench.progress.markingAs(site);
    // A program with opaque calls is made for this one comparison.
    if (old.calls == Program::Calls::Followed)
      effort.keptRuns = &kept.runs;
    VersionPair versions{old, now, settings.floats, firstProgram,
                         settings.wantsOnlyAgreement};
    RunComparison comparison =
        compareByRunning(versions, given, effort,
                         settings.allowsAliases ? InputRange::WholeWithAliases
                                                : InputRange::Whole);
    FunctionComparison result = headingOf(earlier);
    if (comparison.agreement == Agreement::Differs && settings.explains &&
        old.calls == Program::Calls::Followed)
      explainDifference(versions, effort, settings, comparison, result);
    result.agreement = comparison.agreement;
    result.message = comparison.message;
    result.inputCount = comparison.inputCount;
    result.tally = comparison.tally;
    result.proof = std::move(comparison.proof);
    if (whyNoProof)
      result.proof.reason = whyNoProof;
    result.canRunBefore =
        old.lacks.empty() && (!now.lacks.empty() || canBeCompared(old, now));
    result.beforeNotes = earlier.notesOf(comparison.before, old);
    result.afterNotes = later.notesOf(comparison.after, now);
    if (comparison.agreement == Agreement::Differs)
      result.replay = earlier.replayOf(comparison.input, settings);
    result.replay.isOpaque = !old.opaqueOps.empty() || !now.opaqueOps.empty();
    result.remarks = std::move(comparison.remarks);
    result.hasUnsupportedOp = !old.lacks.empty() || !now.lacks.empty();
    result.hasForeignOp = hasForeignOp(old) || hasForeignOp(now);
    if (!result.hasUnsupportedOp)
      addRemarks(old, now, listsOpaqueOps, result);
    return result;
  }

  static void addRemarks(const Program &old, const Program &now,
                         bool listsOpaqueOps, FunctionComparison &result) {
    for (const Program *program : {&old, &now})
      for (std::string &remark : remarksOn(*program, listsOpaqueOps))
        if (!llvm::is_contained(result.remarks, remark))
          result.remarks.push_back(std::move(remark));
    if (result.agreement == Agreement::Agrees && now.tosaCount < old.tosaCount)
      result.remarks.emplace_back(
          "the change lowers TOSA, and the version before is run through "
          "MLIR's own lowering, so a fault of that lowering does not show");
  }

  /// Makes the difference of a private function undecided if it has public
  /// callers and none differs: a pass may specialize it to its actual calls.
  void confirmWithCallers(const Source &function,
                          FunctionComparison &comparison) {
    if (function.isPublic())
      return;
    std::vector<const Source *> entries = callsBefore.publicCallersOf(function);
    auto differs = [&](const Source *caller) {
      auto [known, isNew] = callerDiffers.try_emplace(caller);
      if (isNew)
        known->second =
            llvm::cantFail(compare(*caller, /*mayRelyOnCallees=*/false))
                .agreement == Agreement::Differs;
      return known->second;
    };
    if (entries.empty() || llvm::any_of(entries, differs))
      return;
    comparison.agreement = Agreement::Undecided;
    comparison.message +=
        "; but it is private, and no caller was seen to differ";
    comparison.replay = {function.name};
  }

  const CompareRequest &request;
  const WorkerContext &bench;
  KeptStages &kept;
  KeptStages::Stage &beforeStage;
  KeptStages::Stage &afterStage;
  KeptStages::Stage &firstStage;
  const RunnableText &typed;
  const RunnableText &before = beforeStage.text;
  const RunnableText &after = afterStage.text;
  const RunnableText &first = firstStage.text;
  RunnableCalls callsBefore{before};
  RunnableCalls callsAfter{after};
  std::map<const Source *, bool> callerDiffers;
  struct NewName {
    std::string name;
    bool isSure;
  };
  /// These are found by the names that the functions have before.
  llvm::StringMap<NewName> newNames;
};

} // namespace

llvm::Expected<CompareResult> compareFunctions(const CompareRequest &request,
                                               const WorkerContext &bench,
                                               KeptStages &kept) {
  return TextComparer(request, bench, kept).run();
}

} // namespace slicewise::api
