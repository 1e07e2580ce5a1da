# RUN: %python %s
"""How `compare` and `blame` report a proof, a counterexample, and the lack of both."""

import json
import random
import unittest

from comparing import function
from proving import RARE, RARE_KEY, ProvingTest, version
from rewritings import Rewriting

DOUBLING = function("(%a: i32) -> i32", "%two = arith.constant 2 : i32",
                    "%r = [: arith.muli %a, %two || arith.addi %a, %a :] : i32", "return %r : i32")
SLIPPING = function("(%key: i32, %a: i32) -> i32", RARE, "%r = arith.select %rare, [: %a || %key :], %a : i32",
                    "return %r : i32")


def both(text):
    return version(text, 0), version(text, 1)


class Reports(ProvingTest):
    def test_a_proof(self):
        found = self.agree(*both(DOUBLING))
        self.assertEqual((found["proved"], found["assumptions"]), (True, ["no argument is poison or unwritten"]))
        self.assertNotIn("whyNotProved", found)
        self.assertRegex(self.compare(*both(DOUBLING)).stdout, r"(?s)is proved for all.*assumes that no argument")

    def test_a_proof_lists_what_it_assumes(self):
        text = "func.func private @send(i32)\n" + function(
            "(%m: memref<4xi32>, %n: memref<4xi32>, %i: index)", "%x = memref.load %m[%i] : memref<4xi32>",
            "%y = memref.load %n[%i] : memref<4xi32>", "%r = arith.addi [: %x, %y || %y, %x :] : i32",
            "func.call @send(%r) : (i32) -> ()", "return")
        assumptions = "; ".join(self.agree(*both(text))["assumptions"])
        for words in "poison", "share memory", "64 bits", "external functions":
            self.assertIn(words, assumptions)

    def test_an_agreement_without_a_proof_says_why(self):
        # The versions agree only for the one value of vscale that a run has.
        text = function("() -> i1", "%n = vector.vscale", "%most = arith.constant 1000 : index",
                        "%r = [: arith.cmpi ult, %n, %most : index || arith.constant true :]", "return %r : i1")
        found = self.agree(*both(text))
        self.assertFalse(found["proved"])
        self.assertIn("vector.vscale", found["whyNotProved"])
        self.assertNotIn("assumptions", found)
        self.assertNotIn("proved", found["message"])

    def test_generated_inputs_miss_the_rare_key(self):
        # The other tests rely on this. The op on vscale keeps the solver away.
        found = self.agree(*both(SLIPPING.replace("return", "%n = vector.vscale return")))
        self.assertFalse(found["proved"])

    def test_a_counterexample_is_replayed(self):
        found = self.differ(*both(SLIPPING))
        self.assertFalse(found["proved"])
        self.assertEqual(found["input"]["arguments"][0], f"{RARE_KEY} : i32")

    def test_a_counterexample_has_the_elements_that_it_needs_and_is_small(self):
        text = function("(%t: tensor<?x?xi32>, %a: i32) -> i32", "%c1 = arith.constant 1 : index",
                        "%c2 = arith.constant 2 : index", "%key = tensor.extract %t[%c1, %c2] : tensor<?x?xi32>", RARE,
                        "%r = arith.select %rare, [: %a || %key :], %a : i32", "return %r : i32")
        self.assertEqual(self.differ(*both(text))["input"]["arguments"],
                         [f"dense<[[0, 0, 0], [0, 0, {RARE_KEY}]]> : tensor<2x3xi32>", "0 : i32"])

    def test_a_rare_fault_is_a_difference(self):
        text = function("(%key: i32) -> i32", RARE, "%gap = arith.subi %mixed, %wanted : i32",
                        "%unused = [: arith.addi || arith.divui :] %key, %gap : i32", "return %key : i32")
        self.expect("differs", "only the version after has a fault", *both(text))

    def test_a_proof_covers_the_same_buffer_twice_only_with_alias(self):
        text = function("(%key: i32, %m: memref<i32>, %n: memref<i32>) -> i32", RARE,
                        "%early = memref.load %m[] : memref<i32>", "memref.store %key, %n[] : memref<i32>",
                        "%late = memref.load %m[] : memref<i32>",
                        "%r = arith.select %rare, [: %late || %early :], %late : i32", "return %r : i32")
        self.assertTrue(self.agree(*both(text))["proved"])
        self.differ(*both(text), "--alias")

    def test_the_answer_does_not_depend_on_the_number_of_workers(self):
        randomness = random.Random(1)
        programs = [Rewriting(randomness, family) for family in ["scalars", "tensors", "buffers", "loops"] * 2]
        pairs = {after: (each.before(), after) for each in programs for after in (each.after(), each.with_slip(0))}
        self.assertEqual(self.verdicts(pairs, "--budget=1", "-j1"), self.verdicts(pairs, "--budget=1", "-j2"))

    def blame(self, *stages):
        self.write({"passes.log": "".join(f"// -----// IR Dump After Pass{number} (pass-{number}) //----- //\n{text}\n"
                                          for number, text in enumerate(stages))})
        [found] = json.loads(self.call("slicewise", "blame", "passes.log", "--format=json", "--budget=1").stdout)[
            "functions"]
        return found

    def test_blame_says_that_all_changes_are_proved(self):
        before, after = both(DOUBLING)
        found = self.blame(before, after, after.replace("%two = arith.constant 2 : i32", ""))
        self.assertEqual((found["outcome"], found["proved"]), ("agrees", True))
        self.assertIn("is proved for all inputs", found["message"])

    def test_blame_finds_the_pass_with_a_rare_slip(self):
        before, after = both(SLIPPING)
        found = self.blame(before, before.replace("%key, %added", "%added, %key"), after)
        self.assertEqual((found["outcome"], found["pass"]), ("broken", "pass-2"))


unittest.main()
