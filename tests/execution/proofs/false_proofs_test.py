# RUN: %python %s
"""Pairs that a proof could take for equal if it left out some detail. None may be proved."""

import json
import unittest

from proving import RARE, ProvingTest, behind_key, version

# %r is %x, unless %e is poison or unwritten and only the version after uses it.
DEPENDING = """%sum = arith.addi %x, %e : i8
               %r = arith.subi [: %x, %zero || %sum, %e :] : i8"""


class FalseProofs(ProvingTest):
    def refuse(self, text, declarations=""):
        before, after = (version(declarations + "\n" + text, side) for side in (0, 1))
        done = self.compare(before, after, "--format=json", "--budget=2", "--function=f")
        [found] = json.loads(done.stdout)["functions"]
        self.assertFalse(found["proved"])
        self.assertNotRegex(done.stdout, "has an error|crashed")

    def test_strides_that_make_elements_overlap(self):
        self.refuse(behind_key("%m: $, %x: i8", "i8", """
            [: || %r = memref.load %m[%c1, %c0] : $ :]
            memref.store %x, %m[%c0, %c1] : $
            [: %r = memref.load %m[%c1, %c0] : $ || :]""").replace("$", "memref<4x4xi8, strided<[1, 1]>>"))

    def test_a_loop_that_is_skipped(self):
        loop = "scf.for %i = %c0 to %n step %c1 { memref.store %i, %m[%i] : memref<?xindex> }"
        for body in (f"[: {loop} || scf.if %p {{ {loop} }} :]",
                     f"scf.if %p {{ }} else {{ memref.store [: %c1 || %c2 :], %m[%c0] : memref<?xindex> }} "
                     f"scf.if %p {{ {loop} }}"):
            with self.subTest(body):
                self.refuse(behind_key("%m: memref<?xindex>, %n: index, %p: i1, %r: i8", "i8", body))

    def test_iterations_that_read_what_all_of_them_write(self):
        # A run allows this, so a proof must not take it for a fault that excuses everything.
        self.refuse(behind_key("%m: memref<4xindex>, %x: index", "index", """
            scf.forall (%i) in (4) {
              memref.store %c1, %m[%c0] : memref<4xindex>
              %unused = memref.load %m[%c0] : memref<4xindex>
            }
            %r = arith.addi %x, [: %c1 || %c2 :] : index"""))

    def test_a_value_that_is_more_defined_before_a_loop(self):
        uses = {"a divisor": "%unused = arith.divui %x, %e : i8  %r = arith.addi %x, %x : i8",
                "an overflow": "%zero = arith.constant 0 : i8  %sum = arith.addi %e, %e overflow<nsw> : i8 "
                               "%r = arith.andi %sum, %zero : i8"}
        for name, use in uses.items():
            with self.subTest(name):
                self.refuse(behind_key("%x: i8, %n: index", "i8", """
                    %m = memref.alloc() : memref<2xi8>
                    [: || memref.store %x, %m[%c0] : memref<2xi8> :]
                    scf.for %i = %c0 to %n step %c1 { memref.store %x, %m[%c1] : memref<2xi8> }
                    %e = memref.load %m[%c0] : memref<2xi8>
                    """ + use))

    def test_the_sign_of_a_wide_quotient(self):
        self.refuse(behind_key("%x: i64", "i128", """
            %a = arith.extui %x : i64 to i128
            %zero = arith.constant 0 : i128
            %three = arith.constant 3 : i128
            %q = arith.divui %a, %three : i128
            %r = [: arith.divsi %a, %three || arith.subi %zero, %q :] : i128"""))

    def test_two_comparisons_of_wide_floats(self):
        for kind in "f80", "f128":
            with self.subTest(kind):
                self.refuse(behind_key(f"%a: {kind}, %b: {kind}", "i1",
                                       f"%r = arith.cmpf [: olt || oeq :], %a, %b : {kind}"))

    def test_a_flag_that_only_another_branch_had(self):
        self.refuse(behind_key("%a: f32, %b: f32, %p: i1", "f32", """
            %r = scf.if %p -> f32 {
              %q = arith.divf %a, %b fastmath<arcp> : f32
              scf.yield %q : f32
            } else {
              %q = arith.divf %a, %b [: || fastmath<arcp> :] : f32
              scf.yield %q : f32
            }"""))

    def test_a_flag_on_a_choice(self):
        self.refuse(behind_key("%a: f32, %b: f32, %p: i1", "f32", """
            %r = llvm.select %p, %a, %b [: || {fastmathFlags = #llvm.fastmath<nnan>} :] : i1, f32"""))

    def test_a_flag_on_an_op_of_constants(self):
        self.refuse(behind_key("%unused: i8", "f32", """
            %zero = arith.constant -0.0 : f32
            %r = arith.addf %zero, %zero [: || fastmath<nsz> :] : f32"""))

    def test_a_scalar_is_not_printed_like_a_vector(self):
        self.refuse(behind_key("%r: i32", "i32", """
            %v = vector.broadcast %r : i32 to vector<i32>
            vector.print [: %r : i32 || %v : vector<i32> :]"""))

    def test_poison_that_is_gathered(self):
        self.refuse(behind_key("%a: i8, %x: i8", "i8", """
            %zero = arith.constant 0 : i8
            %twice = arith.addi %a, %a overflow<nsw> : i8
            %t = tensor.splat %twice : tensor<4xi8>
            %places = arith.constant dense<0> : tensor<1x1xindex>
            %g = tensor.gather %t[%places] gather_dims([0]) : (tensor<4xi8>, tensor<1x1xindex>) -> tensor<1xi8>
            %e = tensor.extract %g[%c0] : tensor<1xi8>
            """ + DEPENDING))

    def test_poison_that_an_earlier_call_has_left(self):
        self.refuse(behind_key("%x: i8", "i8", """
            %zero = arith.constant 0 : i8
            %g = memref.get_global @g : memref<i8>
            %e = memref.load %g[] : memref<i8>
            %poison = ub.poison : i8
            memref.store %poison, %g[] : memref<i8>
            """ + DEPENDING), "memref.global @g : memref<i8> = dense<0>")

    def test_the_bits_of_a_nan_that_a_later_call_reads(self):
        self.refuse(behind_key("%unused: i8", "i32", """
            %g = memref.get_global @g : memref<f32>
            %old = memref.load %g[] : memref<f32>
            %r = arith.bitcast %old : f32 to i32
            %nan = arith.constant [: 0x7FC00001 || 0x7FC00002 :] : f32
            memref.store %nan, %g[] : memref<f32>"""), "memref.global @g : memref<f32> = dense<0.0>")

    def test_a_call_that_may_write_what_a_tensor_shares(self):
        self.refuse(behind_key("%m: memref<4xi32>", "i32", """
            [: %r = memref.load %m[%c0] : memref<4xi32>
            || %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32> :]
            func.call @change(%m) : (memref<4xi32>) -> ()
            [: || %r = tensor.extract %t[%c0] : tensor<4xi32> :]"""), "func.func private @change(memref<4xi32>)")

    def test_a_changed_function_that_is_handed_out(self):
        self.refuse(behind_key("%unused: i8", "i32", """
            %callback = func.constant @g : (i32) -> i32
            %r = func.call @apply(%callback) : ((i32) -> i32) -> i32"""), f"""
            func.func private @apply((i32) -> i32) -> i32
            func.func private @g(%key: i32) -> i32 {{
              {RARE}%r = arith.select %rare, [: %key || %mixed :], %key : i32
              return %r : i32
            }}""")

    def test_changed_data_in_an_attribute_of_a_foreign_op(self):
        self.refuse(behind_key("%a: i32", "i32", """
            %r = "other.scale"(%a) {weights = dense_resource<weights> : tensor<1xi32>} : (i32) -> i32""")
                    + '{-# dialect_resources: {builtin: {weights: "0x04000000[: 01 || 02 :]000000"}} #-}')


unittest.main()
