#pragma once

#include "execution/runtime/Machine.h"

#include "llvm/ADT/MapVector.h"

namespace slicewise::execution {

/// A place where the threads of a block or of a subgroup wait for each other,
/// and may exchange one value each.
struct Meeting {
  enum class Kind : std::uint8_t {
    /// All threads of the block must come to this very op.
    Barrier,
    /// The same, but a thread that has ended is not missed.
    BarrierOfLiveThreads,
    /// The lanes of a subgroup that come. It does not order their accesses.
    Subgroup,
    /// The same, but it does.
    SubgroupBarrier,
  };

  bool isOfBlock() const { return kind <= Kind::BarrierOfLiveThreads; }

  Kind kind;
  Site site;
  /// The size of the exchanged values, or 0 if there are none.
  unsigned cellBytes = 0;
  /// What a lane gets from one that is not there.
  Site absentSite = 0;
  /// The lanes of the subgroup that are expected.
  std::uint64_t lanes = UINT64_MAX;
};

/// What a thread knows after a meeting.
struct Exchange {
  /// In a subgroup there is one value for each lane. In a block there is one
  /// for each thread that came, in their order.
  StorageRef values = nullptr;
  /// The lanes that came as a mask, or the number of threads that did.
  std::uint64_t present = 0;
  /// The index of the thread's own value.
  std::uint64_t position = 0;
};

/// Runs the threads of a GPU's launch, one at a time.
///
/// The blocks run one after another. Each thread has a stack of its own, and
/// runs until it ends or comes to a Meeting. When all threads of a subgroup
/// stand still, those at one of its meetings go on. When that holds for all
/// subgroups, the threads at the block's barrier do. For a kernel that stores,
/// waits and loads, the order is thus: all stores, and then all loads.
///
/// Any other order gives the same result unless there is a race, and the
/// RaceDetector finds those.
class GpuLaunch {
public:
  GpuLaunch(Machine &machine, Site site, LaunchSizes sizes,
            std::int64_t dynamicSharedBytes);
  GpuLaunch(const GpuLaunch &) = delete;
  GpuLaunch &operator=(const GpuLaunch &) = delete;
  ~GpuLaunch();

  /// Calls `kernel` in each thread. The race detector's innermost loop must be
  /// new, and becomes the one over the blocks.
  void run(llvm::function_ref<void()> kernel);

  // These are for the running thread.

  std::int64_t blockNumber() const { return block; }
  std::int64_t threadNumber() const { return current; }
  /// "thread (1, 0, 0) of block (0, 0, 0)"
  std::string describeRunningThread() const;
  const Exchange &meet(const Meeting &meeting, Cell value);
  /// Gives the block's one buffer for a key. It is made as by
  /// `Memory::allocate`.
  Shaped workgroupBuffer(const void *key, Shaped view, unsigned cellBytes,
                         Site made);
  Shaped dynamicWorkgroupBuffer(Site made) {
    return workgroupBuffer(this, Shaped::over(nullptr, dynamicSharedBytes), 1,
                           made);
  }
  /// Records an effect whose order among the threads is open. `what` must be a
  /// literal, and is as in `Memory::ambiguity`.
  void noteUnorderedEffect(std::string_view what);
  void notePrinting() {
    noteUnorderedEffect("several threads print, in any order");
  }

  const LaunchSizes sizes;

private:
  struct Thread;

  void runBlock();
  void resume(size_t number);
  void start(Thread &thread);
  bool releaseSubgroup(llvm::MutableArrayRef<Thread> lanes);
  bool releaseBlock();
  [[noreturn]] void failDivergent(const Thread &waiting,
                                  const Thread &missing) const;
  std::string describe(const Thread &thread) const;
  void unwindThreads();

  std::int64_t dynamicSharedBytes;
  Machine &machine;
  Site site;
  llvm::function_ref<void()> kernel;
  std::vector<Thread> threads;
  std::int64_t block = 0;
  size_t current = 0;
  size_t startedCount = 0;
  llvm::SmallMapVector<const void *, Shaped, 4> workgroupBuffers;
  std::exception_ptr failure;
  /// The block and the thread of the first effect of each kind.
  std::map<std::string_view, std::pair<std::int64_t, size_t>> firstEffects;
};

} // namespace slicewise::execution
