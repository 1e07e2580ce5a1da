#include "execution/translate/Signatures.h"

#include "execution/translate/BufferUses.h"
#include "execution/translate/Conventions.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static bool isOfLlvm(Type type) {
  return isa<LLVM::LLVMPointerType, LLVM::LLVMStructType, LLVM::LLVMArrayType>(
      type);
}

bool needsCaller(FunctionOpInterface function) {
  return !isa<func::FuncOp>(*function) ||
         llvm::any_of(function.getArgumentTypes(), isOfLlvm) ||
         llvm::any_of(function.getResultTypes(), isOfLlvm);
}

static MemRefType withAnyLayout(int64_t rank, Type element) {
  Indices open(rank, ShapedType::kDynamic);
  return MemRefType::get(
      open, element,
      StridedLayoutAttr::get(element.getContext(), ShapedType::kDynamic, open));
}

namespace {

class SignatureFinder {
public:
  explicit SignatureFinder(const Symbols &symbols) : symbols(symbols) {}

  /// Appends the types that stand for the fields of `value` from `field` on,
  /// which together have this type.
  void add(Type type, Value value, size_t field, bool isResult,
           SmallVector<Type> &types) {
    if (std::optional<int64_t> rank = rankOfDescriptor(type)) {
      Type element = elementOf(value, field + 1, isResult);
      return types.push_back(
          isResult
              ? withAnyLayout(*rank, element)
              : MemRefType::get(Indices(*rank, ShapedType::kDynamic), element));
    }
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
      for (Type member : record.getBody()) {
        add(member, value, field, isResult, types);
        field += fieldCountOf(member);
      }
      return;
    }
    for (Type part : fieldTypesOf(type)) {
      if (isPointer(part))
        part = bufferBehindPointer(ShapedType::kDynamic,
                                   elementOf(value, field, isResult));
      else if (holdsPointer(part))
        problem = "a vector of pointers";
      else if (isa<LLVM::LLVMArrayType>(part))
        part = VectorType::get(sizesOf(part), scalarTypeOf(part));
      types.push_back(part);
      ++field;
    }
  }

  Type elementOf(Value value, size_t field, bool isResult) {
    BufferUses uses = isResult ? usesOfAllocation(value, field, symbols)
                               : BufferUses::of(value, field, symbols);
    if (uses.withPointers ||
        (uses.element && !uses.element.isIntOrIndexOrFloat()))
      problem = "a pointer to pointers";
    else if (uses.element)
      return uses.element;
    else if (isResult)
      problem = "a result whose elements have an unknown type";
    return IntegerType::get(value.getContext(), 8);
  }

  const Symbols &symbols;
  /// What no type can stand for.
  StringRef problem;
};

} // namespace

/// Gives the type of the descriptor that the function puts together from the
/// first parameters, or null.
static Type descriptorMadeOf(ArrayRef<BlockArgument> parameters) {
  for (Operation *user : parameters[0].getUsers())
    if (auto insert = dyn_cast<LLVM::InsertValueOp>(user);
        insert && llvm::equal(insert.getPosition(), Indices{0}) &&
        rankOfDescriptor(insert.getType()) &&
        llvm::equal(
            fieldTypesOf(insert.getType()),
            ValueRange(parameters.take_front(fieldCountOf(insert.getType())))
                .getTypes()))
      return insert.getType();
  return {};
}

/// Gives how many of the parameters a given argument of this type takes, and
/// makes it the type to pass.
static size_t takeGiven(Type &type, ArrayRef<BlockArgument> parameters,
                        bool mayExpand, const Symbols &symbols) {
  SmallVector<Type> parts = fieldTypesOf(ValueRange(parameters).getTypes());
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && BaseMemRefType::isValidElementType(tensor.getElementType()))
    type = MemRefType::get(tensor.getShape(), tensor.getElementType());
  size_t fields = countLoweredParts(type, parts);
  if (auto memref = dyn_cast<MemRefType>(type);
      memref && isPointer(parameters[0].getType())) {
    BufferUses uses = BufferUses::of(parameters[0], 0, symbols);
    if (uses.withPointers)
      return 1;
    if (!mayExpand || fields == 0 || uses.isLoaded || uses.isStored) {
      type = bufferBehindPointer(memref.getShape(), memref.getElementType());
      return 1;
    }
  }
  size_t count = 0;
  size_t taken = 0;
  while (taken < fields)
    taken += fieldCountOf(parameters[count++].getType());
  return taken == fields ? count : 0;
}

