# RUN: %python %s
import base64
import unittest

from editor import Editor, span
from project import FAULTY, FOLDABLE, ProjectTest


class BytecodeTest(ProjectTest):
    def start(self, text, name="a.mlirbc.mlir", scheme="slicewise-bytecode"):
        uri = (self.root / "sub folder" / name).as_uri().replace("file://", scheme + ":")
        editor = Editor(uri=uri, root=self.root.as_uri())
        self.addCleanup(editor.close)
        editor.open(text)
        return editor

    def test_the_configuration_is_that_of_the_files_folder(self):
        self.write({"sub folder/.slicewise.json": '{"severity": {"full-size-slice": "warning"}}'})
        self.assertEqual([found["severity"] for found in self.start(FOLDABLE).diagnostics()], [2])

    def test_no_action_writes_a_comment(self):
        def titles(editor):
            return {action["title"] for action in editor.actions(span(1, 10, 10), ["quickfix"])}

        self.assertEqual(titles(self.start(FAULTY, scheme="file")) - titles(self.start(FAULTY)),
                         {"Ignore this finding", "Add expected-* diagnostic checks"})

    def test_a_refusal_names_the_line_of_the_text(self):
        editor = self.start("")
        for statement in ['%y = arith.addf %x, %x : i32 loc("model.py":70:1)',
                          "%y = arith.addf %x, %x : i32 loc(#place)",
                          "%y = arith.addf %x, %x : i32 loc(unknown)",
                          '%y = arith.addi %x, %z : i32 loc("model.py":70:1)',
                          "func.call @absent() : () -> () loc(#place)"]:
            text = f'#place = loc("model.py":70:1)\nfunc.func @f(%x: i32) {{\n  {statement}\n  return\n}}'
            editor.change({"text": text})
            answer = editor.request("mlir/convertToBytecode", {"uri": editor.uri})
            self.assertRegex(answer["error"]["message"], "^line 3: ", statement)

    def test_a_text_is_converted_without_being_open(self):
        answer = self.start("").request("mlir/convertToBytecode", {"uri": "untitled:other", "text": FOLDABLE})
        (self.root / "a.mlirbc").write_bytes(base64.b64decode(answer["result"]["output"]))
        self.assertIn("@foldable", self.call("mlir-opt", "a.mlirbc").stdout)


unittest.main()
