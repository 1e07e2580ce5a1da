#include "fixes/rewrite/Refutation.h"
#include "execution/smt/Limits.h"

using namespace mlir;

namespace slicewise::fixes {

using namespace execution;
using namespace parse;
using namespace proof;

/// Clones the function that has a fragment into one that takes the fragment's
/// inputs, and returns its outputs.
static OwningOpRef<func::FuncOp> asFunction(const Fragment &fragment) {
  IRMapping clones;
  OwningOpRef<func::FuncOp> function =
      cast<func::FuncOp>(fragment.function->clone(clones));
  Block &body = function->front();
  // In an edited window, the inputs are the results of placeholder ops.
  llvm::SmallSetVector<Operation *, 4> placeholders;
  for (Value input : fragment.inputs) {
    Value clone = clones.lookup(input);
    if (!clone.getDefiningOp())
      continue;
    placeholders.insert(clone.getDefiningOp());
    clone.replaceAllUsesWith(body.addArgument(clone.getType(), clone.getLoc()));
  }
  for (Operation *placeholder : placeholders)
    placeholder->erase();
  SmallVector<Value> outputs = body.back().getOperands();
  function->walk([](Operation *op) {
    if (op->getName().getStringRef() == outputsOpName)
      op->erase();
  });
  auto builder = OpBuilder::atBlockEnd(&body);
  func::ReturnOp::create(builder, function->getLoc(), outputs);
  function->setType(builder.getFunctionType(body.getArgumentTypes(),
                                            ValueRange(outputs).getTypes()));
  return function;
}

RunComparison runBoth(const Window &before, const Window &after,
                      const SourceMap &map) {
  // Generated inputs would not satisfy the known extents, so a difference would
  // prove nothing.
  if (!before.fragment().knownExtents.empty())
    return {};
  OwningOpRef<func::FuncOp> earlier = asFunction(before.fragment());
  OwningOpRef<func::FuncOp> later = asFunction(after.fragment());
  auto nameOf = [&](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && isa<func::FuncOp>(argument.getOwner()->getParentOp())
               ? map.nameOf(before.inputs()[argument.getArgNumber()])
               : "";
  };
  Program first(*earlier, {nameOf}, Backend::Stepped);
  Program second(*later, {nameOf}, Backend::Stepped);
  RunComparison comparison = compareByRunning(
      {first, second}, {}, {.steps = stepsPerSecond / 400, .attempts = 48},
      InputRange::Plain);
  if (comparison.agreement != Agreement::Differs)
    return {comparison.agreement, {}, comparison.inputCount};

  std::vector<std::string> choices;
  for (auto [input, argument] :
       llvm::zip(before.inputs(), comparison.input.arguments)) {
    auto toFill = dyn_cast<TypeAttr>(argument);
    if (!toFill)
      choices.push_back(
          map.nameOf(input) + " = " +
          StringRef(spellArgument(argument)).split(" :").first.str());
    else if (auto type = dyn_cast<ShapedType>(input.getType());
             type && !type.hasStaticShape())
      choices.push_back(
          map.nameOf(input) + " of " +
          spellShape(cast<ShapedType>(toFill.getValue()).getShape()));
  }
  return {Agreement::Differs,
          "in a run" +
              (choices.empty() ? "" : " with " + llvm::join(choices, ", ")) +
              ", " + comparison.message};
}

RunComparison proveBySolver(const Window &before, const Fragment &after,
                            std::function<void(bool)> aroundProof) {
  // The loop around a parallel insert has one iteration, which would hide that
  // a rewrite makes the real iterations overlap.
  if (!before.function().getOps<scf::ForallOp>().empty())
    return {};
  OwningOpRef<func::FuncOp> earlier = asFunction(before.fragment());
  OwningOpRef<func::FuncOp> later = asFunction(after);
  Program first(*earlier, {}, Backend::Stepped);
  Program second(*later, {}, Backend::Stepped);
  // One input is enough to show that the proof is not about code that always
  // has a fault.
  return compareByRunning({first, second, {FloatRule::Kind::Exact}}, {},
                          {.steps = stepsPerSecond / 400,
                           .attempts = 48,
                           .searchDivisor = INT32_MAX,
                           .solverSteps = limits::maxSolverStepsForFix,
                           .isOfFragment = true,
                           .aroundProof = std::move(aroundProof)},
                          InputRange::Plain);
}

} // namespace slicewise::fixes
