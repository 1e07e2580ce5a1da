#pragma once

#include "diagnostics/Finding.h"
#include "syntax/SourceText.h"

#include <map>

namespace slicewise {

/// The `expected-error` comments of a lit test, as mlir-opt reads them with
/// `--verify-diagnostics`. The text must outlive them.
class Expectations {
public:
  explicit Expectations(const SourceText &source);

  /// Whether the finding is an error that a comment expects on its line, in
  /// MLIR's words where those are known.
  bool announce(const Finding &finding) const;

private:
  struct Expectation {
    std::string_view text;
    bool hasRegexes;

    bool matches(std::string_view message) const;
  };
  static constexpr size_t anyLine = SIZE_MAX;

  const LineIndex &lines;
  std::multimap<size_t, Expectation> byLine;
};

/// The sorted edits that add the comments with which `--verify-diagnostics`
/// accepts the finding. Empty if no comment can expect it.
std::vector<Edit> editsToExpect(const Finding &finding, std::string_view text);

} // namespace slicewise
