#pragma once

#include "engine/Engine.h"

#include <array>
#include <map>

namespace slicewise {

struct FixResult {
  /// Sorted edits of whole lines.
  std::vector<Edit> edits;
  size_t fixCount = 0;
};

/// A text and what is known of it. When the text changes, only the units whose
/// own text changed are analyzed again.
///
/// A callback runs exactly once: at once, inside Engine::wait, or with nothing
/// when the text changes or the document goes. It must not destroy the
/// document.
class Document {
public:
  template <typename Result>
  using Callback = std::function<void(std::optional<Result>)>;

  Document(Engine &engine, RuleSet rules)
      : engine(engine), rules(std::move(rules)) {}
  Document(const Document &) = delete;
  Document &operator=(const Document &) = delete;
  ~Document();

  const std::string &text() const { return source; }
  /// At most Tokens::maxTextSize bytes.
  void setText(std::string text);

  /// The findings in the order of the text, once every unit has reached
  /// `depth`.
  void analyze(Depth depth, Callback<std::vector<Finding>> done);
  bool hasReached(Depth depth) const {
    return unitsBelow[static_cast<size_t>(depth)] == 0;
  }
  /// Of the slices in the units that have reached `Depth::Proofs`.
  std::vector<SliceVerdict> verdicts() const;
  void fix(const RuleSet &fixed, bool unsafeFixes, Callback<FixResult> done);
  /// What the hints that are not selected, and MLIR's canonicalizer, would do
  /// at the cursor.
  void findRefactorings(Span cursor, Callback<std::vector<Finding>> done);

  /// The steps and edits of canonicalizing the statements that start in
  /// `place`, or else the one around it. Findings are what could not be
  /// analyzed.
  void preview(Span place, Callback<Response> done);
  /// Has the unit at the cursor answer a hover or a completion.
  void inspect(Task task, Span cursor, Callback<Response> done) {
    ask(requestsAt(cursor, {.task = task}), std::move(done));
  }
  /// The op names that complete what has been typed.
  void listOps(Span typed, Callback<Response> done);
  /// Of the function at `offset`, or nothing.
  std::optional<Span> functionAt(size_t offset) const;

private:
  /// The results for one unit text, wherever and however often it occurs.
  struct Slot {
    Unit unit;
    std::optional<Depth> requested;
    std::optional<Depth> reached;
    std::vector<Finding> findings;
    std::vector<SliceVerdict> verdicts;
  };
  struct Placement {
    std::shared_ptr<Slot> slot;
    OriginMap origins;
    /// Of its chunk.
    std::string dump;
  };
  struct Query;

  void request(const std::shared_ptr<Slot> &slot, Depth depth);
  void tally(const Slot &slot, int sign);
  void answerWaiters();
  void abandonCallbacks();
  std::vector<Finding> findings() const;
  std::vector<std::pair<const Placement *, Request>>
  requestsAt(Span place, const Request &request) const;
  /// A request without a placement brings its own unit.
  void ask(std::vector<std::pair<const Placement *, Request>> requests,
           Callback<Response> done);

  Engine &engine;
  RuleSet rules;
  std::string source;
  std::vector<Placement> placements;
  /// Of those with a body, in order.
  std::vector<Span> functions;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::shared_ptr<Slot>>
      slotsByHash;
  /// For each depth, how many slots have not reached it.
  std::array<size_t, 3> unitsBelow{};
  std::vector<std::pair<Depth, Callback<std::vector<Finding>>>> waiters;
  std::vector<std::shared_ptr<Query>> queries;
};

} // namespace slicewise
