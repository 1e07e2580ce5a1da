#include "commands/blame/PatternSearch.h"

#include "commands/blame/ActionLog.h"
#include "commands/check/Files.h"
#include "report/ProgressLine.h"
#include "workers/Limits.h"
#include "workers/ProgramRun.h"

#include "llvm/Support/xxhash.h"

namespace slicewise::commands {

using namespace api;
using namespace text;
using namespace workers;

using llvm::createStringError;

/// Returns a number from 1 to `last` for which `holds` is true, and is false
/// for the one before it. It is taken to be false for 0 and true for `last`.
static size_t bisect(size_t last, llvm::function_ref<bool(size_t)> holds) {
  for (size_t good = 0; last - good > 1;) {
    size_t middle = good + (last - good) / 2;
    (holds(middle) ? last : good) = middle;
  }
  return last;
}

namespace {

class PatternSearch {
public:
  PatternSearch(const FunctionVerdict &wanted, const ToolCall &toolCall,
                const BlameSettings &settings, Engine &engine)
      : wanted(wanted), tool(toolCall.command[0]), engine(engine),
        pass(wanted, toolCall, settings, engine), narrow(pass.settings) {
    // One function on the input that is known to fail is the quickest to judge.
    narrow.runs.function = wanted.name;
    if (wanted.fault != FunctionVerdict::Fault::Difference)
      return;
    narrow.runs.seed = wanted.input.seed;
    narrow.runs.numbers = wanted.input.numbers;
    narrow.runs.arguments = settings.runs.arguments;
    for (const std::string &argument : llvm::drop_begin(
             wanted.input.arguments, std::min(narrow.runs.arguments.size(),
                                              wanted.input.arguments.size())))
      narrow.runs.arguments.push_back({argument});
  }

  llvm::Expected<GuiltyRewrite> run() {
    text = bodyOf(wanted.givenText);
    if (llvm::Error error = pass.findFlags(text, [&] { return startsWrong(); }))
      return error;
    constexpr int maxRestarts = 4;
    for (int restart = 0; restart <= maxRestarts; ++restart) {
      llvm::Expected<Suspect> suspect = findSuspect();
      if (!suspect)
        return suspect.takeError();
      GuiltyRewrite &rewrite = suspect->rewrite;
      if (wanted.pass != "canonicalize")
        return std::move(rewrite);
      if (suspect->iteration == 1) {
        if (llvm::Error error = excludeFolds(*suspect))
          return error;
        return std::move(rewrite);
      }
      // The canonicalizer can be stopped only in its first iteration.
      text = bodyOf(rewrite.textBefore);
      if (!startsWrong())
        break;
    }
    return createStringError(
        "the guilty rewrite cannot be told apart from the folds around it");
  }

private:
  struct Suspect {
    GuiltyRewrite rewrite;
    /// The number of the attempt, from 1.
    size_t count = 0;
    size_t iteration = 0;
  };

  /// Runs the pass, and returns its last dump, which is of the whole module.
  /// That is empty if there is none.
  Dump outputWith(std::vector<std::string> flags) {
    progress.show(0, "looking for the pattern that breaks @" + wanted.name);
    flags.emplace_back("--mlir-print-ir-module-scope");
    Dump last;
    bool isFirst = true;
    pass.run(text, flags, [&](Dump dump, double) {
      if (std::exchange(isFirst, false) && dump.header.isBefore)
        input = dump;
      // A dump from before a pass is the last only if the tool has crashed.
      last = dump.header.isBefore ? Dump() : std::move(dump);
      return true;
    });
    return last;
  }

  Dump outputAfter(size_t attempts, const std::string &options = {}) {
    std::vector<std::string> flags = pass.flags(options);
    flags.push_back(
        "--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=" +
        std::to_string(attempts));
    return outputWith(flags);
  }

  /// Finds an attempt in the tool's log of actions, by its number from 1.
  llvm::Expected<PatternAttempt> findAttempt(size_t number) {
    llvm::Expected<std::string> path = scratch.write(0, "actions.log", "");
    if (!path)
      return path.takeError();
    std::vector<std::string> flags = pass.flags();
    // The tool would verify the whole function for each op that it logs.
    flags.insert(flags.end(),
                 {"--log-actions-to=" + *path, "--mlir-disable-threading",
                  "--mlir-print-assume-verified"});
    llvm::Expected<std::vector<std::string>> command =
        pass.commandFor(text, flags);
    if (!command)
      return command.takeError();
    std::optional<bool> hasEnded;
    ProgramJob job = startProgram(
        engine, {*command, limits::actionLogTimeout, /*keepsOutput=*/false},
        [&](Outcome<ProgramResult> result) {
          hasEnded = !result || result->status;
        });
    while (!hasEnded.has_value())
      engine.wait();
    std::string log = llvm::expectedToOptional(readFile(*path)).value_or("");
    // The last line of a tool that was stopped may be cut off.
    ActionLog attempts(llvm::StringRef(log).rsplit('\n').first);
    if (attempts.size() >= number)
      return attempts[number - 1];
    return createStringError(
        tool + (*hasEnded
                    ? " does not list the guilty rewrite with --log-actions-to"
                    : " takes too long to list its rewrites of so long a "
                      "function; blame the reproducer instead"));
  }

