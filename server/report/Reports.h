#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/WrongValues.h"
#include "support/Lines.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace slicewise::report {

/// A slice whose verdict is unknown.
struct UndecidedSlice {
  /// The start of the slice's statement. Columns count code points.
  Position position;
  std::string reason;
};

struct SliceCounts {
  void operator+=(const SliceCounts &more) {
    inside += more.inside;
    outside += more.outside;
    unknown += more.unknown;
    notAnalyzed += more.notAnalyzed;
  }

  size_t inside = 0;
  size_t outside = 0;
  size_t unknown = 0;
  size_t notAnalyzed = 0;
};

struct CheckedFile {
  bool fails(const Finding &finding) const {
    return finding.severity <= failOn;
  }
  /// Removes the selected findings with their fingerprints, and returns their
  /// number.
  size_t dropFindings(
      llvm::function_ref<bool(const Finding &, const std::string &fingerprint)>
          isDropped);

  std::string path;
  /// The text that the findings point into. It may be empty if there are none.
  std::string text;
  std::vector<Finding> findings;
  /// Each finding has its fingerprint at the same index.
  std::vector<std::string> fingerprints;
  Severity failOn = Severity::Warning;
  /// The slices are counted only with `--statistics`.
  SliceCounts slices;
  /// This is set only with `--list-unknown`.
  std::optional<std::vector<UndecidedSlice>> undecided;
  /// Says why the file could not be read or written, and is otherwise empty.
  std::string error;
  /// If no rule is on for the file, this says why. Otherwise it is empty.
  std::string whyUnchecked;
};

using Files = llvm::ArrayRef<CheckedFile>;

/// A finding that a baseline accepts.
struct BaselineEntry {
  std::string file;
  std::string rule;
  std::string message;
};

/// A message about a whole run, which has no position in a file.
struct Remark {
  Severity severity;
  RuleId rule;
  std::string message;
};

struct CheckedRun {
  std::vector<CheckedFile> files;
  /// The warnings about the configuration and the baselines.
  std::vector<std::string> warnings;
  /// The baseline entries that no finding matches any more.
  std::vector<BaselineEntry> staleEntries;
  /// Only the reports that people read have remarks (see Condensing.h).
  std::vector<Remark> remarks;
};

struct FindingIndex {
  size_t file;
  size_t finding;
};
/// Orders all findings by severity, for a service that keeps only the first
/// ones of a report.
std::vector<FindingIndex> worstFirst(Files files);
std::vector<LineIndex> linesOf(Files files);

/// Writes each finding with an excerpt of the source, its notes and its fixes.
void writeTextReport(const CheckedRun &run, llvm::raw_ostream &out);
/// Writes a diagnostic that is no rule's finding in the format of the text
/// report.
void writeTextDiagnostic(const CheckedFile &file, Severity severity,
                         const Note &headline, llvm::ArrayRef<Note> notes,
                         llvm::raw_ostream &out);
void writeTextNotes(const CheckedFile &file, std::string_view label,
                    llvm::ArrayRef<Note> notes, llvm::raw_ostream &out);
void writeWrongElements(const WrongElements &wrong, llvm::raw_ostream &out);
/// Writes one line for each finding.
void writeConciseReport(Files files, llvm::raw_ostream &out);
void writeJsonReport(const CheckedRun &run, bool withStatistics,
                     llvm::raw_ostream &out);
/// Writes a SARIF report, and warns on standard error if it has to leave
/// findings out.
void writeSarifReport(const CheckedRun &run, llvm::raw_ostream &out);
/// Writes the workflow commands that GitHub Actions shows as annotations.
void writeGitHubReport(const CheckedRun &run, llvm::raw_ostream &out);
/// Writes GitLab's code quality report.
void writeGitLabReport(Files files, llvm::raw_ostream &out);
void writeJUnitReport(Files files, llvm::raw_ostream &out);

/// Returns the text on one line, and without anything that a terminal or a CI
/// runner would take as a command in the middle of a line.
std::string printable(std::string_view text);

} // namespace slicewise::report
