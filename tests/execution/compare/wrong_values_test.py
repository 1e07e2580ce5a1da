# RUN: %python %s
"""Which elements of a difference are wrong, and which value is the first."""

import unittest

from comparing import ComparingTest, function, scalar
from product import transform


def marked(shape, condition):
    """A tensor that has 1 where an affine condition on its indices holds."""
    kind = f"tensor<{'x'.join(map(str, shape))}xi1>"
    names = [f"%i{dim}" for dim in range(len(shape))]
    return function(
        f"() -> {kind}", "%t = tensor.generate {", f"^bb0({', '.join(name + ': index' for name in names)}):",
        f"%v = affine.apply affine_map<({', '.join(name[1:] for name in names)}) -> ({condition})>({', '.join(names)})",
        "%c0 = arith.constant 0 : index", "%is = arith.cmpi sgt, %v, %c0 : index", "tensor.yield %is : i1",
        f"}} : {kind}", f"return %t : {kind}")


LAYER = function(
    "(%x: tensor<8x8xf32>, %w: tensor<8x8xf32>) -> tensor<8x8xf32>",
    "%half = arith.constant dense<0.5> : tensor<8x8xf32>",
    "%scaled = arith.mulf %x, %half : tensor<8x8xf32>",
    "%p = linalg.matmul ins(%scaled, %w : tensor<8x8xf32>, tensor<8x8xf32>) outs(%x : tensor<8x8xf32>)"
    " -> tensor<8x8xf32>",
    "%q = linalg.map ins(%p : tensor<8x8xf32>) outs(%x : tensor<8x8xf32>) (%in: f32, %out: f32) {",
    "  %size = math.absf %in : f32", "  %root = math.sqrt %size : f32", "  linalg.yield %root : f32", "}",
    "%r = arith.addf %q, %scaled : tensor<8x8xf32>", "return %r : tensor<8x8xf32>")

LOOPS = function(
    "(%a: memref<4x4xi32>, %b: memref<4x4xi32>)", "%tmp = memref.alloc() : memref<4x4xi32>",
    "affine.for %i = 0 to 4 {", "affine.for %j = 0 to 4 {", "%x = affine.load %a[%i, %j] : memref<4x4xi32>",
    "%y = arith.muli %x, %x : i32", "affine.store %y, %tmp[%i, %j] : memref<4x4xi32>", "}", "}",
    "affine.for %i = 0 to 4 {", "affine.for %j = 0 to 4 {", "%u = affine.load %tmp[%i, %j] : memref<4x4xi32>",
    "%v = arith.addi %u, %u : i32", "affine.store %v, %b[%i, %j] : memref<4x4xi32>", "}", "}", "return")


class WrongElementsTest(ComparingTest):
    def lines(self, shape, condition):
        return self.differ(marked(shape, "0"), marked(shape, condition))["wrongElements"]["lines"]

    def test_a_last_tile(self):
        self.assertEqual(self.lines((2, 10), "i1 - 7"), [
            "4 of 20 elements, where index 1 is 8 to 9", "0 ........##", "1 ........##",
            "index 0 runs down and index 1 across; # is wrong"])

    def test_every_other_row_of_a_large_tensor(self):
        summary, *picture, legend = self.lines((1024, 1024), "i0 mod 2")
        self.assertEqual(summary, "524,288 of 1,048,576 elements, where index 0 is 1, 3, … 1023")
        self.assertEqual([line.split()[1] for line in picture], ["+" * 64] * 8)
        self.assertIn("a mark is 2,048 elements", legend)

    def test_the_telling_dimensions_are_drawn(self):
        self.assertEqual(self.lines((3, 2, 4), "i0 - 1")[1:], [
            "0 ....", "1 ....", "2 ####",
            "index 0 runs down and index 2 across; a mark is 2 elements, of which all (#) or some (+) are wrong"])

    def test_rounding_is_not_counted(self):
        def version(first, second, last):
            kind = "tensor<64xf32>"
            return function(f"(%a: {kind}, %b: {kind}, %c: {kind}) -> {kind}", f"%s = arith.addf {first} : {kind}",
                            f"%t = arith.addf %s, {second} : {kind}", f"%k = arith.constant {last} : f32",
                            "%i = arith.constant 63 : index", f"%r = tensor.insert %k into %t[%i] : {kind}",
                            f"return %r : {kind}")

        found = self.differ(version("%a, %b", "%c", "1.0"), version("%b, %c", "%a", "2.0"), "--seed=8",
                            *["--arg=tensor<64xf32>"] * 3)
        self.assertEqual(found["wrongElements"]["lines"][0], "1 of 64 elements, where index 0 is 63")
        self.assertEqual(found["firstWrongValue"]["name"], "%k")


class FirstWrongValueTest(ComparingTest):
    def first(self, before, after):
        found = self.differ(before, after)
        value = found.get("firstWrongValue")
        if not value:
            return None
        self.assertNotEqual(value["before"], value["after"])
        return value["counterpart"], after.split("\n")[found["after"]["notes"][0]["range"]["start"]["line"] - 1].strip()

    def test_names_the_origin_through_renumbering(self):
        for right, wrong, name in [("0.5", "0.25", "%half"), ("mulf", "divf", "%scaled"),
                                   ("math.sqrt", "math.cos", "%root"), ("addf", "subf", "%r")]:
            counterpart, statement = self.first(LAYER, transform(LAYER.replace(right, wrong)))
            self.assertEqual(counterpart, name)
            self.assertIn("2.5" if wrong == "0.25" else wrong, statement)

    def test_looks_past_what_a_loop_carries(self):
        loop = scalar("%r = affine.for %i = 0 to 3 iter_args(%sum = %a) -> $ {", "%term = arith.muli %b, %c : $",
                      "%next = arith.addi %sum, %term : $", "affine.yield %next : $", "}")
        self.assertEqual(self.first(loop, loop.replace("muli", "xori"))[0], "%term")

    def test_follows_values_through_memory(self):
        self.assertEqual(self.first(LOOPS, LOOPS.replace("muli", "subi"))[0], "%y")
        self.assertEqual(self.first(LOOPS, LOOPS.replace("%tmp[%i, %j] : memref<4x4xi32>\n  %v",
                                                         "%tmp[%j, %i] : memref<4x4xi32>\n  %v"))[0], "%u")

    def test_a_correct_change_on_the_way_is_not_named(self):
        interchanged = LOOPS.replace("%a[%i, %j]", "%a[%j, %i]").replace("%y, %tmp[%i, %j]", "%y, %tmp[%j, %i]")
        self.assertEqual(self.first(LOOPS, interchanged.replace("addi", "xori"))[0], "%v")
        self.assertEqual(self.first(
            scalar("%s = arith.addi %a, %b : $", "%t = arith.addi %s, %c : $", "%r = arith.muli %t, %a : $"),
            scalar("%s = arith.addi %b, %c : $", "%t = arith.addi %a, %s : $", "%r = arith.muli %t, %b : $"))[0], "%r")

    def test_swapped_operands_are_the_fault_of_their_user(self):
        def version(operands):
            return scalar("%s = arith.muli %a, %a : $", "%t = arith.muli %b, %b : $", f"%r = arith.subi {operands} : $")

        self.assertEqual(self.first(version("%s, %t"), version("%t, %s"))[0], "%r")

    def test_another_operand_is_the_fault_of_its_user(self):
        def version(operand):
            return scalar("%s = arith.muli %a, %a : $", "%t = arith.muli %b, %b : $",
                          f"%r = arith.subi {operand}, %c : $")

        self.assertEqual(self.first(version("%s"), version("%t"))[0], "%r")


unittest.main()
