#include "execution/symbolic/Proof.h"

#include "execution/runtime/Layout.h"
#include "execution/smt/Limits.h"
#include "execution/symbolic/Arguments.h"
#include "execution/symbolic/Outputs.h"

#include <z3++.h>

using namespace mlir;

namespace slicewise::execution {

namespace {

/// One attempt at a proof, with one limit on the unrolling of loops.
class ProofAttempt {
public:
  ProofAttempt(const Program &before, const Program &after,
               const ProofOptions &options, int64_t solverSteps,
               uint64_t maxUnrolling)
      : before(before), after(after), options(options), allowed(solverSteps),
        machine{before, Memory(before.sites), Transcript({})},
        solver(terms, contents, stepsLeft, options.pulse),
        context{terms,
                contents,
                solver,
                frame,
                ignoresRows(before) || ignoresRows(after),
                maxUnrolling} {}

  /// Gives what the proof assumes, or throws NotProved.
  std::vector<std::string> run() {
    Arguments arguments(context, before, after, options);
    if (options.replay)
      solver.replay = [&](const Counterexample &example) {
        if (auto values = arguments.valuesIn(example))
          options.replay(*values);
      };
    Executor earlier(context, nullptr);
    Outputs old(earlier, context, before,
                earlier.call(before.entry(), arguments.passTo(earlier, before)),
                after, nullptr);
    earlier.finish();
    contents.beginSecondVersion();
    // Most of the steps are left for the attempt that unrolls.
    if (mayUnrollMore()) {
      allowed -= stepsLeft - stepsLeft / 4;
      stepsLeft /= 4;
    }
    Executor later(context, &earlier);
    Outputs now(later, context, after,
                later.call(after.entry(), arguments.passTo(later, after)),
                before, &old);
    bool mayOverlap = arguments.buffers.size() > 1 ||
                      arguments.hasDynamicLayout || earlier.hasGivenBuffers;
    if (options.isFragment && mayOverlap &&
        (earlier.hasWritten || later.hasWritten))
      throw NotProved{"it writes a buffer that may overlap another"};
    try {
      now.requireRefinementOf(old, arguments.buffers, options.isFragment);
      later.finish();
    } catch (const NotProved &) {
      if (options.replay)
        now.searchForLargeDifference();
      throw;
    }
    // A run has ended without a fault, so this would be a bug in slicewise.
    if (solver.hasUsedContradiction())
      throw NotProved{
          "the solver finds no input on which the version before is defined"};

    std::vector<std::string> assumptions;
    if (before.entryOp().getNumArguments() > 0)
      assumptions.emplace_back("no argument is poison or unwritten");
    if (mayOverlap)
      assumptions.emplace_back("no two elements of its buffers share memory");
    if (usesIndex(before) || usesIndex(after))
      assumptions.emplace_back("index has 64 bits");
    if (!before.opaqueOps.empty() && earlier.hasUnknownCalls)
      assumptions.emplace_back(
          "external functions and foreign ops give the same defined results "
          "when they are given the same");
    if (before.tosaCount + after.tosaCount > 0)
      assumptions.emplace_back("MLIR lowers TOSA correctly");
    return assumptions;
  }

  bool mayUnrollMore() const {
    return context.hasShortLoops &&
           context.maxUnrolling < limits::maxProofUnrolling;
  }
  int64_t spent() const { return allowed - stepsLeft; }

private:
  static bool hasOp(const Program &program,
                    function_ref<bool(Operation *)> isIt) {
    return llvm::any_of(program.functions, [&](Operation *function) {
      return function
          ->walk([&](Operation *op) {
            return isIt(op) ? WalkResult::interrupt() : WalkResult::advance();
          })
          .wasInterrupted();
    });
  }
  static bool usesIndex(const Program &program) {
    return hasOp(program, [](Operation *op) {
      return llvm::any_of(op->getOperandTypes(), [](Type type) {
        return scalarTypeOf(type).isIndex();
      });
    });
  }
  static bool ignoresRows(const Program &program) {
    return hasOp(
        program,
        llvm::IsaPred<memref::CollapseShapeOp, memref::ReinterpretCastOp>);
  }

  const Program &before;
  const Program &after;
  const ProofOptions &options;
  int64_t allowed;
  int64_t stepsLeft = allowed;
  Machine machine;
  Frame frame{machine};
  Terms terms{limits::maxProofSteps};
  Contents contents{terms};
  Solver solver;
  ProofContext context;
};

} // namespace

ProofStatus proveRefinement(const Program &before, const Program &after,
                            const ProofOptions &options, int64_t &solverSteps) {
  Program earlier(before, ForProof());
  Program later(after, ForProof());
  for (const Program *program : {&earlier, &later})
    if (!program->lacks.empty())
      return {.reason = "a proof cannot follow " + program->lacks[0].message};
  if (earlier.tosaCount > later.tosaCount && later.tosaCount == 0)
    return {.reason = "the version before is known only through MLIR's own "
                      "lowering of TOSA"};
  ProofStatus result;
  // Loops that both versions have are cheaper to pair than to unroll.
  for (uint64_t maxUnrolling : {uint64_t{1}, limits::maxProofUnrolling}) {
    ProofAttempt attempt(earlier, later, options, solverSteps, maxUnrolling);
    try {
      result.assumptions = attempt.run();
      result.isProved = true;
      result.reason.clear();
    } catch (NotProved &failure) {
      result.reason = std::move(failure.reason);
    } catch (const z3::exception &error) {
      result.reason = "the solver failed: " + std::string(error.msg());
    }
    solverSteps -= attempt.spent();
    if (result.isProved || !attempt.mayUnrollMore())
      break;
  }
  return result;
}

} // namespace slicewise::execution
