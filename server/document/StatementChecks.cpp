#include "document/StatementChecks.h"

#include "support/Lines.h"
#include "text/units/BackwardSlice.h"
#include "workers/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::document {

using namespace api;
using namespace text;
using namespace workers;

struct StatementChecks::Check {
  bool covers(Span span) const { return slice.covers(span); }
  bool isEdited(Span statement) const {
    return llvm::any_of(edited,
                        [&](Span span) { return span.touches(statement); });
  }
  /// Whether the check would have found this, if it still held.
  bool looksFor(const Finding &finding) const {
    RuleSubject subject = ruleOf(finding.rule).subject;
    return covers(finding.span) &&
           (finding.rule == RuleId::Syntax || subject == RuleSubject::Op ||
            (subject == RuleSubject::Rewrite && rules.contains(finding.rule) &&
             isEdited(finding.statement)));
  }
  CheckRequest request() const {
    CheckRequest asked{{.unit = placed.unit,
                        .rules = rules,
                        .depth = depth,
                        .foreignSlices = foreignSlices}};
    for (Span span : edited)
      asked.focus.push_back({placed.origins.fromOrigin(span.begin),
                             placed.origins.fromOrigin(span.end)});
    return asked;
  }

  PlacedUnit placed;
  RuleSet rules;
  ForeignSlices foreignSlices;
  Depth depth;
  std::vector<Span> edited;
  BackwardSlice slice;
  std::vector<SliceVerdict> verdicts;
  bool isFinished = false;
};

bool StatementChecks::Function::isChecking() const {
  return latest && !latest->isFinished;
}

static void addNamesAt(std::string_view text, Span place,
                       EditsSinceCheck &edited) {
  Span lines{startOfLine(text, place.begin), endOfLine(text, place.end)};
  if (lines.size() > limits::maxEditedLinesBytes)
    return;
  Tokens tokens(lines.of(text));
  Span inLines{place.begin - lines.begin, place.end - lines.begin};
  for (size_t token = 0; token < tokens.size(); ++token)
    if (tokens.isName(token) && tokens.span(token).touches(inLines))
      edited.formerNames.emplace(tokens.plainName(token));
}

bool allowsStatementChecks(const CheckResult &result) {
  return !result.isUnread &&
         llvm::none_of(result.findings, [](const Finding &finding) {
           return finding.rule == RuleId::LegacySyntax ||
                  finding.rule == RuleId::NotAnalyzed;
         });
}

void StatementChecks::noteOutdated(const UnitResults::Placement &placement,
                                   Span replaced) {
  const auto &[slot, origins] = placement;
  Span span = origins.toOrigin(slot->unit.owned.front());
  auto function = llvm::find_if(functions, [&](const Function &each) {
    return each.span.overlaps(span);
  });
  if (slot->reached && slot->unit.isLong() &&
      allowsStatementChecks(slot->result)) {
    function = functions.insert(functions.end(), {span});
    for (Span exit : slot->result.exits)
      function->exits.push_back(origins.toOrigin(exit));
  }
  if (function != functions.end())
    addNamesAt(
        slot->unit.text,
        {origins.fromOrigin(replaced.begin), origins.fromOrigin(replaced.end)},
        function->edited);
}

void StatementChecks::follow(Splice edit) {
  functions.remove_if([](const Function &function) {
    return function.edited.spans.size() >= limits::maxTrackedEdits;
  });
  for (Function &function : functions) {
    function.span = edit.stretched(function.span);
    for (Span &span : llvm::concat<Span>(function.exits, function.edited.spans))
      span = edit.stretched(span);
    function.edited.spans.push_back(edit.written());
  }
}

void StatementChecks::abandon() {
  for (Function &function : functions)
    function.latest.reset();
}

void StatementChecks::relocate(const UnitPlan &plan,
                               const UnitResults &results) {
  std::set<size_t> taken;
  functions.remove_if([&](Function &function) {
    if (plan.size() == 0)
      return true;
    function.unit = plan.unitAt(function.span.begin + function.span.size() / 2);
    const OutlineItem *item = plan.functionOf(function.unit);
    const std::shared_ptr<Slot> &slot =
        results.placements()[function.unit].slot;
    function.slot = slot;
    if (!item || slot->reached || !slot->unit.isLong() ||
        !taken.insert(function.unit).second)
      return true;
    function.span = item->span;
    return false;
  });
}

void StatementChecks::start(const SyntaxTree &syntax, const UnitPlan &plan,
                            const Policy &policy) {
  if (functions.empty())
    return;
  Resolver resolver(syntax);
  functions.remove_if([&](Function &function) {
    return !function.isChecking() && !function.edited.spans.empty() &&
           !start(function, resolver, plan, policy);
  });
}

