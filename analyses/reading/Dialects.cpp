#include "reading/Dialects.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

using namespace mlir;

namespace slicewise {

Dialects::Dialects() : registry(std::make_unique<DialectRegistry>()) {
  registerAllDialects(*registry);
  registerAllExtensions(*registry);
}

Dialects::~Dialects() = default;

std::unique_ptr<MLIRContext> Dialects::createContext() const {
  auto context = std::make_unique<MLIRContext>(
      *registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  // Otherwise MLIR prints what no closer handler takes.
  context->getDiagEngine().registerHandler([](Diagnostic &) {});
  return context;
}

} // namespace slicewise
