#pragma once

#include "diagnostics/Depth.h"
#include "diagnostics/Finding.h"
#include "support/Splice.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace slicewise {

/// The findings of statements whose unit has been edited. They move with the
/// text, and stay until a new result for their statement takes their place.
/// Offsets are the file's.
class CarriedFindings {
public:
  void add(Finding finding);
  void follow(Splice edit);
  /// Drops what the units' own results replace.
  void dropSettled(
      llvm::function_ref<std::optional<Depth>(size_t offset)> reachedAt);
  /// All units are complete. Keeps only the findings about comments, which no
  /// earlier answer has.
  void restart(const std::vector<Finding> &complete);
  /// Takes the findings of a check of some statements, in place of those that
  /// it decides.
  void replace(llvm::function_ref<bool(const Finding &)> isDecided,
               std::vector<Finding> fresh);

  const std::vector<Finding> &all() const { return findings; }
  /// The texts that were written over whole statements with findings, so that
  /// nobody knows where those are now.
  const std::vector<Span> &rewritten() const { return lost; }
  /// Adds those that the units' own findings do not rule out.
  void addTo(std::vector<Finding> &current) const;

private:
  std::vector<Finding> findings;
  std::vector<Span> lost;
};

} // namespace slicewise
