#include "execution/translate/Conventions.h"

#include "execution/translate/BufferUses.h"
#include "execution/translate/HostCalls.h"
#include "execution/translate/Pointers.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace slicewise::execution {

static StringAttr pointerSpaceIn(MLIRContext *context) {
  return StringAttr::get(context, "pointer");
}

MemRefType bufferBehindPointer(ArrayRef<int64_t> shape, Type element) {
  return MemRefType::get(shape, element, AffineMap(),
                         pointerSpaceIn(element.getContext()));
}

/// Bufferization may give a result any layout, and the identity suits any
/// parameter that it makes.
static Type bufferOf(Type type, bool hasAnyLayout) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor || !BaseMemRefType::isValidElementType(tensor.getElementType()))
    return type;
  if (!tensor.hasRank())
    return UnrankedMemRefType::get(tensor.getElementType(), Attribute());
  MemRefLayoutAttrInterface layout;
  if (hasAnyLayout)
    layout = StridedLayoutAttr::get(
        type.getContext(), ShapedType::kDynamic,
        SmallVector<int64_t>(tensor.getRank(), ShapedType::kDynamic));
  return MemRefType::get(tensor.getShape(), tensor.getElementType(), layout);
}

namespace {

enum class ResultPassing : uint8_t { Returned, OutParameters, Stored };

/// Tries one way to pass the results and the memrefs.
class Matcher {
public:
  Matcher(FunctionOpInterface callee, const Symbols &symbols,
          bool prefersDescriptors)
      : callee(callee), symbols(symbols),
        prefersDescriptors(prefersDescriptors),
        parameters(fieldTypesOf(callee.getArgumentTypes())),
        results(fieldTypesOf(callee.getResultTypes())) {}

  std::optional<Convention> match(FunctionType type, ResultPassing passing) {
    Convention convention;
    SmallVector<Type> inputs = fieldTypesOf(type.getInputs());
    SmallVector<Type> outputs = fieldTypesOf(type.getResults());
    if (passing == ResultPassing::Stored &&
        !expectStoredResults(outputs, convention))
      return std::nullopt;
    for (Type &input : inputs)
      if (!takeParameter(input, convention.arguments.emplace_back()))
        return std::nullopt;
    ArrayRef<Type> left = results;
    for (Type &output : outputs) {
      Convention::Passing &result = convention.results.emplace_back();
      if (passing == ResultPassing::OutParameters &&
                  isa<TensorType, BaseMemRefType>(output)
              ? !takeOutParameter(output, result)
              : !takeResult(output, left, result))
        return std::nullopt;
    }
    if (next < parameters.size() || !left.empty())
      return std::nullopt;
    convention.type = FunctionType::get(type.getContext(), inputs, outputs);
    return convention;
  }

private:
  /// An external callee has no uses.
  BufferUses usesOf(size_t field) {
    if (!callee.isExternal())
      for (BlockArgument parameter : callee.getArguments()) {
        if (field < fieldCountOf(parameter.getType()))
          return BufferUses::of(parameter, field, symbols);
        field -= fieldCountOf(parameter.getType());
      }
    return {};
  }

  bool isCInterface() { return callee.getName().starts_with(cInterfacePrefix); }

  bool expectStoredResults(ArrayRef<Type> outputs, Convention &convention) {
    if (!results.empty() || outputs.empty() || parameters.empty() ||
        !isPointer(parameters[0]) ||
        !(isCInterface() || usesOf(0).withPointers))
      return false;
    convention.storedResults = loweredStructOf(
        llvm::map_to_vector(outputs,
                            [](Type type) { return bufferOf(type, true); }),
        callee.getContext());
    results = fieldTypesOf(convention.storedResults);
    next = 1;
    return true;
  }

  MemRefForm formOfParameter(Type type) {
    ArrayRef<Type> left = ArrayRef(parameters).drop_front(next);
    auto memref = dyn_cast<BaseMemRefType>(type);
    if (!memref || isa<BaseMemRefType>(left[0]))
      return MemRefForm::Descriptor;
    if (memref.getMemorySpace() == pointerSpaceIn(type.getContext()))
      return MemRefForm::BarePointer;
    BufferUses uses = usesOf(next);
    // Nothing is accessed through the first pointer of a descriptor.
    if (prefersDescriptors && countLoweredParts(type, left) > 0 &&
        !uses.isLoaded && !uses.isStored)
      return MemRefForm::Descriptor;
    return isCInterface() || uses.withPointers ? MemRefForm::DescriptorPointer
                                               : MemRefForm::BarePointer;
  }

  bool takeParameter(Type &type, Convention::Passing &passing) {
    ArrayRef<Type> left = ArrayRef(parameters).drop_front(next);
    if (left.empty())
      return false;
    if (!isa<TensorType>(left[0]))
      type = bufferOf(type, /*hasAnyLayout=*/false);
    passing.form = formOfParameter(type);
    passing.parts.assign(
        left.take_front(countLoweredParts(type, left, passing.form)));
    next += passing.parts.size();
    return !passing.parts.empty();
  }

