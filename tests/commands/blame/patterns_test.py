# RUN: %python %s
"""The rewrite pattern that `blame` names, and when it names none."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

REMAINDER = """func.func @{name}(%x: index, %n: index) -> index {{
  %true = arith.constant true
  %y = scf.if %true -> index {{
    scf.yield %x : index
  }} else {{
    scf.yield %n : index
  }}
  %last = affine.apply affine_map<()[x, n] -> (x floordiv n * n - 1)>()[%y, %n]
  %r = affine.apply affine_map<()[x, last] -> (x + last)>()[%x, %last]
  return %r : index
}}
"""
# The fold of a copy loses the mask. It applies only once a pattern has removed the scf.if.
MASKED_COPY = """func.func @f(%new: tensor<8xf32>, %old: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %true = arith.constant true
  %other = arith.constant dense<1.0> : vector<8xf32>
  %mask = vector.create_mask %n : vector<8xi1>
  %read = vector.transfer_read %new[%c0], %pad {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>
  %v = scf.if %true -> vector<8xf32> {
    scf.yield %read : vector<8xf32>
  } else {
    scf.yield %other : vector<8xf32>
  }
  %r = vector.transfer_write SOURCE, %old[%c0], %mask {in_bounds = [true]} : vector<8xf32>, tensor<8xf32>
  return %r : tensor<8xf32>
}
"""
LOOP = """func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %n step %c2 iter_args(%sum = %c0) -> index {
    %next = arith.addi %sum, %c2 : index
    scf.yield %next : index
  }
  return %r : index
}
"""
SWITCH = """func.func @f(%i: index) -> i32 {
  %r = scf.index_switch %i -> i32
  case 0 {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  default {
    %two = arith.constant 2 : i32
    scf.yield %two : i32
  }
  return %r : i32
}
"""


class Patterns(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def broken(self, text, *passes, tool="mlir-opt", flags=()):
        (self.folder / "a.mlir").write_text(text)
        done = subprocess.run(["slicewise", "blame", "--format=json", *flags, "--", tool, "a.mlir", *passes],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        return [each for each in json.loads(done.stdout)["functions"] if each["outcome"] == "broken"]

    def test_the_wrong_rewrite_among_right_ones(self):
        [found] = self.broken(REMAINDER.format(name="f"), "--cse", "--canonicalize", "--cse")
        self.assertEqual(found["pattern"], "SimplifyAffineOp<mlir::affine::AffineApplyOp>")
        self.assertIn("affine.apply affine_map<()[s0, s1] -> (s0 + s1)>", found["rewrite"]["op"])
        self.assertTrue(found["rewrite"]["excludesFolds"])
        self.assertIn("scf.if", "".join(found["diff"]))
        self.assertNotIn("scf.if", "".join(found["rewrite"]["diff"]))
        self.assertIn(" mod ", "".join(found["rewrite"]["diff"]))

    def test_each_function_has_its_own(self):
        found = self.broken(REMAINDER.format(name="g") + MASKED_COPY.replace("SOURCE", "%read")
                            + REMAINDER.format(name="h"), "--canonicalize")
        self.assertEqual([(each["name"], bool(each["pattern"])) for each in found],
                         [("g", True), ("f", False), ("h", True)])

    def test_a_private_function(self):
        found = self.broken(REMAINDER.format(name="g").replace("@g", "private @g") + """
            func.func @f(%x: index, %n: index) -> index {
              %r = call @g(%x, %n) : (index, index) -> index
              return %r : index
            }""", "--canonicalize")
        self.assertEqual(["SimplifyAffineOp" in each["pattern"] for each in found], [True, True])

    def test_a_pattern_is_not_named_for_the_fold_that_it_makes_possible(self):
        [found] = self.broken(MASKED_COPY.replace("SOURCE", "%v"), "--canonicalize")
        self.assertIsNone(found["pattern"])
        self.assertIn("a fold is guilty", found["whyNoPattern"])

    def test_a_pass_with_options_on_functions(self):
        [found] = self.broken(LOOP, "--pass-pipeline=builtin.module(func.func(scf-for-loop-peeling{peel-front=true}))")
        self.assertEqual((found["pattern"], found["rewrite"]["excludesFolds"]), ("ForLoopPeelingPattern", False))

    def test_a_conversion(self):
        [found] = self.broken(SWITCH, "--convert-scf-to-cf")
        self.assertIsNone(found["pattern"])
        self.assertIn("conversion", found["whyNoPattern"])

    def test_a_tool_without_the_flags(self):
        for flag in "--mlir-debug-counter", "--log-actions-to":
            tool = self.folder / "old-opt"
            tool.write_text(f'#!/bin/sh\ncase "$*" in *{flag}*) echo "unknown flag" >&2; exit 1;; esac\n'
                            'exec mlir-opt "$@"\n')
            tool.chmod(0o755)
            [found] = self.broken(REMAINDER.format(name="f"), "--canonicalize", tool=tool)
            self.assertIsNone(found["pattern"])
            self.assertIn(flag, found["whyNoPattern"])

    def test_the_search_can_be_turned_off(self):
        [found] = self.broken(REMAINDER.format(name="f"), "--canonicalize", flags=["--no-pattern"])
        self.assertEqual((found["pattern"], "whyNoPattern" in found), (None, False))

    def test_the_reproducer_starts_just_before_the_rewrite(self):
        tool = self.folder / "noting-opt"
        tool.write_text('#!/bin/sh\ncase "$*" in a.mlir*|*-scope*|*-actions*) ;; *) cat "$1" >>inputs;; esac\n'
                        'exec mlir-opt "$@"\n')
        tool.chmod(0o755)
        self.broken(REMAINDER.format(name="f"), "--canonicalize", tool=tool, flags=["--reproducer=bug.mlir"])
        self.assertNotIn("scf.if", (self.folder / "inputs").read_text())
        self.assertIn("affine.apply", (self.folder / "bug.mlir").read_text())


unittest.main()
