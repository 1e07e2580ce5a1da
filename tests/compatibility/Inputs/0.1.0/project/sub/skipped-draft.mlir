This is excluded, and no MLIR.
