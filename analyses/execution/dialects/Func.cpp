// Calls, and assertions. The branches of cf are in translate/Blocks.cpp.

#include "execution/backends/Stepper.h"
#include "execution/dialects/Dialects.h"
#include "execution/runtime/SeededData.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;

namespace slicewise::execution {

static SmallVector<RegType> returnWordsOf(Operation *call) {
  SmallVector<RegType> words = callWordsOf(call->getResultTypes());
  words.push_back(RegType::tag());
  return words;
}

static void translate(func::CallOp op, Translator &in) {
  if (translateLibraryCall(op, in) || translateComplexCall(op, in))
    return;
  auto callee = dyn_cast_if_present<func::FuncOp>(
      in.program.lookUp(op, op.getCalleeAttr()));
  if (!callee || callee.isExternal() ||
      in.program.calls == Program::Calls::Opaque)
    return translateOpaque(op, in);
  if (callee.getFunctionType() != op.getCalleeType())
    return in.lack("of a function with another type");
  receiveFromCall(in,
                  in.emit.call(in.program.functionOf(callee),
                               passToCall(in, op.getOperands()),
                               returnWordsOf(op)),
                  op.getResults());
}

static void translate(func::ConstantOp op, Translator &in) {
  auto function = dyn_cast_if_present<func::FuncOp>(
      in.program.lookUp(op, op.getValueAttr()));
  if (!function || function.isExternal())
    return in.lack("of an external function");
  uint64_t number = hashOf(op.getValue());
  in.program.functionValues[number] = {&in.program.functionOf(function),
                                       function.getFunctionType()};
  in.define(op, in.emit.constant(RegType::index(), number));
}

static void translate(func::CallIndirectOp op, Translator &in) {
  Regs words{in.defined(op.getCallee(), "the callee")};
  words.append(passToCall(in, op.getCalleeOperands()));
  auto call = [op = op.getOperation(), type = op.getCallee().getType()](
                  Frame &frame, const uint64_t *operands, uint64_t *results) {
    const auto &functions = frame.machine.program.functionValues;
    auto callee = functions.find(operands[0]);
    if (callee == functions.end() || callee->second.second != type)
      fail(FaultKind::Unsupported, "the callee is not a function in this file");
    try {
      runCore(*callee->second.first, frame.machine, operands + 1, results);
    } catch (Fault &fault) {
      if (fault.op)
        fault.notes.push_back({op, "in this call"});
      throw;
    }
  };
  receiveFromCall(in,
                  in.emit.callRuntime({call, 100}, words, returnWordsOf(op)),
                  op.getResults());
}

static void translate(cf::AssertOp op, Translator &in) {
  in.emit.check(in.defined(op.getArg(), "the condition"), {},
                [text = op.getMsg()](Machine &, IndexSpan) {
                  fail(FaultKind::FailedAssertion,
                       "the assertion fails: " + text.str());
                });
}

void addFunctions(OpRegistry &registry) {
  registry.add<func::CallOp, func::ConstantOp, func::CallIndirectOp,
               cf::AssertOp>();
}

} // namespace slicewise::execution
