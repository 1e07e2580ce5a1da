#include "text/units/UnitPlan.h"

#include "support/Lines.h"
#include "text/syntax/Dumps.h"
#include "text/units/EarlierOutline.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace slicewise::text {

static Chunk emptyChunkOf(const SyntaxTree &syntax, TokenRange range) {
  std::string_view text = syntax.tokens.text();
  size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  return {dumpOf(syntax, range),
          {range.begin == 0 ? start : syntax.tokens[range.begin - 1].end,
           syntax.tokens[range.end].begin},
          {}};
}

void UnitPlan::listUnits(size_t chunk) {
  std::vector<OutlineItem> &items = chunks[chunk].items;
  for (auto [index, item] : llvm::enumerate(items)) {
    if (item.hasFunctionBody())
      functions.push_back({&item, entries.size()});
    if (item.isUnit())
      entries.push_back({chunk, index});
  }
  if (!llvm::all_of(items, std::mem_fn(&OutlineItem::isUnit)))
    entries.push_back({chunk, std::nullopt});
}

std::vector<size_t> UnitPlan::update(const SyntaxTree &syntax, Splice change,
                                     Origins origins) {
  std::vector<size_t> sources = updateWithinFunction(syntax, change, origins);
  if (!sources.empty())
    return sources;
  // An item's span depends on what else is on its lines.
  std::string_view text = syntax.tokens.text();
  change = change.widenedTo({startOfLine(text, change.written().begin),
                             endOfLine(text, change.written().end)});
  UnitPlan old = std::exchange(*this, {});
  for (TokenRange range : syntax.brackets.chunks()) {
    Chunk &chunk = chunks.emplace_back(emptyChunkOf(syntax, range));
    auto before = llvm::partition_point(old.chunks, [&](const Chunk &each) {
      return change.stretched(each.span).end < chunk.span.end;
    });
    bool isSameChunk = before != old.chunks.end() &&
                       change.stretched(before->span).end == chunk.span.end &&
                       before->dump == chunk.dump;
    EarlierOutline earlier(isSameChunk ? std::exchange(before->items, {})
                                       : std::vector<OutlineItem>(),
                           change);
    chunk.items = outlineOf(syntax, range, earlier);
    listUnits(chunks.size() - 1);

    std::vector<Span> outdated = earlier.outdatedSpans();
    for (Entry entry : llvm::drop_begin(entries, sources.size())) {
      entry.chunk = before - old.chunks.begin();
      if (entry.function)
        entry.function = earlier.sourceOf(*entry.function);
      size_t source =
          llvm::lower_bound(old.entries, entry) - old.entries.begin();
      bool isKept = entry.function ? entry.function != EarlierOutline::none
                                   : earlier.keepsRest();
      sources.push_back(isKept && !origins(source).touchesAny(outdated) ? source
                                                                        : none);
    }
  }
  return sources;
}

PlacedUnit UnitPlan::build(std::string_view text, size_t unit,
                           const ElisionPredicate &elides,
                           const Abridgement *abridgement) const {
  auto [chunk, function] = entries[unit];
  return buildUnit(text, chunks[chunk], function, elides, abridgement);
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

size_t UnitPlan::unitAt(size_t offset) const {
  if (const Function *function = find(offset);
      function && function->item->isUnit())
    return function->unit;
  auto later = llvm::partition_point(entries, [&](const Entry &entry) {
    return chunks[entry.chunk].span.begin <= offset;
  });
  return std::max<size_t>(later - entries.begin(), 1) - 1;
}

/// Handles a change that stays inside one function's body or signature, as most
/// do, and returns what `update` does. For any other change, it does nothing
/// and returns nothing.
std::vector<size_t> UnitPlan::updateWithinFunction(const SyntaxTree &syntax,
                                                   Splice change,
                                                   Origins origins) {
  const Function *function = find(change.replaced.begin);
  if (!function || !function->item->isUnit())
    return {};
  // Without its closing brace, a body's end depends on its last line.
  Span body = *function->item->body;
  bool isInHeader = change.replaced.end < body.begin &&
                    change.replaced.begin > function->item->span.begin;
  if (body.end == function->item->span.end ||
      (isInHeader ? !keepsSymbols(syntax, *function->item, change)
                  : change.replaced.begin <= body.begin ||
                        change.replaced.end >= body.end))
    return {};
  if (!change.keepsOffsets()) {
    for (Chunk &chunk :
         llvm::drop_begin(chunks, entries[function->unit].chunk)) {
      chunk.span = change.moved(chunk.span);
      for (OutlineItem &item : chunk.items)
        item.move(change);
    }
  }
  const Chunk &chunk = chunkOf(function->unit);
  std::vector<size_t> sources(size());
  std::iota(sources.begin(), sources.end(), 0);
  sources[function->unit] = none;
  if (!isInHeader) {
    outlineBodyAgain(syntax, chunk, *function->item, change);
    return sources;
  }
  outlineHeaderAgain(syntax, chunk, *function->item, change);
  std::vector<Span> outdated{change.replaced};
  for (size_t unit = 0; unit < size(); ++unit)
    if (origins(unit).touchesAny(outdated))
      sources[unit] = none;
  return sources;
}

} // namespace slicewise::text
