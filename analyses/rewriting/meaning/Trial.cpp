#include "rewriting/meaning/Trial.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace slicewise {

void Trial::restart(bool mayAdjust) {
  asked = 0;
  fitting = mayAdjust;
  adjusted = false;
}

Number Trial::nextUnknown() {
  constexpr int64_t choices = 5;
  if (asked == values.size()) {
    sameAs.push_back(static_cast<int>(asked));
    values.push_back(least + pick(choices));
  }
  int unknown = static_cast<int>(asked++);
  while (sameAs[unknown] != unknown)
    unknown = sameAs[unknown];
  return {values[unknown], unknown};
}

bool Trial::assign(Number number, int64_t value) {
  if (!fitting || number.unknown < 0 || number.value == value)
    return false;
  values[number.unknown] = value;
  return adjusted = true;
}

bool Trial::demandEqual(Number a, Number b) {
  if (a.value == b.value)
    return true;
  if (fitting && a.unknown >= 0 && b.unknown >= 0) {
    sameAs[a.unknown] = b.unknown;
    adjusted = true;
  } else if (!assign(a, b.value)) {
    assign(b, a.value);
  }
  return false;
}

bool Trial::demandInBounds(Number offset, Number size, Number stride,
                           Number extent) {
  if (size.value <= 0)
    return size.value == 0;
  std::optional<int64_t> last =
      llvm::checkedMulAdd(size.value - 1, stride.value, offset.value);
  if (!last || *last == INT64_MAX)
    return false;
  auto [low, high] = std::minmax(offset.value, *last);
  if (low >= 0 && high < extent.value)
    return true;
  bool extentIsFree =
      extent.unknown != size.unknown && extent.unknown != offset.unknown;
  // Each line mends the slice a little, if its number is free to change.
  (void)((low < 0 && assign(offset, offset.value - low)) ||
         (low >= 0 && extentIsFree && assign(extent, high + 1 + pick(2))) ||
         (low >= 0 && assign(offset, offset.value / 2)) ||
         assign(stride,
                std::min<int64_t>(stride.value, 1 + stride.value / 3)) ||
         assign(size, size.value - 1));
  return false;
}

} // namespace slicewise
