# RUN: %python %s
"""Complex numbers as arguments and results, and which rewrites of them agree. See also ops_test.py."""

import json
import struct
import unittest
from pathlib import Path

from comparing import ComparingTest, function
from product import interpret

PROGRAM = (Path(__file__).parent / "Inputs" / "standalone" / "complex.mlir").read_text()
UNARY = "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh".split()
BINARY = "add atan2 div mul pow sub".split()


def of_two(*statements, part="f32", result="$"):
    """A function of %a and %b that returns %r. A `$` stands for their type."""
    text = function(f"(%a: $, %b: $) -> {result}", *statements, f"return %r : {result}")
    return text.replace("$", f"complex<{part}>")


def applying(name, part="f32"):
    return of_two(f"%r = complex.{name} {'%a, %b' if name in BINARY else '%a'} : $", part=part,
                  result=part if name in ("abs", "angle") else "$")


def identity(kind):
    return function(f"(%a: {kind}) -> {kind}", f"return %a : {kind}")


class ComplexTest(ComparingTest):
    def prints(self, text, expected, *arguments):
        done = interpret(text, *(f"--arg={argument}" for argument in arguments))
        self.assertEqual(done.stdout, expected + "\n", done.stderr)

    def test_both_engines_print_the_same(self):
        stepped, compiled = (interpret(PROGRAM, f"--engine={engine}") for engine in ("stepped", "compiled"))
        self.assertEqual((stepped.returncode, stepped.stdout), (0, compiled.stdout))
        self.assertIn("rank = 1 offset = 1 sizes = [2] strides = [3]", stepped.stdout)

    def test_arguments_and_results(self):
        for part in "f16", "bf16", "f32":
            self.prints(applying("div", part), f"[1.000000e+00 : {part}, 2.000000e+00 : {part}]", "[-5, 10]", "[3, 4]")
        listed = "dense<[(1,-2), (3,4)]> : tensor<2xcomplex<i32>>"
        self.prints(identity("tensor<?xcomplex<i32>>"), listed, listed)
        for kind, argument in [("complex<f32>", "dense<1.0> : tensor<2xf32>"), ("complex<f32>", "[1, 2, 3]"),
                               ("tensor<3xcomplex<f32>>", "tensor<3x2xf32>"), ("tensor<2xf32>", "[1.0, 2.0]")]:
            self.assertEqual(interpret(identity(kind), f"--arg={argument}").returncode, 2, argument)

    def test_a_numpy_file(self):
        header = b"{'descr': '>c8', 'fortran_order': True, 'shape': (2, 2), }\n"
        path = self.root / "z.npy"
        path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + struct.pack(">8f", *range(8)))
        kind = "tensor<2x2xcomplex<f32>>"
        expected = interpret(identity(kind), f"--arg=dense<[[(0., 1.), (4., 5.)], [(2., 3.), (6., 7.)]]> : {kind}")
        self.prints(identity(kind), expected.stdout.strip(), f"@{path}")

    def test_the_real_part_has_the_low_bits_and_the_first_bytes(self):
        self.prints(of_two("%r = complex.bitcast %a : $ to i32", part="f16", result="i32"), f"{0x40003C00} : i32",
                    "[1, 2]")
        self.prints(of_two("%c0 = arith.constant 0 : index", "%bytes = memref.alloca() : memref<8xi8>",
                           "%z = memref.view %bytes[%c0][] : memref<8xi8> to memref<$>",
                           "%first = memref.view %bytes[%c0][] : memref<8xi8> to memref<f32>",
                           "memref.store %a, %z[] : memref<$>", "%r = memref.load %first[] : memref<f32>",
                           result="f32"), "3.000000e+00 : f32", "[3, 4]")

    def test_pack_and_unpack(self):
        kind = "tensor<3xcomplex<i32>>"
        self.prints(function(
            "(%t: tensor<3x$>, %pad: $) -> (tensor<2x2x$>, tensor<3x$>)", "%e = tensor.empty() : tensor<2x2x$>",
            "%p = linalg.pack %t padding_value(%pad : $) inner_dims_pos = [0] inner_tiles = [2] into %e"
            " : tensor<3x$> -> tensor<2x2x$>",
            "%u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2x$> -> tensor<3x$>",
            "return %p, %u : tensor<2x2x$>, tensor<3x$>").replace("$", "complex<i32>"),
            "dense<[[(1,2), (3,4)], [(5,6), (7,8)]]> : tensor<2x2xcomplex<i32>>\n"
            f"dense<[(1,2), (3,4), (5,6)]> : {kind}", f"dense<[(1,2), (3,4), (5,6)]> : {kind}", "[7, 8]")

    def test_a_broken_promise_and_an_unwritten_element_are_undefined(self):
        def undefined(text, *arguments):
            return json.loads(interpret(text, "--format=json", *arguments).stdout)["results"][0]["undefined"]

        promising = of_two("%r = complex.div %a, %b fastmath<ninf> : $")
        self.assertEqual([undefined(promising, "--arg=[1, 1]", f"--arg={b}") for b in ("[0, 0]", "[0, 1]")], [1, 0])
        self.assertEqual(undefined(of_two("%r = tensor.empty() : tensor<3x$>", result="tensor<3x$>")), 3)
        done = interpret(of_two("%m = memref.alloca() : memref<$>", "%z = memref.load %m[] : memref<$>",
                                "%r = complex.abs %z : $", "vector.print %r : f32", result="f32"))
        self.assertIn("[uninitialized-read]", done.stderr)

    def lowers_rightly(self, names, part, option):
        before = "".join(applying(name, part).replace("@f", f"@of_{name}") for name in names)
        self.write({"before.mlir": before})
        done = self.compare(before, self.call("mlir-opt", "before.mlir", option).stdout, "--format=json", "--budget=1")
        self.assertEqual({found["name"]: found["outcome"] for found in json.loads(done.stdout)["functions"]},
                         {f"of_{name}": "agrees" for name in names}, (part, option))

    def test_the_lowerings_agree(self):
        for part in "f16", "bf16", "f32", "f64":
            self.lowers_rightly([*UNARY, *BINARY, "abs", "angle"], part, "--convert-complex-to-standard")
            self.lowers_rightly(["div"], part, "--convert-complex-to-standard=complex-range=basic")
        for part in "f32", "f64":
            self.lowers_rightly("abs angle conj cos log pow sin sqrt tan tanh".split(), part,
                                "--convert-complex-to-libm")

    def test_the_plain_formula_of_the_modulus_agrees(self):
        for part in "f16", "f32", "f64":
            self.agree(applying("abs", part), of_two(
                "%x = complex.re %a : $", "%y = complex.im %a : $", f"%p = arith.mulf %x, %x : {part}",
                f"%q = arith.mulf %y, %y : {part}", f"%s = arith.addf %p, %q : {part}", f"%r = math.sqrt %s : {part}",
                part=part, result=part))

    def test_another_function_differs(self):
        for one, other in ("sin", "tan"), ("log", "log1p"), ("sqrt", "rsqrt"), ("div", "mul"), ("angle", "abs"):
            with self.subTest(one):
                self.differ(applying(one), applying(other))

    def test_the_message_names_the_part(self):
        self.expect("differs", "the imaginary part of result 0 differs: ",
                    of_two("%e = complex.exp %a : $", "%r = complex.log %e : $"), of_two().replace("%r", "%a"))
        fill = function("(%m: memref<2xcomplex<f32>>)", "%z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>",
                        "affine.store %z, %m[1] : memref<2xcomplex<f32>>", "return")
        self.expect("differs", "the real part of %m differs at [1]: 1 before, 3 after", fill,
                    fill.replace("1.0", "3.0"))

    def test_the_order_of_a_product_is_no_difference(self):
        self.agree(of_two("%s = complex.mul %a, %b : $", "%r = complex.mul %s, %b : $"),
                   of_two("%s = complex.mul %b, %b : $", "%r = complex.mul %a, %s : $"))

    def test_infinities_and_branch_cuts_are_left_open(self):
        self.agree(of_two("%one = complex.constant [1.0 : f32, 0.0 : f32] : $", "%r = complex.mul %a, %one : $"),
                   of_two().replace("%r", "%a"))
        self.agree(applying("sqrt"), of_two("%zero = complex.constant [0.0 : f32, 0.0 : f32] : $",
                                            "%s = complex.add %a, %zero : $", "%r = complex.sqrt %s : $"))

    def test_a_loss_of_precision_differs(self):
        self.differ(applying("exp"), of_two(
            "%e = complex.exp %a : $", "%x = complex.re %e : $", "%y = complex.im %e : $",
            "%n = arith.truncf %y : f32 to bf16", "%w = arith.extf %n : bf16 to f32", "%r = complex.create %x, %w : $"))


unittest.main()
