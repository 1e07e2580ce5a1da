#include "execution/inputs/Npy.h"

#include "execution/runtime/Data.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace slicewise::execution {

/// The letters of the NumPy types that can hold it.
static StringRef kindsOf(Type element) {
  if (element.isInteger(1))
    return "b";
  if (element.isIntOrIndex())
    return "iu";
  if (auto complex = dyn_cast<ComplexType>(element))
    return kindsOf(complex.getElementType()) == "f" ? "c" : "";
  return element.isF16() || element.isF32() || element.isF64() ? "f" : "";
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

llvm::Expected<DenseResourceElementsAttr> readNpy(StringRef content,
                                                  Type element) {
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
  if (!kindsOf(element).contains(type[2]) ||
      !llvm::to_integer(type[3], bytes) ||
      bytes != (element.isInteger(1) ? 1 : parts * format.width() / 8) ||
      !llvm::is_contained({1U, 8U, 16U, 32U, 64U}, format.width()))
    return refuse(llvm::formatv("it holds '{0}{1}', and the parameter has {2}",
                                type[2], type[3], element));
  Indices sizes;
  for (StringRef size : llvm::split(shape[1], ','))
    if (!size.trim().empty() &&
        !llvm::to_integer(size.trim(), sizes.emplace_back()))
      return refuse("its shape cannot be read");
  if (productOf({productOf(sizes), bytes}) != std::ssize(data))
    return refuse(llvm::formatv(
        "it has {0} bytes of data, which do not make the shape {1}",
        data.size(), spellShape(sizes)));

  return DenseResourceElementsAttr::get(
      RankedTensorType::get(sizes, element), "npy",
      blobOf(data, sizes, parts, bytes / parts,
             llvm::Regex("'fortran_order': *True").match(header),
             type[1] == (llvm::sys::IsLittleEndianHost ? ">" : "<")));
}

} // namespace slicewise::execution
