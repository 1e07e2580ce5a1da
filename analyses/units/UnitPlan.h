#pragma once

#include "support/Splice.h"
#include "units/Units.h"

namespace slicewise {

/// The outline of a file, and which units it makes. Every statement is owned
/// by exactly one of them.
class UnitPlan {
public:
  UnitPlan() = default;
  explicit UnitPlan(const SyntaxTree &syntax);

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

  /// Follows a change of the tree that stays in one function's body, and
  /// returns that function's unit. After any other change it returns nothing,
  /// and the plan is of no more use.
  std::optional<size_t> absorb(const SyntaxTree &syntax, Splice change);
  /// The unit of a function with only those statements of its body that hold
  /// `changed`. Nothing if they cannot be cut out by their lines.
  std::optional<PlacedUnit> buildEditedStatements(const SyntaxTree &syntax,
                                                  Span changed) const;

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
  std::vector<Entry> entries;
  /// In the order of the text.
  std::vector<Function> functions;
};

} // namespace slicewise
