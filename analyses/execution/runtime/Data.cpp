#include "execution/runtime/Data.h"

#include "execution/runtime/Copying.h"
#include "execution/runtime/Layout.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace slicewise::execution {

/// Returns nothing unless the resource has one element or all, at the size that
/// MLIR gives each.
static std::optional<ArrayRef<char>>
bytesOf(DenseResourceElementsAttr resource) {
  const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
  Element element(resource.getType());
  if (!blob || (!element.isInteger() && !element.isFloat()))
    return std::nullopt;
  int64_t size = std::ssize(blob->getData());
  auto bytes = static_cast<int64_t>(llvm::divideCeil(element.width(), 8)) *
               productOf(laneSizesOf(resource.getType()));
  if (size != bytes && size != productOf({resource.getNumElements(), bytes}))
    return std::nullopt;
  return blob->getData();
}

bool hasData(Attribute attribute) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return bytesOf(resource).has_value();
  if (auto sparse = dyn_cast<SparseElementsAttr>(attribute))
    return sparse.getElementType().isIntOrIndexOrFloat();
  if (auto parts = dyn_cast<ArrayAttr>(attribute))
    return parts.size() == 2 &&
           llvm::all_of(parts, llvm::IsaPred<IntegerAttr, FloatAttr>) &&
           typeOfData(parts[0]) == typeOfData(parts[1]) &&
           typeOfData(parts[0]).isIntOrFloat();
  return isa<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(attribute);
}

Type typeOfData(Attribute attribute) {
  if (auto parts = dyn_cast<ArrayAttr>(attribute))
    return ComplexType::get(typeOfData(parts[0]));
  return cast<TypedAttr>(attribute).getType();
}

uint64_t keyOfMissingData(Attribute attribute) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(attribute);
  return resource ? hashOf(resource.getRawHandle().getKey()) : 0;
}

template <typename Values, typename Convert>
static StorageRef readAll(Values values, int64_t count, Element element,
                          Site site, Convert toBits) {
  StorageRef storage = Storage::makeReadOnly(count, element.bytes(), site);
  Budget::spend(40 * count);
  for (auto [index, value] : llvm::enumerate(values))
    storage->setBits(index, toBits(value));
  return storage;
}

/// Takes the elements as MLIR stores them, each in whole bytes.
static StorageRef storageOver(ArrayRef<char> raw, Element element, Site site) {
  if (element.width() == 8 * element.bytes())
    return Storage::borrow(
        {reinterpret_cast<const std::byte *>(raw.data()), raw.size()},
        element.bytes(), site);
  size_t bytes = llvm::divideCeil(element.width(), 8);
  size_t count = bytes == 0 ? 1 : raw.size() / bytes;
  return readAll(llvm::seq(count), count, element, site, [&](size_t index) {
    APInt value(8 * bytes, 0);
    llvm::LoadIntFromMemory(
        value, reinterpret_cast<const uint8_t *>(raw.data()) + index * bytes,
        bytes);
    return bitsOf(value.trunc(element.width()));
  });
}

static StorageRef storageOfSparse(SparseElementsAttr sparse, IndexSpan sizes,
                                  Site site) {
  Shaped given = valueOf(sparse.getValues(), site);
  Shaped places = valueOf(sparse.getIndices(), site)
                      .reshaped({given.count(), std::ssize(sizes)});
  Shaped value = Shaped::over(
      Storage::makeReadOnly(productOf(sizes), given.elementBytes(), site),
      sizes);
  for (int64_t entry = 0; entry < given.count(); ++entry) {
    Indices at;
    for (int64_t dim = 0; dim < std::ssize(sizes); ++dim)
      at.push_back(places.at({entry, dim}).asIndex());
    value.storage->setBits(value.addressOf(at), given.at(entry).bits);
  }
  return value.storage;
}

