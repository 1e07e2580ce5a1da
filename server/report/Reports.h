#pragma once

#include "diagnostics/Finding.h"
#include "support/Lines.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace slicewise {

/// A slice whose verdict is unknown.
struct UndecidedSlice {
  /// Of its statement. Columns count code points.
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
  /// With their fingerprints. Returns how many.
  size_t dropFindings(
      llvm::function_ref<bool(const Finding &, const std::string &fingerprint)>
          isDropped);

  std::string path;
  /// What the findings point into; empty if there are none.
  std::string text;
  std::vector<Finding> findings;
  /// One for each finding.
  std::vector<std::string> fingerprints;
  Severity failOn = Severity::Warning;
  /// Only with `--statistics`.
  SliceCounts slices;
  /// Only with `--list-unknown`.
  std::optional<std::vector<UndecidedSlice>> undecided;
  /// Why the file could not be read or written.
  std::string error;
  /// That no rule is on for the file, and why; or else empty.
  std::string whyUnchecked;
};

using Files = llvm::ArrayRef<CheckedFile>;

/// A finding that a baseline accepts.
struct BaselineEntry {
  std::string file;
  std::string rule;
  std::string message;
};

/// What is said of a whole run, and has no place.
struct Remark {
  Severity severity;
  RuleId rule;
  std::string message;
};

struct CheckedRun {
  std::vector<CheckedFile> files;
  /// About the configuration and the baselines.
  std::vector<std::string> warnings;
  /// Those that no finding matches any more.
  std::vector<BaselineEntry> staleEntries;
  /// Only in the reports that people read: see Condensing.h.
  std::vector<Remark> remarks;
};

struct FindingIndex {
  size_t file;
  size_t finding;
};
/// For a service that keeps only the first findings of a report.
std::vector<FindingIndex> worstFirst(Files files);
std::vector<LineIndex> linesOf(Files files);

/// Each finding with an excerpt of the source, its notes and its fixes.
void writeTextReport(const CheckedRun &run, llvm::raw_ostream &out);
/// The same form, for what is no rule's finding.
void writeTextDiagnostic(const CheckedFile &file, Severity severity,
                         const Note &headline, llvm::ArrayRef<Note> notes,
                         llvm::raw_ostream &out);
void writeTextNotes(const CheckedFile &file, std::string_view label,
                    llvm::ArrayRef<Note> notes, llvm::raw_ostream &out);
/// A line for each finding.
void writeConciseReport(Files files, llvm::raw_ostream &out);
void writeJsonReport(const CheckedRun &run, bool withStatistics,
                     llvm::raw_ostream &out);
/// Says on standard error if it has to leave findings out.
void writeSarifReport(const CheckedRun &run, llvm::raw_ostream &out);
/// The workflow commands that GitHub Actions shows as annotations.
void writeGitHubReport(const CheckedRun &run, llvm::raw_ostream &out);
/// GitLab's code quality report.
void writeGitLabReport(Files files, llvm::raw_ostream &out);
void writeJUnitReport(Files files, llvm::raw_ostream &out);

/// On one line, and without anything that a terminal or a CI runner would take
/// as a command in the middle of a line.
std::string printable(std::string_view text);

} // namespace slicewise
