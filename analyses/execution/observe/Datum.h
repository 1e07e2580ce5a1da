#pragma once

#include "execution/backends/Observer.h"
#include "execution/translate/Program.h"

namespace slicewise::execution {

/// A value of a running program, or a part of one.
struct Datum {
  /// The sizes, without the dimension that selects a part of a complex number.
  IndexSpan shape() const;
  /// Gives what is left when the first index is fixed.
  Datum part(std::int64_t index) const;
  /// Says why the elements cannot be read, or nothing if they can.
  std::string_view obstacle() const;
  /// Gives the one cell of a scalar that can be read.
  std::optional<Cell> cell() const;

  /// A part keeps the type of the whole.
  mlir::Type type;
  /// It has no storage in a struct, and in a tensor that was not kept.
  Shaped value;
  std::vector<Datum> fields;
};

/// Gives nothing if the call's code does not have the value. Otherwise, its
/// definition must dominate the current instruction.
std::optional<Datum> readValue(const CallState &call, mlir::Value value);

/// The values whose definitions dominate an op in its function, in the order of
/// those definitions.
std::vector<mlir::Value> valuesInScopeOf(mlir::Operation *op);

} // namespace slicewise::execution
