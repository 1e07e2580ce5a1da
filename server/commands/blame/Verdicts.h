#pragma once

#include "document/Lowering.h"
#include "text/passlog/FocusedDiff.h"
#include "text/passlog/History.h"

namespace slicewise::commands {

struct BlameSettings {
  /// If `runs.function` is not empty, only that function is followed.
  api::RunSettings runs;
  /// If this is false, `Blame` only tells which stages change something.
  bool judges = true;
  /// Whether to fill in `FunctionVerdict::givenText`.
  bool keepsGivenText = false;
  /// The file or folder that the dumps come from, for the commands of a replay.
  std::string log;
  /// If this is set, the versions that cannot be run go through it.
  document::Lowering *lowering = nullptr;
};

/// A statement of a dump that a verdict points at.
struct Evidence {
  bool isAfter = false;
  std::string message;
  std::string path;
  size_t line = 0;
  /// Where the statement's `loc(...)` points, or empty.
  std::string source;
  /// Whether the message says nothing without `path` or `source`.
  bool onlyPoints = false;
};

/// A range of stages that could not be judged, all for similar reasons.
/// `reason` is that of the first.
struct UnjudgedStages {
  size_t first = 0;
  size_t last = 0;
  std::string reason;
  /// Whether the reason is an op that slicewise cannot run or does not know.
  bool hasUnsupportedOp = false;
};

/// The one application of a rewrite pattern that breaks a function.
struct GuiltyRewrite {
  std::string pattern;
  /// The op that it matched, without its regions.
  std::string op;
  std::vector<text::DiffLine> diff;
  /// Whether the folds that follow the pattern are known to be innocent.
  bool excludesFolds = false;
  /// The dump of the text just before it.
  std::string textBefore;
};

enum class BlameStatus : std::uint8_t { Agrees, Broken, Undecided };

struct FunctionVerdict {
  enum class Fault : std::uint8_t { None, Error, Proof, Difference };

  std::string_view outcomeName() const {
    constexpr std::string_view names[] = {"agrees", "broken", "undecided"};
    return names[static_cast<size_t>(outcome)];
  }

  std::string name;
  BlameStatus outcome = BlameStatus::Undecided;
  /// The stage that has the fault, or else the last that was compared.
  size_t stage = 0;
  std::string message;
  std::vector<UnjudgedStages> gaps;
  std::vector<std::string> remarks;
  /// For a function that agrees, it is proved if each of its changes is.
  ProofStatus proof;

  // The remaining members describe a fault. They are set even if no one pass
  // can be blamed for it.
  Fault fault = Fault::None;
  /// The last stage without the fault. It is unset if the function's first dump
  /// already has it.
  std::optional<size_t> lastGood;
  /// The pass that made the faulty text, if that is known.
  std::string pass;
  std::vector<Evidence> evidence;
  std::vector<text::DiffLine> diff;
  api::Replay input;
  WrongElements wrong;
  FirstWrongValue firstWrong;
  api::SavedArrays saved;
  /// The commands that repeat the runs, if the log can be read again.
  std::vector<std::string> replays;
  /// The text that the pass was given. It is empty unless
  /// `BlameSettings::keepsGivenText` is set.
  std::string givenText;
  /// At most one of these two is set, and only if `blame` has run the tool.
  std::optional<GuiltyRewrite> rewrite;
  std::string whyNoPattern;
};

struct Stage {
  enum class State : std::uint8_t { Unchanged, Changed, NotJudged, Guilty };

  std::string_view stateName() const {
    constexpr std::string_view names[] = {"unchanged", "changed", "not-judged",
                                          "guilty"};
    return names[static_cast<size_t>(state)];
  }

  /// Describes the stage, as in "After CSE (cse)". A dump from before a pass
  /// shows the work of another, so it is "the result of cse, dumped Before
  /// Canonicalizer (canonicalize)".
  std::string description() const {
    if (!title.starts_with("Before "))
      return title;
    return (pass.empty() ? "the input" : "the result of " + pass) +
           ", dumped " + title;
  }

  std::string title;
  /// The pass that produced the stage's text, or empty if that is not known.
  std::string pass;
  std::string path;
  size_t line = 0;
  State state = State::Unchanged;
  /// The functions that the stage changes, or shows for the first time.
  std::vector<std::string> functions;
  /// Explains the state `NotJudged` or `Guilty`.
  std::string reason;
};

struct BlameResult {
  std::vector<Stage> stages;
  std::vector<FunctionVerdict> functions;
  /// The reasons why the log as a whole cannot be fully judged.
  std::vector<std::string> doubts;
  std::vector<std::string> remarks;
};

} // namespace slicewise::commands
