#pragma once

#include "support/Edit.h"
#include "support/Splice.h"

namespace slicewise {

/// Maps the offsets of a text that was put together from parts of an original.
class OriginMap {
public:
  /// Says that the next `size` bytes stand for `origin`. Offsets in a piece
  /// that is no copy map to its ends.
  void append(size_t size, Span origin, bool isCopy);

  Span toOrigin(Span span) const;
  /// For pieces that are in the original's order. An offset that is in no
  /// piece maps to the start of the next.
  size_t fromOrigin(size_t offset) const;
  /// Whether a piece touches one of the spans, whose ends must be in order too.
  bool touchesAny(const std::vector<Span> &sorted) const;
  /// Follows a change of the original that touches no piece's ends.
  void move(Splice change);

private:
  struct Piece {
    Span span;
    Span origin;
    bool isCopy;
  };
  const Piece &pieceAt(size_t offset) const;

  std::vector<Piece> pieces;
};

/// From a text of any length with the sorted edits applied, to the text before.
OriginMap originsOf(const std::vector<Edit> &edits);

struct MappedText {
  /// The original with the sorted edits applied.
  static MappedText fromEdits(std::string_view original,
                              const std::vector<Edit> &edits);

  void copy(std::string_view original, Span span) {
    text += span.of(original);
    origins.append(span.size(), span, /*isCopy=*/true);
  }
  /// With the sorted edits, which must lie in the span.
  void copy(std::string_view original, Span span,
            const std::vector<Edit> &edits);
  void substitute(Span origin, std::string_view replacement) {
    text += replacement;
    origins.append(replacement.size(), origin, /*isCopy=*/false);
  }

  std::string text;
  OriginMap origins;
};

} // namespace slicewise
