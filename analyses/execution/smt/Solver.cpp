#include "execution/smt/Solver.h"

#include "execution/smt/Limits.h"
#include "execution/smt/Merging.h"
#include "execution/smt/Session.h"

#include "llvm/Support/SaveAndRestore.h"

namespace slicewise::execution {

Solver::Solver(Terms &terms, Contents &contents, int64_t &steps,
               std::function<void()> pulse)
    : terms(terms), contents(contents), steps(steps), pulse(std::move(pulse)) {}

Solver::~Solver() = default;

void Solver::assume(Reg guard, Reg fact) {
  for (Reg part : terms.conjunctsOf(fact))
    if (Reg whole = implies(guard, part);
        !whole.is(true) && known.insert(whole.id()).second)
      facts.push_back(whole);
}

bool Solver::isObvious(Reg guard, Reg goal) {
  return llvm::all_of(terms.conjunctsOf(goal), [&](Reg part) {
    Reg whole = implies(guard, part);
    return whole.is(true) || part == guard || known.contains(part.id()) ||
           known.contains(whole.id());
  });
}

Solver::Expansion Solver::expand(Reg term, Depth depth,
                                 llvm::function_ref<Reg(Reg)> decide) {
  Expansion result;
  Terms::Replacements rewritten;
  int level = 0;
  auto unfold = [&](auto &unfold, Reg part) -> Reg {
    const TermSymbol *symbol = terms.symbolOf(part);
    if (!symbol || symbol->kind != TermSymbol::Kind::Read ||
        level == limits::maxUnfoldedWrites)
      return part;
    if (auto done = rewritten.find(part.id()); done != rewritten.end())
      return done->second;
    if (depth == Depth::NotShared && contents.isMadeByBoth(symbol->number)) {
      result.hasSharedReads = true;
      return part;
    }
    llvm::SaveAndRestore deeper(level, level + 1);
    auto expandAll = [&](Reg any) {
      return terms.rewrite(any, rewritten,
                           [&](Reg inner) { return unfold(unfold, inner); });
    };
    Reg unfolded = contents.unfold(part, [&](Reg condition) {
      return decide ? decide(expandAll(condition)) : condition;
    });
    Reg whole = unfolded == part ? part : expandAll(unfolded);
    rewritten[part.id()] = whole;
    rewritten[whole.id()] = whole;
    return whole;
  };
  result.term = terms.rewrite(term, rewritten,
                              [&](Reg part) { return unfold(unfold, part); });
  return result;
}

RegSpan Solver::expandedFacts() {
  for (Reg fact : RegSpan(facts).drop_front(expanded.size())) {
    // A goal may read the same contents with or without unfolding them.
    Reg whole = expand(fact, Depth::All, {}).term;
    expanded.push_back(whole & expand(fact, Depth::NotShared, {}).term);
  }
  return expanded;
}

Session &Solver::session() {
  if (!lazySession)
    lazySession = std::make_unique<Session>(terms, steps, pulse);
  return *lazySession;
}

namespace {
/// What the parts of a query are, which tells the encodings that are worth
/// trying.
struct Ingredients {
  Ingredients(Terms &terms, RegSpan roots) {
    for (Reg part : terms.partsOf(roots)) {
      const Instruction *definition = terms.definitionOf(part);
      if (!definition)
        continue;
      const TermSymbol *symbol = terms.symbolOf(part);
      hasFloats |= symbol ? symbol->kind == TermSymbol::Kind::RoundToWhole
                          : definition->opcode >= Opcode::FloatAdd &&
                                definition->opcode <= Opcode::FloatToIntU;
      isNonlinear |=
          llvm::is_contained({Opcode::Mul, Opcode::DivU}, definition->opcode) &&
          terms.definitionOf(terms.operandsOf(part)[1]);
      hasIndices |= !symbol && part.type() == RegType::index() &&
                    definition->opcode != Opcode::Bitcast;
    }
  }

