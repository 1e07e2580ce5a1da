#include "cli/TestCommands.h"

#include "cli/CheckCommands.h"
#include "cli/PipelineCommands.h"
#include "workers/Limits.h"

namespace slicewise::cli {

using namespace commands;

static void addToolFolders(CLI::App &command,
                           std::vector<std::string> &folders) {
  command
      .add_option("--path", folders,
                  "Look for the tools of the RUN lines in this folder first")
      ->allow_extra_args(false)
      ->type_name("PATH");
}

static CLI::App &withTests(CLI::App &command, TestOptions &options) {
  command.add_option("files", options.paths, "Lit tests")
      ->required()
      ->type_name("FILE");
  addToolFolders(command, options.toolFolders);
  return command;
}

CLI::App &addTest(CLI::App &app, TestOptions &options) {
  CLI::App &test = withTests(
      *app.add_subcommand("test", "Execute the RUN lines of lit tests"),
      options);
  test.add_option(
          "--feature", options.features,
          "Make features available, as a lit.cfg would (comma-separated)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME");
  return test;
}

CLI::App &addUpdateChecks(CLI::App &app, UpdateOptions &options) {
  CLI::App &update = withTests(
      *app.add_subcommand("update-checks",
                          "Execute the RUN lines of lit tests, and write CHECK "
                          "lines for their output"),
      options);
  CLI::Option *function =
      update
          .add_option("--function", options.scope.function,
                      "The function to write them for (default: all)")
          ->type_name("NAME");
  update
      .add_option("--line", options.scope.line,
                  "Write them for the function at this line")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("N")
      ->excludes(function);
  update.add_flag("--replace", options.scope.replaces,
                  "Also replace hand-written checks, where they fail");
  update
      .add_option("--output", options.output,
                  "Write the result here, and leave the test as it is")
      ->type_name("FILE");
  return update;
}

CLI::App &addAudit(CLI::App &app, AuditOptions &options) {
  CLI::App &audit = *app.add_subcommand(
      "audit", "Execute the passes of lit tests, and compare each function "
               "before and after");
  audit
      .add_option("paths", options.report.search.paths,
                  "Lit tests, and folders of them")
      ->required()
      ->type_name("PATH");
  addToolFolders(audit, options.toolFolders);
  audit
      .add_option("--timeout", options.timeoutSeconds,
                  "The time limit for one run of a tool (default: 60)")
      ->check(CLI::Range(1, 86400).description(""))
      ->type_name("SECONDS");
  audit.add_flag("--list-undecided", options.listsUndecided,
                 "List the undecided functions, each with the reason");
  audit.add_flag("--allow-undecided", options.allowsUndecided,
                 "Exit with 0, not 3, if some functions cannot be judged");
  addReportOptions(audit, options.report);
  addSearchOptions(audit, options.report);
  addExecutionOptions(audit, options.running, limits::defaultAuditBudget);
  addComparingOptions(audit, options.running);
  return audit;
}

} // namespace slicewise::cli
