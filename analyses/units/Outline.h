#pragma once

#include "syntax/SyntaxTree.h"
#include "units/LargeConstants.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace slicewise {

/// A statement at the top of a chunk, or directly in a container.
struct OutlineItem {
  enum class Kind : std::uint8_t {
    Alias,
    /// A function-like op, with or without a body.
    Function,
    /// An op such as `module`, whose one region holds functions.
    Container,
    Other,
  };

  bool hasFunctionBody() const { return kind == Kind::Function && body; }
  bool isUnit() const { return hasFunctionBody() && !mayCapture; }

  Kind kind = Kind::Other;
  /// A function whose body may use values from around it stays with them.
  bool mayCapture = false;
  /// Whole lines, unless another statement shares them.
  Span span;
  /// Between the braces of a function or a container.
  std::optional<Span> body;
  /// The container's index in the chunk.
  std::optional<size_t> parent;
  /// "#map", "!view" or "@main", or empty.
  std::string name;
  /// The items that it may name outside its body, and inside it.
  std::vector<size_t> headerDependencies;
  std::vector<size_t> bodyDependencies;
  /// Of a function's body. Its dependencies stay for as long as these do.
  std::vector<std::string> bodyMentions;
  std::vector<LargeConstant> constants;
};

/// A part of a file that MLIR reads on its own.
struct Chunk {
  /// "After Canonicalizer (canonicalize)", if a pass manager dumped it.
  std::string dump;
  /// Between its markers.
  Span span;
  /// In the order of the text.
  std::vector<OutlineItem> items;
};

std::vector<Chunk> outlineOf(const SyntaxTree &syntax);

/// After a change inside a function's body, whose spans have been moved to fit.
void outlineBodyAgain(const SyntaxTree &syntax, const Chunk &chunk,
                      OutlineItem &function);

} // namespace slicewise
