#pragma once

#include "text/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace slicewise {

struct SliceCounts {
  size_t inside = 0;
  size_t outside = 0;
  size_t unknown = 0;
  size_t notAnalyzed = 0;
};

struct CheckedFile {
  bool fails(const Finding &finding) const {
    return finding.severity <= failOn;
  }

  std::string path;
  /// What the findings point into; empty if there are none.
  std::string text;
  std::vector<Finding> findings;
  /// One for each finding.
  std::vector<std::string> fingerprints;
  Severity failOn = Severity::Warning;
  /// Only with `--statistics`.
  SliceCounts slices;
  /// Why the file could not be read or written.
  std::string error;
};

using Files = llvm::ArrayRef<CheckedFile>;

/// Each finding with an excerpt of the source, its notes and its fixes.
void writeTextReport(Files files, llvm::raw_ostream &out);
/// A line for each finding.
void writeConciseReport(Files files, llvm::raw_ostream &out);
void writeJsonReport(Files files, llvm::raw_ostream &out);
void writeJsonReportWithStatistics(Files files, llvm::raw_ostream &out);
void writeSarifReport(Files files, llvm::raw_ostream &out);
/// The workflow commands that GitHub Actions shows as annotations.
void writeGitHubReport(Files files, llvm::raw_ostream &out);
/// GitLab's code quality report.
void writeGitLabReport(Files files, llvm::raw_ostream &out);
void writeJUnitReport(Files files, llvm::raw_ostream &out);

/// On one line, and without anything that a terminal or a CI runner would take
/// as a command in the middle of a line.
std::string printable(std::string_view text);

} // namespace slicewise
