#include "slicewise/Main.h"

#include "cli/Choice.h"
#include "cli/DialectOptions.h"
#include "cli/Explain.h"
#include "cli/Generate.h"
#include "cli/PipelineCommands.h"
#include "cli/TestCommands.h"
#include "lint/Preview.h"
#include "lsp/Channel.h"
#include "lsp/Server.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace slicewise {

static void
addRuleList(CLI::App &command, const std::string &flag,
            const std::function<void(const std::vector<std::string> &)> &store,
            const std::string &help) {
  command.add_option_function(flag, store, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("RULES")
      ->check([](const std::string &name) {
        return llvm::toString(checkRuleName(name));
      });
}

static void addCheckOptions(CLI::App &check, CheckOptions &options) {
  check
      .add_option("paths", options.search.paths,
                  "Files and folders; - is standard input (default: .)")
      ->type_name("PATH");
  addChoice<ReportFormat>(
      check, "--format", options.format,
      {"text", "concise", "json", "sarif", "github", "gitlab", "junit"},
      "The report's format (default: text)");
  check.add_option("--output", options.output, "Write the report to a file")
      ->type_name("FILE");
  check.add_flag("--fix", options.fix, "Apply safe fixes until none is left");
  check.add_flag(
      "--unsafe-fixes", options.unsafeFixes,
      "With --fix or --diff, also apply repairs, which guess the intent");
  check.add_flag("--diff", options.diff,
                 "Print what --fix would change, and write nothing");
  RuleSelection &selection = options.selection;
  addRuleList(
      check, "--select", [&](const auto &rules) { selection.select = rules; },
      "Report only these rules (comma-separated)");
  addRuleList(
      check, "--extend-select",
      [&](const auto &rules) { selection.extendSelect = rules; },
      "Report these rules too");
  addRuleList(
      check, "--ignore", [&](const auto &rules) { selection.ignore = rules; },
      "Do not report these rules");
  addChoice<Severity>(
      check, "--fail-on", options.failOn,
      {severityNames.begin(), severityNames.end()},
      "The least level that gives exit status 1 (default: warning)");
  CLI::Option *baseline =
      check
          .add_option("--baseline", options.baseline,
                      "Leave out the findings that this file lists")
          ->type_name("FILE");
  check
      .add_option("--write-baseline", options.writeBaseline,
                  "List every finding in this file, and exit with 0")
      ->type_name("FILE")
      ->excludes(baseline);
  check.add_flag(
      "--statistics", options.statistics,
      "Count findings by rule, and slices by what is proved of them");
  check.add_flag_callback(
      "--list-unknown",
      [&options] { options.statistics = options.listsUnknown = true; },
      "As --statistics, and list the slices of which nothing is proved, each "
      "with the reason");
  check.add_flag("--exit-zero", options.exitZero,
                 "Exit with 0 whatever is found");
  check
      .add_option("--stdin-filename", options.search.stdinFilename,
                  "What to call standard input")
      ->type_name("NAME");
}

static void addSearchOptions(CLI::App &command, CheckOptions &options) {
  command
      .add_option("--config", options.config,
                  "Use this file in place of the nearest .slicewise.json")
      ->type_name("FILE");
  command.add_flag(
      "--force-exclude", options.search.forcesExclude,
      "Leave out what `exclude` matches, even if it is named outright");
}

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

/// Those of mlir-lsp-server.
static void addServerOptions(CLI::App &server, lsp::ServerOptions &options) {
  addChoice<lsp::ServerOptions::InputStyle>(
      server, "--input-style", options.inputStyle, {"standard", "delimited"},
      "LSP's framing, or messages between `// -----` lines");
  addChoice<lsp::ServerOptions::LogLevel>(
      server, "--log", options.logLevel, {"verbose", "info", "error"},
      "What to write to standard error (default: error)");
  server.add_flag("--pretty", options.isPretty, "Indent the JSON that is sent");
  server.add_flag("--lit-test", options.isLitTest,
                  "Short for --input-style=delimited --pretty --log=verbose");
}

/// Those that LSP recommends.
static void addChannelOptions(CLI::App &server, lsp::Channel &channel,
                              lsp::ServerOptions &options) {
  CLI::Option *stdio = server.add_flag("--stdio")->description(
      "Use standard input and output, which is the default");
  CLI::Option *pipe = server
                          .add_option("--pipe", channel.path,
                                      "Connect to the client's Unix socket")
                          ->type_name("PATH")
                          ->excludes(stdio);
  // A client may also say `--socket --port=N`.
  server
      .add_option_function<std::vector<std::string>>(
          "--socket,--port",
          [&channel](const std::vector<std::string> &words) {
            if (!llvm::to_integer(words.back(), channel.port, 10) ||
                channel.port == 0)
              throw CLI::ValidationError("--socket",
                                         "expected a port from 1 to 65535");
          },
          "Connect to the client's TCP port on this machine")
      ->expected(0, 2)
      ->type_name("PORT")
      ->excludes(stdio)
      ->excludes(pipe);
  server
      .add_option("--clientProcessId", options.clientProcess,
                  "Exit when this process has ended")
      ->type_name("PID");
}

static int runCommand(int argc, char **argv,
                      const mlir::DialectRegistry *registry) {
  CLI::App app("Checks and simplifies the slice operations of MLIR files.",
               "slicewise");
  app.set_version_flag("--version", "slicewise " SLICEWISE_VERSION);
  app.require_subcommand(0, 1);
  CheckOptions checkOptions;
  CLI::App &check = *app.add_subcommand("check", "Check files and folders");
  addCheckOptions(check, checkOptions);
  CheckOptions upgrading = upgradeOptions();
  CLI::App &upgrade =
      *app.add_subcommand("upgrade", "Rewrite old syntax to MLIR 22's");
  upgrade
      .add_option("paths", upgrading.search.paths,
                  "Files and folders; - is standard input")
      ->required()
      ->type_name("PATH");
  upgrade.add_flag("--diff", upgrading.diff,
                   "Print what would change, and write nothing");
  addSearchOptions(check, checkOptions);
  addSearchOptions(upgrade, upgrading);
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
  std::string ruleName;
  CLI::App &explain =
      *app.add_subcommand("explain", "Print a rule's page, or list the rules");
  explain
      .add_option("rule", ruleName,
                  "A rule's name, or that of another page of the manual")
      ->type_name("RULE");
  CLI::App &server =
      *app.add_subcommand("server", "Speak LSP on standard input and output");
  lsp::ServerOptions serverOptions;
  addServerOptions(server, serverOptions);
  lsp::Channel channel;
  addChannelOptions(server, channel, serverOptions);
  Artifact artifact{};
  CLI::App &generate = *app.add_subcommand(
      "generate", "Print the schema of .slicewise.json, the manual page, or a "
                  "shell's completions");
  addChoice<Artifact>(generate, "what", artifact,
                      {"schema", "man", "bash", "zsh", "fish"}, "What to print")
      ->required();
  unsigned workers = 0;
  DialectOptions dialectOptions;
  for (CLI::App *command :
       {&check, &upgrade, &preview, &run, &compare, &blame, &reduce, &server})
    addEngineOptions(*command, workers, dialectOptions);
  // What follows "--" there is another program's command line.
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
    return app.exit(request);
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
  if (run || compare || blame || reduce) {
    llvm::Expected<ExitStatus> status =
        run       ? runFile(runOptions, engine)
        : compare ? compareFiles(compareOptions, engine)
        : blame   ? blamePass(blameOptions, engine)
                  : reduceFile(reduceOptions, engine);
    if (status)
      return *status;
    printError(status.takeError());
    return ExitFailure;
  }
  if (preview)
    return runPreview(previewOptions, engine);
  if (upgrade)
    return runCheck(upgrading, engine);
  if (server) {
    if (llvm::Error error = channel.open()) {
      printError(std::move(error));
      return ExitFailure;
    }
    return lsp::runServer(engine, serverOptions);
  }
  if (checkOptions.search.paths.empty())
    checkOptions.search.paths = {"."};
  return runCheck(checkOptions, engine);
}

static int runProgram(int argc, char **argv,
                      const mlir::DialectRegistry *registry) {
  for (llvm::raw_fd_ostream *out : {&llvm::outs(), &llvm::errs()})
    out->enable_colors(out->has_colors() &&
                       !llvm::sys::Process::GetEnv("NO_COLOR"));
  try {
    return runCommand(argc, argv, registry);
  } catch (const std::exception &failure) {
    printError(llvm::createStringError(failure.what()));
    return ExitFailure;
  }
}

int slicewiseMain(int argc, char **argv,
                  const mlir::DialectRegistry &registry) {
  return runProgram(argc, argv, &registry);
}

int slicewiseMain(int argc, char **argv) {
  return runProgram(argc, argv, nullptr);
}

} // namespace slicewise
