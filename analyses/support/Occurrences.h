#pragma once

#include "support/Splice.h"

#include <vector>

namespace slicewise {

/// Where a word starts in a text. After an edit, only its surroundings are
/// searched again. The word must outlive this.
class Occurrences {
public:
  Occurrences(std::string_view word, std::string_view text) : word(word) {
    update(text, {{}, text.size()});
  }

  /// `text` is the new one.
  void update(std::string_view text, Splice change);
  /// Sorted.
  const std::vector<size_t> &offsets() const { return found; }

private:
  std::string_view word;
  std::vector<size_t> found;
};

} // namespace slicewise
