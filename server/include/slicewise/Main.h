#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace slicewise {

/// The whole `slicewise` program, with the dialects of `registry` besides
/// upstream's. Returns its exit status. It forks its workers, so call it before
/// starting any thread.
int slicewiseMain(int argc, char **argv, const mlir::DialectRegistry &registry);

/// The same with upstream's dialects alone.
int slicewiseMain(int argc, char **argv);

} // namespace slicewise
