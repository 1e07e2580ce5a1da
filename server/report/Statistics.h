#pragma once

#include "document/Document.h"
#include "report/Reports.h"

namespace slicewise {

/// The document must have been analyzed in full.
SliceCounts countSlices(Document &document);
/// Likewise.
std::vector<UndecidedSlice> undecidedSlices(Document &document);

/// What `--statistics` reports.
struct Statistics {
  explicit Statistics(llvm::ArrayRef<CheckedFile> files);
  void write(llvm::raw_ostream &out) const;

  /// The most frequent first.
  std::vector<std::pair<std::string, size_t>> findingsByRule;
  SliceCounts slices;
  llvm::ArrayRef<CheckedFile> files;
};

} // namespace slicewise
