# RUN: %python %s
# END.
"""What `audit` executes, compares and reports."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

RUN = "// RUN: mlir-opt %s --canonicalize --split-input-file | FileCheck %s\n"
WRONG = """func.func @wrong(%x: index, %n: index) -> index {
  %last = affine.apply affine_map<()[x, n] -> (x floordiv n * n - 1)>()[%x, %n]
  %r = affine.apply affine_map<()[x, last] -> (x + last)>()[%x, %last]
  return %r : index
}
"""
STABLE = "func.func @stable(%x: i32) -> i32 {\n  return %x : i32\n}\n"


def folding(name, prefix="CHECK", is_checked=True):
    return f"// {prefix}-LABEL: @{name}(\n" + f"// {prefix}-NOT: arith.addi\n" * is_checked + f"""// {prefix}: return
func.func @{name}(%x: i32) -> i32 {{
  %zero = arith.constant 0 : i32
  %r = arith.addi %x, %zero : i32
  return %r : i32
}}
"""


def chunks(*texts):
    return "// -----\n".join(texts)


class Audit(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's ")))

    def audit(self, *flags):
        return subprocess.run(["slicewise", "audit", "--path=.", *flags], cwd=self.folder, capture_output=True,
                              text=True)

    def result_of(self, text, *flags):
        (self.folder / "a.mlir").write_bytes(text.encode())
        done = self.audit("--format=json", "a.mlir", *flags)
        self.assertEqual(done.stderr, "")
        self.status = done.returncode
        [test] = json.loads(done.stdout)["tests"]
        return test

    def column(self, key, text, *flags):
        return [(each["name"], each[key]) for each in self.result_of(text, *flags)["functions"]]

    def write_tool(self, script):
        (self.folder / "my-opt").write_text(f'#!/bin/bash\n{script}\nexec mlir-opt "$@"\n')
        (self.folder / "my-opt").chmod(0o755)

    def test_only_changed_functions_are_compared(self):
        for line_end in "\n", "\r\n":
            text = (RUN + chunks(folding("f") + STABLE, WRONG, folding("f"))).replace("\n", line_end)
            functions = self.result_of(text)["functions"]
            self.assertEqual([(each["name"], each["line"], each["outcome"], each["proved"]) for each in functions],
                             [("f", 5, "agrees", True), ("wrong", 14, "differs", False), ("f", 23, "agrees", True)])
            self.assertEqual((len(functions[1]["input"]["arguments"]), self.status), (2, 1))

    def test_a_changed_global_counts_for_the_functions_that_read_it(self):
        self.write_tool('[[ $* == *--spoil* ]] && exec sed s/41/42/ "$1"')
        self.assertEqual(self.column("outcome", """// RUN: my-opt %s --spoil
            memref.global "private" constant @g : memref<i32> = dense<41>
            func.func @f() -> i32 {
              %g = memref.get_global @g : memref<i32>
              %r = memref.load %g[] : memref<i32>
              return %r : i32
            }\n""" + STABLE), [("f", "differs")])

    def test_forms_of_run_lines(self):
        for line in ("mlir-opt < %s --canonicalize -o %t", "env A=1 mlir-opt -canonicalize %s -o=/dev/null 2>&1",
                     "mlir-opt %s --emit-bytecode | mlir-opt --canonicalize > %t && touch %S/ran",
                     "mlir-opt %s \\\n// RUN: --pass-pipeline='builtin.module(canonicalize{top-down=true})'"):
            with self.subTest(line):
                self.assertEqual(self.column("outcome", f"// RUN: {line}\n{WRONG}"), [("wrong", "differs")])
        self.assertFalse((self.folder / "ran").exists())

    def test_what_has_no_pass_is_skipped(self):
        for line in "", "// RUN: mlir-opt %s | mlir-opt | FileCheck %s", "// RUN: not mlir-opt %s --canonicalize":
            test = self.result_of(f"{line}\n{WRONG}")
            self.assertEqual((test["functions"], "RUN line" in test["reason"], self.status), ([], True, 0))

    def test_expected_errors_are_passed_over(self):
        text = RUN.replace("%s -", "%s --verify-diagnostics -") + chunks(
            "func.func @bad() {\n  // expected-error @below {{undeclared}}\n  return %y : i32\n}\n", folding("f"))
        self.assertEqual((self.column("outcome", text), self.status), ([("f", "agrees")], 0))

    def test_checks_that_pass_unchanged(self):
        text = RUN + chunks(folding("a") + folding("b", is_checked=False) + folding("c"),
                            folding("d", is_checked=False))
        self.assertEqual(self.column("passesUnchanged", text), [("a", False), ("b", True), ("c", False), ("d", True)])
        self.assertEqual(self.status, 1)
        self.result_of(text, "--ignore=passes-unchanged")
        self.assertEqual(self.status, 0)
        failing = text + "// CHECK: never printed\n"
        self.assertFalse(any(weak for _, weak in self.column("passesUnchanged", failing)))

    def test_a_check_of_an_alias_counts(self):
        self.assertEqual(self.column("passesUnchanged", RUN + """
            // CHECK: #[[$MAP:.*]] = affine_map<()[s0] -> (s0 + 3)>
            // CHECK-LABEL: @f
            // CHECK: affine.apply #[[$MAP]]
            func.func @f(%x: index) -> index {
              %y = affine.apply affine_map<()[x] -> (x + 1)>()[%x]
              %r = affine.apply affine_map<()[x] -> (x + 2)>()[%y]
              return %r : index
            }"""), [("f", False)])

    def test_each_run_line_may_check_its_own_functions(self):
        text = RUN + RUN.replace("k %s", "k %s --check-prefix=OTHER") + folding("a") + folding("b", "OTHER")
        text = text.replace("// OTHER: return", "// OTHER: return\n// CHECK-LABEL: {{^}}}")
        self.assertEqual(self.column("passesUnchanged", text), [("a", False), ("a", False), ("b", False), ("b", False)])

    def test_a_crash_or_a_hang_costs_only_its_chunk(self):
        self.write_tool('grep -q @crash "$1" && kill -SEGV $$\ngrep -q @hang "$1" && sleep 600')
        text = RUN.replace("mlir-opt", "my-opt") + chunks(folding("crash"), folding("hang"), WRONG)
        messages = self.column("message", text, "--timeout=5")
        self.assertEqual(messages[:2], [("crash", "the tool crashes"),
                                        ("hang", "the tool gives no answer within --timeout (5 s)")])
        self.assertIn("differs", messages[2][1])

    def test_a_missing_tool_is_no_success(self):
        test = self.result_of(RUN.replace("mlir-opt", "absent-opt") + WRONG, "--allow-undecided")
        self.assertEqual((test["functions"], self.status), ([], 3))
        self.assertIn("absent-opt: command not found", test["reason"])

    def test_a_tool_that_fails_on_every_chunk(self):
        test = self.result_of(RUN.replace("--canonicalize", "--transform-interpreter") + chunks(WRONG, STABLE))
        self.assertEqual((test["functions"], "__transform_main" in test["reason"]), ([], True))

    def test_a_linalg_op_on_overlapping_buffers_may_become_parallel(self):
        self.assertEqual(self.column("outcome", """// RUN: mlir-opt %s --convert-linalg-to-parallel-loops
            func.func @f(%a: memref<4x4xi32>, %b: memref<4x4xi32>) {
              linalg.matmul ins(%a, %b : memref<4x4xi32>, memref<4x4xi32>) outs(%b : memref<4x4xi32>)
              return
            }"""), [("f", "undecided")])

    def test_undecided_functions(self):
        text = "// RUN: mlir-opt %s --canonicalize --allow-unregistered-dialect\n" + folding("f").replace(
            "  return", '  "npu.launch"() ({ "npu.wait"() : () -> () }) : () -> ()\n  return')
        self.assertEqual((self.column("outcome", text), self.status), ([("f", "undecided")], 3))
        done = self.audit("a.mlir", "--allow-undecided", "--list-undecided")
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"a.mlir:5: undecided: @f: .*npu.launch.*\nnote: --lower")

    def test_reports_and_baselines(self):
        self.result_of(RUN + folding("f") + WRONG)
        for form in "text", "concise", "sarif", "github", "gitlab", "junit":
            done = self.audit(".", f"--format={form}")
            self.assertEqual((done.returncode, "break @wrong" in done.stdout), (1, True))
        self.assertEqual(self.audit(".", "--write-baseline=base.json").returncode, 0)
        self.result_of(RUN + folding("e") + folding("f") + WRONG)
        self.assertEqual(self.audit(".", "--baseline=base.json").returncode, 0)
        self.result_of(RUN + folding("f") + WRONG + WRONG.replace("wrong", "new"))
        done = self.audit(".", "--baseline=base.json", "--format=concise", "--ignore=passes-unchanged")
        self.assertEqual((done.returncode, "@new" in done.stdout, "@wrong" in done.stdout), (1, True, False))

    def test_no_output_replaces_a_test_or_the_baseline_of_check(self):
        self.result_of(RUN + WRONG)
        subprocess.run(["slicewise", "check", "--write-baseline=base.json"], cwd=self.folder, capture_output=True)
        (self.folder / ".slicewise.json").write_text('{"baseline": "base.json"}')
        for flag in "--output=a.mlir", "--write-baseline=base.json":
            done = self.audit(".", flag)
            self.assertEqual((done.returncode, flag.split("=")[0] in done.stderr), (2, True))


unittest.main()
