#include "execution/inputs/InputHints.h"
#include "execution/translate/Global.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace slicewise::execution {

/// Twice a larger tile would be too much to run.
static constexpr int64_t largestUsefulTile = 1 << 14;

static void addTile(int64_t size, InputHints &hints) {
  if (size <= largestUsefulTile)
    hints.largestTile = std::max(hints.largestTile, size);
}

static void addConstant(Attribute value, InputHints &hints) {
  constexpr int64_t mostElements = 16;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) {
    int64_t count = dense.isSplat() ? 1 : dense.size();
    for (int64_t index = 0; index < count && count <= mostElements; ++index)
      addConstant(dense.getValues<Attribute>()[index], hints);
  } else if (auto parts = dyn_cast<ArrayAttr>(value)) {
    for (Attribute part : parts)
      addConstant(part, hints);
  } else if (auto integer = dyn_cast<IntegerAttr>(value)) {
    if (std::optional<int64_t> whole = integer.getValue().trySExtValue())
      hints.numbers.insert(*whole);
  } else if (auto real = dyn_cast<FloatAttr>(value)) {
    // A number is written and read back in a replay, and must stay what it is.
    double number = real.getValueAsDouble();
    if (number == std::trunc(number) && std::abs(number) < 0x1p63)
      hints.numbers.insert(static_cast<int64_t>(number));
    else if (std::abs(number) < 0x1p63 ||
             (std::isfinite(number) && std::abs(number) > 0x1p63))
      hints.numbers.insert(number);
  }
}

static void addEndsOf(Element type, InputHints &hints) {
  if (type.isInteger() && type.width() > 1 && type.width() < 63) {
    hints.numbers.insert(int64_t{1} << (type.width() - 1));
    hints.numbers.insert(int64_t{1} << type.width());
  } else if (type.isFloat() && type.width() <= 32) {
    addConstant(
        FloatAttr::get(type.type(), APFloat::getLargest(type.semantics())),
        hints);
  }
}

static void addAffine(AffineExpr expression, InputHints &hints) {
  expression.walk([&](AffineExpr part) {
    if (auto constant = dyn_cast<AffineConstantExpr>(part)) {
      hints.numbers.insert(constant.getValue());
      addTile(std::max(constant.getValue(), -(constant.getValue() + 1)), hints);
    }
  });
}

static void addOp(Operation *op, const Program &program, InputHints &hints) {
  if (Attribute value; matchPattern(op, m_Constant(&value))) {
    addConstant(value, hints);
    if (auto size = dyn_cast<IntegerAttr>(value);
        size && size.getType().isIndex())
      addTile(size.getInt(), hints);
    return;
  }
  if (isa<CastOpInterface, LLVM::TruncOp, LLVM::FPTruncOp, LLVM::FPToSIOp,
          LLVM::FPToUIOp>(op) &&
      op->getNumResults() == 1 &&
      op->getName().getDialectNamespace() != "memref")
    addEndsOf(Element(op->getResult(0).getType()), hints);
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    for (OpFoldResult step :
         loop.getLoopSteps().value_or(SmallVector<OpFoldResult>()))
      addTile(getConstantIntValue(step).value_or(0), hints);
  for (Type type : op->getResultTypes())
    if (auto vector = dyn_cast<VectorType>(type))
      for (int64_t size : vector.getShape())
        addTile(size, hints);
  for (NamedAttribute named : op->getAttrDictionary()) {
    Attribute value = named.getValue();
    if (auto map = dyn_cast<AffineMapAttr>(value))
      for (AffineExpr result : map.getValue().getResults())
        addAffine(result, hints);
    else if (auto set = dyn_cast<IntegerSetAttr>(value))
      for (AffineExpr constraint : set.getValue().getConstraints())
        addAffine(constraint, hints);
    else if (isa<cf::SwitchOp, LLVM::SwitchOp>(op))
      addConstant(value, hints);
    else if (auto array = dyn_cast<DenseI64ArrayAttr>(value))
      for (int64_t size : array.asArrayRef()) {
        addTile(size, hints);
        if (isa<scf::IndexSwitchOp>(op))
          hints.numbers.insert(size);
      }
  }
  SymbolRefAttr symbol;
  if (auto get = dyn_cast<memref::GetGlobalOp>(op))
    symbol = get.getNameAttr();
  else if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    symbol = address.getGlobalNameAttr();
  if (std::optional<Global> global =
          Global::of(symbol ? program.lookUp(op, symbol) : nullptr))
    hints.writesGlobal |= !global->isConstant && !global->isInWorkgroupMemory;
}

static bool takesAsSize(OpOperand &use) {
  Operation *user = use.getOwner();
  StringRef dialect = user->getName().getDialectNamespace();
  if (auto loop = dyn_cast<LoopLikeOpInterface>(user))
    return !llvm::is_contained(loop.getInits(), use.get()) ||
           llvm::count(user->getOperands(), use.get()) > 1;
  if (isa<LLVM::GEPOp, LLVM::AllocaOp>(user))
    return use.get().getType().isInteger();
  return getElementTypeOrSelf(use.get()).isIndex() &&
         !llvm::is_contained({"arith", "builtin", "index", "math"}, dialect) &&
         !user->hasTrait<OpTrait::IsTerminator>() &&
         !isa<scf::IndexSwitchOp>(user) &&
         (!isa<memref::StoreOp, affine::AffineStoreOp, tensor::InsertOp>(
              user) ||
          use.getOperandNumber() != 0);
}

/// The values that a size, an index or a bound is computed from.
static llvm::SetVector<Value> sourcesOfSizes(FunctionOpInterface function) {
  llvm::SetVector<Value> sources;
  function.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (takesAsSize(use))
        sources.insert(use.get());
  });
  for (size_t next = 0; next < sources.size(); ++next)
    if (Operation *op = sources[next].getDefiningOp();
        op && !isa<arith::CmpIOp, index::CmpOp, LLVM::ICmpOp>(op))
      for (Value operand : op->getOperands())
        if (operand.getType().isIntOrIndex())
          sources.insert(operand);
  return sources;
}

void InputHints::add(const Program &program) {
  // Otherwise each function of a long chain of calls would read the whole rest.
  constexpr size_t mostFunctions = 32;
  for (FunctionOpInterface function :
       ArrayRef(program.functions).take_front(mostFunctions))
    function.walk([&](Operation *op) { addOp(op, program, *this); });
  FunctionOpInterface entry = program.functions.front();
  bool hasCaller = program.entryOp() != program.sourceOp();
  // A caller's parameters cannot be told apart by their uses.
  bool areAllSizes =
      hasCaller &&
      llvm::any_of(sourcesOfSizes(program.sourceOp()), [&](Value source) {
        return llvm::is_contained(program.sourceOp().getArguments(), source);
      });
  llvm::SetVector<Value> sources;
  if (!hasCaller)
    sources = sourcesOfSizes(entry);
  for (BlockArgument parameter : entry.getArguments())
    if (sources.contains(parameter) ||
        (areAllSizes && Element(parameter.getType()).width() == 64) ||
        (program.narrowsIndex && parameter.getType().isIndex()))
      sizeParameters.insert(parameter.getArgNumber());
}

} // namespace slicewise::execution
