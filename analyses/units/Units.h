#pragma once

#include "support/MappedText.h"
#include "units/Outline.h"

namespace slicewise {

/// The op that fills the body of a function which a unit only refers to.
inline constexpr std::string_view elidedBodyName = "elided.body";

/// A text that MLIR can read on its own: one function, or all the other
/// statements of a chunk, with the aliases, signatures and containers that it
/// needs. It holds no offset of the file, so its results survive edits
/// elsewhere.
struct Unit {
  /// A unit that answers for all of `text`.
  static Unit whole(std::string text);

  bool owns(size_t offset) const;
  /// The sorted edits must lie in the owned text.
  Unit edited(const std::vector<Edit> &edits) const;
  /// Edits of whole lines that lead to an edited version of this unit.
  std::vector<Edit> editsTo(const Unit &later) const;

  std::string text;
  /// The sorted parts that this unit answers for. Other units own the rest.
  std::vector<Span> owned;
  /// Whether it was printed without what is around it, as a pass's dump may be.
  bool isExcerpt = false;

  bool operator==(const Unit &) const = default;
};

struct PlacedUnit {
  Unit unit;
  /// From the unit's text to the file's.
  OriginMap origins;
};

/// The unit of the chunk's item `function`, or else of all its items that are
/// no units themselves. With `keptLines`, only those lines of the body are in
/// it.
PlacedUnit buildUnit(std::string_view text, const Chunk &chunk,
                     std::optional<size_t> function, const Elides &elides,
                     std::optional<Span> keptLines = {});

/// The text of a chunk as one unit, which owes nothing to the outline's
/// guesses.
PlacedUnit buildWholeChunk(std::string_view text, const Chunk &chunk,
                           const Elides &elides);

} // namespace slicewise
