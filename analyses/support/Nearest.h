#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace slicewise {

/// Finds what a misspelt name was meant to be.
class NearestName {
public:
  NearestName(llvm::StringRef written, size_t mostEdits)
      : written(written), distance(static_cast<unsigned>(mostEdits) + 1) {}

  /// Of equally near candidates, the first wins.
  void consider(llvm::StringRef candidate) {
    unsigned edits =
        written.edit_distance(candidate, /*AllowReplacements=*/true, distance);
    if (edits < distance) {
      distance = edits;
      nearest = candidate;
    }
  }
  /// Empty if no candidate is near enough.
  const std::string &name() const { return nearest; }

private:
  llvm::StringRef written;
  unsigned distance;
  std::string nearest;
};

} // namespace slicewise
