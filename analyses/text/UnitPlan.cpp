#include "text/UnitPlan.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

UnitPlan::UnitPlan(std::string_view text) : chunks(outlineOf(text)) {
  for (auto [number, chunk] : llvm::enumerate(chunks)) {
    definitions.emplace_back(chunk);
    for (auto [index, item] : llvm::enumerate(chunk.items)) {
      if (item.hasFunctionBody())
        functions.push_back({&item, entries.size()});
      if (item.isUnit())
        entries.push_back({number, index});
    }
    if (!llvm::all_of(chunk.items, std::mem_fn(&OutlineItem::isUnit)))
      entries.push_back({number, std::nullopt});
  }
}

PlacedUnit UnitPlan::build(std::string_view text, size_t unit,
                           const Elides &elides) const {
  auto [chunk, function] = entries[unit];
  return buildUnit(text, chunks[chunk], definitions[chunk], function, elides);
}

bool UnitPlan::isAlone(size_t unit) const {
  auto isInChunk = [&](size_t other) {
    return other < size() && entries[other].chunk == entries[unit].chunk;
  };
  return !isInChunk(unit - 1) && !isInChunk(unit + 1);
}

const UnitPlan::Function *UnitPlan::find(size_t offset) const {
  auto found = llvm::partition_point(functions, [&](const Function &function) {
    return function.item->span.end <= offset;
  });
  return found != functions.end() && found->item->span.contains(offset)
             ? &*found
             : nullptr;
}

const OutlineItem *UnitPlan::functionAt(size_t offset) const {
  const Function *function = find(offset);
  return function ? function->item : nullptr;
}

std::optional<UnitPlan::Passage> UnitPlan::absorb(std::string_view newText,
                                                  Splice change) {
  const Function *function = find(change.replaced.begin);
  std::optional<Span> sealed = function ? function->item->sealed : std::nullopt;
  if (!sealed || change.replaced.begin <= sealed->begin ||
      change.replaced.end > sealed->end)
    return std::nullopt;
  if (!change.keepsOffsets()) {
    for (Chunk &chunk :
         llvm::drop_begin(chunks, entries[function->unit].chunk)) {
      chunk.span = change.moved(chunk.span);
      for (OutlineItem &item : chunk.items) {
        item.span = change.moved(item.span);
        if (item.body)
          item.body = change.moved(*item.body);
        if (item.sealed)
          item.sealed = change.moved(*item.sealed);
      }
    }
  }
  std::optional<Span> lines =
      reoutlineBody(newText, *function->item, change.written());
  return lines ? std::optional(Passage{function->unit, *lines}) : std::nullopt;
}

PlacedUnit UnitPlan::build(std::string_view text, Passage passage) const {
  auto [chunk, function] = entries[passage.unit];
  return buildUnit(text, chunks[chunk], definitions[chunk], function, {},
                   passage.lines);
}

} // namespace slicewise