Shaped valueOf(Attribute attribute, Site site) {
  Type type = typeOfData(attribute);
  Element element(type);
  Indices sizes = sizesOf(type);
  auto toBits = [&](Attribute one) { return *element.fromAttribute(one); };
  auto dense = dyn_cast<DenseElementsAttr>(attribute);
  StorageRef storage;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    storage = storageOver(*bytesOf(resource), element, site);
  else if (auto sparse = dyn_cast<SparseElementsAttr>(attribute))
    storage = storageOfSparse(sparse, sizes, site);
  else if (auto parts = dyn_cast<ArrayAttr>(attribute))
    storage = readAll(parts.getValue(), 2, element, site, toBits);
  else if (!element.isComplexPart() && (!dense || dense.isSplat()))
    storage = readAll(
        std::array{dense ? dense.getSplatValue<Attribute>() : attribute}, 1,
        element, site, toBits);
  else if (element.isComplexPart() ||
           (element.width() > 1 && !element.isForeign()))
    storage = storageOver(dense.getRawData(), element, site);
  else
    storage = readAll(dense.getValues<Attribute>(), dense.size(), element, site,
                      toBits);
  Shaped value = Shaped::over(storage, sizes);
  if (storage->size < value.count())
    std::fill_n(value.strides.begin(), sizes.size() - laneSizesOf(type).size(),
                0);
  return value;
}

RankedTensorType tensorTypeOf(const Shaped &value, Element element) {
  return element.isComplexPart()
             ? RankedTensorType::get(IndexSpan(value.sizes).drop_back(),
                                     ComplexType::get(element.type()))
             : RankedTensorType::get(value.sizes, element.type());
}

Attribute attributeOf(const Shaped &value, Type type) {
  Element element(type);
  auto bitsAt = [&](int64_t address) {
    Cell cell = value.get(address);
    return cell.isDefined() ? cell.bits : 0;
  };
  if (!isShaped(type) || element.isForeign())
    return isShaped(type) ? nullptr : element.toAttribute(bitsAt(value.offset));
  ShapedType shape = tensorTypeOf(value, element);
  if (isa<VectorType>(type))
    shape = VectorType::get(value.sizes, element.type());
  if (element.isComplexPart()) {
    SmallVector<Attribute> numbers;
    forEachIndex(shape.getShape(), [&](IndexSpan at) {
      Budget::spend(100);
      int64_t real = value.addressOf(at);
      numbers.push_back(ArrayAttr::get(
          type.getContext(),
          {element.toAttribute(bitsAt(real)),
           element.toAttribute(bitsAt(real + value.strides.back()))}));
    });
    return isa<ComplexType>(type) ? numbers[0]
                                  : DenseElementsAttr::get(shape, numbers);
  }
  SmallVector<APInt> patterns;
  forEachAddress(value, [&](int64_t address) {
    patterns.push_back(element.toInt(bitsAt(address)));
  });
  if (element.isInteger())
    return DenseElementsAttr::get(shape, patterns);
  return DenseElementsAttr::get(
      shape, llvm::map_to_vector(patterns, [&](const APInt &pattern) {
        return APFloat(element.semantics(), pattern);
      }));
}

Shaped bufferOf(const Shaped &value, Type type, Storage::Kind kind, Site site,
                Memory &memory, BufferOptions options) {
  Shaped buffer = Layout(type).viewOf(value.sizes, options.hasGaps);
  const Storage &source = *value.storage;
  bool isDense = buffer.offset == 0 && buffer.isRowMajor();
  // The tags of a buffer that has no gaps can start as those of the value.
  if (isDense && source.isReadOnly() && value.isRowMajor() &&
      !value.elementWidth && value.count() == source.size) {
    if (options.isOnlyRead) {
      buffer.storage = Storage::borrow(source.bytes(), source.cellBytes,
                                       source.baseTag, value.storage);
    } else {
      buffer.storage =
          Storage::make(source.size, source.cellBytes, source.baseTag);
      llvm::copy(source.bytes(), buffer.storage->data);
    }
    return memory.allocate(buffer, source.cellBytes, kind, site);
  }
  buffer = memory.allocate(buffer, value.elementBytes(), kind, site);
  copyElements(value, buffer, std::nullopt);
  return buffer;
}

} // namespace slicewise::execution
