#pragma once

#include "support/Splice.h"
#include "text/units/Units.h"

namespace slicewise::text {

/// Divides a file into units, the texts that are analyzed independently. Every
/// statement is owned by exactly one unit.
class UnitPlan {
public:
  static constexpr size_t none = SIZE_MAX;
  /// Returns a unit's map to the file, as both were before a change.
  using Origins = llvm::function_ref<const OriginMap &(size_t unit)>;

  UnitPlan() = default;
  explicit UnitPlan(const SyntaxTree &syntax) { update(syntax, {}, {}); }

  /// Updates the plan for a change of the tree. Returns for each unit the
  /// earlier unit that surely has the same text, or `none`.
  std::vector<size_t> update(const SyntaxTree &syntax, Splice change,
                             Origins origins);

  size_t size() const { return entries.size(); }
  PlacedUnit build(std::string_view text, size_t unit,
                   const ElisionPredicate &elides = {},
                   const Abridgement *abridgement = nullptr) const;
  const Chunk &chunkOf(size_t unit) const {
    return chunks[entries[unit].chunk];
  }
  /// Whether the unit is all of its chunk.
  bool isAlone(size_t unit) const;
  /// Returns the chunks in the order of the text.
  const std::vector<Chunk> &allChunks() const { return chunks; }
  /// The function with a body that is at `offset`, or null.
  const OutlineItem *functionAt(size_t offset) const;
  /// Returns the unit that owns `offset`, or else one near it. The plan must
  /// not be empty.
  size_t unitAt(size_t offset) const;
  /// Returns the unit's function, or null for the unit of a chunk's other
  /// statements.
  const OutlineItem *functionOf(size_t unit) const {
    auto [chunk, function] = entries[unit];
    return function ? &chunks[chunk].items[*function] : nullptr;
  }

private:
  struct Entry {
    size_t chunk;
    /// The index of the function's item, or nothing for the unit of the chunk's
    /// other statements.
    std::optional<size_t> function;

    /// Orders by chunk, and puts a chunk's functions before its other
    /// statements.
    bool operator<(const Entry &other) const {
      return std::pair(chunk, function.value_or(none)) <
             std::pair(other.chunk, other.function.value_or(none));
    }
  };
  struct Function {
    OutlineItem *item;
    /// The function's unit, which is meaningful only if `item->isUnit()`.
    size_t unit;
  };
  const Function *find(size_t offset) const;
  std::vector<size_t> updateWithinFunction(const SyntaxTree &syntax,
                                           Splice change, Origins origins);
  void listUnits(size_t chunk);

  std::vector<Chunk> chunks;
  std::vector<Entry> entries;
  /// The functions that have a body, in the order of the text.
  std::vector<Function> functions;
};

} // namespace slicewise::text
