# RUN: %python %s
"""`compare` and `run` reach a function whose type a pass has changed."""

import unittest

from comparing import ComparingTest, function
from product import interpret, lower, transform

TO_LLVM = ["--convert-scf-to-cf", "--expand-strided-metadata", "--lower-affine", "--convert-vector-to-llvm",
           "--finalize-memref-to-llvm", "--convert-arith-to-llvm", "--convert-cf-to-llvm", "--convert-func-to-llvm",
           "--reconcile-unrealized-casts", "--canonicalize"]
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"


def adding(kind):
    return function(f"(%a: {kind}, %b: {kind}) -> {kind}",
                    f"%r = linalg.add ins(%a, %b : {kind}, {kind}) outs(%b : {kind}) -> {kind}", f"return %r : {kind}")


FRESH = function("(%a: tensor<3x5xf32>) -> tensor<3x5xf32>", "%e = tensor.empty() : tensor<3x5xf32>",
                 "%r = linalg.add ins(%a, %a : tensor<3x5xf32>, tensor<3x5xf32>) outs(%e : tensor<3x5xf32>)"
                 " -> tensor<3x5xf32>", "return %r : tensor<3x5xf32>")
STRIDED = "memref<?x4xf32, strided<[?, ?], offset: ?>>"
UPDATE = function(f"(%m: {STRIDED}, %i: index, %x: f32) -> (f32, index)", "%c0 = arith.constant 0 : index",
                  f"%old = memref.load %m[%i, %c0] : {STRIDED}", "%new = arith.addf %old, %x : f32",
                  f"memref.store %new, %m[%i, %c0] : {STRIDED}", f"%n = memref.dim %m, %c0 : {STRIDED}",
                  "return %old, %n : f32, index")


def slipped(text):
    wrong = text.replace("fadd", "fsub").replace("addf", "subf").replace("linalg.add", "linalg.sub")
    assert wrong != text
    return wrong


