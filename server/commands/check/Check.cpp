#include "commands/check/Check.h"

#include "commands/check/Baselines.h"
#include "commands/check/CheckOutputs.h"
#include "commands/check/Delivery.h"
#include "commands/check/FileRuns.h"
#include "commands/check/Summary.h"
#include "diagnostics/Rule.h"
#include "report/Condensing.h"
#include "report/Statistics.h"
#include "support/Plural.h"

namespace slicewise::commands {

using namespace config;
using namespace report;
using namespace verifier;
using namespace workers;

void printError(llvm::Error error) {
  llvm::errs() << "slicewise: " << printable(llvm::toString(std::move(error)))
               << "\n";
}

CheckOptions upgradeOptions() {
  CheckOptions options{.heedsNoBaseline = true, .fix = true, .upgrade = true};
  // An upgrade reports only what may still keep MLIR 22 from reading a file.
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
      : options(options), engine(engine), configurations(options.config),
        baselines(options), verifier(options.verifier, engine) {}

  /// Fails, before any file is touched, if the run cannot be set up.
  llvm::Expected<ExitStatus> run(const Inputs &inputs) {
    if (llvm::Error error = verifier.checkProgram())
      return error;
    llvm::Expected<std::vector<FoundFile>> files =
        findFiles(options.search, configurations,
                  [&](llvm::Error error) { note(std::move(error)); });
    if (!files)
      return files.takeError();
    if (llvm::Error error = checkOutputs(options, *files, inputs))
      return error;
    if (llvm::Error error = baselines.read(*files))
      return error;
    llvm::Expected<std::vector<FileOutcome>> outcomes =
        runFiles(*files, options, engine, verifier);
    if (!outcomes)
      return outcomes.takeError();
    if (!engine.startFailure().empty())
      note(llvm::createStringError(engine.startFailure()));
    gather(*files, std::move(*outcomes));
    // This is checked again, since only now is it known what came through
    // standard input.
    if (llvm::Error error = inputs.checkOutput("--output", options.output))
      return error;
    return conclude();
  }

private:
  void note(llvm::Error error) {
    if (!error)
      return;
    printError(std::move(error));
    hasFailed = true;
  }

  void gather(llvm::ArrayRef<FoundFile> files,
              std::vector<FileOutcome> outcomes) {
    size_t accepted = 0;
    std::set<std::string> warnings;
    for (auto [file, outcome] : llvm::zip(files, outcomes)) {
      accepted += baselines.subtractFrom(outcome.checked, *file.configuration);
      warnings.insert(outcome.checked.whyUnchecked =
                          file.configuration->whyNoRuleIsOn(options.selection,
                                                            "the flags"));
    }
    warnings.erase("");
    checked.warnings.assign(warnings.begin(), warnings.end());
    summary = summaryOf(outcomes, accepted, options);
    verifierFailure = describeVerifierFailures(outcomes);
    // Where the verifier failed, the errors are other ones, so entries would
    // wrongly look stale.
    if (verifierFailure.empty())
      baselines.reportStaleEntries(checked);
    for (FileOutcome &outcome : outcomes) {
      if (!outcome.checked.error.empty())
        note(llvm::createStringError(outcome.checked.error));
      llvm::outs() << outcome.output;
      checked.files.push_back(std::move(outcome.checked));
    }
    llvm::outs().flush();
  }

  void writeBaseline() {
    size_t count = 0;
    note(hasFailed || !verifierFailure.empty()
             ? llvm::createStringError(
                   "the baseline was not written, as it would lack "
                   "what could not be checked")
             : Baseline::write(options.writeBaseline, checked.files)
                   .moveInto(count));
    if (!hasFailed)
      summary += " Wrote " + printable(options.writeBaseline) + ", with " +
                 countOf(count, "finding") + " that would fail.";
  }

  ExitStatus conclude() {
    bool writesBaseline = !options.writeBaseline.empty();
    if (writesBaseline)
      writeBaseline();
    bool hasFindings = false;
    for (CheckedFile &file : checked.files)
      file.dropFindings([&](const Finding &finding, const std::string &) {
        hasFindings |= file.fails(finding);
        return finding.severity > options.reportLevel;
      });
    Statistics statistics(checked.files);
    if (options.isCondensed())
      condense(checked);
    // An upgrade reports its findings even with --diff, which would otherwise
    // fail without a reason.
    if (!(options.diff || writesBaseline) || !options.output.empty() ||
        (options.upgrade && hasFindings))
      note(deliver());
    for (const std::string &warning : checked.warnings)
      llvm::errs() << "slicewise: warning: " << printable(warning) << "\n";
    if (options.statistics && options.format != ReportFormat::Json)
      statistics.write(llvm::errs());
    if (!verifierFailure.empty())
      note(llvm::createStringError(verifierFailure));
    bool readNothing =
        hasFailed && llvm::all_of(checked.files, [](const CheckedFile &file) {
          return !file.error.empty();
        });
    if (options.format != ReportFormat::Json && !readNothing)
      llvm::errs() << summary << "\n";
    if (hasFailed)
      return ExitFailure;
    return hasFindings && !options.exitZero && !writesBaseline ? ExitFindings
                                                               : ExitClean;
  }

  llvm::Error deliver() const {
    bool outputIsTaken =
        options.diff || (options.fix && llvm::is_contained(options.search.paths,
                                                           standardInputPath));
    return deliverReport(
        options.output, outputIsTaken ? llvm::errs() : llvm::outs(),
        [&](llvm::raw_ostream &out) { writeReport(checked, options, out); });
  }

  const CheckOptions &options;
  Engine &engine;
  Configurations configurations;
  Baselines baselines;
  Verifier verifier;
  CheckedRun checked;
  std::string summary;
  std::string verifierFailure;
  bool hasFailed = false;
};

} // namespace

ExitStatus runCheck(const CheckOptions &options, Engine &engine,
                    const Inputs &inputs) {
  llvm::Expected<ExitStatus> status = CheckRun(options, engine).run(inputs);
  if (status)
    return *status;
  printError(status.takeError());
  return ExitFailure;
}

} // namespace slicewise::commands
