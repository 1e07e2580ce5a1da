#include "execution/inputs/Npy.h"

#include "execution/runtime/Data.h"
#include "support/Limits.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace slicewise::execution {

/// The letters of the NumPy types that can hold it, the usual one first.
/// ml_dtypes writes its types as raw bytes, apart from f8E5M2.
static StringRef kindsOf(Element element) {
  Type type = element.type();
  unsigned width = element.width();
  if (element.isComplexPart())
    return type.isF32() || type.isF64() ? "c" : "";
  if (type.isF16() || type.isF32() || type.isF64())
    return "f";
  if (element.isFloat())
    return isa<Float8E5M2Type>(type)     ? "Vf"
           : width <= 8 || type.isBF16() ? "V"
                                         : "";
  if (!element.isInteger() || width == 0 ||
      (width > 8 && width != 8 * element.bytes()))
    return "";
  if (width == 1)
    return "b";
  return StringRef(type.isUnsignedInteger() ? "uiV" : "iuV")
      .take_front(width < 8 ? 3 : 2);
}

/// Gives NumPy's name of a type.
static std::string dtypeOf(char kind, unsigned bytes) {
  static const std::map<char, StringRef> names = {
      {'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}};
  if (auto name = names.find(kind); name != names.end())
    return name->second.str() + std::to_string(uint64_t{8} * bytes);
  return kind == 'b'   ? "bool"
         : kind == 'V' ? llvm::formatv("a type of ml_dtypes with {0} bits",
                                       uint64_t{8} * bytes)
                             .str()
                       : llvm::formatv("'{0}{1}'", kind, bytes).str();
}

/// Gives the elements in row-major order, in the byte order of this machine.
/// Each has `parts` numbers of `bytes` bytes.
static AsmResourceBlob blobOf(StringRef data, IndexSpan sizes, unsigned parts,
                              unsigned bytes, bool isColumnMajor,
                              bool isSwapped) {
  if (!isColumnMajor && !isSwapped &&
      llvm::isAddrAligned(llvm::Align(bytes), data.data()))
    return UnmanagedAsmResourceBlob::allocateWithAlign(
        {data.data(), data.size()}, bytes);
  Shaped stored = Shaped::over(
      Storage::borrow(
          {reinterpret_cast<const std::byte *>(data.data()), data.size()},
          bytes, 0),
      sizes);
  if (isColumnMajor) {
    stored.strides = rowMajorStrides(llvm::to_vector(llvm::reverse(sizes)));
    std::ranges::reverse(stored.strides);
  }
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(data.size(), bytes);
  char *next = blob.getMutableData().data();
  forEachAddress(stored, [&](int64_t address) {
    for (unsigned part = 0; part < parts; ++part) {
      const char *number = data.data() + (address * parts + part) * bytes;
      next = isSwapped ? std::reverse_copy(number, number + bytes, next)
                       : std::copy_n(number, bytes, next);
    }
  });
  return blob;
}

llvm::Expected<DenseResourceElementsAttr>
readNpy(StringRef content, Type element, StringRef owner) {
  auto refuse = [](const Twine &why) { return llvm::createStringError(why); };
  if (!content.consume_front("\x93NUMPY") || content.size() < 6)
    return refuse("it is not a NumPy file");
  uint64_t position = 2;
  uint64_t headerSize = llvm::DataExtractor(content, /*IsLittleEndian=*/true, 0)
                            .getUnsigned(&position, content[0] == 1 ? 2 : 4);
  StringRef header = content.substr(position, headerSize);
  StringRef data = content.substr(position + headerSize);

  SmallVector<StringRef> type;
  SmallVector<StringRef> shape;
  if (!llvm::Regex("'descr': *'([<>|=])([a-zA-Z])([0-9]+)'")
           .match(header, &type) ||
      !llvm::Regex("'shape': *\\(([0-9, ]*)\\)").match(header, &shape))
    return refuse("its header does not describe an array of numbers");
  Element format(element);
  unsigned parts = format.isComplexPart() ? 2 : 1;
  unsigned bytes = 0;
  if (!llvm::to_integer(type[3], bytes) || !kindsOf(format).contains(type[2]) ||
      bytes != parts * format.bytes())
    return refuse(llvm::formatv("it holds {0}, and {1} has {2}",
                                dtypeOf(type[2].front(), bytes), owner,
                                element));
  Indices sizes;
  for (StringRef size : llvm::split(shape[1], ','))
    if (!size.trim().empty() &&
        !llvm::to_integer(size.trim(), sizes.emplace_back()))
      return refuse("its shape cannot be read");
  if (productOf({productOf(sizes), bytes}) != std::ssize(data))
    return refuse(llvm::formatv(
        "it has {0} bytes of data, which do not make the shape {1}",
        data.size(), spellShape(sizes)));

  if (unsigned width = format.width(); width > 1 && width < 8 && type[2] != "V")
    for (char byte : data)
      if (int number = type[2] == "u" ? static_cast<uint8_t>(byte)
                                      : static_cast<int8_t>(byte);
          !llvm::isIntN(width, number) && !llvm::isUIntN(width, number))
        return refuse(llvm::formatv("it holds {0}, and {1} has {2}", number,
                                    owner, element));

  return DenseResourceElementsAttr::get(
      RankedTensorType::get(sizes, element), "npy",
      blobOf(data, sizes, parts, bytes / parts,
             llvm::Regex("'fortran_order': *True").match(header),
             type[1] == (llvm::sys::IsLittleEndianHost ? ">" : "<")));
}

llvm::Expected<std::string> writeNpy(const Shaped &value, Element element,
                                     bool widens) {
  bool isWidened = widens && element.isFloat() && element.width() < 32;
  bool isExtended =
      element.isInteger() && !element.isWide() && element.width() > 1;
  bool isComplex = element.isComplexPart();
  StringRef kinds = isWidened ? (isComplex ? "c" : "f")
                    : isExtended && !isComplex
                        ? (element.type().isUnsignedInteger() ? "u" : "i")
                        : kindsOf(element);
  if (kinds.empty())
    return llvm::createStringError(
        llvm::formatv("NumPy has no type for {0}{1}",
                      isComplex ? "complex numbers of " : "", element.type())
            .str());
  unsigned bytes = isWidened ? 4 : element.bytes();
  IndexSpan shape = IndexSpan(value.sizes).drop_back(isComplex ? 1 : 0);
  if (productOf({value.count(), bytes}) > limits::maxArrayBytes)
    return llvm::createStringError("it has more than the limit of 2 GiB");
  std::string header =
      llvm::formatv("{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': "
                    "({3:$[, ]}{4}), }",
                    bytes == 1                      ? '|'
                    : llvm::sys::IsLittleEndianHost ? '<'
                                                    : '>',
                    kinds.front(), bytes * (isComplex ? 2 : 1),
                    llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
  std::string content("\x93NUMPY\x01\0\0\0", 10);
  header.resize(llvm::alignTo(content.size() + header.size() + 1, 64) -
                    content.size(),
                ' ');
  header.back() = '\n';
  llvm::support::endian::write16le(&content[8], header.size());
  content += header;
  size_t next = content.size();
  content.resize(next + value.count() * bytes);
  StorageRef cells = Storage::borrow(
      {reinterpret_cast<const std::byte *>(content.data()) + next,
       content.size() - next},
      bytes, 0);
  bool extendsSign = kinds.front() == 'i';
  int64_t position = 0;
  forEachAddress(value, [&](int64_t address) {
    Cell cell = value.get(address);
    uint64_t bits = cell.bits;
    if (isWidened)
      bits =
          std::bit_cast<uint32_t>(static_cast<float>(element.toDouble(bits)));
    else if (extendsSign)
      bits = llvm::SignExtend64(bits, element.width());
    cells->setBits(position++, cell.isDefined() ? bits : 0);
  });
  return content;
}

} // namespace slicewise::execution