class SignaturesTest(ComparingTest):
    def both_ways(self, before, after):
        self.agree(before, after)
        self.differ(before, slipped(after))

    def test_descriptors(self):
        for text in (adding("tensor<3x5xf32>"), adding("tensor<?x?xf16>"), adding("tensor<f64>"), UPDATE,
                     adding("tensor<?xcomplex<f32>>")):
            with self.subTest(text):
                self.both_ways(text, lower(text))

    def test_every_half_lowered_stage_in_either_order(self):
        for passes in (TO_LLVM, TO_LLVM[7::-1]):
            for count in range(4, len(passes) + 1):
                with self.subTest(passes[:count]):
                    self.both_ways(UPDATE, transform(UPDATE, *passes[:count]))

    def test_bare_pointers(self):
        buffers = transform(FRESH, BUFFERIZE, "--convert-linalg-to-loops")
        passes = [name + "=use-bare-ptr-memref-call-conv" * ("func-to" in name) for name in TO_LLVM]
        self.both_ways(FRESH, transform(buffers, *passes))

    def test_a_c_interface(self):
        text = lower(FRESH, "--llvm-request-c-wrappers").replace("@f(", "@inner(").replace("@_mlir_ciface_f(", "@f(")
        self.both_ways(FRESH, text)

    def test_out_parameters(self):
        moved = transform(FRESH, BUFFERIZE, "--buffer-results-to-out-params=modify-public-functions")
        for text in (moved, lower(moved)):
            self.assertIn("result 0 is taken to be passed as an out-parameter", self.agree(FRESH, text)["remarks"])
            self.expect("differs", "result 0 differs", FRESH, slipped(text))

    def test_a_parameter_that_is_only_read_is_no_result(self):
        kind = "memref<3x5xf32>"
        first = function(f"(%out: {kind}, %a: {kind})", f"linalg.add ins(%a, %a : {kind}, {kind}) outs(%out : {kind})",
                         "return")
        self.expect("undecided", "their types do not match", FRESH, first)

    def test_a_narrow_index(self):
        passes = [name + "=index-bitwidth=32" * ("-to-llvm" in name and "vector" not in name) for name in TO_LLVM]
        self.both_ways(UPDATE, transform(UPDATE, *passes))

    def test_vectors(self):
        text = function("(%v: vector<2x4xf32>) -> vector<2x4xf32>", "%r = arith.addf %v, %v : vector<2x4xf32>",
                        "return %r : vector<2x4xf32>")
        self.both_ways(text, lower(text))

    def test_two_lowered_versions(self):
        for text in (lower(FRESH), lower(adding("tensor<?x?xf32>")), lower(UPDATE)):
            with self.subTest(text):
                self.both_ways(text, transform(text, "--canonicalize", "--cse"))

    def test_globals_prints_and_external_functions(self):
        text = """memref.global @sum : memref<2xf32> = dense<1.0>
          func.func private @send(memref<?xf32>, index) -> f32
          func.func private @printMemrefF32(memref<*xf32>)
          func.func @f(%m: memref<?xf32>, %n: i8) {
            %c1 = arith.constant 1 : index
            %x = call @send(%m, %c1) : (memref<?xf32>, index) -> f32
            %sum = memref.get_global @sum : memref<2xf32>
            %old = memref.load %sum[%c1] : memref<2xf32>
            %new = arith.addf %old, %x : f32
            memref.store %new, %sum[%c1] : memref<2xf32>
            %any = memref.cast %m : memref<?xf32> to memref<*xf32>
            call @printMemrefF32(%any) : (memref<*xf32>) -> ()
            vector.print %n : i8
            return
          }"""
        for passes in ([], ["--llvm-request-c-wrappers"]):
            self.agree(text, lower(text, *passes))
            self.expect("differs", "@sum differs at [1]", text, slipped(lower(text, *passes)))

    def test_buffers_of_vectors_that_llvm_pads_or_packs(self):
        """`--convert-vector-to-scf` keeps the rows of a transfer and of its mask in such buffers."""
        text = function("(%m: memref<2x3xf32>, %n: index) -> vector<4x3xf32>", "%c0 = arith.constant 0 : index",
                        "%c2 = arith.constant 2 : index", "%pad = arith.constant 0.5 : f32",
                        "%mask = vector.create_mask %c2, %n : vector<4x3xi1>",
                        "%v = vector.transfer_read %m[%c0, %c0], %pad, %mask {in_bounds = [true, true]}"
                        " : memref<2x3xf32>, vector<4x3xf32>",
                        "%r = arith.addf %v, %v : vector<4x3xf32>", "return %r : vector<4x3xf32>")
        for count in range(4, len(TO_LLVM) + 1):
            with self.subTest(TO_LLVM[:count]):
                self.both_ways(text, transform(text, "--convert-vector-to-scf", *TO_LLVM[:count]))

    def test_run_finds_the_descriptors_among_the_parameters(self):
        done = interpret(lower(adding("tensor<3x5xf32>")))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr.splitlines()[-1].count("--arg"), 2, done.stderr)

    def test_a_renamed_function(self):
        renamed = UPDATE.replace("@f", "@g")
        self.assertIn("it is taken to be renamed to @g", self.agree(UPDATE, renamed)["remarks"])
        self.agree(UPDATE, lower(renamed))
        self.expect("undecided", "@g may be another function", UPDATE, slipped(renamed))

    def test_run_takes_tensors_for_descriptors(self):
        arguments = ["--arg=dense<[[1.0, 2.0]]> : tensor<1x2xf32>", "--arg=dense<[[0.5, 4.0]]> : tensor<1x2xf32>"]
        done = interpret(lower(adding("tensor<?x?xf32>")), *arguments)
        self.assertEqual(done.stdout, "dense<[[1.500000e+00, 6.000000e+00]]> : tensor<1x2xf32>\n")


unittest.main()