  bool takeOutParameter(Type &type, Convention::Passing &passing) {
    size_t first = next;
    passing.isOutParameter = true;
    if (!cast<ShapedType>(type).hasStaticShape() ||
        !takeParameter(type, passing) || !isa<MemRefType>(type))
      return false;
    // If the parameter is only read, the result must be somewhere else.
    return usesOf(passing.parts.size() > 1 ? first + 1 : first).mayBeWritten ||
           passing.form == MemRefForm::DescriptorPointer;
  }

  static bool takeResult(Type &type, ArrayRef<Type> &left,
                         Convention::Passing &passing) {
    if (left.empty())
      return false;
    if (isa<TensorType>(type) && !isa<TensorType>(left[0]))
      type = bufferOf(type, countLoweredParts(bufferOf(type, true), left) > 0);
    auto memref = dyn_cast<BaseMemRefType>(type);
    if (countLoweredParts(type, left) == 0 ||
        (memref &&
         memref.getMemorySpace() == pointerSpaceIn(type.getContext())))
      passing.form = MemRefForm::BarePointer;
    passing.parts.assign(
        left.take_front(countLoweredParts(type, left, passing.form)));
    left = left.drop_front(passing.parts.size());
    return !passing.parts.empty();
  }

  FunctionOpInterface callee;
  const Symbols &symbols;
  bool prefersDescriptors;
  SmallVector<Type> parameters;
  SmallVector<Type> results;
  size_t next = 0;
};

} // namespace

std::optional<Convention> Convention::match(FunctionType type,
                                            FunctionOpInterface callee,
                                            const Symbols &symbols) {
  using enum ResultPassing;
  for (ResultPassing passing : {Returned, Stored, OutParameters})
    for (bool prefersDescriptors : {true, false})
      if (std::optional<Convention> convention =
              Matcher(callee, symbols, prefersDescriptors).match(type, passing))
        return convention;
  return std::nullopt;
}

static Field allocateResult(Translator &in, Type type) {
  return in.fieldOf(
      type,
      callHost(
          in, {}, {}, type,
          [view = Layout(type).viewOf(sizesOf(type), /*hasGaps=*/false),
           bytes = Element(type).bytes(),
           site = in.unwritten("the function has not written this result")](
              HostCall &call) {
            call.results.push_back(call.memory.allocate(
                view, bytes, Storage::Kind::Outside, site));
          })[0]);
}

/// Takes the fields of one value off the front.
static Field raiseNext(Translator &in, Type type,
                       const Convention::Passing &passing,
                       ArrayRef<Field> &fields) {
  ArrayRef<Field> own = fields.take_front(passing.parts.size());
  fields = fields.drop_front(own.size());
  return raise(in, type, own, passing.form);
}

Fields callThrough(Translator &in, const Convention &convention,
                   ArrayRef<Field> arguments,
                   function_ref<Fields(ArrayRef<Field>)> call) {
  Fields lowered;
  Type stored = convention.storedResults;
  if (stored) {
    Type pointer = LLVM::LLVMPointerType::get(stored.getContext());
    lowered.push_back(in.fieldOf(
        pointer, allocateBytes(in, in.emit.index(in.layout().sizeOf(stored)),
                               pointer, Storage::Kind::Outside)));
  }
  for (auto [argument, passing] : llvm::zip(arguments, convention.arguments))
    lowered.append(lower(in, argument, passing.parts, passing.form));
  Fields results(convention.results.size());
  auto each = llvm::enumerate(results, convention.type.getResults(),
                              convention.results);
  for (auto [number, result, type, passing] : each) {
    if (!passing.isOutParameter)
      continue;
    in.program.remarks.insert(llvm::formatv(
        "result {0} is taken to be passed as an out-parameter", number));
    result = allocateResult(in, type);
    lowered.append(lower(in, result, passing.parts, passing.form));
  }
  Fields returned = call(lowered);
  if (stored)
    returned = loadFields(in, lowered[0].pointer, stored);
  ArrayRef<Field> left = returned;
  for (auto [number, result, type, passing] : each)
    if (!passing.isOutParameter)
      result = raiseNext(in, type, passing, left);
  return results;
}

Fields answerThrough(Translator &in, const Convention &convention,
                     ArrayRef<Field> arguments,
                     function_ref<Fields(ArrayRef<Field>)> call) {
  ArrayRef<Field> left = arguments.drop_front(convention.storedResults ? 1 : 0);
  Fields raised;
  for (auto [type, passing] :
       llvm::zip(convention.type.getInputs(), convention.arguments))
    raised.push_back(raiseNext(in, type, passing, left));
  Fields lowered;
  for (auto [result, passing] : llvm::zip(call(raised), convention.results))
    lowered.append(lower(in, result, passing.parts, passing.form));
  if (!convention.storedResults)
    return lowered;
  in.defined(arguments[0].scalar, {}, "the pointer to the results");
  storeFields(in, arguments[0].pointer, convention.storedResults, lowered);
  return {};
}

} // namespace slicewise::execution
