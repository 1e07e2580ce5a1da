#include "lint/FileRun.h"

#include "lint/Files.h"
#include "text/Diff.h"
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
  if (text->starts_with(byteOrderMark))
    mark = byteOrderMark;
  document.setText(std::move(text->erase(0, mark.size())));
  if (!options.fix && !options.diff) {
    check();
    return;
  }
  document.fix(options.selection.fixedIn(document.text()), options.unsafeFixes,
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
        done = true;
        if (!findings || findings->empty())
          return;
        RuleSet fixed = options.selection.fixedIn(document.text());
        for (const Finding &finding : *findings)
          if (!finding.fixes.empty() && fixed.contains(finding.rule))
            ++(finding.fixes.front().safe ? outcome.fixable
                                          : outcome.unsafelyFixable);
        outcome.checked.text = document.text();
        outcome.checked.findings = std::move(*findings);
      });
}

} // namespace slicewise
