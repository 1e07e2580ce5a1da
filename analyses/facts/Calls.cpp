#include "facts/Calls.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace slicewise {

ProofGoal Call::accuse(const Need &need) const {
  return {
      op, op->getOperands(), {need.sizes.begin(), need.sizes.end()}, need.fault,
      {}, need.path};
}

Calls::Calls(Model &model, const SourceMap &map,
             ArrayRef<CalleeSummary> summaries)
    : model(model), map(map) {
  for (const CalleeSummary &summary : summaries)
    callees.try_emplace(summary.header.end, Callee{&summary, {}});
}

const Call *Calls::at(Operation *op) {
  if (callees.empty() || !isa_and_nonnull<func::CallOp>(op))
    return nullptr;
  auto [entry, isNew] = calls.try_emplace(op);
  std::optional<Call> &call = entry->second;
  if (isNew && model.isReadable(op))
    call = instantiate(op);
  return call ? &*call : nullptr;
}

static Linear valueOf(const Summary::Input &input, Value operand,
                      Model &model) {
  if (input.kind == Summary::Input::Kind::Extent)
    return model.extentOf(operand, input.dim).size;
  return input.kind == Summary::Input::Kind::Flag
             ? model.variables.select(model.conditionOf(operand), 1, 0)
             : model.indexOf(operand);
}

std::optional<Call> Calls::instantiate(Operation *op) {
  auto site = cast<func::CallOp>(op);
  auto function =
      symbols.lookupNearestSymbolFrom<func::FuncOp>(op, site.getCalleeAttr());
  if (!function || function.getFunctionType() != site.getCalleeType())
    return std::nullopt;
  size_t name = map.nameSpan(function).begin;
  auto found = callees.upper_bound(name);
  if (found == callees.end() || !found->second.given->header.contains(name))
    return std::nullopt;
  auto &[given, decoded] = found->second;
  const Summary &summary =
      decoded ? *decoded : decoded.emplace(Summary::decode(given->encoded));

  Variables ofCallee(summary.variables);
  Substitution substitute(ofCallee, model.variables);
  for (const Summary::Input &input : summary.inputs)
    substitute.set(input.variable,
                   valueOf(input, op->getOperand(input.argument), model));
  Call call{op,
            "@" + site.getCallee().str(),
            given->header,
            &summary,
            {},
            summary.effects};
  for (Summary::Effect &effect : call.effects)
    effect.when = substitute(effect.when);
  for (const Need &need : summary.needs)
    for (Guard &guard :
         call.needs.emplace_back(need.mapped(substitute)).path.conditions)
      guard.cause = op;
  return call;
}

} // namespace slicewise
