#include "Toy.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Toy", "1",
          [](mlir::DialectRegistry *registry) {
            registry->insert<toy::ToyDialect>();
          }};
}
