// The order of the queries for one goal. The cheapest comes first, and each
// later one sees more: of the writes that both versions share, of what integer
// ops do to bits, and last of what float ops do.

#include "execution/smt/Limits.h"
#include "execution/smt/Merging.h"
#include "execution/smt/Session.h"

namespace slicewise::execution {

namespace {

/// What a query is made of, which tells the encodings that are worth trying.
struct Ingredients {
  Ingredients(Terms &terms, RegSpan roots) {
    for (Reg part : terms.partsOf(roots)) {
      const Instruction *definition = terms.definitionOf(part);
      if (!definition)
        continue;
      Opcode opcode = definition->opcode;
      if (const TermSymbol *symbol = terms.symbolOf(part)) {
        hasFloats |= symbol->kind == TermSymbol::Kind::RoundToWhole;
        hasIndices |= symbol->kind == TermSymbol::Kind::Point;
        continue;
      }
      hasFloats |= opcode >= Opcode::FloatAdd && opcode <= Opcode::FloatToIntU;
      if (part.type() != RegType::index() || opcode == Opcode::Bitcast)
        continue;
      hasIndices = true;
      multipliesIndices |= (opcode == Opcode::Mul || opcode == Opcode::DivU) &&
                           terms.definitionOf(terms.operandsOf(part)[1]);
    }
  }

  bool hasFloats = false;
  bool hasIndices = false;
  bool multipliesIndices = false;
};

} // namespace

class Solver::Strategy {
public:
  Strategy(Solver &solver, Reg guard, Reg goal)
      : solver(solver), terms(solver.terms), guard(guard), goal(goal) {}

  Answer run() {
    auto [shallow, hasSharedReads] =
        solver.expand(guard & !goal, Depth::NotShared, {});
    isWhole = !hasSharedReads;
    askOnNumbers(shallow);
    if (hasSharedReads && !answer) {
      isWhole = true;
      askOnNumbers(solver.expand(guard & !goal, Depth::All, {}).term);
    }
    for (Depth depth : {Depth::NotShared, Depth::All}) {
      isWhole = depth == Depth::All || !hasSharedReads;
      if (!answer)
        askSimplified(depth);
      if (isWhole)
        break;
    }
    return answer.value_or(isOutOfSteps ? Answer::OutOfSteps
                                        : Answer::MayBeFalse);
  }

private:
  /// Asks whether the negation of the goal is possible, with 1/`share` of the
  /// steps that are left. It sets the answer if the query settles that.
  void ask(Encoding encoding, Reg negation, int64_t share,
           bool hasFacts = true) {
    if (negation.is(false))
      answer = Answer::Proved;
    if (answer)
      return;
    if (!solver.nonlinearFacts.empty() &&
        Ingredients(terms, negation).multipliesIndices)
      for (Reg fact : std::exchange(solver.nonlinearFacts, {}))
        solver.assume(terms.emit.truth(true), fact);
    Session::Query query{encoding,
                         hasFacts ? solver.expandedFacts() : RegSpan(),
                         negation, solver.steps / share, solver.preferences};
    if (isWhole && hasFacts && solver.replay)
      query.replay = solver.replay;
    Session::Result result = solver.session().check(query);
    isOutOfSteps |= result == Session::Result::OutOfSteps;
    if (result == Session::Result::Impossible)
      answer = Answer::Proved;
    else if (result == Session::Result::Possible && isWhole && hasFacts)
      answer = Answer::MayBeFalse;
  }

  void askOnNumbers(Reg negation) {
    bool hasIndices = Ingredients(terms, negation).hasIndices;
    if (hasIndices || !solver.areNumbersTooHard || negation.is(false))
      ask({Encoding::Numbers::All}, negation, 16);
    solver.areNumbersTooHard |= isOutOfSteps && !hasIndices;
  }

  /// Replaces each conjunct that the facts and the premise settle.
  Reg decide(Reg condition, Reg premise) {
    auto isImpossible = [&](Reg part) {
      return solver.session().check({{Encoding::Numbers::All},
                                     solver.expandedFacts(),
                                     premise & part,
                                     limits::maxStepsToDecide}) ==
             Session::Result::Impossible;
    };
    Reg rest = terms.emit.truth(true);
    for (Reg part : terms.conjunctsOf(condition)) {
      if (!decided.contains(part.id()) && decided.size() < limits::maxDecisions)
        decided[part.id()] = isImpossible(!part)  ? terms.emit.truth(true)
                             : isImpossible(part) ? terms.emit.truth(false)
                                                  : part;
      rest = rest & decided.lookup_or(part.id(), part);
    }
    return rest;
  }

  /// Whether two parts of the goal never differ. One pair that is too hard ends
  /// the search for more.
  bool neverDiffer(Reg differ) {
    if (differ.is(false) || solver.known.contains((!differ).id()))
      return true;
    Ingredients own(terms, differ);
    if (!mayMerge || own.multipliesIndices)
      return false;
    Session::Result result = solver.session().check(
        {{.hasExactFloats = own.hasFloats}, {}, differ, solver.steps / 2});
    mayMerge = result != Session::Result::OutOfSteps;
    if (result == Session::Result::Impossible)
      solver.known.insert((!differ).id());
    return result == Session::Result::Impossible;
  }

  /// With the conditions on indices settled and equal parts merged, the rest of
  /// the goal is mostly small, and about elements.
  void askSimplified(Depth depth) {
    Reg premise = solver.expand(guard, depth, {}).term;
    Reg expanded =
        solver
            .expand(goal, depth,
                    [&](Reg condition) { return decide(condition, premise); })
            .term;
    Reg broken = !mergeEqualParts(
        terms, expanded, [&](Reg differ) { return neverDiffer(differ); });
    Reg negation = premise & broken;
    askOnNumbers(negation);
    Regs all(solver.expandedFacts());
    all.push_back(negation);
    Ingredients whole(terms, all);
    bool hasContext = all.size() > 1 || !premise.is(true);
    for (bool hasExactFloats : {false, true}) {
      if (hasExactFloats && !whole.hasFloats)
        break;
      int64_t share = hasExactFloats || !whole.hasFloats ? 1 : 4;
      Encoding bits{.hasExactFloats = hasExactFloats};
      if (hasContext && !Ingredients(terms, broken).hasIndices)
        ask(bits, broken, 2 * share, /*hasFacts=*/false);
      if (hasContext && whole.hasIndices)
        ask({Encoding::Numbers::Of64Bits, hasExactFloats}, negation, 4 * share);
      // The circuits that multiply indices seldom lead to an answer.
      ask(bits, negation,
          hasContext && whole.multipliesIndices ? 8 * share : share);
    }
  }

  Solver &solver;
  Terms &terms;
  Reg guard;
  Reg goal;
  std::optional<Answer> answer;
  /// Whether the queries see all writes, so that a counterexample may be real.
  bool isWhole = false;
  bool isOutOfSteps = false;
  bool mayMerge = true;
  Terms::Replacements decided;
};

Solver::Answer Solver::prove(Reg guard, Reg goal) {
  return isObvious(guard, goal) ? Answer::Proved
                                : Strategy(*this, guard, goal).run();
}

} // namespace slicewise::execution
