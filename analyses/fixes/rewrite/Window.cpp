#include "fixes/rewrite/Window.h"

#include "parse/FirstError.h"
#include "support/Limits.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace slicewise::fixes {

using namespace parse;
using namespace proof;

SmallVector<Operation *> Scope::members() const {
  SmallVector<Operation *> all = producers;
  all.push_back(root);
  all.append(users);
  return all;
}

static Operation *holdOutputs(OpBuilder &builder, ValueRange values) {
  OperationState state(builder.getUnknownLoc(), outputsOpName);
  state.addOperands(values);
  return builder.create(state);
}

/// Fills the storage just past the op's operands with `canary`. Some of MLIR's
/// folds read past the operands, with a result that would depend on the heap.
/// With the canary, such a read shows up as a use that whyInvalid detects.
static void padOperandsWithCanary(Operation *op, Value canary) {
  unsigned count = op->getNumOperands();
  if (count == 0)
    return;
  op->insertOperands(count,
                     SmallVector<Value>(limits::canaryOperandSlots, canary));
  op->eraseOperands(count, limits::canaryOperandSlots);
}

void Window::collectInterface(const Scope &scope) {
  llvm::SetVector<Value> free;
  for (Operation *member : scope.members()) {
    member->walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (Value operand : op->getOperands()) {
        Operation *owner = operand.getDefiningOp();
        if (!contents.contains(owner ? owner
                                     : operand.getParentBlock()->getParentOp()))
          free.insert(operand);
      }
      contents.insert(op);
    });
  }
  originalInputs.assign(free.begin(), free.end());
  for (Operation *producer : scope.producers)
    for (Value result : producer->getResults())
      if (llvm::any_of(result.getUsers(), [&](Operation *user) {
            return !contents.contains(user);
          }))
        originalOutputs.push_back(result);
  llvm::append_range(originalOutputs, scope.root->getResults());
}

Window::Window(const Scope &scope) {
  collectInterface(scope);
  MLIRContext *context = scope.root->getContext();
  context->loadDialect<func::FuncDialect, scf::SCFDialect>();
  OpBuilder builder(context);
  Location nowhere = builder.getUnknownLoc();
  holder = func::FuncOp::create(
      nowhere, "window",
      builder.getFunctionType(ValueRange(originalInputs).getTypes(), {}));
  body = holder->addEntryBlock();
  mapping.map(originalInputs, body->getArguments());
  builder.setInsertionPointToEnd(body);

  canary = canaryBlock.addArgument(builder.getIndexType(), nowhere);
  Operation *parallelInsert = nullptr;
  for (Operation *member : scope.members())
    if (!parallelInsert && isa<tensor::ParallelInsertSliceOp>(member))
      parallelInsert = member;
  scf::ForallOp loop;
  if (parallelInsert) {
    Value shared = parallelInsert->getOperand(1);
    loop = scf::ForallOp::create(
        builder, nowhere, ArrayRef<OpFoldResult>(builder.getIndexAttr(1)),
        mapping.lookupOrDefault(shared), std::nullopt);
    holdOutputs(builder, loop.getResults());
    mapping.map(shared, loop.getRegionIterArgs().front());
    body = loop.getBody();
    builder.setInsertionPointToStart(body);
  }

  for (Operation *member : scope.members()) {
    OpBuilder::InsertionGuard guard(builder);
    if (member == parallelInsert)
      builder.setInsertionPointToEnd(loop.getTerminator().getBody());
    // The location records the original op, because a pattern passes an op's
    // location on to its replacement.
    Operation *clone = builder.clone(*member, mapping);
    clone->setLoc(OpaqueLoc::get<Operation *>(member, context));
    padOperandsWithCanary(clone, canary);
  }
  outputsOp = holdOutputs(
      builder, llvm::map_to_vector(originalOutputs, [&](Value value) {
        return cloneOf(value);
      }));
  for (auto [size, shaped, dim] : scope.knownExtents)
    knownExtents.push_back({cloneOf(size), cloneOf(shaped), dim});
  for (auto [original, clone] : mapping.getOperationMap())
    originalOps[clone] = original;
  for (auto [original, clone] : mapping.getValueMap())
    originalValues[clone] = original;
}

SmallVector<Operation *> Window::statements() const {
  SmallVector<Operation *> ops;
  for (Operation &op : *body) {
    if (auto terminator = dyn_cast<scf::InParallelOp>(op))
      llvm::append_range(ops,
                         llvm::make_pointer_range(terminator.getYieldingOps()));
    else if (&op != outputsOp)
      ops.push_back(&op);
  }
  return ops;
}

Fragment Window::fragment() const {
  Fragment fragment{
      llvm::map_to_vector(originalInputs,
                          [&](Value value) { return cloneOf(value); }),
      outputsOp->getOperands(), knownExtents};
  fragment.function = function();
  llvm::append_range(fragment.outputs, body->getParentOp()->getResults());
  llvm::copy_if(statements(), std::back_inserter(fragment.effects), hasEffects);
  return fragment;
}

std::string Window::whyInvalid() const {
  if (!canary.use_empty())
    return "it reads past the end of an op's operands, and so may crash";
  // The verifier accepts this, but the parser does not.
  if (function()
          .walk([](Operation *op) {
            DenseElementsAttr data;
            return matchPattern(op, m_Constant(&data)) &&
                           !data.getType().hasStaticShape()
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted())
    return "a constant has no static shape";
  FirstError error(*function().getContext());
  if (succeeded(verify(function())))
    return {};
  return error.message.empty() ? "it does not verify" : error.message;
}

SmallVector<OpOperand *> Window::outsideUses(Value value) const {
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : value.getUses())
    if (!contents.contains(use.getOwner()))
      uses.push_back(&use);
  return uses;
}

Operation *Window::cloneOf(Operation *original) const {
  Operation *clone = mapping.lookupOrNull(original);
  return originalOf(clone) == original ? clone : nullptr;
}

void Window::notifyOperationErased(Operation *op) {
  // A new op may be given the same address.
  originalOps.erase(op);
  for (Value result : op->getResults())
    originalValues.erase(result);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        originalValues.erase(argument);
}

} // namespace slicewise::fixes
