#!/usr/bin/env python3
"""Lowers StableHLO to linalg with the passes that come with JAX, for `slicewise --lower`.

    slicewise run model.mlir --lower 'python3 lower-stablehlo.py'
"""

import sys

from jax.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo

PIPELINE = """builtin.module(
    func.func(chlo-legalize-to-stablehlo, stablehlo-legalize-composite-to-call),
    inline,
    stablehlo-legalize-to-linalg,
    canonicalize,
    symbol-dce)"""


def main(path: str) -> None:
    stablehlo.register_stablehlo_passes()
    with make_ir_context():
        module = ir.Module.parseFile(path)
        passmanager.PassManager.parse(PIPELINE).run(module.operation)
        # The locations let slicewise report a fault at the line of the input.
        print(module.operation.get_asm(enable_debug_info=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
