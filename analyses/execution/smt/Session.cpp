#include "execution/smt/Session.h"
#include "execution/smt/Limits.h"

#include "llvm/ADT/ScopeExit.h"

namespace slicewise::execution {

Session::Session(Terms &terms, int64_t &stepsLeft, std::function<void()> pulse)
    : terms(terms), stepsLeft(stepsLeft), pulse(std::move(pulse)),
      shared(context, z3::solver::simple()),
      sharedEncoder(terms, context, {Encoding::Numbers::All}) {}

/// Z3's default strategies are not used, since some switch by the clock.
static z3::solver solverFor(z3::context &context, Encoding encoding) {
  auto tactic = [&](const char *name) { return z3::tactic(context, name); };
  z3::tactic simplify =
      tactic("simplify") & tactic("propagate-values") & tactic("solve-eqs");
  if (encoding.hasExactFloats)
    simplify = simplify & tactic("fpa2bv") & tactic("simplify");
  if (encoding.numbers != Encoding::Numbers::None)
    return (simplify & tactic("smt")).mk_solver();
  return (simplify & tactic("ackermannize_bv") &
          z3::cond(z3::probe(context, "is-qfbv"), tactic("qfbv"),
                   tactic("smt")))
      .mk_solver();
}

z3::check_result Session::run(z3::solver &solver, const Query &query) {
  pulse();
  int64_t weight = query.encoding.numbers == Encoding::Numbers::None
                       ? 1
                       : limits::weightOfStepOnNumbers;
  int64_t steps =
      std::min({query.steps, stepsLeft, limits::maxStepsOfQuery}) / weight;
  if (steps <= 0)
    return z3::unknown;
  z3::params limit(context);
  limit.set("rlimit", static_cast<unsigned>(steps));
  solver.set(limit);
  z3::check_result result = solver.check();
  z3::stats statistics = solver.statistics();
  uint64_t before = counted;
  for (unsigned entry = 0; entry < statistics.size(); ++entry)
    if (statistics.key(entry) == "rlimit count")
      counted = statistics.is_uint(entry)
                    ? statistics.uint_value(entry)
                    : static_cast<uint64_t>(statistics.double_value(entry));
  stepsLeft -= weight * static_cast<int64_t>(counted - before);
  return result;
}

/// Estimates the size of the circuits that grow with the square of their width.
/// Z3 does not count all the work of making them.
static int64_t gatesOf(Terms &terms, const Session::Query &query) {
  Regs roots(query.facts);
  roots.push_back(query.condition);
  int64_t gates = 0;
  for (Reg part : terms.partsOf(roots)) {
    const Instruction *definition = terms.definitionOf(part);
    if (!definition || definition->operands.empty())
      continue;
    int64_t width = terms.operandsOf(part)[0].type().width;
    if (width == 64 && query.encoding.numbers == Encoding::Numbers::Of64Bits)
      continue;
    using enum Opcode;
    Opcode opcode = definition->opcode;
    if (llvm::is_contained(
            {Mul, CountLeadingZeros, CountTrailingZeros, CountOnes}, opcode))
      gates += width * width;
    else if (llvm::is_contained({MulHighS, MulHighU, MulOverflowsS,
                                 MulOverflowsU, DivS, DivU, RemS, RemU},
                                opcode))
      gates += (width > 96 ? 16 : 4) * width * width;
  }
  return gates;
}

Session::Result Session::check(const Query &query) {
  if (stepsLeft <= 0)
    return Result::OutOfSteps;
  if (query.encoding.numbers != Encoding::Numbers::All &&
      gatesOf(terms, query) > limits::maxGatesOfQuery)
    return Result::OutOfSteps;
  bool isShared = query.encoding.numbers == Encoding::Numbers::All;
  Encoder own(terms, context, query.encoding);
  Encoder &encoder = isShared ? sharedEncoder : own;
  z3::solver solver = isShared ? shared : solverFor(context, query.encoding);
  for (Reg fact : query.facts.drop_front(
           isShared ? std::exchange(sharedFactCount, query.facts.size()) : 0))
    solver.add(encoder.encode(fact));
  z3::expr condition = encoder.encode(query.condition);
  z3::expr_vector preferences(context);
  for (Reg preference : query.replay ? query.preferences : RegSpan())
    preferences.push_back(encoder.encode(preference));
  solver.add(encoder.takeLemmas());
  solver.push();
  llvm::scope_exit forget([&] { solver.pop(); });
  solver.add(condition);
  z3::check_result result = run(solver, query);
  if (result != z3::sat)
    return result == z3::unsat ? Result::Impossible : Result::OutOfSteps;
  if (query.replay) {
    z3::model model = solver.get_model();
    for (const z3::expr &preference : preferences) {
      if (model.eval(preference, /*model_completion=*/true).is_true())
        break;
      solver.push();
      llvm::scope_exit forgetIt([&] { solver.pop(); });
      solver.add(preference);
      if (run(solver, query) == z3::sat) {
        model = solver.get_model();
        break;
      }
    }
    Regs roots(query.facts);
    roots.push_back(query.condition);
    std::vector<Reg> reads = terms.partsOf(roots);
    std::erase_if(reads, [&](Reg part) {
      const TermSymbol *symbol = terms.symbolOf(part);
      return !symbol || symbol->kind != TermSymbol::Kind::Read;
    });
    query.replay(
        {[&](Reg term) { return encoder.valueOf(term, model); }, reads});
  }
  return encoder.isApproximate() ? Result::PerhapsPossible : Result::Possible;
}

} // namespace slicewise::execution
