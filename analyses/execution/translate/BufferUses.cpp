#include "execution/translate/BufferUses.h"

#include "execution/translate/LoweredTypes.h"
#include "execution/translate/OpRegistry.h"
#include "support/Limits.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static bool onlyReads(OpOperand &use) {
  Operation *user = use.getOwner();
  auto effects = dyn_cast<MemoryEffectOpInterface>(user);
  if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(user))
    return !toTensor.getWritable();
  if (!effects || OpRegistry::get().isForeign(user) ||
      user->hasTrait<OpTrait::IsTerminator>() ||
      (user->getNumRegions() > 0 && !isa<linalg::LinalgOp>(user)))
    return false;
  SmallVector<MemoryEffects::EffectInstance> instances;
  effects.getEffects(instances);
  return llvm::none_of(instances, [&](const auto &instance) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(
               instance.getEffect()) &&
           (!instance.getValue() || instance.getValue() == use.get());
  });
}

/// A value, and the number of a field of it.
using ValueField = std::pair<Value, size_t>;

/// Whether the op's result is an address if an operand is one.
static bool computesWithAddress(Operation *op) {
  if (isa<LLVM::GEPOp, LLVM::PtrToIntOp, LLVM::IntToPtrOp,
          LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::FreezeOp,
          memref::ExtractAlignedPointerAsIndexOp>(op))
    return true;
  return OpRegistry::get().scalarRuleOf(op) && op->getNumResults() == 1 &&
         !isa<arith::CmpIOp, index::CmpOp, LLVM::ICmpOp>(op);
}

/// MLIR computes a size as the address of an element behind a null pointer.
/// This gives the type of that element, or null.
static Type elementInSize(Value size, unsigned depth = 8) {
  Operation *op = size.getDefiningOp();
  if (auto address = dyn_cast_if_present<LLVM::GEPOp>(op))
    return address.getElemType();
  if (depth > 0 && op && computesWithAddress(op))
    for (Value operand : op->getOperands())
      if (Type element = elementInSize(operand, depth - 1))
        return element;
  return {};
}

namespace {

class UseFinder {
public:
  UseFinder(const Symbols &symbols, bool stopsAtWrite)
      : symbols(symbols), stopsAtWrite(stopsAtWrite) {}

  BufferUses find(ValueField start, Region *within) {
    reached.insert(start);
    for (size_t next = 0; next < reached.size(); ++next) {
      auto [value, field] = reached[next];
      uses.mayBeWritten |= next == limits::maxFollowedPointerValues;
      if (next == limits::maxFollowedPointerValues ||
          (stopsAtWrite && uses.mayBeWritten))
        break;
      if (isa<BaseMemRefType>(value.getType()) && !stopsAtWrite)
        noteElement(value.getType());
      for (OpOperand &use : value.getUses())
        if (next > 0 || !within ||
            within->isAncestor(use.getOwner()->getParentRegion()))
          uses.mayBeWritten |= !follow(use, field);
    }
    if (!uses.element && copied)
      noteElement(copied);
    return uses;
  }

private:
  void noteElement(Type type) {
    for (Type field : fieldTypesOf(type))
      if (!uses.element ||
          Element(field).width() < Element(uses.element).width())
        uses.element = scalarTypeOf(field);
  }

  /// Returns whether it is a load.
  bool noteAccess(Value value, bool isStore) {
    noteElement(value.getType());
    (isStore ? uses.isStored : uses.isLoaded) = true;
    if (holdsPointer(value.getType()))
      uses.withPointers = value;
    return !isStore;
  }

  bool reach(Value value, size_t field) {
    reached.insert({value, field});
    return true;
  }

  /// Reaches the memrefs and pointers among some fields of several values.
  bool reachAll(ValueRange values, size_t first = 0, size_t count = SIZE_MAX) {
    size_t number = 0;
    for (Value value : values)
      for (auto [field, type] : llvm::enumerate(fieldTypesOf(value.getType())))
        if (number++ - first < count &&
            (isPointer(type) || isa<BaseMemRefType>(type)))
          reach(value, field);
    return true;
  }

  /// Returns false if the use may write or free the memory.
  bool follow(OpOperand &use, size_t field) {
    Operation *user = use.getOwner();
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(user))
      return followCall(use, field, launch.getKernelOperands(),
                        symbols.lookUp(user, launch.getKernel()));
    if (isa<func::CallOp, LLVM::CallOp>(user))
      return symbols.calls == Symbols::Calls::Followed &&
             followCall(use, field,
                        cast<CallOpInterface>(user).getArgOperands(),
                        symbols.calleeOf(user));
    if (auto branch = dyn_cast<BranchOpInterface>(user)) {
      std::optional<BlockArgument> argument =
          branch.getSuccessorBlockArgument(use.getOperandNumber());
      return argument && reach(*argument, field);
    }
    Type type = use.get().getType();
    if (isa<UnrealizedConversionCastOp>(user))
      return followCast(user, type, field);
    if (auto address = dyn_cast<memref::ExtractAlignedPointerAsIndexOp>(user))
      return reach(address, 0);
    if (isa<BaseMemRefType>(type))
      return onlyReads(use) && reachAll(user->getResults());
    return followLowered(use, field);
  }

