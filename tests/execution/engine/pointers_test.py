# RUN: %python %s
"""A pointer knows its allocation, so a lowered program has the faults that one with memrefs has."""

import json
import unittest

from product import interpret

PROLOGUE = """llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @printI64(i64)
llvm.mlir.global internal constant @table(dense<1> : tensor<4xi32>) : !llvm.array<4 x i32>
llvm.func @stack(%n: i64) -> !llvm.ptr {
  %s = llvm.alloca %n x i32 : (i64) -> !llvm.ptr
  llvm.return %s : !llvm.ptr
}
llvm.func @main(%n: i64) {
%c0 = llvm.mlir.constant(0 : i64) : i64
%c16 = llvm.mlir.constant(16 : i64) : i64
%x = llvm.mlir.constant(7 : i32) : i32
%is0 = llvm.icmp "eq" %n, %c0 : i64
%p = llvm.call @malloc(%c16) : (i64) -> !llvm.ptr
%other = llvm.call @malloc(%c16) : (i64) -> !llvm.ptr
llvm.store %x, %p : i32, !llvm.ptr
"""
STORE = "llvm.store %x, %q : i32, !llvm.ptr"
FREE = "llvm.call @free(%q) : (!llvm.ptr) -> ()"


def moved(kind, flags=""):
    return f"%q = llvm.getelementptr {flags} %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, {kind}\n"


def unless_zero(pointer):
    return f"%q = llvm.select %is0, %other, {pointer} : i1, !llvm.ptr\n"


def printed(kind):
    return (f"%v = llvm.load %q : !llvm.ptr -> {kind}\n%w = llvm.zext %v : {kind} to i64\n"
            "llvm.call @printI64(%w) : (i64) -> ()")


# The fault, the statements of which the last has it, and a value of %n with it and one without.
CASES = [
    ("access-out-of-bounds", moved("i32") + STORE, 4, 3),
    ("access-out-of-bounds", moved("i8") + STORE, 13, 11),
    ("access-out-of-bounds", moved("i8") + STORE, -1, 1),
    # The address is that of the next allocation.
    ("access-out-of-bounds", moved("i8") + STORE, 1 << 36, 0),
    ("access-out-of-bounds", moved("i32") + "%v = llvm.load %q : !llvm.ptr -> vector<2xi32>", 3, 2),
    ("access-out-of-bounds", "%null = llvm.mlir.zero : !llvm.ptr\n" + unless_zero("%null") + STORE, 1, 0),
    ("access-out-of-bounds", """%a = llvm.ptrtoint %p : !llvm.ptr to i64
     %b = llvm.add %a, %n : i64
     %q = llvm.inttoptr %b : i64 to !llvm.ptr\n""" + STORE, 16, 12),
    ("access-out-of-bounds",
     '"llvm.intr.memcpy"(%other, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()',
     17, 16),
    ("overlapping-copy", moved("i8") + """%c8 = llvm.mlir.constant(8 : i64) : i64
     "llvm.intr.memcpy"(%q, %p, %c8) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()""", 7, 8),
    ("use-after-free", "llvm.call @free(%p) : (!llvm.ptr) -> ()\n" + unless_zero("%p") + STORE, 1, 0),
    ("use-after-free", "%s = llvm.call @stack(%c16) : (i64) -> !llvm.ptr\n" + unless_zero("%s") + STORE, 1, 0),
    ("invalid-free", "llvm.call @free(%p) : (!llvm.ptr) -> ()\n" + unless_zero("%p") + FREE, 1, 0),
    ("invalid-free", moved("i8") + FREE, 4, 0),
    ("write-to-constant", "%t = llvm.mlir.addressof @table : !llvm.ptr\n" + unless_zero("%t") + STORE, 1, 0),
    ("uninitialized-read", moved("i8") + printed("i16"), 3, 2),
    # The cells have 4 bytes, since the narrow store is hidden behind a pointer in memory.
    ("uninitialized-read", """%slot = llvm.alloca %c16 x !llvm.ptr : (i64) -> !llvm.ptr
     llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
     %again = llvm.load %slot : !llvm.ptr -> !llvm.ptr
     %fifth = llvm.getelementptr %again[5] : (!llvm.ptr) -> !llvm.ptr, i8
     %byte = llvm.trunc %x : i32 to i8
     llvm.store %byte, %fifth : i8, !llvm.ptr
     %q = llvm.getelementptr %again[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i8\n""" + printed("i8"), 4, 5),
    ("poison-use", """%end = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32
     %q = llvm.getelementptr nuw %end[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i32\n""" + STORE, -1, 1),
    ("poison-use", """%far = llvm.getelementptr inbounds %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i32
     %q = llvm.getelementptr %far[-4] : (!llvm.ptr) -> !llvm.ptr, i32\n""" + STORE, 5, 4),
    ("poison-use", "%w = llvm.or disjoint %n, %c16 : i64\nllvm.call @printI64(%w) : (i64) -> ()", 17, 15),
    ("poison-use", """%v = llvm.trunc %n : i64 to i8
     %w = llvm.zext nneg %v : i8 to i64
     llvm.call @printI64(%w) : (i64) -> ()""", 128, 127),
    ("division-by-zero", "%w = llvm.udiv %c16, %n : i64", 0, 1),
    ("failed-assertion", "llvm.intr.assume %is0 : i1", 1, 0),
]


def findings_of(statements, n, *flags):
    done = interpret(f"{PROLOGUE}{statements}\nllvm.return\n}}\n", "--format=json", f"--arg={n}", *flags)
    assert done.stdout, done.stderr
    return [(found["rule"], found["range"]["start"]["line"] - PROLOGUE.count("\n") - 1)
            for found in json.loads(done.stdout)["findings"]]


class PointersTest(unittest.TestCase):
    def test_each_fault_and_its_neighbour(self):
        for rule, statements, bad, good in CASES:
            for engine in ("--engine=stepped", "--engine=compiled"):
                with self.subTest(statements, engine=engine):
                    self.assertEqual(findings_of(statements, bad, engine), [(rule, statements.count("\n"))])
                    self.assertEqual(findings_of(statements, good, engine), [])

    def test_leaks(self):
        self.assertEqual(findings_of("llvm.call @free(%p) : (!llvm.ptr) -> ()", 0, "--leaks"), [("leak", -2)])

    def test_the_data_layout_of_the_module_counts(self):
        text = """module attributes {$} {
          llvm.func @main() -> i64 {
            %null = llvm.mlir.zero : !llvm.ptr
            %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i64, ptr)>
            %size = llvm.ptrtoint %end : !llvm.ptr to i64
            llvm.return %size : i64
          }
        }"""
        for layout, size in (("", 24), ('llvm.data_layout = "e-p:32:32-i64:32"', 16),
                             ("dlti.dl_spec = #dlti.dl_spec<i64 = dense<16> : vector<2xi64>>", 24),
                             ("dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<3xi64>>", 16)):
            self.assertEqual(interpret(text.replace("$", layout)).stdout, f"{size} : i64\n")

    def test_what_cannot_be_run_is_named_first(self):
        for statements, name in (("%low = llvm.trunc %n : i64 to i32\n%q = llvm.inttoptr %low : i32 to !llvm.ptr",
                                  "llvm.inttoptr of fewer than 64 bits"),
                                 ('llvm.inline_asm "nop", "" : () -> ()', "llvm.inline_asm is not known")):
            done = interpret(f"{PROLOGUE}llvm.call @printI64(%n) : (i64) -> ()\n{statements}\nllvm.return\n}}\n")
            self.assertEqual(done.stdout, "")
            self.assertIn(name, done.stderr)


unittest.main()
