#pragma once

#include "text/LargeConstants.h"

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
  /// The first and the last line break of a function's body, if what is between
  /// them has no bearing on the rest of the outline.
  std::optional<Span> sealed;
  /// The container's index in the chunk.
  std::optional<size_t> parent;
  /// "#map", "!view" or "@main", or empty.
  std::string name;
  /// The aliases and symbols that it names outside its body, and inside it.
  std::vector<std::string> headerMentions;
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

std::vector<Chunk> outlineOf(std::string_view text);

/// Reads again a function whose sealed lines have changed, and whose spans have
/// been moved to fit. Returns the lines of the statements of its body that hold
/// `changed`, or nothing if it is no longer sealed.
std::optional<Span> reoutlineBody(std::string_view text, OutlineItem &function,
                                  Span changed);

} // namespace slicewise
