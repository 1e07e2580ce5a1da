#include "slicewise/Main.h"

#include "cli/CheckCommands.h"
#include "cli/Choice.h"
#include "cli/DialectOptions.h"
#include "cli/Explain.h"
#include "cli/Generate.h"
#include "cli/Guidance.h"
#include "cli/PipelineCommands.h"
#include "cli/ServerCommand.h"
#include "cli/TestCommands.h"
#include "commands/check/Preview.h"
#include "dap/Adapter.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace slicewise::cli {

using namespace commands;
using namespace os;
using namespace parse;
using namespace workers;

static void addEngineOptions(CLI::App &command, unsigned &workers,
                             DialectOptions &dialects) {
  command
      .add_option("-j,--jobs", workers,
                  "Worker processes (default: by the number of cores)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command
      .add_option("--load-dialect-plugin", dialects.plugins,
                  "Load the dialects of a plugin")
      ->allow_extra_args(false)
      ->type_name("LIB");
  command
      .add_option("--irdl-file", dialects.irdlFiles,
                  "Load the dialects that an IRDL file defines")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

static int runCommand(int argc, char **argv,
                      const mlir::DialectRegistry *registry) {
  CLI::App app("Finds faults in MLIR files and their lit tests, and the pass "
               "that broke a program.",
               "slicewise");
  app.set_version_flag("--version", "slicewise " SLICEWISE_VERSION);
  app.require_subcommand(0, 1);
  CheckOptions checkOptions;
  CLI::App &check = addCheck(app, checkOptions);
  CheckOptions upgrading = upgradeOptions();
  CLI::App &upgrade = addUpgrade(app, upgrading);
  PreviewOptions previewOptions;
  CLI::App &preview = *app.add_subcommand(
      "preview", "List what MLIR's canonicalizer would do, and write nothing");
  preview
      .add_option("place", previewOptions.place,
                  "A file, or the statement at one of its lines")
      ->required()
      ->type_name("FILE[:LINE]");
  addChoice<PreviewOptions::Format>(preview, "--format", previewOptions.format,
                                    {"text", "json"},
                                    "The list's format (default: text)");
  RunOptions runOptions;
  CLI::App &run = addRun(app, runOptions);
  CompareOptions compareOptions;
  CLI::App &compare = addCompare(app, compareOptions);
  BlameOptions blameOptions;
  CLI::App &blame = addBlame(app, blameOptions);
  ReduceOptions reduceOptions;
  CLI::App &reduce = addReduce(app, reduceOptions);
  TestOptions testOptions;
  CLI::App &test = addTest(app, testOptions);
  UpdateOptions updateOptions;
  CLI::App &update = addUpdateChecks(app, updateOptions);
  AuditOptions auditOptions;
  CLI::App &audit = addAudit(app, auditOptions);
  std::string ruleName;
  CLI::App &explain =
      *app.add_subcommand("explain", "Print a rule's page, or list the rules");
  explain
      .add_option("rule", ruleName,
                  "A rule's name, or that of another page of the manual")
      ->type_name("RULE");
  lsp::ServerOptions serverOptions;
  Channel channel;
  CLI::App &server = addServer(app, serverOptions, channel);
  std::string debugLowering;
  CLI::App &adapter = *app.add_subcommand(
      "debug-adapter",
      "Speak the Debug Adapter Protocol on standard input and output");
  addLowering(adapter, debugLowering);
  Artifact artifact{};
  CLI::App &generate = *app.add_subcommand(
      "generate", "Print the schema of .slicewise.json, the manual page, or a "
                  "shell's completions");
  addChoice<Artifact>(generate, "what", artifact,
                      {"schema", "man", "bash", "zsh", "fish"}, "What to print")
      ->required();
  unsigned workers = 0;
  DialectOptions dialectOptions;
  for (CLI::App *command : {&check, &upgrade, &preview, &run, &compare, &blame,
                            &reduce, &audit, &server, &adapter})
    addEngineOptions(*command, workers, dialectOptions);
  addExamples(app);
  if (llvm::Error error = checkCommandName(app, {argv + 1, argv + argc})) {
    printError(std::move(error));
    return ExitFailure;
  }
  // For these commands, what follows "--" is another program's command line.
  if (argc > 1 &&
      llvm::is_contained({"blame", "reduce"}, std::string_view(argv[1]))) {
    char **dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc)
      blameOptions.command = reduceOptions.command = {dashes + 1, argv + argc};
    argc = static_cast<int>(dashes - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    int status = app.exit(request, text);
    llvm::outs() << text.str();
    return status;
  }

  if (explain)
    return runExplain(ruleName);
  if (test)
    return runTests(testOptions);
  if (update)
    return runUpdates(updateOptions);
  if (generate) {
    llvm::outs() << generated(artifact, app);
    return ExitClean;
  }
  if (app.get_subcommands().empty()) {
    llvm::errs() << app.help();
    return ExitFailure;
  }
  // With many short jobs, a spare worker fills the gaps between them.
  if (workers == 0 && (check || upgrade))
    workers = llvm::hardware_concurrency().compute_thread_count() + 1;
  Dialects dialects(registry);
  Engine engine(dialects, workers);
  if (llvm::Error error = dialectOptions.load(dialects, engine)) {
    printError(std::move(error));
    return ExitFailure;
  }
  Inputs inputs;
  for (const std::string &path : llvm::concat<std::string>(
           dialectOptions.plugins, dialectOptions.irdlFiles))
    inputs.add(path);
  if (run || compare || blame || audit || reduce) {
    llvm::Expected<ExitStatus> status =
        run       ? runFile(runOptions, engine, inputs)
        : compare ? compareFiles(compareOptions, engine, inputs)
        : blame   ? blamePass(blameOptions, engine, inputs)
        : audit   ? auditTests(auditOptions, engine, inputs)
                  : reduceFile(reduceOptions, engine, inputs);
    if (status)
      return *status;
    printError(status.takeError());
    return ExitFailure;
  }
  if (adapter)
    return dap::runAdapter({dialects, workers, debugLowering, inputs});
  if (preview)
    return runPreview(previewOptions, engine);
  if (upgrade)
    return runCheck(upgrading, engine, inputs);
  if (server) {
    if (llvm::Error error = channel.open()) {
      printError(std::move(error));
      return ExitFailure;
    }
    return lsp::runServer(engine, serverOptions);
  }
  if (checkOptions.search.paths.empty())
    checkOptions.search.paths = {"."};
  return runCheck(checkOptions, engine, inputs);
}

/// Returns whether writing to standard output or error failed, and clears the
/// failure. Otherwise LLVM would exit with 1, which means that there are
/// findings.
static bool hasLostOutput() {
  llvm::outs().flush();
  std::error_code lost = llvm::outs().error();
  llvm::outs().clear_error();
  if (lost)
    printError(llvm::createStringError("cannot write standard output: " +
                                       lost.message()));
  bool hasLostErrors = llvm::errs().has_error();
  llvm::errs().clear_error();
  return lost || hasLostErrors;
}

static int runProgram(int argc, char **argv,
                      const mlir::DialectRegistry *registry) {
  for (llvm::raw_fd_ostream *out : {&llvm::outs(), &llvm::errs()})
    out->enable_colors(out->has_colors() &&
                       !llvm::sys::Process::GetEnv("NO_COLOR"));
  int status = ExitFailure;
  try {
    status = runCommand(argc, argv, registry);
  } catch (const std::exception &failure) {
    printError(llvm::createStringError(failure.what()));
  }
  return hasLostOutput() ? ExitFailure : status;
}

} // namespace slicewise::cli

int slicewise::slicewiseMain(int argc, char **argv,
                             const mlir::DialectRegistry &registry) {
  return cli::runProgram(argc, argv, &registry);
}

int slicewise::slicewiseMain(int argc, char **argv) {
  return cli::runProgram(argc, argv, nullptr);
}
