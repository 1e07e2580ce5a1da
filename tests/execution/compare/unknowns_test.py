# RUN: %python %s
"""What `compare` concludes about foreign ops, external functions and foreign functions."""

import unittest

from comparing import ComparingTest, function, scalar

ALLOC, LOAD = "%m = memref.alloc() : memref<i32>", "%r = memref.load %m[] : memref<i32>"
EXTERNAL = "func.func private @fill(memref<i32>)\nfunc.func private @next() -> i32\n"
FILL = "call @fill(%m) : (memref<i32>) -> ()"


def launching(op):
    return f"""module attributes {{gpu.container_module}} {{
gpu.module @kernels {{
  gpu.func @k(%m: memref<i32>, %x: i32) kernel {{
    %y = arith.{op} %x, %x : i32
    memref.store %y, %m[] : memref<i32>
    gpu.return
  }}
}}
""" + function("(%m: memref<i32>, %x: i32)", "%c1 = arith.constant 1 : index",
               "gpu.launch_func @kernels::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)"
               " args(%m : memref<i32>, %x : i32)", "return") + "}\n"


def foreign_functions(op):
    return f"""vm.func private @twice(%x: i32) -> i32 {{
  %y = arith.{op} %x, %x : i32
  vm.return %y : i32
}}
vm.func @f(%t: tensor<2xf32>, %x: i32) -> (tensor<2xf32>, i32) {{
  %y = vm.call @twice(%x) : (i32) -> i32
  vm.return %t, %y : tensor<2xf32>, i32
}}
"""


class UnknownsTest(ComparingTest):
    def test_a_change_at_a_foreign_op_is_undecided(self):
        mixed = scalar("%r = npu.mix %a, %b : i32")
        self.assertIn("npu.mix", self.agree(mixed, mixed)["remarks"][0])
        for after in "%r = npu.mix %a, %c : i32", "%r = npu.mix %b, %a : i32", "%r = arith.addi %a, %b : i32":
            self.expect("undecided", "npu.mix", mixed, scalar(after))

    def test_a_foreign_op_that_was_folded_may_stay(self):
        for source in "%k = npu.lanes : i32", "%k = npu.constant 4 : i32\n  npu.keep %k : i32":
            self.expect("undecided", "npu.", scalar(source, "%r = arith.muli %a, %k : i32"),
                        scalar(source, "%two = arith.constant 2 : i32", "%r = arith.shli %a, %two : i32"))

    def test_a_difference_of_known_ops_passes_through_a_foreign_op(self):
        found = self.expect("differs", "operand 0 of npu.mix", *(
            scalar(f"%x = arith.{op} %a, %b : i32", "%r = npu.mix %x, %c : i32") for op in ("addi", "subi")))
        self.assertTrue(found["after"]["replay"].endswith("--opaque"))

    def test_an_external_function_may_write_its_buffer(self):
        self.differ(*(EXTERNAL + scalar(ALLOC, FILL, LOAD.replace("%r", "%x"), f"%r = arith.{op} %x, %a : i32")
                      for op in ("addi", "subi")))
        store = "memref.store %a, %m[] : memref<i32>"
        early, late = (EXTERNAL + scalar(ALLOC, store, *order) for order in ((FILL, LOAD), (LOAD, FILL)))
        self.differ(early, late)
        self.agree(*(each.replace("@fill(memref<i32>)", "@fill(memref<i32> {llvm.readonly})")
                     for each in (early, late)))

    def test_an_external_function_has_state(self):
        self.differ(*(EXTERNAL + scalar("%x = call @next() : () -> i32", "%y = call @next() : () -> i32",
                                        f"%r = arith.subi {operands} : i32") for operands in ("%x, %y", "%y, %x")))

    def test_a_load_that_passes_a_foreign_op_is_undecided(self):
        store, touch = "memref.store %a, %m[] : memref<i32>", "npu.touch %m : memref<i32>"
        self.expect("undecided", "", scalar(ALLOC, store, touch, LOAD), scalar(ALLOC, store, LOAD, touch))

    def test_the_buffer_of_a_foreign_op_is_an_input_and_an_output(self):
        def kernel(op):
            return function("()", "%m = npu.binding 0 : memref<i32>", LOAD, f"%y = arith.{op} %r, %r : i32",
                            "memref.store %y, %m[] : memref<i32>", "return")
        self.agree(kernel("addi"), kernel("addi"))
        self.expect("differs", "the buffer that npu.binding gives", kernel("addi"), kernel("muli"))

    def test_a_launch_depends_on_its_kernel(self):
        self.agree(launching("addi"), launching("addi").replace("%y", "%sum"))
        self.expect("differs", "%m differs", launching("addi"), launching("subi"))

    def test_a_foreign_function_is_a_function(self):
        self.assertEqual(self.agree(foreign_functions("addi"), foreign_functions("addi"))["remarks"], [])
        self.expect("differs", "result 1", foreign_functions("addi"), foreign_functions("muli"))
        generic = """"vm.func"() <{sym_name = "f", function_type = (i32, i32, i32) -> i32}> ({
^entry(%a: i32, %b: i32, %c: i32):
  "vm.leave"(%b) : (i32) -> ()
}) : () -> ()
"""
        self.agree(generic, scalar("%r = arith.ori %b, %b : i32"))
        self.differ(generic, scalar("%r = arith.ori %a, %a : i32"))

    def test_a_changed_function_that_cannot_be_run_is_undecided(self):
        other = scalar("%r = arith.ori %a, %a : i32").replace("@f", "@g")
        for text in ("emitc.func @f(%a: i32, %b: i32) -> i32 {\n  emitc.return %a : i32\n}\n",
                     "hw.module @f(in %a: i32, in %b: i32, out o: i32) {\n  hw.output %a : i32\n}\n"):
            self.assertEqual(self.compare(text + other, text + other).returncode, 0)
            self.expect("undecided", "cannot run", text + other, text.replace("%a : i32", "%b : i32") + other)


unittest.main()
