#pragma once

#include <memory>

namespace mlir {
class DialectRegistry;
class MLIRContext;
} // namespace mlir

namespace slicewise {

/// The dialects that slicewise reads. This header keeps MLIR's out of the
/// front.
class Dialects {
public:
  /// Every upstream dialect.
  Dialects();
  ~Dialects();

  /// A context only grows, so a worker makes a new one now and then.
  std::unique_ptr<mlir::MLIRContext> createContext() const;

private:
  std::unique_ptr<mlir::DialectRegistry> registry;
};

} // namespace slicewise
