#pragma once

#include "text/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace slicewise {

struct CheckedFile {
  std::string path;
  /// What the findings point into; empty if there are none.
  std::string text;
  std::vector<Finding> findings;
};

/// Each finding with an excerpt of the source, its notes and its fixes.
void writeTextReport(llvm::ArrayRef<CheckedFile> files, llvm::raw_ostream &out);
/// A line for each finding.
void writeConciseReport(llvm::ArrayRef<CheckedFile> files,
                        llvm::raw_ostream &out);
void writeJsonReport(llvm::ArrayRef<CheckedFile> files, llvm::raw_ostream &out);

/// On one line, and without anything that a terminal would take as a command.
std::string printable(std::string_view text);

} // namespace slicewise
