#include "execution/translate/Global.h"

#include "execution/runtime/Data.h"
#include "execution/runtime/GpuLaunch.h"
#include "execution/translate/Fields.h"
#include "execution/translate/TypeLayout.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

bool isWorkgroupSpace(Attribute space) {
  // NVVM and ROCDL give it the same number.
  constexpr int64_t sharedSpace = 3;
  if (auto number = dyn_cast_if_present<IntegerAttr>(space))
    return number.getValue() == sharedSpace;
  auto named = dyn_cast_if_present<gpu::AddressSpaceAttr>(space);
  return named && named.getValue() == gpu::AddressSpace::Workgroup;
}

/// Gives null unless the type is numbers of one type without gaps.
static MemRefType asArrayOfNumbers(Type type, int64_t bytes) {
  SmallVector<int64_t> shape;
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    shape.push_back(static_cast<int64_t>(
        std::min<uint64_t>(array.getNumElements(), INT64_MAX)));
    type = array.getElementType();
  }
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type);
      record && !record.getBody().empty() &&
      llvm::all_equal(record.getBody())) {
    shape.push_back(std::ssize(record.getBody()));
    type = record.getBody()[0];
  }
  llvm::append_range(shape, sizesOf(type));
  Element element(type);
  if (element.isForeign() || element.isWide() ||
      productOf({productOf(shape), element.bytes()}) != bytes)
    return {};
  return MemRefType::get(shape, element.type());
}

/// Gives the bytes of a number, or of an array of numbers, whose size in memory
/// is not that of a cell. It gives null for any other value.
static Attribute bytesOfNumbers(Attribute value, Type type, int64_t bytes) {
  int64_t count = 1;
  Type scalar = type;
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(scalar)) {
    count = productOf({count, static_cast<int64_t>(array.getNumElements())});
    scalar = array.getElementType();
  }
  if (isa<IntegerAttr, FloatAttr>(value))
    value = DenseElementsAttr::get(
        RankedTensorType::get({}, cast<TypedAttr>(value).getType()), value);
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (!dense || dense.getElementType() != scalar || !scalar.isIntOrFloat() ||
      dense.size() != count || count == 0 || bytes > INT32_MAX)
    return {};
  std::vector<uint8_t> memory(bytes);
  unsigned width = scalar.getIntOrFloatBitWidth();
  dense = dense.bitcast(IntegerType::get(type.getContext(), width));
  for (auto [index, bits] : llvm::enumerate(dense.getValues<APInt>()))
    llvm::StoreIntToMemory(bits, &memory[index * (bytes / count)],
                           llvm::divideCeil(width, 8));
  return DenseElementsAttr::get(
      RankedTensorType::get(bytes, IntegerType::get(type.getContext(), 8)),
      ArrayRef(memory));
}

static Global::Content contentOfInitializer(Block &block) {
  Operation *source = block.getTerminator()->getOperand(0).getDefiningOp();
  return isa<LLVM::UndefOp, LLVM::PoisonOp>(source) ? Global::Content::Unwritten
         : isa<LLVM::ZeroOp>(source)                ? Global::Content::Zeros
                                                    : Global::Content::Computed;
}

static void describeLowered(LLVM::GlobalOp op, Global &global) {
  using enum Global::Content;
  Builder builder(op);
  int64_t bytes = TypeLayout(op).sizeOf(op.getType());
  MemRefType numbers = asArrayOfNumbers(op.getType(), bytes);
  global.type = numbers ? numbers : MemRefType::get(bytes, builder.getI8Type());
  global.isConstant = op.getConstant();
  global.isInWorkgroupMemory =
      isWorkgroupSpace(builder.getI64IntegerAttr(op.getAddrSpace()));
  global.initial = op.getValueOrNull();
  if (auto text = dyn_cast_if_present<StringAttr>(global.initial))
    global.initial = DenseElementsAttr::get(
        RankedTensorType::get(std::ssize(text.getValue()), builder.getI8Type()),
        ArrayRef(text.data(), text.size()));
  if (Block *initializer = op.getInitializerBlock()) {
    global.content = contentOfInitializer(*initializer);
  } else if (!global.initial) {
    global.content = op.getLinkage() == LLVM::Linkage::External &&
                             !global.isInWorkgroupMemory
                         ? External
                         : Unwritten;
  } else if (!numbers) {
    global.initial = bytesOfNumbers(global.initial, op.getType(), bytes);
    global.content = global.initial ? Attribute : Unsupported;
  } else {
    auto typed = dyn_cast<TypedAttr>(global.initial);
    bool fits = typed && !Element(typed.getType()).isForeign() &&
                Element(typed.getType()).width() == Element(numbers).width() &&
                productOf(sizesOf(typed.getType())) == numbers.getNumElements();
    global.content = fits ? Attribute : Unsupported;
  }
}

