#pragma once

#include "diagnostics/Finding.h"

#include <map>
#include <set>
#include <span>

namespace slicewise {

/// Keeps each finding of a log once, in the first dump that has it.
class Repeats {
public:
  /// Takes the next findings in the order of the log, and drops the repeats. No
  /// dump may be split between two calls.
  void keepFirst(std::vector<Finding> &findings);
  /// Once the log has ended: adds to a kept finding how long it lasts.
  void noteDuration(Finding &finding) const;

private:
  struct Lasting {
    RuleId rule;
    bool isFault;
    /// Its messages, without the names of values.
    std::set<std::string> wordings;
    size_t firstDump;
    size_t lastDump;
    std::string lastTitle;
    size_t laterCount = 0;
  };

  void mergeDump(std::span<Finding> findings, std::vector<Finding> &kept);

  std::vector<Lasting> known;
  /// Indices into that.
  std::map<std::string, std::vector<size_t>> byFunction;
};

} // namespace slicewise
