#pragma once

#include "text/Splice.h"
#include "text/Units.h"

namespace slicewise {

/// The outline of a file, and which units it makes. Every statement is owned
/// by exactly one of them.
class UnitPlan {
public:
  explicit UnitPlan(std::string_view text);

  size_t size() const { return entries.size(); }
  PlacedUnit build(std::string_view text, size_t unit,
                   const Elides &elides = {}) const;
  const Chunk &chunkOf(size_t unit) const {
    return chunks[entries[unit].chunk];
  }
  /// Whether the unit is all of its chunk.
  bool isAlone(size_t unit) const;
  /// In the order of the text.
  const std::vector<Chunk> &allChunks() const { return chunks; }
  /// The function with a body that is at `offset`, or null.
  const OutlineItem *functionAt(size_t offset) const;

  /// Some whole statements of a function's body.
  struct Passage {
    size_t unit;
    Span lines;
  };
  /// Follows a change that stays in one function's body and cannot alter how
  /// anything else is read, and returns what it touched. After any other change
  /// it returns nothing, and the plan is of no more use.
  std::optional<Passage> absorb(std::string_view newText, Splice change);
  /// The function's unit without its other statements.
  PlacedUnit build(std::string_view text, Passage passage) const;

private:
  struct Entry {
    size_t chunk;
    /// Nothing for the unit of the chunk's other statements.
    std::optional<size_t> function;
  };
  struct Function {
    OutlineItem *item;
    /// Only meaningful if the item is a unit.
    size_t unit;
  };
  const Function *find(size_t offset) const;

  std::vector<Chunk> chunks;
  /// One for each chunk.
  std::vector<Definitions> definitions;
  std::vector<Entry> entries;
  /// In the order of the text.
  std::vector<Function> functions;
};

} // namespace slicewise
