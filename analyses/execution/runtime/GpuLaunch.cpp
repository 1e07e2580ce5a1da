#include "execution/runtime/GpuLaunch.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

namespace slicewise::execution {

using boost::context::fiber;

namespace {

/// Keeps the stacks of threads that have ended, since mapping one takes longer
/// than most threads do.
struct ReusedStacks {
  static boost::context::stack_context allocate() {
    if (!unused().empty())
      return unused().pop_back_val();
    return boost::context::protected_fixedsize_stack(limits::threadStackBytes)
        .allocate();
  }
  static void deallocate(const boost::context::stack_context &stack) {
    unused().push_back(stack);
  }

  static llvm::SmallVector<boost::context::stack_context> &unused() {
    static llvm::SmallVector<boost::context::stack_context> stacks;
    return stacks;
  }
};

} // namespace

struct GpuLaunch::Thread {
  enum class State : std::uint8_t { Ready, Waiting, Ended };

  bool waitsInSubgroup() const {
    return state == State::Waiting && !meeting.isOfBlock();
  }

  State state = State::Ready;
  /// This is the thread while it waits, and the launch while the thread runs.
  fiber other;
  std::vector<StorageRef> stack;
  unsigned callDepth = 0;
  const CallState *call = nullptr;
  Meeting meeting{};
  Cell value;
  Exchange exchange;
};

GpuLaunch::GpuLaunch(Machine &machine, Site site, LaunchSizes sizes,
                     int64_t dynamicSharedBytes)
    : sizes(sizes), dynamicSharedBytes(dynamicSharedBytes), machine(machine),
      site(site) {}

GpuLaunch::~GpuLaunch() = default;

std::string GpuLaunch::describe(const Thread &thread) const {
  return "thread " + spellIds(idsOf(&thread - threads.data(), sizes.block));
}

std::string GpuLaunch::describeRunningThread() const {
  return describe(threads[current]) + " of block " +
         spellIds(idsOf(block, sizes.grid));
}

Shaped GpuLaunch::workgroupBuffer(const void *key, Shaped view,
                                  unsigned cellBytes, Site made) {
  if (!workgroupBuffers.contains(key))
    workgroupBuffers.insert(
        {key, machine.memory.allocate(std::move(view), cellBytes,
                                      Storage::Kind::Workgroup, made)});
  return workgroupBuffers[key];
}

void GpuLaunch::noteUnorderedEffect(std::string_view what) {
  std::pair who(block, current);
  if (firstEffects.try_emplace(what, who).first->second != who)
    machine.memory.ambiguity = what;
}

const Exchange &GpuLaunch::meet(const Meeting &meeting, Cell value) {
  Budget::spend(150);
  machine.memory.checkRepeatedWrites();
  Thread &thread = threads[current];
  thread.state = Thread::State::Waiting;
  thread.meeting = meeting;
  thread.value = value;
  thread.other = std::move(thread.other).resume();
  if (failure)
    fail(FaultKind::Cancelled, "another thread has failed");
  return thread.exchange;
}

void GpuLaunch::start(Thread &thread) {
  if (startedCount == limits::maxWaitingThreads)
    fail(FaultKind::OverLimit,
         llvm::formatv("more than the limit of {0:N} threads wait at once",
                       limits::maxWaitingThreads));
  Budget::spend(200);
  ++startedCount;
  thread.callDepth = 0;
  thread.call = machine.call;
  thread.other = fiber(
      std::allocator_arg, ReusedStacks(), [this, &thread](fiber &&launch) {
        thread.other = std::move(launch);
        try {
          kernel();
          machine.memory.checkRepeatedWrites();
        } catch (Fault &fault) {
          fault.notes.push_back({machine.memory.sites.opAt(site),
                                 "in " + describeRunningThread()});
          failure = failure ? failure : std::current_exception();
        } catch (...) {
          failure = failure ? failure : std::current_exception();
        }
        thread.state = Thread::State::Ended;
        --startedCount;
        return std::move(thread.other);
      });
}

void GpuLaunch::resume(size_t number) {
  Thread &thread = threads[current = number];
  auto swapState = [&] {
    machine.memory.swapStack(thread.stack);
    std::swap(machine.callDepth, thread.callDepth);
    std::swap(machine.call, thread.call);
  };
  swapState();
  thread.other = std::move(thread.other).resume();
  swapState();
}

bool GpuLaunch::releaseSubgroup(llvm::MutableArrayRef<Thread> lanes) {
  llvm::SmallMapVector<Site, uint64_t, 2> groups;
  uint64_t alive = 0;
  for (auto [lane, thread] : llvm::enumerate(lanes)) {
    if (thread.waitsInSubgroup())
      groups[thread.meeting.site] |= uint64_t{1} << lane;
    alive |= uint64_t{thread.state != Thread::State::Ended} << lane;
  }
  if (groups.empty())
    return false;
  auto meetingOf = [&](uint64_t group) -> const Meeting & {
    return lanes[std::countr_zero(group)].meeting;
  };
  // Lanes that have diverged go on first where none is missing, and otherwise
  // at the op that stands first, which the others may still follow.
  auto rankOf = [&](const std::pair<Site, uint64_t> &group) {
    return std::pair((meetingOf(group.second).lanes & alive & ~group.second) !=
                         0,
                     group.first);
  };
  const auto &chosen = *std::ranges::min_element(groups, {}, rankOf);
  if (rankOf(chosen).first && groups.size() > 1)
    machine.memory.ambiguity =
        "the lanes of a subgroup wait for each other at different ops";
  uint64_t present = chosen.second;
  Meeting meeting = meetingOf(present);
  if (meeting.kind == Meeting::Kind::SubgroupBarrier)
    machine.memory.races.synchronizeSubgroup();
  StorageRef values;
  if (meeting.cellBytes > 0)
    values = Storage::make(sizes.subgroupSize, meeting.cellBytes,
                           Cell::poison(meeting.absentSite).tag);
  for (auto [lane, thread] : llvm::enumerate(lanes)) {
    if ((present >> lane & 1) == 0)
      continue;
    if (values)
      values->set(static_cast<int64_t>(lane), thread.value);
    thread.state = Thread::State::Ready;
    thread.exchange = {values, present, lane};
  }
  return true;
}

void GpuLaunch::failDivergent(const Thread &waiting,
                              const Thread &missing) const {
  const Sites &sites = machine.memory.sites;
  bool hasEnded = missing.state == Thread::State::Ended;
  Fault fault{.kind = FaultKind::DivergentBarrier,
              .message = llvm::formatv(
                  "{0} waits here for all threads of its block, but {1} {2}",
                  describe(waiting), describe(missing),
                  hasEnded ? "ends without coming" : "waits somewhere else"),
              .op = sites.opAt(waiting.meeting.site)};
  if (!hasEnded)
    fault.notes.push_back(
        {sites.opAt(missing.meeting.site), describe(missing) + " waits here"});
  fault.notes.push_back(
      {sites.opAt(site), "in block " + spellIds(idsOf(block, sizes.grid))});
  throw std::move(fault);
}

bool GpuLaunch::releaseBlock() {
  auto waits = [](const Thread &thread) {
    return thread.state == Thread::State::Waiting;
  };
  auto first = llvm::find_if(threads, waits);
  if (first == threads.end())
    return false;
  Meeting meeting = first->meeting;
  for (const Thread &thread : threads)
    if (waits(thread) ? thread.meeting.site != meeting.site
                      : meeting.kind == Meeting::Kind::Barrier)
      failDivergent(*first, thread);
  Exchange exchange{.present =
                        static_cast<uint64_t>(llvm::count_if(threads, waits))};
  if (meeting.cellBytes > 0)
    exchange.values = Storage::make(static_cast<int64_t>(exchange.present),
                                    meeting.cellBytes, 0);
  for (Thread &thread : llvm::make_filter_range(threads, waits)) {
    if (exchange.values)
      exchange.values->set(static_cast<int64_t>(exchange.position),
                           thread.value);
    thread.state = Thread::State::Ready;
    thread.exchange = exchange;
    ++exchange.position;
  }
  return true;
}

void GpuLaunch::runBlock() {
  RaceDetector &races = machine.memory.races;
  races.nextIteration();
  for (Thread &thread : threads)
    thread.state = Thread::State::Ready;
  do {
    races.beginPhase(block);
    for (size_t first = 0; first < threads.size();
         first += sizes.subgroupSize) {
      auto lanes = llvm::MutableArrayRef(threads).drop_front(first).take_front(
          sizes.subgroupSize);
      do {
        for (auto [lane, thread] : llvm::enumerate(lanes)) {
          if (thread.state != Thread::State::Ready)
            continue;
          races.switchToThread(first + lane);
          if (!thread.other)
            start(thread);
          resume(first + lane);
          if (failure)
            return;
        }
      } while (releaseSubgroup(lanes));
    }
  } while (releaseBlock());
  for (const auto &[key, buffer] : workgroupBuffers)
    machine.memory.release(*buffer.storage, site);
  workgroupBuffers.clear();
}

void GpuLaunch::unwindThreads() {
  for (auto [number, thread] : llvm::enumerate(threads))
    if (thread.other)
      resume(number);
}

void GpuLaunch::run(llvm::function_ref<void()> body) {
  int64_t blockCount = productOf(sizes.grid);
  int64_t threadCount = productOf(sizes.block);
  if (blockCount == 0 || threadCount == 0)
    return;
  if (threadCount > limits::maxBlockThreads)
    fail(FaultKind::OverLimit,
         llvm::formatv("a block has more than the limit of {0:N} threads",
                       limits::maxBlockThreads));
  Budget::foresee(productOf({blockCount, threadCount, 200}));
  kernel = body;
  threads.resize(threadCount);
  llvm::SaveAndRestore running(machine.launch, this);
  machine.memory.races.beginLaunch(sizes);
  try {
    for (block = 0; block < blockCount && !failure; ++block)
      runBlock();
  } catch (...) {
    failure = std::current_exception();
  }
  // Threads must not be switched while an exception is being handled.
  if (failure) {
    unwindThreads();
    std::rethrow_exception(failure);
  }
}

} // namespace slicewise::execution
