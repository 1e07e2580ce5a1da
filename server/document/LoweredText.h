#pragma once

#include "api/RunRequests.h"
#include "text/syntax/Aliases.h"

namespace slicewise::document {

/// A text, and what the command of `--lower` has made of it. It moves the spans
/// of a result from the lowered text to the original.
class LoweredText {
public:
  /// `path` is the name under which the command has read the original.
  LoweredText(std::string original, std::string path, std::string lowered)
      : lowered(std::move(lowered)), original(std::move(original)),
        path(std::move(path)) {}

  size_t size() const { return original.size() + lowered.size(); }
  /// Returns the name of the function at an offset of the original, or an empty
  /// string.
  std::string functionAt(size_t offset) const;
  /// Returns the first line of a function in the original, or an empty span.
  Span headerOf(llvm::StringRef function) const;
  /// Moves a note to the statement that its location names. If that is none of
  /// the original's, it goes to the function's header.
  Note moveBack(Note note, llvm::StringRef function) const;
  void moveBack(std::vector<Note> &notes, llvm::StringRef function) const;

  const std::string lowered;

private:
  struct Index;
  const Index &index() const;

  std::string original;
  std::string path;
  mutable std::shared_ptr<const Index> lazyIndex;
};

} // namespace slicewise::document
