#include "support/MappedText.h"

#include "support/Invariant.h"

#include <algorithm>
#include <cstdint>

namespace slicewise {

void OriginMap::append(size_t size, Span origin, bool isCopy) {
  if (size == 0)
    return;
  if (isCopy && !pieces.empty() && pieces.back().isCopy &&
      pieces.back().origin.end == origin.begin) {
    pieces.back().span.end += size;
    pieces.back().origin.end += size;
    return;
  }
  size_t begin = pieces.empty() ? 0 : pieces.back().span.end;
  pieces.push_back({{begin, begin + size}, origin, isCopy});
}

const OriginMap::Piece &OriginMap::pieceAt(size_t offset) const {
  return *std::partition_point(
      pieces.begin(), pieces.end() - 1,
      [&](const Piece &piece) { return piece.span.end <= offset; });
}

Span OriginMap::toOrigin(Span span) const {
  if (pieces.empty())
    return {};
  auto map = [](const Piece &piece, size_t offset, size_t otherwise) {
    return piece.isCopy
               ? std::min(piece.origin.begin + offset - piece.span.begin,
                          piece.origin.end)
               : otherwise;
  };
  const Piece &first = pieceAt(span.begin);
  size_t begin = map(first, span.begin, first.origin.begin);
  if (span.size() == 0)
    return {begin, begin};
  const Piece &last = pieceAt(span.end - 1);
  return {begin, std::max(begin, map(last, span.end, last.origin.end))};
}

size_t OriginMap::fromOrigin(size_t offset) const {
  if (pieces.empty())
    return 0;
  const Piece &piece = *std::partition_point(
      pieces.begin(), pieces.end() - 1,
      [&](const Piece &earlier) { return earlier.origin.end <= offset; });
  return piece.isCopy && piece.origin.begin <= offset
             ? std::min(piece.span.begin + offset - piece.origin.begin,
                        piece.span.end)
             : piece.span.begin;
}

bool OriginMap::touchesAny(const std::vector<Span> &sorted) const {
  return std::ranges::any_of(pieces, [&](const Piece &piece) {
    auto next =
        std::ranges::lower_bound(sorted, piece.origin.begin, {}, &Span::end);
    return next != sorted.end() && next->touches(piece.origin);
  });
}

void OriginMap::move(Splice change) {
  for (Piece &piece : pieces)
    piece.origin = change.moved(piece.origin);
}

OriginMap originsOf(const std::vector<Edit> &edits) {
  OriginMap origins;
  size_t copied = 0;
  for (const Edit &edit : edits) {
    origins.append(edit.span.begin - copied, {copied, edit.span.begin},
                   /*isCopy=*/true);
    origins.append(edit.text.size(), edit.span, /*isCopy=*/false);
    copied = edit.span.end;
  }
  constexpr size_t rest = SIZE_MAX / 4;
  origins.append(rest, {copied, copied + rest}, /*isCopy=*/true);
  return origins;
}

void MappedText::copy(std::string_view original, Span span,
                      const std::vector<Edit> &edits) {
  for (const Edit &edit : edits) {
    SLICEWISE_INVARIANT(span.begin <= edit.span.begin,
                        "edits are in order and apart");
    copy(original, {span.begin, edit.span.begin});
    substitute(edit.span, edit.text);
    span.begin = edit.span.end;
  }
  copy(original, span);
}

MappedText MappedText::fromEdits(std::string_view original,
                                 const std::vector<Edit> &edits) {
  MappedText result;
  result.text.reserve(original.size());
  result.copy(original, {0, original.size()}, edits);
  return result;
}

} // namespace slicewise
