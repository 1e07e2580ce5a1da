#pragma once

#include "execution/runtime/Machine.h"
#include "execution/runtime/SeededData.h"

namespace slicewise::execution {

/// Whether the attribute has its elements, unlike an elided resource.
bool hasData(mlir::Attribute attribute);
/// The key of the seeded data that stands in for an attribute without any. It
/// goes by the name of the resource, which stays as passes move the constant.
std::uint64_t keyOfMissingData(mlir::Attribute attribute);
/// Takes an attribute that has data. A complex number is an array of its parts.
mlir::Type typeOfData(mlir::Attribute attribute);
/// Gives the read-only value of a number or an elements attribute that has
/// data. Where it can, the value borrows the attribute's bytes.
Shaped valueOf(mlir::Attribute attribute, Site site);
/// The type of a tensor that has the scalars of the value.
mlir::RankedTensorType tensorTypeOf(const Shaped &value, Element element);
/// Null if no attribute can hold it. An undefined element becomes 0.
mlir::Attribute attributeOf(const Shaped &value, mlir::Type type);

struct BufferOptions {
  /// What the type's layout leaves open is not what the identity would have.
  bool hasGaps = false;
  /// Nothing will write the buffer, so it may borrow a read-only value's bytes.
  bool isOnlyRead = false;
};
/// A new buffer of the type's layout, which holds the value.
Shaped bufferOf(const Shaped &value, mlir::Type type, Storage::Kind kind,
                Site site, Memory &memory, BufferOptions options = {});

} // namespace slicewise::execution
