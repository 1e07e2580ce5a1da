#pragma once

#include "execution/runtime/Shaped.h"
#include "execution/runtime/ThreadOrder.h"

namespace slicewise::execution {

/// Finds the accesses that conflict between iterations of parallel loops, which
/// run one after another. Time advances with each iteration, and an access is
/// concurrent if it was made in an earlier iteration of a loop that still runs.
///
/// The blocks of a GPU's launch are the iterations of such a loop. Within a
/// block, time advances whenever another thread gets its turn, and an access is
/// also concurrent if another thread made it since the last barrier.
///
/// Only the storage that a loop may write is watched, since reads do not race
/// with each other.
class RaceDetector {
public:
  struct Conflict {
    Site site;
    std::uint32_t time;
    bool isWrite;
    /// Both are writes, which do not race if they write the same.
    bool mayBeEqual = false;
  };

  void beginLoop(bool allowsEqualWrites);
  void nextIteration();
  void endLoop();
  /// Has each access to the storage checked until the innermost loop ends, or
  /// with `untilOutermostEnds` until all do.
  void watch(const StorageRef &storage, bool untilOutermostEnds = false);

  /// The innermost loop must be the one over the blocks, and `endLoop` ends
  /// both.
  void beginLaunch(LaunchSizes sizes);
  /// Is called at the start of a block, and after each of its barriers.
  void beginPhase(std::int64_t block);
  void switchToThread(std::uint32_t thread);
  void synchronizeSubgroup() { threads->synchronizeSubgroup(now); }
  /// Gives "thread (1, 0, 0) of block (0, 0, 0)" for the running thread.
  std::string describeThread() const { return threads->describe(now); }
  /// Says who made the other access, as in "a parallel iteration". The second
  /// part is a remark on what is missing between the two.
  std::pair<std::string, std::string> describe(const Conflict &conflict) const;

  bool isActive() const { return !loops.empty(); }
  /// Records an access, and gives the concurrent one that it conflicts with.
  std::optional<Conflict> access(Storage &storage, std::int64_t cell,
                                 bool isWrite, Site site) const;
  /// Whether the current iteration has already made an access that conflicts
  /// with all that this one would.
  bool isRepeated(const Storage &storage, std::int64_t cell, bool isWrite,
                  Site site) const {
    if (storage.accesses.empty())
      return false;
    const CellAccesses &last = storage.accesses[cell];
    return last.writeTime == now && (!isWrite || last.writer == site);
  }

private:
  struct Running {
    /// When the loop began, and when its current iteration did.
    std::uint32_t start;
    std::uint32_t iterationStart;
    bool allowsEqualWrites;
    llvm::SmallVector<StorageRef, 2> watched;
  };

  enum class Overlap : std::uint8_t { None, AllowsEqualWrites, Strict };

  Overlap overlapWith(std::uint32_t time) const;
  /// The loop in an earlier iteration of which that time lies, or null.
  const Running *concurrentLoopAt(std::uint32_t time) const;
  void advance();

  /// In a launch, these are its threads and how many loops are around them.
  std::optional<ThreadOrder> threads;
  size_t launchDepth = 0;
  std::vector<Running> loops;
  std::uint32_t now = 0;
};

} // namespace slicewise::execution
