#pragma once

#include "interpreter/Frame.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace slicewise::interpreter {

/// Seeds that differ by less give data of different kinds: small whole numbers
/// first, since their sums are exact, and then others.
inline constexpr std::uint64_t dataKindCount = 8;

/// The same on every machine.
std::uint64_t mix(std::uint64_t a, std::uint64_t b);
std::uint64_t hashOf(llvm::StringRef text);

/// A value that depends on nothing else. `key` tells apart the values of one
/// seed.
Shaped seededValue(Element element, IndexSpan sizes, std::uint64_t seed,
                   std::uint64_t key);

/// Whether the attribute has its elements, unlike an elided resource.
bool hasData(mlir::Attribute attribute);
/// Of a scalar or an elements attribute that has data, with its type's sizes.
Shaped valueOf(mlir::TypedAttr attribute, Site site);
/// Null if no attribute can hold it. An undefined element becomes 0.
mlir::Attribute attributeOf(const Shaped &value, mlir::Type type);

/// A new buffer of the type's layout, which holds the value.
Shaped bufferOf(const Shaped &value, mlir::Type type, Storage::Kind kind,
                Site site, Memory &memory, bool hasGaps = false);
/// The run's one buffer of the global. Without data it gets seeded data.
Shaped bufferOf(mlir::memref::GlobalOp global, Site site, Machine &machine);

} // namespace slicewise::interpreter
