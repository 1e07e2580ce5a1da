#include "cli/Main.h"

#include "cli/Explain.h"
#include "lsp/Server.h"

#include <CLI/CLI.hpp>

namespace slicewise {

/// An option whose values are the names of an enum's members, in their order.
template <typename Enum>
static void addChoice(CLI::App &command, const std::string &flag, Enum &choice,
                      const std::vector<std::string> &names,
                      const std::string &help) {
  command
      .add_option_function<std::string>(
          flag,
          [&choice, names](const std::string &name) {
            choice = static_cast<Enum>(std::ranges::find(names, name) -
                                       names.begin());
          },
          help)
      ->check(CLI::IsMember(names))
      ->type_name("")
      ->default_str(names[static_cast<size_t>(choice)]);
}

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
      .add_option("paths", options.paths,
                  "Files and folders; - is standard input (default: .)")
      ->type_name("PATH");
  addChoice(check, "--format", options.format, {"text", "concise", "json"},
            "The report's format");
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
  addChoice(check, "--fail-on", options.failOn,
            {severityNames.begin(), severityNames.end()},
            "The least level that gives exit status 1");
  check.add_flag("--exit-zero", options.exitZero,
                 "Exit with 0 whatever is found");
  check
      .add_option("--stdin-filename", options.stdinFilename,
                  "What to call standard input")
      ->type_name("NAME");
}

static int runCommand(int argc, char **argv) {
  CLI::App app("Checks and simplifies the slice operations of MLIR files.",
               "slicewise");
  app.set_version_flag("--version", "slicewise " SLICEWISE_VERSION);
  app.require_subcommand(0, 1);
  CheckOptions checkOptions;
  CLI::App &check = *app.add_subcommand("check", "Check files and folders");
  addCheckOptions(check, checkOptions);
  std::string ruleName;
  CLI::App &explain =
      *app.add_subcommand("explain", "Print a rule's page, or list the rules");
  explain.add_option("rule", ruleName, "The rule's name")->type_name("RULE");
  CLI::App &server =
      *app.add_subcommand("server", "Speak LSP on standard input and output");
  unsigned workers = 0;
  for (CLI::App *command : {&check, &server})
    command
        ->add_option("-j,--jobs", workers,
                     "Worker processes (default: one for each core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    return app.exit(request);
  }

  if (explain)
    return runExplain(ruleName);
  if (!check && !server) {
    llvm::errs() << app.help();
    return ExitFailure;
  }
  Dialects dialects;
  Engine engine(dialects, workers);
  if (server)
    return lsp::runServer(engine);
  if (checkOptions.paths.empty())
    checkOptions.paths = {"."};
  return runCheck(checkOptions, engine);
}

int slicewiseMain(int argc, char **argv) {
  try {
    return runCommand(argc, argv);
  } catch (const std::exception &failure) {
    printError(llvm::createStringError(failure.what()));
    return ExitFailure;
  }
}

} // namespace slicewise