  bool followCall(OpOperand &use, size_t field, OperandRange operands,
                  Operation *symbol) {
    auto callee = dyn_cast_if_present<FunctionOpInterface>(symbol);
    if (!callee || callee.isExternal() || operands.empty() ||
        use.getOperandNumber() < operands.getBeginOperandIndex())
      return false;
    size_t number = use.getOperandNumber() - operands.getBeginOperandIndex();
    if (llvm::equal(operands.getTypes(), callee.getArgumentTypes()))
      return reach(callee.getArgument(number), field);
    field += fieldTypesOf(operands.take_front(number).getTypes()).size();
    SmallVector<Type> parts = fieldTypesOf(callee.getArgumentTypes());
    ArrayRef<Type> left = parts;
    std::pair<size_t, size_t> range;
    for (auto [index, type] :
         llvm::enumerate(fieldTypesOf(operands.getTypes()))) {
      size_t count = countLoweredParts(type, left);
      if (count == 0)
        return false;
      if (index == field)
        range = {parts.size() - left.size(), count};
      left = left.drop_front(count);
    }
    // The descriptor of an unranked memref is in memory.
    return left.empty() && !isUnranked(use.get().getType()) &&
           reachAll(callee.getArguments(), range.first, range.second);
  }

  bool followCast(Operation *cast, Type type, size_t field) {
    if (cast->getNumOperands() != 1 || cast->getNumResults() != 1)
      return false;
    Value result = cast->getResult(0);
    if (isUnranked(type) || isUnranked(result.getType()))
      return false;
    // A memref is made from the aligned pointer of its descriptor.
    if (isa<MemRefType>(result.getType()))
      return (hasFields(type) && field == 0) || reach(result, 0);
    if (holdsPointer(result.getType()))
      return reachAll(result);
    return result.getType().isIntOrIndex() && reach(result, 0);
  }

  bool followLowered(OpOperand &use, size_t field) {
    unsigned number = use.getOperandNumber();
    using namespace LLVM;
    return TypeSwitch<Operation *, bool>(use.getOwner())
        .Case<LoadOp, MaskedLoadOp, masked_gather, masked_expandload>(
            [&](Operation *load) {
              return number == 0 && noteAccess(load->getResult(0), false);
            })
        .Case<StoreOp, MaskedStoreOp, masked_scatter, masked_compressstore>(
            [&](Operation *store) {
              return number == 1 && noteAccess(store->getOperand(0), true);
            })
        .Case<AtomicRMWOp, AtomicCmpXchgOp>([&](Operation *atomic) {
          return number == 0 && noteAccess(atomic->getOperand(1), true);
        })
        .Case<MemcpyOp, MemmoveOp>([&](auto copy) {
          copied = copied ? copied : elementInSize(copy.getLen());
          return number == 1;
        })
        .Case([&](InsertValueOp insert) {
          FieldRange range(insert.getType(), insert.getPosition());
          return number == 1 ? reach(insert, range.first + field)
                             : range.contains(field) || reach(insert, field);
        })
        .Case([&](ExtractValueOp extract) {
          FieldRange range(use.get().getType(), extract.getPosition());
          return !range.contains(field) || reach(extract, field - range.first);
        })
        .Case<SelectOp, arith::SelectOp>([&](Operation *select) {
          return reach(select->getResult(0), field);
        })
        .Case<ICmpOp, arith::CmpIOp, index::CmpOp, AssumeOp, Prefetch>(
            [](Operation *) { return true; })
        .Default([&](Operation *op) {
          return computesWithAddress(op) && reach(op->getResult(0), 0);
        });
  }

  const Symbols &symbols;
  bool stopsAtWrite;
  llvm::SetVector<ValueField> reached;
  BufferUses uses;
  /// The type that the size of a `memcpy` is computed from.
  Type copied;
};

} // namespace

BufferUses BufferUses::of(Value value, size_t field, const Symbols &symbols,
                          Region *within) {
  BufferUses uses =
      UseFinder(symbols, /*stopsAtWrite=*/false).find({value, field}, within);
  if (Operation *call = value.getDefiningOp();
      !uses.element && isa_and_present<CallOpInterface>(call) &&
      call->getNumOperands() > 0)
    if (Type element = elementInSize(call->getOperands().back()))
      for (Type type : fieldTypesOf(element))
        uses.element = scalarTypeOf(type);
  return uses;
}

