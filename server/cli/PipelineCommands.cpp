#include "cli/PipelineCommands.h"

#include "cli/Choice.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace slicewise::cli {

using namespace api;
using namespace commands;

void addLowering(CLI::App &command, std::string &lowering) {
  command
      .add_option("--lower", lowering,
                  "Send text that cannot be run through this command, which "
                  "gets a path and prints IR")
      ->type_name("COMMAND");
}

void addExecutionOptions(CLI::App &command, RunningOptions &options,
                         double budget) {
  command
      .add_option("--seed", options.seed,
                  "The seed for generated input data (default: 0)")
      ->check(CLI::Range(int64_t{0}, int64_t{1} << 52).description(""))
      ->type_name("N");
  command
      .add_option("--numbers", options.numbers,
                  "Numbers that the data of seeds 8 to 15 should contain")
      ->type_name("A,B,...");
  addChoice<Backend>(
      command, "--engine", options.backend, {"auto", "stepped", "compiled"},
      "How code is run, which changes only the time (default: auto)");
  options.budget = budget;
  command
      .add_option("--budget", options.budget,
                  llvm::formatv("The work allowed for a function, counted in "
                                "steps (default: {0:F0})",
                                budget)
                      .str())
      ->check([](const std::string &text) {
        double seconds = 0;
        return std::string(llvm::to_float(text, seconds) && isBudget(seconds)
                               ? ""
                               : budgetRange.data());
      })
      ->type_name("SECONDS");
  addLowering(command, options.lowering);
}

static void addRunningOptions(CLI::App &command, RunningOptions &options,
                              double budget, const std::string &functionHelp) {
  command.add_option("--function", options.function, functionHelp)
      ->type_name("NAME");
  command
      .add_option(
          "--arg", options.arguments,
          "The next argument: a number, an attribute, a type to fill, "
          "@FILE.npy, or =N for the buffer of argument N; @FILE.npz gives all")
      ->allow_extra_args(false)
      ->type_name("VALUE");
  addChoice<RunningOptions::Format>(command, "--format", options.format,
                                    {"text", "json"},
                                    "The answer's format (default: text)");
  addExecutionOptions(command, options, budget);
}

static void addTolerances(CLI::App &command, RunningOptions &options,
                          const char *help,
                          llvm::function_ref<void(CLI::Option &)> restrict) {
  auto addTolerance = [&](const char *flag, std::optional<double> &value,
                          const char *name, const char *meaning) {
    restrict(*command.add_option(flag, value, meaning)
                  ->check([](const std::string &text) {
                    double number = 0;
                    return std::string(
                        llvm::to_float(text, number) && number >= 0 &&
                                std::isfinite(number)
                            ? ""
                            : "expected a number that is not negative");
                  })
                  ->type_name(name));
  };
  addTolerance("--rtol", options.relativeTolerance, "R", help);
  addTolerance("--atol", options.absoluteTolerance, "A",
               "The absolute tolerance A in the formula of --rtol; if only one "
               "is given, the other is 0");
}

static void addSaving(CLI::App &command, RunningOptions &options,
                      const char *help) {
  command.add_option("--save", options.savePath, help)->type_name("FILE.npz");
  command.add_flag("--widen", options.widens,
                   "Save f16, bf16 and f8 as float32");
}

void addComparingOptions(CLI::App &command, RunningOptions &options) {
  CLI::Option *exact =
      command.add_flag("--exact", options.isExact,
                       "Floats must have the same bits, any NaN aside");
  addTolerances(command, options,
                "Floats are the same if |after - before| <= A + R * |before|",
                [&](CLI::Option &tolerance) { tolerance.excludes(exact); });
  command.add_flag("--alias", options.allowsAliases,
                   "Buffer arguments of one type may be the same buffer");
}