  bool hasFloats = false;
  bool hasIndices = false;
  bool isNonlinear = false;
};
} // namespace

Solver::Answer Solver::prove(Reg guard, Reg goal) {
  if (isObvious(guard, goal))
    return Answer::Proved;
  Emitter &emit = terms.emit;
  bool isOutOfSteps = false;
  /// Returns the answer, if the query settles it.
  auto ask = [&](Encoding encoding, Reg negation, bool isWhole, bool hasFacts,
                 int64_t share) -> std::optional<Answer> {
    if (negation.is(false))
      return Answer::Proved;
    if (!nonlinearFacts.empty() && Ingredients(terms, negation).isNonlinear)
      for (Reg fact : std::exchange(nonlinearFacts, {}))
        assume(emit.truth(true), fact);
    Session::Result result = session().check(
        {encoding, hasFacts ? expandedFacts() : RegSpan(), negation,
         steps / share, preferences,
         isWhole && hasFacts && replay
             ? llvm::function_ref<void(const Counterexample &)>(replay)
             : nullptr});
    isOutOfSteps |= result == Session::Result::OutOfSteps;
    if (result == Session::Result::Impossible)
      return Answer::Proved;
    if (result == Session::Result::Possible && isWhole && hasFacts)
      return Answer::MayBeFalse;
    return std::nullopt;
  };

  std::vector<Depth> depths{Depth::NotShared};
  for (size_t next = 0; next < depths.size(); ++next) {
    auto [negation, hasSharedReads] = expand(guard & !goal, depths[next], {});
    if (hasSharedReads)
      depths.push_back(Depth::All);
    if (auto answer = ask({Encoding::Numbers::All}, negation, !hasSharedReads,
                          /*hasFacts=*/true, 16))
      return *answer;
  }
  // One pair of parts that is too hard ends the search for equal ones.
  bool mayMerge = true;
  auto isImpossible = [&](Reg differs) {
    Ingredients own(terms, differs);
    if (!mayMerge || (own.hasIndices && own.isNonlinear))
      return false;
    Session::Result result =
        differs.is(false)
            ? Session::Result::Impossible
            : session().check(
                  {{.hasExactFloats = own.hasFloats}, {}, differs, steps / 2});
    mayMerge = result != Session::Result::OutOfSteps;
    return result == Session::Result::Impossible;
  };
  // With the conditions on indices settled, the rest is mostly about elements.
  for (Depth depth : depths) {
    Reg premise = expand(guard, depth, {}).term;
    int decisionCount = 0;
    Terms::Replacements decided;
    auto decide = [&](Reg condition) {
      Reg rest = emit.truth(true);
      for (Reg part : terms.conjunctsOf(condition)) {
        auto [entry, isNew] = decided.try_emplace(part.id(), part);
        if (isNew && ++decisionCount <= limits::maxDecisions)
          for (bool value : {true, false})
            if (entry->second == part &&
                session().check({{Encoding::Numbers::All},
                                 expandedFacts(),
                                 premise & (value ? !part : part),
                                 limits::maxStepsToDecide}) ==
                    Session::Result::Impossible)
              entry->second = emit.truth(value);
        rest = rest & entry->second;
      }
      return rest;
    };
    Reg broken =
        !mergeEqualParts(terms, expand(goal, depth, decide).term, isImpossible);
    Reg negation = premise & broken;
    bool isWhole = depth == depths.back();
    Regs all(expandedFacts());
    all.push_back(negation);
    Ingredients whole(terms, all);
    Ingredients own(terms, broken);
    for (bool hasExactFloats : {false, true}) {
      if (hasExactFloats && !whole.hasFloats)
        break;
      int64_t share = hasExactFloats || !whole.hasFloats ? 1 : 4;
      bool isAlone = all.size() == 1 && premise.is(true);
      if (!isAlone && !own.hasIndices)
        if (auto answer = ask({.hasExactFloats = hasExactFloats}, broken,
                              isWhole, /*hasFacts=*/false, 2 * share))
          return *answer;
      if (!isAlone && whole.hasIndices)
        if (auto answer = ask({Encoding::Numbers::Of64Bits, hasExactFloats},
                              negation, isWhole, /*hasFacts=*/true, 4 * share))
          return *answer;
      // The circuits that multiply indices seldom lead to an answer.
      if (whole.hasIndices && whole.isNonlinear)
        share *= 8;
      if (auto answer = ask({.hasExactFloats = hasExactFloats}, negation,
                            isWhole, /*hasFacts=*/true, share))
        return *answer;
    }
  }
  return isOutOfSteps ? Answer::OutOfSteps : Answer::MayBeFalse;
}

} // namespace slicewise::execution
