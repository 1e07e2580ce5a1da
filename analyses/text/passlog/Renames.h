#pragma once

#include "text/passlog/Definitions.h"

#include "llvm/ADT/ArrayRef.h"

namespace slicewise::text {

/// A function that is gone, and the new one that has taken its place.
struct RenamedFunction {
  const Definition *before = nullptr;
  const Definition *after = nullptr;
  /// If this is false, the two may be unrelated, so that a difference between
  /// them shows no fault.
  bool isSure = false;
};

/// Pairs the functions that are `gone` with those that are `added`. All have a
/// body, and `surviving` has the definitions, in their later form, that both
/// versions have.
///
/// A pair is sure if the two texts are equal apart from the names of symbols,
/// and no other function could take the place of either. If that leaves exactly
/// one public function, and exactly one new function that no surviving function
/// calls, those two are paired tentatively. A private function or a kernel that
/// another new function uses is taken as outlined, and does not count.
std::vector<RenamedFunction>
pairRenamedFunctions(llvm::ArrayRef<const Definition *> gone,
                     llvm::ArrayRef<const Definition *> added,
                     llvm::ArrayRef<const Definition *> surviving);

} // namespace slicewise::text
