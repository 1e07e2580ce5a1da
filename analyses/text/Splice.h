#pragma once

#include "text/Span.h"

#include <algorithm>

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

  /// The one splice that covers this and then `next`.
  Splice then(Splice next) const {
    size_t begin = std::min(replaced.begin, next.replaced.begin);
    size_t endBetween = std::max(written().end, next.replaced.end);
    return {{begin, endBetween - inserted + replaced.size()},
            next.moved(endBetween) - begin};
  }
};

} // namespace slicewise