std::optional<Global> Global::of(Operation *op) {
  if (!isa_and_present<memref::GlobalOp, LLVM::GlobalOp>(op))
    return std::nullopt;
  Global global{op, SymbolTable::getSymbolName(op).str()};
  if (auto kernels = dyn_cast<gpu::GPUModuleOp>(op->getParentOp()))
    global.name.insert(0, kernels.getName().str() + "::");
  if (auto lowered = dyn_cast<LLVM::GlobalOp>(op)) {
    describeLowered(lowered, global);
    return global;
  }
  auto own = cast<memref::GlobalOp>(op);
  global.type = own.getType();
  global.content = own.isUninitialized() ? Content::Unwritten
                   : own.isExternal()    ? Content::External
                                         : Content::Attribute;
  global.initial = own.getInitialValueAttr();
  global.isConstant = own.getConstant();
  global.isInWorkgroupMemory = isWorkgroupSpace(own.getType().getMemorySpace());
  return global;
}

std::optional<Global> Global::named(StringRef name, const Program &program) {
  auto symbolOf = [&](StringRef part) {
    return FlatSymbolRefAttr::get(program.entryOp().getContext(), part);
  };
  Operation *op = program.lookUp(program.entryOp(), symbolOf(name));
  if (auto [outer, inner] = name.split("::"); !op && !inner.empty())
    for (SymbolRefAttr path :
         {SymbolRefAttr::get(symbolOf(outer).getAttr(), symbolOf(inner)),
          SymbolRefAttr(symbolOf(inner))})
      op = op ? op : program.lookUp(program.entryOp(), path);
  return of(op);
}

bool Global::isLike(const Global &other) const {
  Element own(type);
  Element theirs(other.type);
  return content < Content::Computed && other.content < Content::Computed &&
         sizesOf(type) == sizesOf(other.type) &&
         (own.type() == theirs.type() ||
          (own.width() == theirs.width() && theirs.isInteger()));
}

static Shaped initialValueOf(const Global &global, Site site, uint64_t seed) {
  Indices sizes = sizesOf(global.type);
  Element element(global.type);
  using enum Global::Content;
  if (global.content == Attribute && hasData(global.initial))
    return valueOf(cast<TypedAttr>(global.initial), site).reshaped(sizes);
  // Elided data is that of the constant which was bufferized to this global.
  if (global.content == Attribute || global.content == External)
    return sharedSeededValue(element, sizes, seed,
                             global.initial ? keyOfMissingData(global.initial)
                                            : hashOf(global.name));
  return Shaped::splat(sizes, element.bytes(),
                       global.content == Zeros ? Cell{0, site}
                                               : Cell::unwritten(site));
}

Shaped Global::bufferIn(Machine &machine, Site site) const {
  if (isInWorkgroupMemory && machine.launch) {
    // An array without elements stands for the launch's dynamic memory.
    if (type.getNumElements() == 0)
      return machine.launch->dynamicWorkgroupBuffer(site);
    return machine.launch->workgroupBuffer(
        op, Layout(type).viewOf(sizesOf(type), /*hasGaps=*/false),
        Element(type).bytes(), site);
  }
  Shaped &buffer = machine.globals[name];
  // A constant's initializer has to store it first.
  bool isReadOnly = isConstant && content != Content::Computed;
  if (!buffer.storage)
    buffer =
        bufferOf(initialValueOf(*this, site, machine.seed), type,
                 isReadOnly ? Storage::Kind::Constant : Storage::Kind::Global,
                 site, machine.memory, {.isOnlyRead = isReadOnly});
  return buffer;
}

} // namespace slicewise::execution