CLI::App &addRun(CLI::App &app, RunOptions &options) {
  CLI::App &run =
      *app.add_subcommand("run", "Run a function, and check every step");
  run.add_option("file", options.path, "A file; - is standard input")
      ->required()
      ->type_name("FILE");
  addRunningOptions(run, options, defaultRunBudget,
                    "The function to run (default: main, or the only one)");
  run.add_flag(
      "--opaque", options.allowsOpaque,
      "Let seeded data stand in for foreign ops and external functions");
  run.add_option("--calls", options.callCount,
                 "Call the function N times, keeping globals between calls "
                 "(default: 1)")
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  run.add_flag("--leaks", options.findsLeaks,
               "Report the buffers that are neither freed nor returned");
  run.add_flag("--trace", options.traces,
               "Print the values of each statement as it runs");
  addSaving(run, options,
            "Write the results and the written buffers for NumPy");
  run.add_option("--save-input", options.inputSavePath,
                 "Write the arguments for NumPy")
      ->type_name("FILE.npz");
  CLI::Option *expect = run.add_option("--expect", options.expected,
                                       "Hold the next result against a .npy "
                                       "file, or all against a .npz file")
                            ->allow_extra_args(false)
                            ->type_name("@FILE");
  addTolerances(
      run, options,
      "Floats are as expected if |result - expected| <= A + R * |expected|",
      [&](CLI::Option &tolerance) { tolerance.needs(expect); });
  return run;
}

CLI::App &addCompare(CLI::App &app, CompareOptions &options) {
  CLI::App &compare = *app.add_subcommand(
      "compare", "Run two versions of a file's functions on the same inputs");
  compare
      .add_option("before", options.before,
                  "The reference version, assumed to be correct")
      ->required()
      ->type_name("FILE");
  compare
      .add_option("after", options.after,
                  "The version to check against the reference")
      ->required()
      ->type_name("FILE");
  addRunningOptions(compare, options, defaultCompareBudget,
                    "The function to compare (default: all)");
  addComparingOptions(compare, options);
  addSaving(compare, options,
            "Write the failing input and the output that differs for NumPy");
  return compare;
}

CLI::App &addBlame(CLI::App &app, BlameOptions &options) {
  CLI::App &blame =
      *app.add_subcommand("blame", "Find the pass that broke a function, in a "
                                   "log or with -- TOOL FILE FLAGS...");
  blame
      .add_option("log", options.log,
                  "A log of dumps, or their folder; - is standard input")
      ->type_name("PATH");
  addRunningOptions(blame, options, defaultCompareBudget,
                    "The function to follow (default: all)");
  addComparingOptions(blame, options);
  addSaving(blame, options,
            "Write the failing input and the output that differs for NumPy");
  CLI::Option *reproducer =
      blame
          .add_option("--reproducer", options.reproducer,
                      "Write a small lit test on which the pass goes wrong")
          ->type_name("FILE");
  blame
      .add_option("--tool", options.tool,
                  "The tool that runs the guilty pass again, to name its "
                  "pattern and for --reproducer (default: the tool after --)")
      ->type_name("FILE");
  blame.add_flag("--no-pattern", options.skipsPatterns,
                 "Do not run the tool again to find the guilty pattern");
  CLI::Option *stages =
      blame
          .add_flag("--stages", options.listsStages,
                    "Only list the stages, and which change something")
          ->excludes(reproducer);
  CLI::Option *diff =
      blame
          .add_option("--diff", options.shownStage,
                      "Only print what this stage changes, without renumbering")
          ->check(CLI::NonNegativeNumber.description(""))
          ->type_name("N")
          ->excludes(reproducer)
          ->excludes(stages);
  blame
      .add_option("--side", options.shownSide,
                  "With --diff, print the function before or after the stage, "
                  "as IR that can run")
      ->check(CLI::IsMember({"before", "after"}).description(""))
      ->type_name("SIDE")
      ->needs(diff)
      ->needs("--function");
  return blame;
}

CLI::App &addReduce(CLI::App &app, ReduceOptions &options) {
  CLI::App &reduce = *app.add_subcommand(
      "reduce", "Shrink a file while the test after -- exits with 0 on it");
  reduce.add_option("file", options.path, "A file; - is standard input")
      ->required()
      ->type_name("FILE");
  reduce
      .add_option("--output", options.output,
                  "Keep the smallest version found so far in this file")
      ->type_name("FILE");
  return reduce;
}

} // namespace slicewise::cli