bool mayBeWritten(Value value, const Symbols &symbols, Region *within) {
  for (auto [field, type] : llvm::enumerate(fieldTypesOf(value.getType())))
    if ((isPointer(type) || isa<BaseMemRefType>(type)) &&
        UseFinder(symbols, /*stopsAtWrite=*/true)
            .find({value, field}, within)
            .mayBeWritten)
      return true;
  return false;
}

/// Gives a null value if the field comes from nothing earlier that is known.
static ValueField sourceOf(Value value, size_t field, const Symbols &symbols) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    // The last predecessor is most often the one before a loop.
    ValueField source;
    for (auto from = block->pred_begin(); from != block->pred_end(); ++from)
      if (auto branch = dyn_cast<BranchOpInterface>((*from)->getTerminator()))
        source = {branch.getSuccessorOperands(
                      from.getSuccessorIndex())[argument.getArgNumber()],
                  field};
    return source;
  }
  Operation *op = value.getDefiningOp();
  if (auto insert = dyn_cast<LLVM::InsertValueOp>(op)) {
    FieldRange range(insert.getType(), insert.getPosition());
    return range.contains(field)
               ? ValueField(insert.getValue(), field - range.first)
               : ValueField(insert.getContainer(), field);
  }
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op))
    return {extract.getContainer(),
            FieldRange(extract.getContainer().getType(), extract.getPosition())
                    .first +
                field};
  if (auto select = dyn_cast<LLVM::SelectOp>(op))
    return {select.getTrueValue(), field};
  if (auto callee = dyn_cast_if_present<LLVM::LLVMFuncOp>(
          isa<LLVM::CallOp>(op) ? symbols.calleeOf(op).getOperation()
                                : nullptr))
    for (Block &block : callee.getBody())
      if (auto exit = dyn_cast<LLVM::ReturnOp>(block.getTerminator()))
        return {exit.getArg(), field};
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1 &&
      isa<BaseMemRefType>(op->getOperand(0).getType()))
    return {op->getOperand(0), 0};
  return {computesWithAddress(op) ? op->getOperand(0) : nullptr, 0};
}

BufferUses usesOfAllocation(Value value, size_t field, const Symbols &symbols) {
  llvm::SetVector<ValueField> path;
  for (ValueField next(value, field); next.first && path.insert(next);)
    next = sourceOf(next.first, next.second, symbols);
  auto [root, rootField] = path.back();
  BufferUses uses = BufferUses::of(root, rootField, symbols);
  if (auto stack = root.getDefiningOp<LLVM::AllocaOp>(); stack && !uses.element)
    uses.element = scalarTypeOf(stack.getElemType());
  return uses;
}

bool isUsedAsNumber(Value address) {
  llvm::SetVector<Value> numbers;
  numbers.insert(address);
  for (size_t next = 0; next < numbers.size(); ++next)
    for (Operation *user : numbers[next].getUsers()) {
      if (isa<LLVM::IntToPtrOp, LLVM::ICmpOp, arith::CmpIOp, index::CmpOp>(
              user))
        continue;
      if (isa<LLVM::GEPOp>(user) || (!computesWithAddress(user) &&
                                     !isa<UnrealizedConversionCastOp>(user)))
        return true;
      numbers.insert_range(user->getResults());
    }
  return false;
}

static Value allocationOf(Value buffer) {
  for (;;) {
    Operation *op = buffer.getDefiningOp();
    if (!isa_and_present<ViewLikeOpInterface>(op) ||
        !OpRegistry::get().isOfKnownDialect(op))
      return buffer;
    buffer = cast<ViewLikeOpInterface>(op).getViewSource();
  }
}

bool areSurelyDistinct(Value a, Value b) {
  auto isFresh = [](Value buffer) {
    return isa_and_present<memref::AllocOp, memref::AllocaOp>(
        buffer.getDefiningOp());
  };
  auto isFromOutside = [](Value buffer) {
    auto argument = dyn_cast<BlockArgument>(buffer);
    return argument ? argument.getOwner()->isEntryBlock() &&
                          isa<FunctionOpInterface>(
                              argument.getOwner()->getParentOp())
                    : isa<memref::GetGlobalOp>(buffer.getDefiningOp());
  };
  a = allocationOf(a);
  b = allocationOf(b);
  if (!isFresh(a))
    std::swap(a, b);
  return a != b && isFresh(a) && (isFresh(b) || isFromOutside(b));
}

} // namespace slicewise::execution
