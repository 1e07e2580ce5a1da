# RUN: %python %s
import re
import subprocess
import unittest

from editor import URI, Editor

VALID = """#shift = affine_map<(i) -> (i + 1)>
!row = memref<8xf32>
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @entry(%n: index) kernel {
      gpu.return
    }
  }
  module @library {
    llvm.func @entry()
    llvm.func @unwinder(...) -> i32
    llvm.func @tries() attributes {personality = @unwinder} {
      llvm.invoke @entry() to ^fine unwind ^thrown : () -> ()
    ^thrown:
      %pad = llvm.landingpad cleanup : i32
      llvm.br ^fine
    ^fine:
      llvm.return
    }
  }
  func.func @entry(%0: index, %m: !row) attributes {friend = @library::@entry, id = distinct[0]<>} {
    cf.br ^second
  ^third:
    scf.if %flag {
      %x = affine.load %m[%0-1] : !row
      %next = affine.apply #shift(%0)
      func.call @entry(%next, %m) : (index, !row) -> ()
    }
    gpu.launch_func @device::@entry blocks in (%0, %0, %0) threads in (%0, %0, %0) args(%0 : index)
    return
  ^second:
    %flag = arith.constant true
    cf.br ^third
  }
}
"""


def generic(text):
    return subprocess.check_output(["mlir-opt", "--mlir-print-op-generic"], input=text, text=True)


class RenameTest(unittest.TestCase):
    def start(self, text):
        self.editor, self.text = Editor(), text
        self.addCleanup(self.editor.close)
        self.editor.open(text)

    def renamed(self, offset, name):
        """The new text, or why there is none."""
        before = self.text[:offset].split("\n")
        answer = self.editor.ask("rename", len(before) - 1, len(before[-1]), newName=name)
        if "message" in answer:
            return answer["message"]
        lines = self.text.split("\n")
        for edit in reversed(answer["changes"][URI]):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line = lines[start["line"]]
            lines[start["line"]] = line[:start["character"]] + edit["newText"] + line[end["character"]:]
        return "\n".join(lines)

    def test_every_name_in_either_form(self):
        expected = generic(VALID)
        for text in [VALID, re.sub(" *//.*", "", expected)]:
            self.start(text)
            results = {(name[1] or name[2], self.renamed(name.end(), "fresh"))
                       for name in re.finditer(r'[%^@#!](\w+)\b(?![.<])|sym_name = "(\w+)', text)}
            self.assertGreater(len(results), 15)
            for old, result in results:
                self.assertNotEqual(result, text)
                self.assertEqual(generic(result).replace("fresh", old), expected)

    def test_beside_foreign_ops_old_syntax_and_errors(self):
        text = """npu.buffer @state : !npu.tile<4>
func @old(%a: f32) -> f32 {
  %sum = addf %a, %a : f32
  %broken = arith.mulf %sum, : f32
  npu.each (%x) in %sum {from = #npu.ref<@state>} {
    npu.store %x, %sum, %missing, @state
  }
  return %sum : f32
}
"""
        self.start(text)
        for name in ["@state", "@old", "%sum", "%x", "%broken"]:
            self.assertEqual(self.renamed(text.index(name), "fresh"), text.replace(name, name[0] + "fresh"))
        self.assertIn("no name here", self.renamed(text.index("%missing"), "fresh"))

    def test_mlir_refuses_what_the_tree_gets_wrong(self):
        # The tree looks no further than the function, and MLIR's parser does.
        text = "%outer = arith.constant 1 : i32\nfunc.func @f(%a: i32) {\n  return\n}\n"
        self.start(text)
        self.assertIn("would cause an error", self.renamed(text.index("%a"), "outer"))
        # The tree gives the alias to the first module that has such a symbol.
        text = """#callee = @f
module {
  func.func private @f()
}
module {
  func.func private @f()
  func.func private @g() attributes {next = #callee}
}
"""
        self.start(text)
        self.assertIn("would change the meaning of 'func.func'", self.renamed(text.index("@f("), "h"))

    def test_an_earlier_check_leaves_no_trace(self):
        text = """!m = memref<1x1x1x1xf32>
func.func @f(%a: !m) {
  linalg.mmt4d ins(%a, %a : !m, !m) outs(%a : !m)
  return
}
"""
        self.start(text)
        for name in ["@f", "!m", "%a"]:
            self.assertEqual(self.renamed(text.index(name), "fresh"), text.replace(name, name[0] + "fresh"))

    def test_weights_stay(self):
        numbers = ", ".join(["1"] * 5000)
        text = f"""memref.global @table : memref<5000xi8> = dense<[{numbers}]>
func.func @f() {{
  %w = arith.constant dense<"0x{'01' * 5000}"> : tensor<5000xi8>
  %r = arith.constant dense_resource<blob> : tensor<1xi8>
  %t = memref.get_global @table : memref<5000xi8>
  return
}}
{{-# dialect_resources: {{builtin: {{blob: "0x0100000007"}}}} #-}}
"""
        self.start(text)
        for name in ["@table", "%w"]:
            self.assertEqual(self.renamed(text.index(name), "fresh"), text.replace(name, name[0] + "fresh"))


unittest.main()
