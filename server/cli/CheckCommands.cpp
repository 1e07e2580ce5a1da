#include "cli/CheckCommands.h"

#include "cli/Choice.h"

namespace slicewise::cli {

using namespace commands;
using namespace document;
using namespace verifier;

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

void addReportOptions(CLI::App &command, CheckOptions &options) {
  addChoice<ReportFormat>(
      command, "--format", options.format,
      {"text", "concise", "json", "sarif", "github", "gitlab", "junit"},
      "The report's format (default: text)");
  command.add_option("--output", options.output, "Write the report to a file")
      ->type_name("FILE");
  addRuleList(
      command, "--ignore",
      [&](const auto &rules) { options.selection.ignore = rules; },
      "Do not report these rules");
  CLI::Option *baseline =
      command
          .add_option("--baseline", options.baseline,
                      "Leave out the findings that this file lists")
          ->type_name("FILE");
  command
      .add_option("--write-baseline", options.writeBaseline,
                  "Write the findings that would fail the check to this "
                  "baseline file, and exit with 0")
      ->type_name("FILE")
      ->excludes(baseline);
}

static void addCheckOptions(CLI::App &check, CheckOptions &options) {
  check
      .add_option("paths", options.search.paths,
                  "Files and folders; - is standard input (default: .)")
      ->type_name("PATH");
  addReportOptions(check, options);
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
  addChoice<Severity>(
      check, "--fail-on", options.failOn,
      {severityNames.begin(), severityNames.end()},
      "The least level that gives exit status 1 (default: warning)");
  addChoice<Severity>(check, "--report-level", options.reportLevel,
                      {severityNames.begin(), severityNames.end()},
                      "The least level that is reported (default: hint)");
  check
      .add_flag("--no-baseline", options.heedsNoBaseline,
                "Also report what the configured baseline lists")
      ->excludes("--baseline");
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
                  "The file name to use for standard input")
      ->type_name("NAME");
}

void addSearchOptions(CLI::App &command, CheckOptions &options) {
  command
      .add_option("--config", options.config,
                  "Use this file in place of the nearest .slicewise.json")
      ->type_name("FILE");
  command.add_flag("--force-exclude", options.search.forcesExclude,
                   "Leave out what `exclude` matches, even if it is named on "
                   "the command line");
}

void addVerifierOptions(CLI::App &command, VerifierOptions &options) {
  CLI::Option *program =
      command
          .add_option(
              "--verifier", options.program,
              "The project's own *-opt, which then decides what is an error")
          ->type_name("PROGRAM")
          ->check([](const std::string &name) {
            return name.empty() ? "the program's name is empty" : "";
          });
  command
      .add_option("--verifier-timeout", options.timeoutSeconds,
                  "The time limit of the verifier for each file (default: 20)")
      ->check(CLI::Range(1, 86400).description(""))
      ->type_name("SECONDS")
      ->needs(program);
}

CLI::App &addCheck(CLI::App &program, CheckOptions &options) {
  CLI::App &check = *program.add_subcommand("check", "Check files and folders");
  addCheckOptions(check, options);
  addSearchOptions(check, options);
  addVerifierOptions(check, options.verifier);
  return check;
}

CLI::App &addUpgrade(CLI::App &program, CheckOptions &options) {
  CLI::App &upgrade =
      *program.add_subcommand("upgrade", "Rewrite old syntax to MLIR 22's");
  upgrade
      .add_option("paths", options.search.paths,
                  "Files and folders; - is standard input")
      ->required()
      ->type_name("PATH");
  upgrade.add_flag("--diff", options.diff,
                   "Print what would change, and write nothing");
  addSearchOptions(upgrade, options);
  return upgrade;
}

} // namespace slicewise::cli
