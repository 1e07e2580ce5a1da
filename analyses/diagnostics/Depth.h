#pragma once

#include <cstdint>

namespace slicewise {

/// How far an analysis goes. Each depth includes those before it.
enum class Depth : std::uint8_t {
  /// What MLIR's parser and verifiers reject.
  Errors,
  /// Faults that take a proof.
  Proofs,
  /// Dry runs: hints, and the fixes of all findings.
  Rewrites,
};

} // namespace slicewise
