#include "rules/support/CallFaults.h"

#include "proof/control/Gpu.h"
#include "rules/support/Wording.h"

using namespace mlir;

namespace slicewise::rules {

using namespace proof;

Note noteInCallee(const Call &call, size_t site, std::string message) {
  return {std::move(message), call.header, site};
}

std::string subjectOf(Operation *op, const Facts &facts) {
  const Call *call = facts.calls.at(op);
  return call ? "the call of " + call->callee
              : op->getName().stripDialect().str();
}

void checkCall(Operation *op, const Facts &facts, Sink &sink) {
  Model &model = facts.model;
  if (model.isAbridged && (isa<func::CallOp>(op) || isKernelLaunch(op)))
    model.lackingContext.insert(op);
  const Call *call = facts.wantsProofs() ? facts.calls.at(op) : nullptr;
  if (!call || sink.hasFault(op))
    return;
  for (const CalleeFault &calleeFault : call->calleeFaults) {
    if (calleeFault.rule != sink.rule())
      continue;
    model.variables.budget.earnShare();
    Proof proof = prove(call->makeGoal(calleeFault), model);
    if (proof.verdict != Verdict::Outside)
      continue;
    Witness witness = describeWitness(op, proof, calleeFault.numbers(), facts,
                                      calleeFault.path.loops);
    std::string fault;
    if (calleeFault.overrun)
      fault = describeOverrun(*calleeFault.overrun, proof, /*namesBase=*/true,
                              model.variables);
    if (calleeFault.mismatch)
      fault = describeMismatch(*calleeFault.mismatch, proof, model.variables);
    Report &report =
        sink.report(op, calleeFault.severity, facts.map.nameSpan(op),
                    "with these arguments, " + calleeFault.subject + " " +
                        fault + witness.clause);
    report.finding.notes = std::move(witness.notes);
    report.finding.notes.push_back(noteInCallee(
        *call, calleeFault.site, call->callee + " goes wrong here"));
    return;
  }
}

} // namespace slicewise::rules
