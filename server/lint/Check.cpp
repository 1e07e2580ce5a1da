#include "lint/Check.h"

#include "diagnostics/Rule.h"
#include "lint/Baseline.h"
#include "lint/LogCheck.h"
#include "lint/Summary.h"
#include "lint/Writing.h"
#include "report/ProgressLine.h"
#include "report/Statistics.h"

#include <list>

namespace slicewise {

void printError(llvm::Error error) {
  llvm::errs() << "slicewise: " << printable(llvm::toString(std::move(error)))
               << "\n";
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

namespace {

class CheckRun {
public:
  CheckRun(const CheckOptions &options, Engine &engine)
      : options(options), engine(engine), configurations(options.config) {}

  /// Fails, before any file is touched, if the run cannot be set up.
  llvm::Expected<ExitStatus> run() {
    llvm::Expected<Baseline> baseline = options.baseline.empty()
                                            ? Baseline()
                                            : Baseline::read(options.baseline);
    if (!baseline)
      return baseline.takeError();
    llvm::Expected<std::vector<FoundFile>> files =
        findFiles(options.search, configurations,
                  [&](llvm::Error error) { note(std::move(error)); });
    if (!files)
      return files.takeError();

    std::vector<FileOutcome> outcomes = runFiles(*files);
    if (!engine.startFailure().empty())
      note(llvm::createStringError(engine.startFailure()));
    for (auto [file, outcome] : llvm::zip(*files, outcomes))
      outcome.checked.whyUnchecked =
          file.configuration->whyNoRuleIsOn(options.selection, "the flags");
    size_t accepted = 0;
    for (FileOutcome &outcome : outcomes)
      accepted += baseline->subtractFrom(outcome.checked);
    std::string summary = summaryOf(outcomes, accepted, options);
    std::vector<CheckedFile> checked;
    for (FileOutcome &outcome : outcomes) {
      if (!outcome.checked.error.empty())
        note(llvm::createStringError(outcome.checked.error));
      llvm::outs() << outcome.output;
      checked.push_back(std::move(outcome.checked));
    }
    return conclude(checked, summary);
  }

private:
  void note(llvm::Error error) {
    if (!error)
      return;
    printError(std::move(error));
    hasFailed = true;
  }

  std::vector<FileOutcome> runFiles(const std::vector<FoundFile> &files) {
    // Enough to keep the workers busy, without holding every file in memory.
    const size_t filesAtOnce = 4 * engine.workerCount();
    std::vector<FileOutcome> outcomes(files.size());
    std::list<FileRun> running;
    ProgressLine progress;
    for (size_t next = 0; next < files.size() || !running.empty();) {
      if (next < files.size() && running.size() < filesAtOnce) {
        if (!options.fix && !options.diff && isLargeLog(files[next].path))
          checkLargeLog(files[next], options, engine, outcomes[next]);
        else
          running.emplace_back(files[next], options, engine, outcomes[next]);
        ++next;
      } else {
        engine.wait();
      }
      running.remove_if([](const FileRun &run) { return run.isDone(); });
      progress.show("Checked", next - running.size(), files.size(), "files");
    }
    mergeDumpTrees(outcomes);
    return outcomes;
  }

  ExitStatus conclude(Files files, std::string summary) {
    llvm::outs().flush();
    bool writesBaseline = !options.writeBaseline.empty();
    if (writesBaseline) {
      note(hasFailed ? llvm::createStringError(
                           "the baseline was not written, as it would lack "
                           "what could not be checked")
                     : Baseline::write(options.writeBaseline, files));
      if (!hasFailed)
        summary += " Wrote " + printable(options.writeBaseline) + ".";
    }
    if (!(options.diff || writesBaseline) || !options.output.empty())
      note(writeReport(files));
    for (const std::string &warning : warningsOf(files))
      llvm::errs() << "slicewise: warning: " << printable(warning) << "\n";
    if (options.statistics && options.format != ReportFormat::Json)
      Statistics(files).write(llvm::errs());
    if (std::error_code error = llvm::outs().error()) {
      llvm::outs().clear_error();
      note(llvm::createStringError("cannot write standard output: " +
                                   error.message()));
    }
    bool readNothing =
        hasFailed && llvm::all_of(files, [](const CheckedFile &file) {
          return !file.error.empty();
        });
    if (options.format != ReportFormat::Json && !readNothing)
      llvm::errs() << summary << "\n";
    if (hasFailed)
      return ExitFailure;
    bool hasFindings = llvm::any_of(files, [](const CheckedFile &file) {
      return llvm::any_of(file.findings, [&](const Finding &finding) {
        return file.fails(finding);
      });
    });
    return hasFindings && !options.exitZero && !writesBaseline ? ExitFindings
                                                               : ExitClean;
  }

  llvm::Error writeReport(Files files) const {
    const std::array writers = {
        writeTextReport,
        writeConciseReport,
        options.statistics ? writeJsonReportWithStatistics : writeJsonReport,
        writeSarifReport,
        writeGitHubReport,
        writeGitLabReport,
        writeJUnitReport};
    auto *write = writers[static_cast<size_t>(options.format)];
    if (!options.output.empty()) {
      std::string report;
      llvm::raw_string_ostream out(report);
      write(files, out);
      return writeFile(options.output, report);
    }
    bool outputIsTaken = options.fix && llvm::is_contained(options.search.paths,
                                                           standardInputPath);
    llvm::raw_fd_ostream &out = outputIsTaken ? llvm::errs() : llvm::outs();
    write(files, out);
    out.flush();
    std::error_code error = out.error();
    out.clear_error();
    return error ? llvm::createStringError("cannot write the report: " +
                                           error.message())
                 : llvm::Error::success();
  }

  const CheckOptions &options;
  Engine &engine;
  Configurations configurations;
  bool hasFailed = false;
};

} // namespace

ExitStatus runCheck(const CheckOptions &options, Engine &engine) {
  llvm::Expected<ExitStatus> status = CheckRun(options, engine).run();
  if (status)
    return *status;
  printError(status.takeError());
  return ExitFailure;
}

} // namespace slicewise
