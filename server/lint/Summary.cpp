#include "lint/Summary.h"

#include "support/Plural.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise {

static std::string adviceOnFixes(const std::vector<FileOutcome> &outcomes) {
  size_t safe = 0;
  size_t unsafe = 0;
  for (const FileOutcome &outcome : outcomes)
    for (const Finding &finding : outcome.checked.findings)
      if (outcome.withheld.empty() && !finding.fixes.empty() &&
          outcome.fixedRules.contains(finding.rule))
        ++(finding.fixes.front().safe ? safe : unsafe);
  std::string advice;
  if (safe > 0)
    advice += " --fix would mend " + std::to_string(safe) + ".";
  if (unsafe > 0)
    advice += " --fix --unsafe-fixes would " +
              std::string(safe > 0 ? "also " : "") + "repair " +
              std::to_string(unsafe) + ".";
  return advice;
}

std::string summaryOf(const std::vector<FileOutcome> &outcomes, size_t accepted,
                      const CheckOptions &options) {
  std::array<size_t, severityNames.size()> counts{};
  size_t files = 0, changedFiles = 0, fixes = 0;
  std::string summary;
  for (const FileOutcome &outcome : outcomes) {
    for (const std::string &withheld : outcome.withheld)
      summary += withheld + "\n";
    const CheckedFile &file = outcome.checked;
    for (const Finding &finding : file.findings)
      ++counts[static_cast<size_t>(finding.severity)];
    files += file.error.empty() || !file.findings.empty() ? 1 : 0;
    fixes += outcome.fixCount;
    changedFiles += outcome.fixCount > 0 ? 1 : 0;
  }
  std::string changes = options.upgrade ? countOf(changedFiles, "file")
                                        : countOf(fixes, "finding");
  if (options.diff)
    return summary + (options.upgrade ? "Would upgrade " : "Would fix ") +
           changes + ".";
  std::vector<std::string> parts;
  for (auto [count, name] : llvm::zip(counts, severityNames))
    if (count > 0)
      parts.push_back(countOf(count, name == "info" ? "note" : name));
  summary += options.fix
                 ? (options.upgrade ? "Upgraded " : "Fixed ") + changes + ". "
                 : "";
  summary += "Checked " + countOf(files, "file") + ": " +
             (parts.empty() ? "no findings" : llvm::join(parts, ", "));
  if (accepted > 0)
    summary += ", besides " + std::to_string(accepted) + " in the baseline";
  return summary + "." + (options.upgrade ? "" : adviceOnFixes(outcomes));
}

} // namespace slicewise
