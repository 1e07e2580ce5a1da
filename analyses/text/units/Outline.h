#pragma once

#include "text/syntax/SyntaxTree.h"
#include "text/units/LargeConstants.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace slicewise::text {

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
  /// The header is the text before the body, and the footer is the text after
  /// it.
  Span header() const { return {span.begin, body.value_or(span).begin}; }
  Span footer() const { return {body.value_or(span).end, span.end}; }
  /// Updates the offsets for a change that touches no end of `span` or `body`.
  void move(Splice change);

  Kind kind = Kind::Other;
  /// Whether this is a function whose body may use values from around it. It
  /// then stays in the same unit as those values.
  bool mayCapture = false;
  /// The item's text. It covers whole lines, unless another statement shares
  /// them.
  Span span;
  /// The text between the braces of a function or a container.
  std::optional<Span> body;
  /// The index of the enclosing container among the chunk's items, if there is
  /// one.
  std::optional<size_t> parent;
  /// The name that it defines, such as "#map", "!view" or "@main", or empty.
  std::string name;
  /// The indices of the items that it may refer to outside its body, and inside
  /// it.
  std::vector<size_t> headerDependencies;
  std::vector<size_t> bodyDependencies;
  /// The names from which those dependencies were computed.
  std::vector<std::string> headerMentions;
  std::vector<std::string> bodyMentions;
  std::vector<LargeConstant> constants;
  /// An edit that removes what a unit does not need if it has the item only as
  /// context: a container's name, or a location's content. Offsets count from
  /// `span.begin`.
  std::optional<Edit> abridgement;
};

/// A part of a file that MLIR reads on its own.
struct Chunk {
  /// The title of the dump, such as "After Canonicalizer (canonicalize)", or
  /// empty if no pass manager dumped the chunk.
  std::string dump;
  /// The text between the chunk's markers.
  Span span;
  /// The items are in the order of the text.
  std::vector<OutlineItem> items;
};

class EarlierOutline;

/// Returns the items of a chunk. It reuses the unchanged items of `earlier`,
/// and records there which ones it reused.
std::vector<OutlineItem> outlineOf(const SyntaxTree &syntax, TokenRange chunk,
                                   EarlierOutline &earlier);

/// Updates a function's item after a change inside its body. The spans of the
/// outline must already have been moved.
void outlineBodyAgain(const SyntaxTree &syntax, const Chunk &chunk,
                      OutlineItem &function, Splice change);

/// Returns whether a change in the function's header leaves it a function with
/// the same symbols, so that no other item's dependencies change. The item
/// still has its old offsets.
bool keepsSymbols(const SyntaxTree &syntax, const OutlineItem &function,
                  Splice change);
/// Updates a function's item after such a change. The spans of the outline must
/// already have been moved.
void outlineHeaderAgain(const SyntaxTree &syntax, const Chunk &chunk,
                        OutlineItem &function, Splice change);

} // namespace slicewise::text
