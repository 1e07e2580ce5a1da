#include "commands/check/FileRun.h"

#include "commands/check/Files.h"
#include "commands/check/Fingerprints.h"
#include "diagnostics/Encoding.h"
#include "os/Writing.h"
#include "parse/Bytecode.h"
#include "report/Statistics.h"
#include "support/Diff.h"
#include "support/Lines.h"
#include "workers/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace slicewise::commands {

using namespace api;
using namespace config;
using namespace document;
using namespace os;
using namespace parse;
using namespace report;
using namespace text;
using namespace verifier;
using namespace workers;

static Policy policyFor(const FoundFile &file, const CheckOptions &options) {
  Policy policy = file.configuration->policyWith(options.selection);
  // An upgrade must leave no older syntax, whatever version is configured.
  if (unsigned &version = policy.toolchain.mlirVersion; options.upgrade)
    version = std::max(version, ownMlirVersion);
  return policy;
}

FileRun::FileRun(const FoundFile &file, const CheckOptions &options,
                 Engine &engine, Verifier &verifier, FileOutcome &outcome)
    : path(file.path), isAmongTests(file.isAmongTests), options(options),
      outcome(outcome),
      document(engine, policyFor(file, options),
               llvm::is_contained({ReportFormat::Json, ReportFormat::Sarif},
                                  options.format)
                   ? Detail::ProvedEdits
                   : Detail::Edits),
      verifier(verifier) {
  outcome.checked.path =
      path == standardInputPath ? options.search.stdinFilename : path;
  outcome.checked.failOn =
      options.failOn.value_or(file.configuration->failOn());
  llvm::Expected<std::string> text = readFile(path);
  if (!text) {
    outcome.checked.error = llvm::toString(text.takeError());
    done = true;
    return;
  }
  // With --fix, standard input is echoed even if nothing can be fixed.
  if (path == standardInputPath && options.fix && !options.diff)
    outcome.output = *text;
  if (isBytecode(*text))
    readBytecode(std::move(*text), engine);
  else
    readText(std::move(*text));
}

void FileRun::readBytecode(std::string bytecode, Engine &engine) {
  wasBytecode = true;
  engine.submit<DisassembleRequest>(
      [request = DisassembleRequest{SharedBytes::owning(std::move(bytecode))}] {
        return request;
      },
      [this](Outcome<std::string> text) {
        if (text) {
          document.setText(std::move(*text));
          return verify(/*isSaved=*/true, [this] { check(); });
        }
        const RequestError &error = text.error();
        // The project's own version of MLIR may be able to read the bytecode.
        bool isOfOwnMlir =
            !verifier.isNamed() && !document.toolchain().hasOtherVersion();
        RuleId rule = error.cause == RequestError::Cause::Refused && isOfOwnMlir
                          ? RuleId::Syntax
                          : RuleId::NotAnalyzed;
        finish("", {{rule, ruleOf(rule).level,
                     "the bytecode cannot be read: " + error.message}});
      });
}

void FileRun::readText(std::string text) {
  if (text.starts_with(byteOrderMark))
    mark = byteOrderMark;
  text.erase(0, mark.size());
  if (std::optional<Finding> stray = checkEncoding(text)) {
    hasStrayBytes = true;
    if (stray->isFault())
      return finish(std::move(text), {*stray});
  }
  document.setText(std::move(text));
  outcome.fixedRules = options.upgrade
                           ? RuleSet{RuleId::LegacySyntax}
                           : options.selection.fixedIn(
                                 isAmongTests || isLitTest(document.text()),
                                 document.reportedRules());
  // MLIR refuses a byte-order mark, so the verifier cannot be given a file that
  // has one.
  verify(/*isSaved=*/mark.empty(), [this] {
    firstVerifierResult = document.verifierResult();
    if (options.fix || options.diff)
      fix(0);
    else
      check();
  });
}

void FileRun::verify(bool isSaved, const std::function<void()> &goOn) {
  if (!verifier.appliesTo(document))
    return goOn();
  // A pipe can be read only once.
  isSaved &= path != standardInputPath && llvm::sys::fs::is_regular_file(path);
  verifying = verifier.verify(
      {document, outcome.checked.path, isSaved},
      [=, this](Outcome<VerifierResult> verifierResult) {
        if (!verifierResult)
          outcome.verifierFailure = verifierResult.error().message;
        document.setVerifierResult(
            verifierResult ? std::optional(std::move(*verifierResult))
                           : std::nullopt);
        goOn();
      });
}

std::string FileRun::describeWithheld(const Note &error) const {
  size_t line = document.sourceText().lines().lineOf(error.span.begin) + 1;
  return printable(outcome.checked.path + ":" + std::to_string(line) + ": " +
                   error.message);
}

