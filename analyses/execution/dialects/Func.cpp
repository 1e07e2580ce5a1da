// Calls, and assertions. The branches of cf are in translate/Blocks.cpp.

#include "execution/backends/Stepper.h"
#include "execution/dialects/Dialects.h"
#include "execution/runtime/SeededData.h"
#include "execution/translate/Conventions.h"
#include "execution/translate/Signatures.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static SmallVector<RegType> returnWordsOf(TypeRange results) {
  SmallVector<RegType> words = callWordsOf(results);
  words.push_back(RegType::tag());
  return words;
}

static FunctionType functionTypeOf(FunctionOpInterface function) {
  return FunctionType::get(function.getContext(), function.getArgumentTypes(),
                           function.getResultTypes());
}

/// Gives null unless calling the function takes more than running its body.
static const char *whyUncallable(FunctionOpInterface function) {
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*function);
      lowered && lowered.isVarArg())
    return "of a variadic function";
  for (unsigned number = 0; number < function.getNumArguments(); ++number)
    if (function.getArgAttr(number, LLVM::LLVMDialect::getByValAttrName()))
      return "with a byval parameter";
  return nullptr;
}

static void callWithOtherTypes(Operation *op, FunctionOpInterface callee,
                               Translator &in) {
  std::optional<Convention> convention = Convention::match(
      FunctionType::get(op->getContext(), op->getOperandTypes(),
                        op->getResultTypes()),
      callee, in.program);
  if (!convention) {
    llvm::Expected<FunctionType> own = inferSignature(callee, in.program);
    return in.lack(own ? "of a function with another type"
                       : "with " + llvm::toString(own.takeError()));
  }
  auto call = [&](ArrayRef<Field> arguments) {
    Fields results;
    if (isKernel(callee)) {
      launchWithKnownSizes(callee, arguments, in);
      return results;
    }
    ArrayRef<Type> types = callee.getResultTypes();
    Regs words = in.emit.call(in.program.functionOf(callee, in.isInKernel),
                              passToCall(in, arguments), returnWordsOf(types));
    for (auto [type, view] :
         llvm::zip(fieldTypesOf(types), receiveViewsFromCall(in, words, types)))
      results.push_back(in.fieldOf(type, view));
    return results;
  };
  in.defineFields(
      op->getResults(),
      callThrough(in, *convention, in.fields(op->getOperands()), call));
}

static void translateIndirectCall(Operation *op, Translator &in) {
  ValueRange arguments = op->getOperands().drop_front();
  Regs words{in.defined(op->getOperand(0), "the callee")};
  words.append(passToCall(in, arguments));
  auto call = [op,
               type = FunctionType::get(op->getContext(), arguments.getTypes(),
                                        op->getResultTypes())](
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
  if (in.isInKernel)
    return in.lack("that is indirect, in a kernel");
  receiveFromCall(in,
                  in.emit.callRuntime({call, 100}, words,
                                      returnWordsOf(op->getResultTypes())),
                  op->getResults());
}

static void translateExternalCall(Operation *op, Translator &in) {
  const OpRegistry &registry = OpRegistry::get();
  if (registry.scalarRuleOf(op))
    translateElementwise(op, in);
  else if (OpRegistry::Translation known = registry.functionOf(op))
    known(op, in);
  else if (!translatePrintCall(op, in) && !translateComplexCall(op, in))
    translateOpaque(op, in);
}

void translateCall(Operation *op, Translator &in) {
  if (auto lowered = dyn_cast<LLVM::CallOp>(op);
      lowered && !lowered.getOpBundleOperands().empty())
    return in.lack("with operand bundles");
  if (calleeNameOf(op).empty())
    return translateIndirectCall(op, in);
  FunctionOpInterface callee = in.program.calleeOf(op);
  if (!callee || callee.isExternal())
    return translateExternalCall(op, in);
  if (in.program.calls == Program::Calls::Opaque &&
      callee != in.program.originalOf(op))
    return translateOpaque(op, in);
  if (const char *why = whyUncallable(callee))
    return in.lack(why);
  if (isKernel(callee) ||
      !llvm::equal(op->getOperandTypes(), callee.getArgumentTypes()) ||
      !llvm::equal(op->getResultTypes(), callee.getResultTypes()))
    return callWithOtherTypes(op, callee, in);
  receiveFromCall(in,
                  in.emit.call(in.program.functionOf(callee, in.isInKernel),
                               passToCall(in, op->getOperands()),
                               returnWordsOf(op->getResultTypes())),
                  op->getResults());
}

Reg functionValueOf(Operation *symbol, Translator &in) {
  auto function = dyn_cast_if_present<FunctionOpInterface>(symbol);
  if (!function || function.isExternal() || whyUncallable(function) ||
      in.program.isForProof)
    return {};
  uint64_t number = hashOf(function.getName());
  in.program.functionValues[number] = {
      &in.program.functionOf(function, /*isInKernel=*/false),
      functionTypeOf(function)};
  return in.emit.constant(RegType::index(), number);
}

static void translate(func::ConstantOp op, Translator &in) {
  Reg number = functionValueOf(in.program.lookUp(op, op.getValueAttr()), in);
  if (number.isNull())
    return in.lack(in.program.isForProof ? "" : "of an external function");
  in.define(op, number);
}

static void translate(cf::AssertOp op, Translator &in) {
  in.emit.check(in.defined(op.getArg(), "the condition"), {},
                [text = op.getMsg()](Machine &, IndexSpan) {
                  fail(FaultKind::FailedAssertion,
                       "the assertion fails: " + text.str());
                });
}

void addFunctions(OpRegistry &registry) {
  registry.add<func::ConstantOp, cf::AssertOp>();
  registry.add<func::CallOp, func::CallIndirectOp, LLVM::CallOp>(translateCall);
}

} // namespace slicewise::execution
