#include "proof/calls/Calls.h"

#include "proof/control/Gpu.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace slicewise::proof {

using namespace parse;

ProofGoal Call::makeGoal(const CalleeFault &calleeFault) const {
  return {op,
          op->getOperands(),
          {calleeFault.sizes.begin(), calleeFault.sizes.end()},
          calleeFault.fault,
          {},
          calleeFault.path};
}

Calls::Calls(Model &model, const SourceMap &map,
             ArrayRef<CalleeSummary> summaries)
    : model(model), map(map) {
  for (const CalleeSummary &summary : summaries)
    callees.try_emplace(summary.header.end, Callee{&summary, {}});
  model.exits.surelyReturns = [this](Operation *op) {
    const Callee *callee = calleeOf(op);
    return callee && callee->summary->surelyReturns;
  };
}

const Call *Calls::at(Operation *op) {
  if (callees.empty() || !op || !(isa<func::CallOp>(op) || isKernelLaunch(op)))
    return nullptr;
  auto [entry, isNew] = calls.try_emplace(op);
  std::optional<Call> &call = entry->second;
  if (auto site = dyn_cast<func::CallOp>(op); site && isNew)
    if (const Callee *callee = calleeOf(op))
      call = instantiate(op, site.getCalleeAttr(), op->getOperands(),
                         *callee->summary);
  return call ? &*call : nullptr;
}

void Calls::addLaunch(Operation *op, std::shared_ptr<const Summary> summary) {
  KernelLaunch launch = *KernelLaunch::of(op);
  SmallVector<Value> arguments(launch.arguments);
  arguments.append(launch.sizes);
  calls[op] = instantiate(op, launch.kernel, arguments,
                          *ofLaunches.emplace_back(std::move(summary)));
}

static Linear valueOf(const Summary::Input &input, Value operand,
                      Model &model) {
  if (input.kind == Summary::Input::Kind::Extent)
    return model.extentOf(operand, input.dim).size;
  return input.kind == Summary::Input::Kind::Flag
             ? model.variables.select(model.conditionOf(operand), 1, 0)
             : model.indexOf(operand);
}

const Calls::Callee *Calls::calleeOf(Operation *op) {
  if (callees.empty() || !model.isReadable(op))
    return nullptr;
  FunctionOpInterface function;
  Type type;
  if (auto site = dyn_cast<func::CallOp>(op)) {
    function = dyn_cast_or_null<FunctionOpInterface>(
        symbols.lookupNearestSymbolFrom<func::FuncOp>(op, site.getCalleeAttr())
            .getOperation());
    type = site.getCalleeType();
  } else if (std::optional<KernelLaunch> launch = KernelLaunch::of(op)) {
    function = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
        op, launch->kernel);
    type =
        FunctionType::get(op->getContext(), launch->arguments.getTypes(), {});
  }
  if (!function || function.getFunctionType() != type)
    return nullptr;
  size_t name = map.nameSpan(function).begin;
  auto found = callees.upper_bound(name);
  if (found == callees.end() || !found->second.given->header.contains(name))
    return nullptr;
  Callee &callee = found->second;
  if (!callee.summary)
    callee.summary = Summary::decode(callee.given->encoded);
  return &callee;
}

Call Calls::instantiate(Operation *op, SymbolRefAttr name, ValueRange arguments,
                        const Summary &summary) {
  Variables ofCallee(summary.variables);
  Substitution substitute(ofCallee, model.variables);
  for (const Summary::Input &input : summary.inputs)
    substitute.set(input.variable,
                   valueOf(input, arguments[input.argument], model));
  Call call{op,
            "@" + name.getLeafReference().str(),
            calleeOf(op)->given->header,
            &summary,
            {},
            summary.effects};
  for (Summary::Effect &effect : call.effects)
    effect.when = substitute(effect.when);
  for (const CalleeFault &calleeFault : summary.calleeFaults)
    for (Guard &guard :
         call.calleeFaults.emplace_back(calleeFault.mapped(substitute))
             .path.conditions)
      guard.cause = op;
  return call;
}

} // namespace slicewise::proof
