# RUN: %python %s
"""A DMA transfer moves what loads and stores would, and stays in its buffers."""

import json
import unittest
from pathlib import Path

from comparing import ComparingTest, function
from product import interpret

PROGRAMS = (Path(__file__).parent / "Inputs" / "standalone" / "dma.mlir").read_text()
TYPES = "memref<4x6xf32>, memref<8xf32, 1>, memref<2xi32>"
NEST = function("(%a: memref<8x12xf32>, %b: memref<8x12xf32>)", "affine.for %i = 0 to 8 {", "affine.for %j = 2 to 6 {",
                "%x = affine.load %a[%i, %j] : memref<8x12xf32>", "%y = affine.load %b[%i, %j] : memref<8x12xf32>",
                "%s = arith.addf %x, %y : f32", "affine.store %s, %b[%i, %j] : memref<8x12xf32>", "}}", "return")
# The fault, the statement that has it, and a value of %n with it and one without.
FAULTS = [
    ("access-out-of-bounds", f"memref.dma_start %m[%c0, %c0], %fast[%c2], %n, %tag[%c0] : {TYPES}", 7, 6),
    ("access-out-of-bounds", f"memref.dma_start %m[%c0, %n], %fast[%c0], %c2, %tag[%c0] : {TYPES}", 6, 5),
    ("access-out-of-bounds", f"memref.dma_start %m[%c0, %c0], %fast[%c0], %c4, %tag[%c0], %n, %c2 : {TYPES}", 23, 22),
    ("access-out-of-bounds", f"memref.dma_start %m[%c0, %c2], %fast[%c0], %c4, %tag[%c0], %n, %c2 : {TYPES}", -3, -2),
    ("access-out-of-bounds", f"memref.dma_start %m[%c0, %c2], %fast[%c0], %c4, %tag[%c0], %n, %c2 : {TYPES}",
     2**63 - 1, 0),
    ("access-out-of-bounds", f"affine.dma_start %m[0, 0], %fast[0], %tag[symbol(%n)], %c2 : {TYPES}", 2, 1),
    ("access-out-of-bounds", "memref.dma_wait %tag[%n], %c2 : memref<2xi32>", 2, 1),
    ("invalid-operand", f"memref.dma_start %m[%c0, %c0], %fast[%c0], %n, %tag[%c0] : {TYPES}", -1, 0),
    ("invalid-operand", f"memref.dma_start %m[%c0, %c0], %fast[%c0], %c4, %tag[%c0], %c4, %n : {TYPES}", 0, 3),
    ("invalid-operand", f"affine.dma_start %m[0, 0], %fast[0], %tag[0], %c4, %c4, %n : {TYPES}", 3, 2),
    ("overlapping-copy",
     "memref.dma_start %fast[%c0], %fast[%n], %c4, %tag[%c0] : memref<8xf32, 1>, memref<8xf32, 1>, memref<2xi32>",
     3, 4),
]


class DmaTest(ComparingTest):
    def test_transfers_are_loads_and_stores(self):
        for name in "rows", "short_last_chunk", "scatter":
            for engine in "stepped", "compiled":
                with self.subTest(name=name, engine=engine):
                    ours, theirs = (
                        json.loads(interpret(PROGRAMS, "--format=json", "--seed=8", f"--engine={engine}",
                                             f"--function={each}").stdout)["buffers"]
                        for each in (name, f"{name}_in_order"))
                    self.assertEqual((len(ours), ours), (1, theirs))

    def test_each_fault_and_its_neighbour(self):
        for rule, statement, bad, good in FAULTS:
            text = function("(%n: index, %m: memref<4x6xf32>, %fast: memref<8xf32, 1>, %tag: memref<2xi32>)",
                            *(f"%c{number} = arith.constant {number} : index" for number in (0, 2, 4)),
                            statement, "return")
            with self.subTest(statement):
                reports = [json.loads(interpret(text, "--format=json", f"--arg={n}").stdout) for n in (bad, good)]
                self.assertEqual([[found["rule"] for found in report["findings"]] for report in reports], [[rule], []])

    def test_generated_transfers_agree_and_a_wrong_stride_does_not(self):
        self.write({"nest.mlir": NEST})
        copied = self.call("mlir-opt", "nest.mlir", "--affine-data-copy-generate=generate-dma").stdout
        self.assertIn("affine.dma_start", copied)
        self.agree(NEST, copied)
        self.differ(NEST, copied.replace("constant 12 : index", "constant 11 : index"))


class SoftmaxTest(ComparingTest):
    def test_on_buffers_it_is_that_of_tensors(self):
        of_tensors = function(
            "(%a: memref<?x3xf32>, %b: memref<?x3xf32>)",
            "%t = bufferization.to_tensor %a restrict : memref<?x3xf32> to tensor<?x3xf32>",
            "%r = linalg.softmax dimension(1) ins(%t : tensor<?x3xf32>) outs(%t : tensor<?x3xf32>) -> tensor<?x3xf32>",
            "bufferization.materialize_in_destination %r in writable %b : (tensor<?x3xf32>, memref<?x3xf32>) -> ()",
            "return")
        of_buffers = function("(%a: memref<?x3xf32>, %b: memref<?x3xf32>)",
                              "linalg.softmax dimension(1) ins(%a : memref<?x3xf32>) outs(%b : memref<?x3xf32>)",
                              "return")
        self.agree(of_tensors, of_buffers, "--exact")
        self.differ(of_tensors, of_buffers.replace("dimension(1)", "dimension(0)"))
        done = interpret(of_buffers, "--arg=tensor<2x3xf32>", "--arg=tensor<4x3xf32>")
        self.assertIn("[shape-mismatch]", done.stderr)
        done = interpret(of_buffers, "--arg=dense<7.0> : tensor<1x3xf32>", "--arg==0")
        self.assertIn("dense<0.333333343>", done.stderr)


unittest.main()
