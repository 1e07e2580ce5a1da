#include "lint/FileRun.h"

#include "lint/Files.h"
#include "reading/Bytecode.h"
#include "text/Diff.h"
#include "text/Encoding.h"
#include "text/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace slicewise {

FileRun::FileRun(std::string filePath, const CheckOptions &options,
                 Engine &engine, FileOutcome &outcome)
    : path(std::move(filePath)), options(options), outcome(outcome),
      document(engine, options.selection.reported()) {
  outcome.checked.path =
      path == standardInputPath ? options.stdinFilename : path;
  llvm::Expected<std::string> text = readFile(path);
  if (!text) {
    outcome.error = llvm::toString(text.takeError());
    done = true;
    return;
  }
  // Whatever happens, a pipe gets its content back.
  if (path == standardInputPath && options.fix && !options.diff)
    outcome.output = *text;
  if (isBytecode(*text))
    readBytecode(std::move(*text), engine);
  else
    readText(std::move(*text));
}

void FileRun::readBytecode(std::string bytecode, Engine &engine) {
  wasBytecode = true;
  engine.submit(
      {[request = Request{.task = Task::Disassemble,
                          .unit = Unit::whole(std::move(bytecode))}] {
         return request;
       },
       [this](Response response) {
         if (!response.failure.empty()) {
           finish("", {{"syntax", Severity::Error,
                        "the bytecode cannot be read: " + response.failure}});
           return;
         }
         document.setText(std::move(response.text));
         check();
       }});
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
  if (!options.fix && !options.diff) {
    check();
    return;
  }
  document.fix(options.upgrade ? RuleSet{"legacy-syntax"}
                               : options.selection.fixedIn(document.text()),
               options.unsafeFixes,
               [this](const std::optional<FixResult> &result) {
                 if (!result)
                   return;
                 applyFixes(*result);
                 check();
               });
}

void FileRun::applyFixes(const FixResult &result) {
  std::string fixed = applyEdits(document.text(), result.edits);
  if (options.diff) {
    if (!result.edits.empty()) {
      std::string name =
          printable(llvm::sys::path::relative_path(outcome.checked.path));
      // A tab tells git and patch where a name with spaces ends.
      std::string end = llvm::is_contained(name, ' ') ? "\t\n" : "\n";
      outcome.output = "--- a/" + name + end + "+++ b/" + name + end +
                       unifiedDiff(mark + document.text(), mark + fixed);
    }
  } else if (path == standardInputPath) {
    outcome.output = mark + fixed;
  } else if (!result.edits.empty()) {
    if (llvm::Error error =
            replaceFile(path, mark + document.text(), mark + fixed)) {
      outcome.error = llvm::toString(std::move(error));
      return;
    }
  }
  outcome.fixCount = result.fixCount;
  if (!options.diff && !result.edits.empty())
    document.setText(std::move(fixed));
}

void FileRun::check() {
  document.analyze(
      Depth::Rewrites, [this](std::optional<std::vector<Finding>> findings) {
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
        finish(findings->empty() ? "" : document.text(), std::move(*findings));
      });
}

void FileRun::finish(std::string text, std::vector<Finding> findings) {
  RuleSet reported = options.selection.reported();
  RuleSet fixed = options.selection.fixedIn(text);
  std::erase_if(findings, [&](const Finding &finding) {
    return !reported.contains(finding.rule);
  });
  for (Finding &finding : findings) {
    if (wasBytecode)
      finding.fixes.clear();
    if (!finding.fixes.empty() && fixed.contains(finding.rule))
      ++(finding.fixes.front().safe ? outcome.fixable
                                    : outcome.unsafelyFixable);
  }
  outcome.checked.text = std::move(text);
  outcome.checked.findings = std::move(findings);
  done = true;
}

} // namespace slicewise