  /// Judges one change as `blame` does. Most attempts change nothing, so the
  /// same pair comes up many times.
  const FunctionVerdict &judge(const Dump &before, const Dump &after) {
    auto [known, isNew] =
        verdicts.try_emplace({settings, llvm::xxh3_64bits(before.text),
                              llvm::xxh3_64bits(after.text)});
    if (!isNew || before.text.empty() || after.text.empty())
      return known->second;
    Blame blame(engine, *settings);
    blame.add(before);
    blame.add(after);
    for (FunctionVerdict &verdict : blame.finish().functions)
      if (verdict.name == wanted.name)
        known->second = std::move(verdict);
    return known->second;
  }

  bool showsFault(const FunctionVerdict &verdict) const {
    // A pass that is stopped half way may leave errors of its own.
    return verdict.outcome == BlameStatus::Broken && verdict.lastGood &&
           verdict.fault == wanted.fault &&
           (wanted.fault != FunctionVerdict::Fault::Error ||
            verdict.message == wanted.message);
  }
  bool isWrong(const Dump &output) { return showsFault(judge(input, output)); }

  /// Runs the whole pass, and chooses the settings under which it shows the
  /// fault. A private function shows it only together with its callers.
  bool startsWrong() {
    whole = outputWith(pass.flags());
    for (const BlameSettings *each : {&narrow, &pass.settings})
      if (settings = each; isWrong(whole))
        return true;
    return false;
  }

  llvm::Expected<Suspect> findSuspect() {
    Dump folded = outputAfter(0);
    if (folded.text.empty())
      return createStringError(tool + " does not run the pass with "
                                      "--mlir-debug-counter");
    if (isWrong(folded))
      return createStringError("it goes wrong without any pattern, so a fold "
                               "or the pass itself is guilty");
    size_t enough = 16;
    for (; outputAfter(enough).text != whole.text; enough *= 16)
      if (enough > INT32_MAX)
        return createStringError("the pass gives another result each time");
    size_t count =
        bisect(enough, [&](size_t each) { return isWrong(outputAfter(each)); });

    PatternAttempt attempt;
    if (llvm::Error error = findAttempt(count).moveInto(attempt))
      return error;
    if (attempt.isInConversion)
      return createStringError(
          "a dialect conversion is guilty, and cannot be stopped half way");
    Dump before = outputAfter(count - 1);
    const FunctionVerdict &step = judge(before, outputAfter(count));
    if (before.header.hasFailed || !showsFault(step) ||
        judge(input, before).fault != FunctionVerdict::Fault::None)
      return createStringError(
          "no one rewrite is wrong alone, or the IR cannot be judged between "
          "two of them");
    if (attempt.pattern.empty())
      return createStringError("the guilty pattern has no name; it matched " +
                               attempt.op);
    return Suspect{{.pattern = attempt.pattern,
                    .op = attempt.op,
                    .diff = step.diff,
                    .textBefore = before.text},
                   count,
                   attempt.iteration};
  }

  /// The debug counter does not stop folds, so the fault may be in one that the
  /// pattern has only made possible. The canonicalizer has options that stop it
  /// right after a pattern.
  llvm::Error excludeFolds(Suspect &suspect) {
    auto stopAfter = [&](size_t attempts, size_t rewrites) {
      return outputAfter(
          attempts,
          "max-iterations=1 region-simplify=disabled max-num-rewrites=" +
              std::to_string(rewrites));
    };
    // With fewer rewrites, the pass stops before the suspect.
    size_t rewrites = bisect(suspect.count, [&](size_t each) {
      return stopAfter(suspect.count, each).text !=
             stopAfter(suspect.count - 1, each).text;
    });
    Dump output = stopAfter(suspect.count, rewrites);
    // The tool is too old for these options.
    if (output.text.empty())
      return llvm::Error::success();
    if (!isWrong(output))
      return createStringError("the fault does not show right after a pattern, "
                               "so a fold is guilty");
    suspect.rewrite.excludesFolds = true;
    return llvm::Error::success();
  }

  const FunctionVerdict &wanted;
  const std::string &tool;
  Engine &engine;
  IsolatedPass pass;
  BlameSettings narrow;
  const BlameSettings *settings = &narrow;
  os::ScratchFolder scratch;
  report::ProgressLine progress;
  /// The text that the pass is given, its dump, and the dump after all of the
  /// pass.
  std::string text;
  Dump input;
  Dump whole;
  std::map<std::tuple<const BlameSettings *, std::uint64_t, std::uint64_t>,
           FunctionVerdict>
      verdicts;
};

} // namespace

llvm::Expected<GuiltyRewrite> findGuiltyRewrite(const FunctionVerdict &verdict,
                                                const ToolCall &toolCall,
                                                const BlameSettings &settings,
                                                Engine &engine) {
  return PatternSearch(verdict, toolCall, settings, engine).run();
}

} // namespace slicewise::commands
