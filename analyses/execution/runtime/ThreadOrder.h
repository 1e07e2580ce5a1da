#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <string>
#include <vector>

namespace slicewise::execution {

/// Ids or sizes in x, y and z.
using Triple = std::array<std::int64_t, 3>;

struct LaunchSizes {
  Triple grid;
  Triple block;
  unsigned subgroupSize;
};

/// Gives the ids of the thread or block of this number. x changes fastest.
Triple idsOf(std::int64_t number, const Triple &sizes);
/// "(1, 0, 0)"
std::string spellIds(const Triple &ids);

/// Remembers which thread of a launch ran at each time of the RaceDetector.
class ThreadOrder {
public:
  explicit ThreadOrder(LaunchSizes sizes) : sizes(sizes) {}

  /// A phase lasts from one barrier of a block to the next.
  void beginPhase(std::uint32_t start, std::int64_t block);
  /// Must be called for each time, in their order.
  void addTurn(std::uint32_t time, std::uint32_t thread);
  /// Orders the accesses of the current thread's subgroup that were made up to
  /// this time before all later ones of that subgroup.
  void synchronizeSubgroup(std::uint32_t time);

  std::uint32_t currentThread() const { return threads.back(); }
  /// Whether that time is in this phase, and was the turn of a thread that may
  /// run at the same time as the current one.
  bool isConcurrent(std::uint32_t time) const;
  /// "thread (1, 0, 0) of block (0, 0, 0)"
  std::string describe(std::uint32_t time) const;
  bool isInCurrentBlock(std::uint32_t time) const {
    return turnsAt(time).block == block;
  }

private:
  /// From this time on, consecutive threads had one turn each.
  struct Turns {
    std::uint32_t time;
    std::uint32_t thread;
    std::int64_t block;
  };

  const Turns &turnsAt(std::uint32_t time) const;

  LaunchSizes sizes;
  std::vector<Turns> turns;
  std::int64_t block = 0;
  std::uint32_t phaseStart = 0;
  /// The thread of each time of this phase.
  std::vector<std::uint32_t> threads;
  /// For each subgroup, the time of its last barrier in this phase.
  std::vector<std::uint32_t> subgroupBarriers;
};

} // namespace slicewise::execution