llvm::Expected<FunctionType> inferSignature(FunctionOpInterface function,
                                            const Symbols &symbols,
                                            size_t givenCount,
                                            GivenType givenType) {
  SignatureFinder finder(symbols);
  SmallVector<Type> inputs;
  SmallVector<Type> results;
  ArrayRef<BlockArgument> left =
      function.getArguments().take_front(function.getNumArguments());
  auto usesOfFirst = [&] {
    return isPointer(left[0].getType()) ? BufferUses::of(left[0], 0, symbols)
                                        : BufferUses();
  };
  if (!left.empty() && function.getNumResults() == 0)
    if (BufferUses uses = usesOfFirst(); uses.withPointers && !uses.isLoaded) {
      finder.add(uses.withPointers.getType(), uses.withPointers, 0, true,
                 results);
      left = left.drop_front();
    }
  bool mayExpand = givenCount < left.size();
  while (!left.empty()) {
    BufferUses uses = usesOfFirst();
    if (inputs.size() < givenCount) {
      SignatureFinder guess(symbols);
      // The first pointer of a descriptor is not the one that is accessed.
      Value elements = uses.withPointers ? uses.withPointers : Value(left[0]);
      if (!uses.element && left.size() > 1 && isPointer(left[0].getType()))
        elements = left[1];
      Type type = givenType(
          inputs.size(),
          guess.elementOf(elements, hasFields(elements.getType()) ? 1 : 0,
                          false));
      if (size_t count = type ? takeGiven(type, left, mayExpand, symbols) : 0) {
        inputs.push_back(type);
        left = left.drop_front(count);
        continue;
      }
    }
    if (Type descriptor = descriptorMadeOf(left);
        descriptor && !uses.isLoaded && !uses.isStored) {
      inputs.push_back(withAnyLayout(*rankOfDescriptor(descriptor),
                                     finder.elementOf(left[1], 0, false)));
      left = left.drop_front(fieldCountOf(descriptor));
      continue;
    }
    Value value = left.consume_front();
    if (uses.withPointers && !uses.isStored &&
        rankOfDescriptor(uses.withPointers.getType()))
      value = uses.withPointers;
    finder.add(value.getType(), value, 0, false, inputs);
  }
  for (Block &block : function.getBlocks()) {
    Operation &exit = block.back();
    if (!exit.hasTrait<OpTrait::ReturnLike>() ||
        !llvm::equal(exit.getOperandTypes(), function.getResultTypes()))
      continue;
    for (Value result : exit.getOperands())
      finder.add(result.getType(), result, 0, true, results);
    break;
  }
  if (!finder.problem.empty())
    return llvm::createStringError(finder.problem);
  return FunctionType::get(function.getContext(), inputs, results);
}

llvm::SmallBitVector readOnlyParametersOf(FunctionOpInterface function) {
  llvm::SmallBitVector readOnly;
  for (unsigned number = 0; number < function.getNumArguments(); ++number) {
    auto access =
        function.getArgAttrOfType<StringAttr>(number, "bufferization.access");
    readOnly.push_back((access && !access.getValue().contains("write")) ||
                       function.getArgAttr(number, "llvm.readonly"));
  }
  return readOnly;
}

OwningOpRef<func::FuncOp> makeCaller(FunctionOpInterface function,
                                     FunctionType type) {
  function.getContext()->loadDialect<func::FuncDialect>();
  Location place = function.getLoc();
  auto caller = func::FuncOp::create(place, function.getName(), type);
  auto builder = OpBuilder::atBlockEnd(caller.addEntryBlock());
  func::ReturnOp::create(
      builder, place,
      func::CallOp::create(builder, place, function.getName(),
                           type.getResults(), caller.getArguments())
          .getResults());
  constexpr StringLiteral noAlias = "llvm.noalias";
  if (llvm::any_of(llvm::seq(function.getNumArguments()), [&](unsigned number) {
        return function.getArgAttr(number, noAlias);
      }))
    for (unsigned number = 0; number < type.getNumInputs(); ++number)
      caller.setArgAttr(number, noAlias, builder.getUnitAttr());
  return caller;
}

} // namespace slicewise::execution
