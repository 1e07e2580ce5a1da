# RUN: %python %s
import os
import time
import unittest

from editor import Editor, span
from processes import is_running
from project import FAULTY, FOLDED, ProjectTest

NEW_OP = "func.func @new(%a: vector<2xf32>) {\n  %0:2 = vector.to_elements %a : vector<2xf32>\n  return\n}\n"


def is_method(name):
    return lambda message: message.get("method") == name


class EditorTest(ProjectTest):
    def start(self, text, program=None, script=None, flags=(), capabilities=None):
        if script:
            self.write({"my-opt": f"#!/bin/sh\ncd {self.root}\n{script}\n"})
            (program := self.root / "my-opt").chmod(0o755)
        editor = Editor(capabilities, (f"--verifier={program}", "-j2", *flags), uri=(self.root / "a.mlir").as_uri())
        self.addCleanup(editor.close)
        editor.open(text)
        return editor

    def next_errors(self, editor):
        published = editor.wait(lambda message: editor.is_publication(message) and message["params"]["diagnostics"])
        return [(each["range"]["start"]["line"], each["message"]) for each in published["params"]["diagnostics"]]

    def test_its_errors_are_of_the_unsaved_text_and_move_with_it(self):
        self.write({"a.mlir": FOLDED})
        editor = self.start(NEW_OP, "mlir-opt-19")
        [(line, message)] = self.next_errors(editor)
        self.assertEqual(line, 1)
        self.assertIn("vector.to_elements", message)
        editor.change({"range": span(0, 0, 0), "text": "\n"})
        self.assertEqual([each["range"]["start"]["line"] for each in editor.publications()[0]], [2])
        editor.change({"text": FOLDED})
        self.assertEqual(editor.diagnostics(), [])

    def test_it_holds_nothing_up_and_is_stopped_when_outdated(self):
        os.mkfifo(self.root / "started")
        editor = self.start(FAULTY, script="echo $$ > started; sleep 600")
        tool = int(self.read("started"))
        self.assertEqual([each["code"] for each in editor.diagnostics()], ["slice-out-of-bounds"])
        self.assertIn("extract_slice", editor.ask("hover", 1, 12)["contents"]["value"])
        self.assertTrue(is_running(tool))
        editor.change({"text": FOLDED})
        self.assertEqual((editor.diagnostics(), is_running(tool)), ([], False))
        tool = int(self.read("started"))
        editor.request("shutdown", None)
        self.assertFalse(is_running(tool))

    def test_it_waits_for_a_pause(self):
        editor = self.start(FOLDED, script='head -1 "$1" >> seen; echo "$1:1:1: error: $(head -1 "$1")" >&2; exit 1')
        self.next_errors(editor)
        started = time.monotonic()
        for number in range(5):
            editor.change({"text": f"// {number}\n"})
        self.assertEqual(self.next_errors(editor), [(0, "// 4")])
        self.assertGreater(time.monotonic() - started, 0.4)
        self.assertEqual(self.read("seen").splitlines()[1:], ["// 4"])

    def test_a_failure_is_shown_once_and_mlir_22_takes_over(self):
        text = "func.func @f() {\n  gpu.cluster_fence\n  return\n}\n"
        for tool, cause in [({"program": "absent-opt"}, "cannot run absent-opt"),
                            ({"script": "sleep 600", "flags": ["--verifier-timeout=1"]}, "hangs"),
                            ({"script": 'grep -q fence "$1" && kill -ABRT $$; echo "$1:1:1: error: back" >&2; exit 1'},
                             "ends with Aborted")]:
            editor = self.start(text, **tool)
            self.assertIn(cause, editor.wait(is_method("window/showMessage"))["params"]["message"])
            self.assertEqual([line for line, _ in self.next_errors(editor)], [1])
        editor.open(text)
        editor.diagnostics()
        editor.change({"text": FOLDED})
        said = editor.wait(lambda message: is_method("window/showMessage")(message) or "back" in str(message))
        self.assertEqual(said["method"], "textDocument/publishDiagnostics")

    def test_a_client_that_pulls_is_told_to_ask_again(self):
        pulling = {"textDocument": {"diagnostic": {}}}
        editor = self.start(NEW_OP, "mlir-opt-19",
                            capabilities={**pulling, "workspace": {"diagnostics": {"refreshSupport": True}}})
        editor.wait(is_method("workspace/diagnostic/refresh"))
        self.assertEqual(len(editor.ask("diagnostic")["items"]), 1)
        # One that cannot be told gets them published.
        editor = self.start(NEW_OP, "mlir-opt-19", capabilities=pulling)
        self.assertNotIn("diagnosticProvider", editor.capabilities)
        self.assertEqual(len(self.next_errors(editor)), 1)


unittest.main()
