#include "lint/Check.h"

#include "lint/FileRun.h"
#include "lint/Files.h"
#include "rules/Rule.h"
#include "text/Plural.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <list>

namespace slicewise {

void printError(llvm::Error error) {
  llvm::errs() << "slicewise: " << printable(llvm::toString(std::move(error)))
               << "\n";
}

/// Sorted, and each file once however it is named.
static std::vector<std::string> filesToCheck(const CheckOptions &options,
                                             bool &failed) {
  std::vector<std::string> files;
  for (const std::string &path : options.paths)
    llvm::append_range(files, findFiles(path, [&](llvm::Error error) {
                         printError(std::move(error));
                         failed = true;
                       }));
  llvm::sort(files);
  std::set<std::string> seen;
  std::erase_if(files, [&](const std::string &path) {
    llvm::SmallString<128> real;
    return !seen.insert(llvm::sys::fs::real_path(path, real) ? path
                                                             : real.str().str())
                .second;
  });
  return files;
}

static std::vector<FileOutcome> runFiles(const std::vector<std::string> &files,
                                         const CheckOptions &options,
                                         Engine &engine) {
  // Enough to keep the workers busy, without holding every file in memory.
  const size_t filesAtOnce = 4 * engine.workerCount();
  std::vector<FileOutcome> outcomes(files.size());
  std::list<FileRun> running;
  for (size_t next = 0; next < files.size() || !running.empty();) {
    if (next < files.size() && running.size() < filesAtOnce) {
      running.emplace_back(files[next], options, engine, outcomes[next]);
      ++next;
    } else {
      engine.wait();
    }
    running.remove_if([](const FileRun &run) { return run.isDone(); });
  }
  return outcomes;
}

static std::string summaryOf(const std::vector<FileOutcome> &outcomes,
                             const CheckOptions &options) {
  std::array<size_t, severityNames.size()> counts{};
  size_t files = 0, changedFiles = 0, fixes = 0, fixable = 0,
         unsafelyFixable = 0;
  for (const FileOutcome &outcome : outcomes) {
    for (const Finding &finding : outcome.checked.findings)
      ++counts[static_cast<size_t>(finding.severity)];
    files += outcome.error.empty() || !outcome.checked.findings.empty() ? 1 : 0;
    fixes += outcome.fixCount;
    changedFiles += outcome.fixCount > 0 ? 1 : 0;
    fixable += outcome.fixable;
    unsafelyFixable += outcome.unsafelyFixable;
  }
  std::string changes = options.upgrade ? countOf(changedFiles, "file")
                                        : countOf(fixes, "finding");
  if (options.diff)
    return (options.upgrade ? "Would upgrade " : "Would fix ") + changes + ".";
  std::vector<std::string> parts;
  for (auto [count, name] : llvm::zip(counts, severityNames))
    if (count > 0)
      parts.push_back(countOf(count, name == "info" ? "note" : name));
  std::string summary =
      options.fix ? (options.upgrade ? "Upgraded " : "Fixed ") + changes + ". "
                  : "";
  summary += "Checked " + countOf(files, "file") + ": " +
             (parts.empty() ? "no findings" : llvm::join(parts, ", ")) + ".";
  if (options.upgrade)
    return summary;
  if (fixable > 0)
    summary += " --fix would mend " + std::to_string(fixable) + ".";
  if (unsafelyFixable > 0)
    summary += " --fix --unsafe-fixes would " +
               std::string(fixable ? "also " : "") + "repair " +
               std::to_string(unsafelyFixable) + ".";
  return summary;
}

static llvm::Error writeReport(llvm::ArrayRef<CheckedFile> files,
                               const CheckOptions &options,
                               llvm::raw_fd_ostream &terminal) {
  std::error_code error;
  std::optional<llvm::raw_fd_ostream> file;
  llvm::raw_fd_ostream &out =
      options.output.empty() ? terminal : file.emplace(options.output, error);
  if (!error) {
    out.enable_colors(out.has_colors() &&
                      !llvm::sys::Process::GetEnv("NO_COLOR"));
    static constexpr std::array writers = {writeTextReport, writeConciseReport,
                                           writeJsonReport};
    writers[static_cast<size_t>(options.format)](files, out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error)
    return llvm::createStringError(
        "cannot write " +
        (options.output.empty() ? "the report" : options.output) + ": " +
        error.message());
  return llvm::Error::success();
}

CheckOptions upgradeOptions() {
  CheckOptions options{.fix = true, .upgrade = true};
  // What is left that keeps MLIR 22 from reading a file.
  options.selection.select = {"legacy-syntax", "unknown-dialect",
                              "not-analyzed"};
  for (const Rule &rule : allRules())
    if (rule.level == Severity::Error)
      options.selection.select->emplace_back(rule.name);
  options.failOn = Severity::Error;
  return options;
}

ExitStatus runCheck(const CheckOptions &options, Engine &engine) {
  bool failed = false;
  std::vector<std::string> files = filesToCheck(options, failed);
  std::vector<FileOutcome> outcomes = runFiles(files, options, engine);
  std::string summary = summaryOf(outcomes, options);

  bool hasFindings = false;
  std::vector<CheckedFile> checked;
  for (FileOutcome &outcome : outcomes) {
    if (!outcome.error.empty()) {
      printError(llvm::createStringError(outcome.error));
      failed = true;
    }
    llvm::outs() << outcome.output;
    hasFindings |=
        llvm::any_of(outcome.checked.findings, [&](const Finding &finding) {
          return finding.severity <= options.failOn;
        });
    checked.push_back(std::move(outcome.checked));
  }
  llvm::outs().flush();
  bool outputIsTaken =
      options.fix && llvm::is_contained(files, standardInputPath);
  if (!options.diff || !options.output.empty()) {
    if (llvm::Error error = writeReport(
            checked, options, outputIsTaken ? llvm::errs() : llvm::outs())) {
      printError(std::move(error));
      failed = true;
    }
  }
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    printError(llvm::createStringError("cannot write standard output: " +
                                       error.message()));
    failed = true;
  }
  bool readNothing =
      failed && llvm::all_of(outcomes, [](const FileOutcome &outcome) {
        return !outcome.error.empty();
      });
  if (options.format != ReportFormat::Json && !readNothing)
    llvm::errs() << summary << "\n";
  if (failed)
    return ExitFailure;
  return hasFindings && !options.exitZero ? ExitFindings : ExitClean;
}

} // namespace slicewise
