# RUN: %python %s
# END.
"""`--lower`, with a script that lowers a made-up dialect, and with Flang."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from logs import blame, log_of

# It keeps the lines of its input, and notes each call. It fails on npu.odd, and gets npu.sum wrong.
SCRIPT = """#!/bin/bash
echo "$1" >>"$0.calls"
grep -q npu.odd "$2" && { echo "$2:2:3: error: no lowering for npu.odd" >&2; exit 1; }
sed -i 's/npu.add/arith.addi/; s/npu.div/arith.divsi/; s/npu.sum/arith.subi/' "$2"
exec mlir-opt --mlir-print-debuginfo "$2"
"""
FORTRAN = """integer function shifted(n)
  integer, value :: n
  integer :: i, a(4)
  a = [(i * 3, i = 1, 4)]
  a(2:4) = a(1:3) + iand(n, 15)
  shifted = a(4)
end function
"""
TCO = "--lower=tco --emit-final-mlir"


def function(op):
    return f"func.func @f(%x: i32, %y: i32) -> i32 {{\n\n  %r = {op} %x, %y : i32\n  return %r : i32\n}}\n"


class Lowering(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        script = self.folder / "lower it"
        script.write_text(SCRIPT)
        script.chmod(0o755)
        self.flag = f"--lower='{script}' \"$HOME; x\""

    def slicewise(self, *arguments, **files):
        for name, text in files.items():
            (self.folder / f"{name}.mlir").write_text(text)
        return subprocess.run(["slicewise", *arguments], cwd=self.folder, capture_output=True, text=True)

    def calls(self):
        calls = self.folder / "lower it.calls"
        return calls.read_text().splitlines() if calls.exists() else []

    def test_a_run_trusts_the_lowering_and_uses_no_shell(self):
        done = self.slicewise("run", "a.mlir", "--arg=2", "--arg=3", self.flag, a=function("npu.add"))
        self.assertEqual((done.stdout, self.calls()), ("5 : i32\n", ["$HOME; x"]))
        self.assertIn("that lowering is trusted", done.stderr)
        self.assertIn("note: --lower", self.slicewise("run", "a.mlir").stderr)

    def test_what_can_be_run_is_not_lowered(self):
        done = self.slicewise("run", "a.mlir", "--arg=2", "--arg=3", self.flag, a=function("arith.muli"))
        self.assertEqual((done.stdout, done.stderr, self.calls()), ("6 : i32\n", "", []))

    def test_a_fault_is_shown_in_the_original(self):
        done = self.slicewise("run", "a.mlir", "--arg=2", "--arg=0", self.flag, a="\n" * 20 + function("npu.div"))
        self.assertRegex(done.stderr, r"^a.mlir:23:3: error: .*\[division-by-zero\]\n.*npu.div")

    def test_a_difference_can_be_replayed(self):
        done = self.slicewise("compare", "a.mlir", "b.mlir", "--format=json", self.flag,
                              a=function("npu.add"), b=function("arith.muli"))
        [found] = json.loads(done.stdout)["functions"]
        results = [subprocess.check_output(found[side]["replay"], shell=True, cwd=self.folder, stderr=subprocess.PIPE)
                   for side in ("before", "after")]
        self.assertEqual(found["outcome"], "differs")
        self.assertNotEqual(*results)

    def test_a_failure_has_the_message_of_the_tool(self):
        done = self.slicewise("compare", "a.mlir", "a.mlir", self.flag, a=function("npu.odd"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("exits with 1: error: no lowering for npu.odd", done.stderr)
        self.assertIn("cannot run absent", self.slicewise("run", "a.mlir", "--lower=absent").stderr)
        self.assertIn("prints nothing", self.slicewise("run", "a.mlir", "--lower=true").stderr)

    def verdict(self, *ops):
        _, report = blame(log_of(*((f"pass{n}", function(op)) for n, op in enumerate(ops))), self.flag)
        return report["functions"][0]

    def test_blame_lowers_each_text_once(self):
        found = self.verdict("npu.add", "arith.addi", "npu.add", "npu.div", "arith.divsi")
        self.assertEqual((found["outcome"], found["stage"], len(self.calls())), ("broken", 3, 2))

    def test_a_stage_that_cannot_be_lowered_is_not_judged(self):
        found = self.verdict("npu.add", "npu.odd", "arith.addi")
        self.assertEqual(found["outcome"], "agrees")
        self.assertIn("no lowering for npu.odd", found["notJudged"][0]["reason"])

    def test_no_pass_is_blamed_for_a_fault_of_the_lowering_that_does_not_last(self):
        found = self.verdict("npu.add", "npu.sum", "arith.addi")
        self.assertEqual(found["outcome"], "agrees")
        self.assertIn("between 0 and 2 differs once it is lowered", found["remarks"][0])

    def test_audit(self):
        tool = self.folder / "npu-opt"
        tool.write_text('#!/bin/bash\n[[ $2 ]] && exec sed s/npu.add/npu.div/ "$1"\ncat "$1"\n')
        tool.chmod(0o755)
        done = self.slicewise("audit", "a.mlir", "--path=.", self.flag,
                              a="// RUN: npu-opt %s --tune\n" + function("npu.add"))
        self.assertRegex(done.stdout, r"^a.mlir:2:1: warning: the test's passes break @f")

    def test_flang(self):
        (self.folder / "a.f90").write_text(FORTRAN)
        subprocess.run(["flang", "-fc1", "-emit-hlfir", "a.f90", "-o", "a.mlir"], cwd=self.folder, check=True)
        self.assertEqual(self.slicewise("run", "a.mlir", "--arg=5", TCO).stdout, "14 : i32\n")
        done = self.slicewise("blame", TCO, "--", "tco", "a.mlir", "-o", "a.ll")
        self.assertRegex(done.stdout, r"@_QPshifted: agrees across \d+ changes")
        wrong = (self.folder / "a.mlir").read_text().replace("arith.constant 15", "arith.constant 7")
        self.assertEqual(self.slicewise("compare", "a.mlir", "b.mlir", TCO, b=wrong).returncode, 1)


unittest.main()
