#include "units/Units.h"

#include "support/Diff.h"
#include "support/Lines.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace slicewise {
namespace {

using Kind = OutlineItem::Kind;

class UnitBuilder {
public:
  UnitBuilder(std::string_view text, const Chunk &chunk, const Elides &elides)
      : text(text), items(chunk.items), elides(elides) {}

  void own(size_t index) {
    need(index);
    isOwned[index] = true;
    const OutlineItem &item = items[index];
    for (size_t other : llvm::concat<const size_t>(item.headerDependencies,
                                                   item.bodyDependencies)) {
      need(other);
      needTargets(items[other]);
    }
  }

  PlacedUnit build(std::optional<Span> keptLines) {
    while (!aliasesToVisit.empty()) {
      size_t alias = aliasesToVisit.back();
      aliasesToVisit.pop_back();
      need(alias);
    }
    std::vector<size_t> openContainers;
    auto closeUpTo = [&](std::optional<size_t> parent) {
      for (; !openContainers.empty() && openContainers.back() != parent;
           openContainers.pop_back())
        append(footerOf(items[openContainers.back()]),
               isOwned[openContainers.back()]);
    };
    for (auto [index, owned] : isOwned) {
      const OutlineItem &item = items[index];
      closeUpTo(item.parent);
      if (item.kind == Kind::Container) {
        append(headerOf(item), owned);
        openContainers.push_back(index);
        // Without its functions, the region would have no block.
        auto next = isOwned.upper_bound(index);
        if (size_t end = headerOf(item).end;
            next == isOwned.end() || items[next->first].parent != index)
          mapped.substitute({end, end}, "^empty:\n");
      } else if (item.body && !owned) {
        appendSignature(item, *item.body);
      } else if (item.body && keptLines) {
        appendInPart(item, *item.body, *keptLines);
      } else {
        append(item.span, owned, item.constants);
      }
    }
    closeUpTo(std::nullopt);
    return {{std::move(mapped.text), std::move(ownedSpans)},
            std::move(mapped.origins)};
  }

private:
  static Span headerOf(const OutlineItem &item) {
    return {item.span.begin, item.body.value_or(item.span).begin};
  }
  static Span footerOf(const OutlineItem &item) {
    return {item.body.value_or(item.span).end, item.span.end};
  }

  void need(size_t index) {
    if (!isOwned.try_emplace(index, false).second)
      return;
    for (size_t other : items[index].headerDependencies)
      if (items[other].kind == Kind::Alias)
        aliasesToVisit.push_back(other);
    if (std::optional<size_t> parent = items[index].parent)
      need(*parent);
  }

  /// MLIR also verifies what is only referred to, and crashes on an ifunc
  /// without its resolver. A table of many symbols is not worth following.
  void needTargets(const OutlineItem &item) {
    constexpr size_t mostTargets = 8;
    if (item.kind == Kind::Other &&
        item.headerDependencies.size() <= mostTargets)
      for (size_t target : item.headerDependencies)
        need(target);
  }

  void append(Span span, bool owned,
              const std::vector<LargeConstant> &constants = {}) {
    size_t begin = mapped.text.size();
    copyEliding(mapped, text, span, constants, elides);
    if (owned && span.size() > 0)
      ownedSpans.push_back({begin, mapped.text.size()});
    if (mapped.text.empty() || !isLineBreak(mapped.text.back()))
      mapped.substitute({span.end, span.end}, "\n");
  }

  static std::string elidedOp() {
    return " \"" + std::string(elidedBodyName) + "\"() : () -> () ";
  }

  void appendInPart(const OutlineItem &function, Span body, Span keptLines) {
    append(headerOf(function), /*owned=*/false);
    append(keptLines, /*owned=*/true);
    // The block's terminator may be among what is left out.
    if (keptLines.end < startOfLine(text, body.end))
      mapped.substitute({keptLines.end, body.end}, elidedOp());
    append(footerOf(function), /*owned=*/false);
  }

  void appendSignature(const OutlineItem &function, Span body) {
    mapped.copy(text, headerOf(function));
    Span footer = footerOf(function);
    mapped.substitute(body, elidedOp() + (footer.size() == 0 ? "}" : ""));
    append(footer, /*owned=*/false);
  }

  std::string_view text;
  const std::vector<OutlineItem> &items;
  const Elides &elides;
  /// The items of the unit, in the order of the text.
  std::map<size_t, bool> isOwned;
  /// Aliases may form long chains, so they are not followed by recursion.
  std::vector<size_t> aliasesToVisit;
  MappedText mapped;
  std::vector<Span> ownedSpans;
};

} // namespace

Unit Unit::whole(std::string text) {
  Span all{0, text.size()};
  return {std::move(text), {all}};
}

Unit Unit::edited(const std::vector<Edit> &edits) const {
  Unit later{applyEdits(text, edits), owned, isExcerpt};
  for (Span &span : later.owned)
    span = spanAfterEdits(span, edits);
  return later;
}

std::vector<Edit> Unit::editsTo(const Unit &later) const {
  std::vector<Edit> edits;
  for (auto [was, is] : llvm::zip(owned, later.owned))
    for (Edit &edit : lineEdits(was.of(text), is.of(later.text)))
      edits.push_back({{was.begin + edit.span.begin, was.begin + edit.span.end},
                       std::move(edit.text)});
  return edits;
}

bool Unit::owns(size_t offset) const {
  auto span = llvm::partition_point(
      owned, [&](Span part) { return part.end <= offset; });
  return span != owned.end() && span->contains(offset);
}

PlacedUnit buildUnit(std::string_view text, const Chunk &chunk,
                     std::optional<size_t> function, const Elides &elides,
                     std::optional<Span> keptLines) {
  UnitBuilder builder(text, chunk, elides);
  if (function)
    builder.own(*function);
  else
    for (auto [index, item] : llvm::enumerate(chunk.items))
      if (!item.isUnit())
        builder.own(index);
  PlacedUnit placed = builder.build(keptLines);
  placed.unit.isExcerpt = !chunk.dump.empty();
  return placed;
}

PlacedUnit buildWholeChunk(std::string_view text, const Chunk &chunk,
                           const Elides &elides) {
  MappedText mapped;
  size_t copied = chunk.span.begin;
  for (const OutlineItem &item : chunk.items) {
    if (item.constants.empty())
      continue;
    mapped.copy(text, {copied, item.span.begin});
    copyEliding(mapped, text, item.span, item.constants, elides);
    copied = item.span.end;
  }
  mapped.copy(text, {copied, std::max(copied, chunk.span.end)});
  PlacedUnit placed{Unit::whole(std::move(mapped.text)),
                    std::move(mapped.origins)};
  placed.unit.isExcerpt = !chunk.dump.empty();
  return placed;
}

} // namespace slicewise
