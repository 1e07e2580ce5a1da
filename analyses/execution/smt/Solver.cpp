#include "execution/smt/Solver.h"

#include "execution/smt/Limits.h"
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

bool Solver::hasUsedContradiction() {
  return lazySession && session().check({{Encoding::Numbers::All},
                                         expandedFacts(),
                                         terms.emit.truth(true),
                                         limits::maxStepsToDecide}) ==
                            Session::Result::Impossible;
}

Session &Solver::session() {
  if (!lazySession)
    lazySession = std::make_unique<Session>(terms, steps, pulse);
  return *lazySession;
}

} // namespace slicewise::execution
