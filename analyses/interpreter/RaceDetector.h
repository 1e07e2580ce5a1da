#pragma once

#include "interpreter/Shaped.h"

namespace slicewise::interpreter {

/// Finds the accesses that conflict between iterations of parallel loops, which
/// run one after another. Time advances with each iteration, and an access is
/// concurrent if it was made in an earlier iteration of a loop that still runs.
class RaceDetector {
public:
  /// Marks a parallel loop while it lives.
  class Loop {
  public:
    explicit Loop(RaceDetector &detector);
    Loop(const Loop &) = delete;
    Loop &operator=(const Loop &) = delete;
    ~Loop() { detector.loops.pop_back(); }

    void nextIteration();

  private:
    RaceDetector &detector;
  };

  struct Conflict {
    Site site;
    bool isWrite;
  };

  bool isActive() const { return !loops.empty(); }
  /// Records an access, and gives the concurrent one that it conflicts with.
  std::optional<Conflict> access(Storage &storage, std::int64_t cell,
                                 bool isWrite, Site site) const;

private:
  bool isConcurrent(std::uint32_t time) const;

  /// When each loop began, and when its current iteration did.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> loops;
  std::uint32_t now = 0;
};

} // namespace slicewise::interpreter
