# RUN: %python %s
"""The comments that the editor adds for an error satisfy mlir-opt --verify-diagnostics."""

import subprocess
import unittest

from editor import URI, Editor


def function(body):
    return "func.func @f(%x: f32, %i: index) {\n" + body + "\n  return\n}\n"


CASES = {
    "a note in another function": "func.func @f() {\n  return\n}\nfunc.func @f() {\n  return\n}\n",
    "notes on the same line": "func.func private @g() -> i1\n" + function("  %r = call @g() : () -> i8"),
    "a parser's note": function("  %a = arith.addi %x, %x : i32"),
    "dominance": function("  %a = arith.negf %b : f32\n  %b = arith.negf %x : f32"),
    "a name on the second line": function("  %a =\n    arith.extf %x\n    : f32 to f16"),
    "a parser's error on the third line": function("  %a = arith.addf %x,\n    %x\n    : f3"),
    "inside a type's body": function("  %a = llvm.mlir.undef : !llvm.struct<(i32,\n    f3)>"),
    "a missing token": function("  %a = arith.addf %x,\n  // Why.\n  : f32"),
    "undefined names": function("  %a = arith.negf %y : f32\n  %b = arith.negf %z : f32"),
    "an unknown op": function("  %a = arith.adf %x, %x : f32"),
    "an open bracket": function("  %a = memref.alloc(%i : memref<?xf32>"),
    "braces": function('  call @"{{a}}"() : () -> ()'),
    "several lines": function('  call @"a\\0Ab"() : () -> ()'),
    "no location": function("  %a = arith.negf %b : f32\n  %b = arith.negf %x : f32 loc(unknown)"),
    "a named location": function('  %a = arith.extf %x : f32 to f16 loc("layer")'),
    "no terminator": "func.func @f(%x: f32) {\n  %a = arith.negf %x : f32\n}\n",
    "CRLF": function("  %a = arith.addi %x, %x : i32").replace("\n", "\r\n"),
}


class Expectations(unittest.TestCase):
    def setUp(self):
        self.editor = Editor()
        self.addCleanup(self.editor.close)

    def actions_for(self, text):
        self.editor.open(text)
        place = self.editor.diagnostics()[0]["range"]
        return [each for each in self.editor.actions(place) if "expected-" in each["title"]]

    def test_mlir_opt_is_satisfied(self):
        for name, text in CASES.items():
            with self.subTest(name):
                lines = text.splitlines(True)
                for edit in reversed(self.actions_for(text)[0]["edit"]["changes"][URI]):
                    lines.insert(edit["range"]["start"]["line"], edit["newText"])
                text = "".join(lines)
                done = subprocess.run(["mlir-opt", "--verify-diagnostics"], input=text.encode(), capture_output=True)
                self.assertEqual(done.returncode, 0, text + done.stderr.decode())
                self.editor.change(dict(text=text))
                self.assertEqual(self.editor.diagnostics(), [], text)

    def test_an_error_in_another_file_cannot_be_expected(self):
        self.assertEqual(self.actions_for(function('  %a = arith.extf %x : f32 to f16 loc("model.py":3:1)')), [])


unittest.main()
