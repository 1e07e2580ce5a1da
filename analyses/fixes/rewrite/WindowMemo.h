#pragma once

#include "fixes/rewrite/Window.h"

#include <unordered_map>

namespace slicewise::fixes {

/// Remembers what MLIR's canonicalizer does to a window, since models and tests
/// repeat few of them many times. It is valid for one MLIR context.
class WindowMemo {
public:
  struct Entry {
    /// The first fold or pattern that applies to the root, or an empty string.
    std::optional<std::string> pattern;
    /// Whether a search for a hazard has found none.
    bool isHarmless = false;
  };

  /// Scopes with equal windows share an entry. It is never moved.
  Entry &entryFor(const Scope &scope);

private:
  std::unordered_map<size_t, Entry> entries;
};

} // namespace slicewise::fixes
