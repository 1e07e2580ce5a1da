#include "units/UnitPlan.h"

#include "support/Lines.h"
#include "syntax/StatementStarts.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

UnitPlan::UnitPlan(const SyntaxTree &syntax) : chunks(outlineOf(syntax)) {
  for (auto [number, chunk] : llvm::enumerate(chunks)) {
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
  return buildUnit(text, chunks[chunk], function, elides);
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

std::optional<size_t> UnitPlan::absorb(const SyntaxTree &syntax,
                                       Splice change) {
  const Function *function = find(change.replaced.begin);
  if (!function || !function->item->isUnit())
    return std::nullopt;
  // Without its closing brace, a body's end depends on its last line.
  Span body = *function->item->body;
  if (change.replaced.begin <= body.begin || change.replaced.end >= body.end ||
      body.end == function->item->span.end)
    return std::nullopt;
  if (!change.keepsOffsets()) {
    for (Chunk &chunk :
         llvm::drop_begin(chunks, entries[function->unit].chunk)) {
      chunk.span = change.moved(chunk.span);
      for (OutlineItem &item : chunk.items) {
        item.span = change.moved(item.span);
        if (item.body)
          item.body = change.moved(*item.body);
      }
    }
  }
  outlineBodyAgain(syntax, chunks[entries[function->unit].chunk],
                   *function->item);
  return function->unit;
}

std::optional<PlacedUnit>
UnitPlan::buildEditedStatements(const SyntaxTree &syntax, Span changed) const {
  const Tokens &tokens = syntax.tokens;
  const Function &function = *find(changed.begin);
  TokenRange body = tokens.rangeOf(*function.item->body);
  if (syntax.brackets.isGuessed(body.begin - 1) ||
      !tokens[body.begin].startsLine || !tokens[body.end].startsLine)
    return std::nullopt;
  Span lines{startOfLine(tokens.text(), tokens[body.begin].begin),
             startOfLine(tokens.text(), tokens[body.end].begin)};
  for (size_t node : syntax.statements().nodesIn(body)) {
    size_t first = syntax.statements()[node].statement.tokens.begin;
    if (!tokens[first].startsLine || !surelyStartsStatement(tokens, first))
      continue;
    size_t start = tokens[first].begin - tokens[first].indent;
    if (start > changed.end) {
      lines.end = start;
      break;
    }
    if (start <= changed.begin)
      lines.begin = start;
  }
  auto [chunk, item] = entries[function.unit];
  return buildUnit(tokens.text(), chunks[chunk], item, {}, lines);
}

} // namespace slicewise
