#include "execution/runtime/Fault.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise::execution {

std::string_view nameOf(FaultKind kind) {
  static constexpr std::string_view names[] = {
      "slice-out-of-bounds", "access-out-of-bounds", "vector-overrun",
      "shape-mismatch",      "impossible-cast",      "invalid-operand",
      "use-after-free",      "invalid-free",         "leak",
      "uninitialized-read",  "poison-use",           "write-to-constant",
      "data-race",           "divergent-barrier",    "parallel-insert-overlap",
      "zero-stride-insert",  "overlapping-copy",     "division-by-zero",
      "failed-assertion",    "over-budget",          "over-limit",
      "cancelled",           "unsupported"};
  static_assert(std::size(names) ==
                static_cast<size_t>(FaultKind::Unsupported) + 1);
  return names[static_cast<size_t>(kind)];
}

void fail(FaultKind kind, std::string message, std::optional<Demand> demand) {
  throw Fault{kind, std::move(message), demand};
}

std::string spellIndices(llvm::ArrayRef<int64_t> indices) {
  return llvm::formatv("[{0:$[, ]}]", llvm::iterator_range(indices));
}

std::string spellShape(llvm::ArrayRef<int64_t> sizes) {
  if (sizes.empty())
    return "rank 0";
  return llvm::formatv("{0:$[x]}", llvm::iterator_range(sizes));
}

} // namespace slicewise::execution
