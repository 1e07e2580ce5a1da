#pragma once

#include "syntax/Names.h"

namespace slicewise {

struct Completions {
  enum class Kind : std::uint8_t { Name, Op, Type, Attribute, ResultType };

  Kind kind = Kind::Name;
  /// What has been typed of the word.
  Span typed;
  /// All there are, unless MLIR is needed: for ops, and for a result type.
  std::vector<std::string> words;
};

/// What may be written at the cursor, as far as the text tells.
Completions completionsAt(const Names &names, size_t offset);

} // namespace slicewise
