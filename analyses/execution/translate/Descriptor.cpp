#include "execution/translate/Descriptor.h"

using namespace mlir;

namespace slicewise::execution {

Descriptor Descriptor::of(Type type) {
  return {!isShaped(type)    ? Form::Splat
          : isUnranked(type) ? Form::Unranked
                             : Form::Strided,
          sizesOf(type).size(), Element(type)};
}

Shaped Descriptor::read(const uint64_t *&words) const {
  const uint64_t *own = std::exchange(words, words + wordCount());
  if (form == Form::Unranked)
    return *storageOf(own[0])->unranked;
  Indices sizes(own + 3, own + 3 + rank);
  if (form == Form::Splat)
    return Shaped::splat(sizes, element.bytes(),
                         Cell::join(own[0], own[1], own[2]));
  auto byteShift = static_cast<int64_t>(own[2]);
  return {storageOf(own[0]),
          static_cast<int64_t>(own[1]),
          std::move(sizes),
          Indices(own + 3 + rank, words),
          byteShift < 0 ? 0 : element.width(),
          std::max<int64_t>(byteShift, 0)};
}

StorageRef Descriptor::write(Shaped value, uint64_t *&words) const {
  if (form == Form::Splat) {
    words = llvm::copy(value.get(value.offset).split(element.width()), words);
    return nullptr;
  }
  if (!value.isBuffer() && !value.isRowMajor())
    value = value.copied();
  if (form == Form::Unranked) {
    StorageRef box = Storage::makeReadOnly(0, 1, 0);
    box->unranked = std::make_unique<Shaped>(std::move(value));
    *words++ = wordOf(box.get());
    return box;
  }
  *words++ = wordOf(value.storage.get());
  *words++ = value.offset;
  *words++ = value.elementWidth ? value.byteShift : -1;
  words = llvm::copy(value.strides, llvm::copy(value.sizes, words));
  return std::move(value.storage);
}

} // namespace slicewise::execution