/// Applies the fixes. One round settles each unit, but its fixes may leave a
/// suppression unused, which a further round removes.
void FileRun::fix(unsigned round) {
  document.fix(outcome.fixedRules, options.unsafeFixes || options.upgrade,
               [=, this](const Outcome<FixResult> &result) {
                 if (!result)
                   return;
                 if (round == 0)
                   for (const Note &error : result->withheld)
                     outcome.withheld.push_back(describeWithheld(error));
                 if (!result->edits.empty()) {
                   if (!original)
                     original = document.text();
                   outcome.fixCount += result->fixCount;
                   document.setText(applyEdits(document.text(), result->edits));
                   if (round + 1 < limits::maxFixRounds &&
                       !document.sourceText().suppressionMarks().empty())
                     return fix(round + 1);
                 }
                 verifyFixes();
               });
}

/// Withholds the fixes if the verifier finds more errors after them. A fix
/// writes MLIR 22's syntax, which the project's tool may not read.
void FileRun::verifyFixes() {
  if (!original || !firstVerifierResult)
    return conclude(/*areFixesGood=*/true);
  verify(/*isSaved=*/false, [this] {
    const std::optional<VerifierResult> &verifierResult =
        document.verifierResult();
    if (verifierResult &&
        verifierResult->errors.size() <= firstVerifierResult->errors.size())
      return conclude(/*areFixesGood=*/true);
    outcome.fixCount = 0;
    outcome.withheld.push_back(printable(
        outcome.checked.path +
        ": the fixes were withheld, since the verifier does not accept them" +
        (verifierResult ? ": " + verifierResult->errors.back().message : "")));
    conclude(/*areFixesGood=*/false);
  });
}

void FileRun::conclude(bool areFixesGood) {
  // If the fixes were not written, the report must be about the original text.
  if (original && !(areFixesGood && deliverFixes(*original))) {
    document.setText(*original);
    document.setVerifierResult(firstVerifierResult);
  }
  check();
}

/// Formats a file name for a diff header, as git writes and reads it.
static std::string nameInDiff(const std::string &name) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(name);
  if (printable(name) != name ||
      name.find_first_of("\"\\") != std::string::npos)
    return "\"" + escaped + "\"\n";
  // A tab tells git and patch where a name with spaces ends.
  return name + (llvm::is_contained(name, ' ') ? "\t\n" : "\n");
}

/// Writes the fixed text or its diff. Returns whether the fixed text has
/// replaced the old one.
bool FileRun::deliverFixes(const std::string &old) {
  std::string fixed = mark + std::string(document.text());
  if (options.diff) {
    std::string name =
        llvm::sys::path::relative_path(pathInProject(outcome.checked.path))
            .str();
    outcome.output = "--- " + nameInDiff("a/" + name) + "+++ " +
                     nameInDiff("b/" + name) + unifiedDiff(mark + old, fixed);
    return false;
  }
  if (path == standardInputPath) {
    outcome.output = std::move(fixed);
  } else if (llvm::Error error = replaceFile(path, mark + old, fixed)) {
    outcome.checked.error = llvm::toString(std::move(error));
    outcome.fixCount = 0;
    return false;
  }
  return true;
}

void FileRun::check() {
  document.analyze(
      Depth::Rewrites, [this](Outcome<std::vector<Finding>> findings) {
        if (!findings)
          return;
        if (std::optional<Finding> stray =
                hasStrayBytes ? checkEncoding(document.text()) : std::nullopt)
          findings->insert(llvm::partition_point(*findings,
                                                 [&](const Finding &finding) {
                                                   return finding.span <
                                                          stray->span;
                                                 }),
                           *stray);
        finish(std::string(findings->empty() ? "" : document.text()),
               std::move(*findings));
      });
}

void FileRun::finish(std::string text, std::vector<Finding> findings) {
  std::erase_if(findings, [&](const Finding &finding) {
    return !document.reportedRules().contains(finding.rule);
  });
  if (wasBytecode)
    for (Finding &finding : findings)
      finding.fixes.clear();
  outcome.isJudgedByOwnMlir =
      !document.verifierResult() && !document.toolchain().hasOtherVersion();
  outcome.checked.fingerprints = Fingerprints().of(findings, text, document);
  if (options.statistics)
    outcome.checked.slices = countSlices(document);
  if (options.listsUnknown)
    outcome.checked.undecided = undecidedSlices(document);
  outcome.checked.text = std::move(text);
  outcome.checked.findings = std::move(findings);
  done = true;
}

} // namespace slicewise::commands
