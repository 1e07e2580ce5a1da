#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace slicewise::commands {

/// One attempt to apply a pattern, which may not have matched.
struct PatternAttempt {
  /// The pattern's debug name, which is empty if it has none.
  std::string pattern;
  std::string op;
  /// The iteration of the greedy driver, from 1, or 0 for another driver.
  size_t iteration = 0;
  bool isInConversion = false;
};

/// The attempts in the output of `--log-actions-to`, in the order in which the
/// debug counter `apply-pattern` counts them. The log must outlive it.
class ActionLog {
public:
  explicit ActionLog(llvm::StringRef log);

  size_t size() const { return attempts.size(); }
  PatternAttempt operator[](size_t index) const;

private:
  struct Entry {
    /// The rest of the line after "pattern: ".
    llvm::StringRef description;
    size_t iteration;
    bool isInConversion;
  };

  std::vector<Entry> attempts;
};

} // namespace slicewise::commands
