#pragma once

#include "text/Edit.h"
#include "text/Lines.h"
#include "text/Occurrences.h"

namespace slicewise {

inline constexpr std::string_view expectationKeyword = "expected-error";
inline constexpr std::string_view suppressionKeyword = "slicewise-ignore";

/// A text that knows its lines and the comments that steer its findings, and
/// does not read all of itself again after an edit.
class IndexedText {
public:
  explicit IndexedText(std::string text = {});
  IndexedText(const IndexedText &) = delete;
  IndexedText &operator=(const IndexedText &) = delete;

  /// Returns the part that really differs.
  Splice apply(Edit edit);

  const std::string &text() const { return content; }
  const LineIndex &lines() const { return lineIndex; }
  const std::vector<size_t> &expectationMarks() const {
    return expectations.offsets();
  }
  const std::vector<size_t> &suppressionMarks() const {
    return suppressions.offsets();
  }

private:
  std::string content;
  LineIndex lineIndex;
  Occurrences expectations;
  Occurrences suppressions;
};

} // namespace slicewise
