#pragma once

#include "commands/blame/BisectionDriver.h"

#include <list>

namespace slicewise::commands {

/// Takes the dumps of a log as they come, and finds for each function the first
/// stage that is wrong. It holds only a batch of dumps at a time.
class Blame {
public:
  Blame(workers::Engine &engine, BlameSettings settings)
      : engine(engine), settings(std::move(settings)) {}

  /// Supplies the tool's input, for the globals and callees that the dumps of a
  /// pass on one function leave out. It must be called before the first `add`.
  void addInput(std::string path, std::string text) {
    history.add(std::make_shared<text::Dump>(text::Dump{
                    .path = std::move(path), .text = std::move(text)}),
                0);
  }
  /// Adds the next dump, and returns what it changes. It may wait for the
  /// workers.
  const text::History::DumpChanges &add(text::Dump dump);
  BlameResult finish();

  /// Whether a `gpu.module` has a symbol of this name.
  bool isOnDevice(llvm::StringRef name) const {
    return history.isOnDevice(name);
  }
  size_t stageCount() const { return result.stages.size(); }
  /// Returns how many changes of functions have been added so far.
  size_t changeCount() const { return addedChanges; }
  /// Returns how many of them need no more work.
  size_t settledCount() const;
  /// This is called after each poll of the workers.
  std::function<void()> onProgress = [] {};

private:
  struct Track {
    Track(workers::Engine &engine, const BlameSettings &settings,
          const text::FunctionChange &first)
        : driver(engine, settings, first.name), key(first.key),
          names{{0, first.name}} {}

    const std::string &nameAt(size_t stage) const {
      return std::prev(names.upper_bound(stage))->second;
    }

    BisectionDriver driver;
    std::string key;
    /// The function's names, each by the stage from which it holds.
    std::map<size_t, std::string> names;
    /// What the verdict has to say of the renames.
    std::vector<std::string> remarks;
    /// Whether it is a kernel whose launch has since been seen.
    bool isAbsorbed = false;
    /// The stages that have the function or a kernel of it, and whether each
    /// changes it.
    std::vector<std::pair<std::uint32_t, bool>> sightings;
    /// The first stage after the last sighting that shows the whole module
    /// without the function, if that was public.
    std::optional<size_t> goneAt;
  };

  bool isWanted(const text::FunctionChange &change) const;
  Track &trackOf(const text::FunctionChange &change);
  void attribute(PassChange &made) const;
  void follow(const text::FunctionChange &change);
  void addDoubt(const std::string &reason);
  void work(bool waits);
  void release();
  bool seemsToRestart(const Track &track, const FunctionVerdict &verdict) const;
  FunctionVerdict conclude(Track &track) const;
  void markStages(const Track &track, const FunctionVerdict &verdict);

  workers::Engine &engine;
  BlameSettings settings;
  text::History history;
  text::History::DumpChanges step;
  BlameResult result;
  /// The header of each stage's dump.
  std::vector<text::DumpHeader> headers;
  /// The reasons in `result.doubts`, without their stages.
  std::set<std::string> doubtReasons;
  std::optional<size_t> lastUnreadStage;
  std::list<Track> tracks;
  llvm::StringMap<Track *> byKey;
  std::vector<BisectionDriver *> busy;
  size_t unreleasedBytes = 0;
  size_t addedChanges = 0;
  size_t releasedChanges = 0;
};

} // namespace slicewise::commands