/// Starts checking the edited statements of one function. Returns false if the
/// whole function has to be analyzed instead.
bool StatementChecks::start(Function &function, const Resolver &resolver,
                            const UnitPlan &plan, const Policy &policy) {
  const Tokens &tokens = resolver.tokens;
  const Statements &tree = resolver.tree;
  size_t node = tree.nodeAt(tokens.indexAt(function.span.begin));
  std::vector<Span> faults;
  for (const Finding &finding : carried.all())
    if (finding.isFault())
      faults.push_back(finding.span);
  std::optional<std::set<size_t>> affected =
      affectedStatements(resolver, node, function.edited, faults);
  if (!affected)
    return false;
  if (affected->empty()) {
    function.edited = {};
    return true;
  }

  bool hasAllExits = function.exits.size() <= limits::maxFunctionExits;
  std::vector<size_t> exits;
  for (Span exit : function.exits)
    if (hasAllExits && function.span.contains(exit.begin))
      exits.push_back(
          enclosingPiece(tree, tree.nodeAt(tokens.indexAt(exit.begin))));
  BackwardSlice slice = backwardSliceOf(resolver, plan.chunkOf(function.unit),
                                        node, *affected, exits);
  PlacedUnit placed = plan.build(
      tokens.text(), function.unit,
      [&](std::string_view op) { return engine.elides(op); },
      &slice.abridgement);
  if (2 * placed.unit.text.size() > function.slot.lock()->unit.text.size())
    return false;
  llvm::append_range(slice.checked, function.edited.spans);
  auto check = std::make_shared<Check>(
      Check{std::move(placed),
            policy.analyzed(),
            policy.toolchain.foreignSlices,
            hasAllExits && slice.hasAllBlocks ? Depth::Rewrites : Depth::Errors,
            function.edited.spans,
            std::move(slice),
            {}});
  std::erase_if(check->rules, [](RuleId rule) {
    return ruleOf(rule).has(RuleTraits::NeedsAllUses);
  });
  function.latest = check;
  // The callbacks run only while `function` owns `check`, so both are valid.
  engine.submit<CheckRequest>(
      [&wanted = *check] { return wanted.request(); },
      [this, &function, &wanted = *check](Outcome<CheckResult> result) {
        std::shared_ptr<Check> alive = function.latest;
        wanted.isFinished = true;
        finish(function, wanted, std::move(*result));
        onResult();
      },
      {Priority::Edit, check});
  return true;
}

void StatementChecks::finish(Function &function, Check &check,
                             CheckResult result) {
  if (!allowsStatementChecks(result)) {
    functions.remove_if(
        [&](const Function &each) { return &each == &function; });
    return;
  }
  const OriginMap &origins = check.placed.origins;
  function.edited = {};
  std::erase_if(function.exits, [&](Span exit) { return check.covers(exit); });
  for (Span exit : result.exits)
    if (Span span = origins.toOrigin(exit); check.covers(span))
      function.exits.push_back(span);

  for (SliceVerdict &verdict : result.verdicts) {
    bool lacksContext = llvm::any_of(result.unproved, [&](Span span) {
      return span.overlaps(verdict.statement);
    });
    verdict = inFile(std::move(verdict), origins);
    if (!lacksContext && !verdict.dimensions.empty() &&
        check.covers(verdict.statement))
      check.verdicts.push_back(std::move(verdict));
  }

  moveIntoFile(result, origins);
  std::erase_if(result.findings, [&](const Finding &finding) {
    return !check.looksFor(finding);
  });
  auto isDecided = [&](const Finding &finding) {
    if (!check.looksFor(finding) || !function.span.touches(finding.span))
      return false;
    auto isAmong = [&](const std::vector<Span> &statements) {
      return llvm::any_of(statements, [&](Span statement) {
        return origins.toOrigin(statement).overlaps(finding.statement);
      });
    };
    if (finding.severity != Severity::Error)
      return check.depth >= Depth::Proofs && !isAmong(result.unproved);
    // Whether a definition dominates its use depends on every branch.
    bool mayNeedJumps =
        finding.rule == RuleId::InvalidOp && !finding.notes.empty();
    return finding.rule == RuleId::Syntax ||
           (!isAmong(result.unverified) &&
            (check.slice.hasAllBlocks || !mayNeedJumps));
  };
  carried.replace(isDecided, std::move(result.findings));
}

bool StatementChecks::isChecking() const {
  return llvm::any_of(functions, std::mem_fn(&Function::isChecking));
}

const PlacedUnit *StatementChecks::unitThatChecks(Span place) const {
  for (const Function &function : functions)
    if (function.latest && function.span.contains(place) &&
        function.latest->covers(place))
      return &function.latest->placed;
  return nullptr;
}

std::vector<SliceVerdict> StatementChecks::verdictsAt(Span place) const {
  std::vector<SliceVerdict> found;
  for (const Function &function : functions)
    if (function.latest)
      llvm::copy_if(function.latest->verdicts, std::back_inserter(found),
                    [&](const SliceVerdict &verdict) {
                      return verdict.statement.touches(place);
                    });
  return found;
}

bool StatementChecks::takesCareOf(const Slot &slot) const {
  return llvm::any_of(functions, [&](const Function &function) {
    return function.slot.lock().get() == &slot;
  });
}

bool StatementChecks::hasCheckedAllEdits(const Slot &slot) const {
  return !slot.reached && static_cast<size_t>(llvm::count_if(
                              functions, [&](const Function &function) {
                                return function.edited.spans.empty() &&
                                       function.slot.lock().get() == &slot;
                              })) == slot.uses;
}

size_t StatementChecks::countCovered() const {
  std::set<std::shared_ptr<Slot>> covered;
  for (const Function &function : functions)
    if (std::shared_ptr<Slot> slot = function.slot.lock();
        slot && hasCheckedAllEdits(*slot))
      covered.insert(slot);
  return covered.size();
}

} // namespace slicewise::document
