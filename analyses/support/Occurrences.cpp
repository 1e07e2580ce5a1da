#include "support/Occurrences.h"

#include <cstring>

namespace slicewise {

void Occurrences::update(std::string_view text, Splice change) {
  size_t reach = word.size() - 1;
  size_t begin = change.replaced.begin - std::min(change.replaced.begin, reach);
  size_t end = std::min(change.written().end + reach, text.size());
  std::vector<size_t> fresh;
  for (size_t at = begin; at < end; at = fresh.back() + 1) {
    // Unlike `find`, this does not stop at each copy of the first letter.
    const void *match = memmem(&text[at], end - at, word.data(), word.size());
    if (!match)
      break;
    fresh.push_back(static_cast<const char *>(match) - text.data());
  }

  auto first = std::ranges::lower_bound(found, begin);
  auto last = std::ranges::lower_bound(found, change.replaced.end);
  if (!change.keepsOffsets())
    for (auto later = last; later != found.end(); ++later)
      *later += change.inserted - change.replaced.size();
  found.insert(found.erase(first, last), fresh.begin(), fresh.end());
}

} // namespace slicewise
