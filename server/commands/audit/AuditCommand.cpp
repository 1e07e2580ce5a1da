#include "commands/audit/AuditCommand.h"

#include "commands/audit/AuditReport.h"
#include "commands/check/Baseline.h"
#include "commands/check/CheckOutputs.h"
#include "commands/check/Delivery.h"
#include "commands/check/Files.h"
#include "commands/check/Fingerprints.h"
#include "report/ProgressLine.h"
#include "support/Plural.h"
#include "workers/Limits.h"

namespace slicewise::commands {

using namespace api;
using namespace config;
using namespace document;
using namespace report;
using namespace workers;

/// Audits a few more tests at a time than there are workers, since a test
/// alternates between its tool and the workers.
static llvm::Expected<std::vector<AuditedTest>>
auditAll(llvm::ArrayRef<FoundFile> files, const AuditSettings &settings,
         Engine &engine, Lowering &lowering) {
  std::vector<AuditedTest> tests(files.size());
  std::map<size_t, TestAudit> running;
  ProgressLine progress;
  size_t next = 0;
  while (next < files.size() || !running.empty()) {
    for (; next < files.size() && running.size() <= engine.workerCount();
         ++next) {
      const std::string &path = files[next].path;
      if (llvm::Expected<std::string> text = readFile(path))
        running.try_emplace(next, path, std::move(*text), settings, engine,
                            lowering);
      else
        return text.takeError();
    }
    size_t count = running.size();
    for (auto audit = running.begin(); audit != running.end();)
      if (audit->second.advance()) {
        tests[audit->first] = audit->second.takeResult();
        audit = running.erase(audit);
      } else {
        ++audit;
      }
    progress.show("Audited", next - running.size(), files.size(), "tests");
    if (running.size() == count)
      engine.wait();
    if (os::isInterrupted())
      return llvm::createStringError("interrupted");
  }
  return tests;
}

static CheckedRun findingsOfAll(llvm::ArrayRef<AuditedTest> tests,
                                const RuleSet &rules, Engine &engine) {
  CheckedRun run;
  // Each finding's statement has the name of its function.
  Document withoutFunctions(engine, {});
  for (const AuditedTest &test : tests) {
    CheckedFile &file = run.files.emplace_back(CheckedFile{test.path});
    llvm::copy_if(
        findingsOf(test), std::back_inserter(file.findings),
        [&](const Finding &finding) { return rules.contains(finding.rule); });
    if (!file.findings.empty())
      file.text = test.text;
    file.fingerprints =
        Fingerprints().of(file.findings, test.text, withoutFunctions);
  }
  return run;
}

static bool
anyFunction(llvm::ArrayRef<AuditedTest> tests,
            llvm::function_ref<bool(const FunctionComparison &)> holds) {
  return llvm::any_of(tests, [&](const AuditedTest &test) {
    return llvm::any_of(test.functions, [&](const AuditedFunction &function) {
      return holds(function.comparison);
    });
  });
}

static llvm::Expected<ExitStatus> conclude(llvm::ArrayRef<AuditedTest> tests,
                                           Baseline &baseline,
                                           const AuditOptions &options,
                                           Engine &engine) {
  const CheckOptions &report = options.report;
  RuleSet rules = rulesWhere([&](const Rule &rule) {
    return rule.subject == RuleSubject::Audit &&
           !llvm::is_contained(report.selection.ignore, rule.name);
  });
  CheckedRun run = findingsOfAll(tests, rules, engine);
  std::string summary = summaryOfAudit(tests);
  size_t accepted = 0;
  for (CheckedFile &file : run.files)
    accepted += baseline.subtractFrom(file, {});
  if (accepted > 0)
    summary += " The baseline accepts " + countOf(accepted, "finding") + ".";
  bool isJson = report.format == ReportFormat::Json;
  bool writesBaseline = !report.writeBaseline.empty();
  if (writesBaseline) {
    llvm::Expected<size_t> count =
        Baseline::write(report.writeBaseline, run.files);
    if (!count)
      return count.takeError();
    summary += " Wrote " + printable(report.writeBaseline) + ", with " +
               countOf(*count, "finding") + ".";
  }
  if (!writesBaseline || !report.output.empty())
    if (llvm::Error error = deliverReport(
            report.output, llvm::outs(), [&](llvm::raw_ostream &out) {
              isJson ? writeAuditAsJson(tests, out)
                     : writeReport(run, report, out);
            }))
      return error;
  if (!isJson) {
    writeUndecided(tests, options.listsUndecided, llvm::errs());
    if (anyFunction(tests,
                    [](const auto &each) { return lacksLowering(each); }))
      options.running.adviseToLower();
    llvm::errs() << summary << "\n";
  }
  if (writesBaseline)
    return ExitClean;
  if (llvm::any_of(run.files, [](const CheckedFile &file) {
        return !file.findings.empty();
      }))
    return ExitFindings;
  bool isUndecided =
      !options.allowsUndecided && anyFunction(tests, [](const auto &each) {
        return each.agreement == Agreement::Undecided;
      });
  // A missing tool must not let a job of CI pass.
  bool hasFailed = llvm::any_of(tests,
                                [](const AuditedTest &test) {
                                  return !test.failures.empty();
                                }) &&
                   (!options.allowsUndecided ||
                    !anyFunction(tests, [](const auto &) { return true; }));
  return isUndecided || hasFailed ? ExitUndecided : ExitClean;
}

llvm::Expected<ExitStatus> auditTests(const AuditOptions &options,
                                      Engine &engine, Inputs inputs) {
  const CheckOptions &report = options.report;
  if (llvm::is_contained(report.search.paths, standardInputPath))
    return llvm::createStringError(
        "a test must be a file, for its tool to read");
  Configurations configurations(report.config);
  llvm::Error unlisted = llvm::Error::success();
  llvm::Expected<std::vector<FoundFile>> files =
      findFiles(report.search, configurations, [&](llvm::Error error) {
        unlisted = llvm::joinErrors(std::move(unlisted), std::move(error));
      });
  if (llvm::Error error =
          llvm::joinErrors(std::move(unlisted), files.takeError()))
    return error;
  // The configured baseline is that of `check`, whose entries would be lost.
  for (const FoundFile &file : *files)
    inputs.add(file.configuration->baseline);
  if (llvm::Error error = checkOutputs(report, *files, std::move(inputs)))
    return error;
  Baseline baseline;
  if (!report.baseline.empty())
    if (llvm::Error error = Baseline::read(report.baseline).moveInto(baseline))
      return error;

  AuditSettings settings{
      {}, options.toolFolders, std::chrono::seconds(options.timeoutSeconds)};
  if (llvm::Error error = options.running.settings().moveInto(settings.runs))
    return error;
  settings.runs.searchDivisor = limits::auditSearchDivisor;
  os::catchInterruptions();
  Lowering lowering(engine, options.running.lowering);
  llvm::Expected<std::vector<AuditedTest>> tests =
      auditAll(*files, settings, engine, lowering);
  if (!tests)
    return tests.takeError();
  return conclude(*tests, baseline, options, engine);
}

} // namespace slicewise::commands
