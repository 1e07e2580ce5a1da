#pragma once

#include "support/Span.h"

#include <algorithm>
#include <vector>

namespace slicewise {

/// Where a text has changed: `replaced` of the old one is `inserted` bytes now.
struct Splice {
  Span replaced;
  size_t inserted = 0;

  /// In the new text.
  Span written() const { return {replaced.begin, replaced.begin + inserted}; }
  bool keepsOffsets() const { return inserted == replaced.size(); }
  /// For an offset outside what was replaced.
  size_t moved(size_t offset) const {
    return offset >= replaced.end ? offset - replaced.size() + inserted
                                  : offset;
  }
  Span moved(Span span) const { return {moved(span.begin), moved(span.end)}; }
  /// For any span. An end that was replaced takes in what was written.
  Span stretched(Span span) const {
    size_t begin = span.begin >= replaced.end
                       ? moved(span.begin)
                       : std::min(span.begin, replaced.begin);
    size_t end = span.end <= replaced.begin
                     ? span.end
                     : moved(std::max(span.end, replaced.end));
    return {begin, std::max(begin, end)};
  }

  /// The same change, with all of `span` of the new text as written.
  Splice widenedTo(Span span) const {
    size_t before = replaced.begin - std::min(span.begin, replaced.begin);
    size_t behind = std::max(span.end, written().end) - written().end;
    return {{replaced.begin - before, replaced.end + behind},
            before + inserted + behind};
  }

  /// The one splice that covers this and then `next`.
  Splice then(Splice next) const {
    size_t begin = std::min(replaced.begin, next.replaced.begin);
    size_t endBetween = std::max(written().end, next.replaced.end);
    return {{begin, endBetween - inserted + replaced.size()},
            next.moved(endBetween) - begin};
  }
};

/// Moves the entries behind the range only if their number changes.
template <typename Entry>
void spliceIn(std::vector<Entry> &entries, Span range,
              std::vector<Entry> fresh) {
  auto at = [&](size_t index) {
    return entries.begin() + static_cast<ptrdiff_t>(index);
  };
  if (fresh.size() > range.size())
    entries.insert(at(range.end), fresh.size() - range.size(), Entry());
  else
    entries.erase(at(range.begin + fresh.size()), at(range.end));
  std::ranges::move(fresh, at(range.begin));
}

} // namespace slicewise
