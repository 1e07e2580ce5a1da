# RUN: %python %s
"""What an editor gets of a very long function before all of it has been analyzed."""

import random
import unittest

from editor import Editor, span

LAYER = """\
  %s{0} = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32> loc("model.py":{0}:1)
  %w{0} = arith.constant dense<{0}.0> : tensor<4xf32>
  %v{1} = arith.addf %s{0}, %w{0} : tensor<4xf32>
"""
LAYERS = 4000
# What a line has, and what makes it faulty.
FAULTS = [("%t[2]", "%t[7]"), ("to tensor<4xf32>", "to tensor<5xf32>"), ("arith.addf", "arith.addi"),
          ("arith.addf", "arith.adf"), ("[4] [1]", "[4] [1"), (", %w", ", %nowhere"), (" = ", " ")]
REFRESHES = {"workspace": {"inlayHint": {"refreshSupport": True}}}


def model():
    return ["func.func @forward(%t: tensor<8xf32>) {\n",
            *"".join(LAYER.format(layer, layer + 1) for layer in range(LAYERS)).splitlines(True), "  return\n}\n"]


def errors_among(published):
    return {(found["range"]["start"]["line"], found["code"]) for found in published if found["severity"] == 1}


class ModelsTest(unittest.TestCase):
    def start(self, lines, capabilities=None):
        editor = Editor(capabilities)
        self.addCleanup(editor.close)
        editor.open("".join(lines))
        return editor

    def test_the_errors_of_distinct_statements_come_first(self):
        lines = model()
        for line in (301, 11101):
            lines[line] = lines[line].replace("%t[2]", "%t[7]")
        lines[11997] = lines[11997].replace("arith.addf", "arith.addi")
        distinct = {(301, "slice-out-of-bounds"), (11997, "invalid-op")}
        every = distinct | {(11101, "slice-out-of-bounds")}
        shown = [[*map(errors_among, self.start(lines).publications())] for _ in range(3)]
        self.assertIn(distinct, [each[0] for each in shown])
        self.assertEqual([each[-1] for each in shown], [every] * 3)

    def test_an_early_error_is_never_taken_back(self):
        randomness = random.Random(1)
        for _ in range(8):
            lines = model()
            for old, new in randomness.sample(FAULTS, 2):
                line = randomness.choice([number for number, each in enumerate(lines) if old in each])
                lines[line] = lines[line].replace(old, new)
            *early, last = map(errors_among, self.start(lines).publications())
            self.assertTrue(last)
            for shown in early:
                self.assertLessEqual(shown, last)
                self.assertTrue(shown)

    def test_an_edit_right_after_opening_removes_an_early_error(self):
        lines = model()
        lines[301] = lines[301].replace("%t[2]", "%t[7]")
        editor = self.start(lines)
        editor.wait(editor.is_publication)
        column = lines[301].index("7]")
        editor.change({"range": span(301, column, column + 1), "text": "3"})
        self.assertEqual([errors_among(published) for published in editor.publications()][-1], set())

    def test_the_inlay_hint_of_an_edited_slice_does_not_wait(self):
        lines = model()
        editor = self.start(lines, REFRESHES)
        editor.diagnostics()
        shown = {"start": {"line": 301, "character": 0}, "end": {"line": 306, "character": 0}}

        def hints():
            return {hint["position"]["line"]: hint["label"] for hint in editor.ask("inlayHint", range=shown)}

        self.assertEqual(hints(), {301: "[2, 6) of 8", 304: "[2, 6) of 8"})
        column = lines[301].index("2]")
        editor.change({"range": span(301, column, column + 1), "text": "3"})
        expected = {301: "[3, 7) of 8", 304: "[2, 6) of 8"}
        self.assertEqual(hints(), expected)
        # The server asks for a refresh only if it has answered early.
        editor.wait(lambda message: message.get("method") == "workspace/inlayHint/refresh")
        self.assertEqual(hints(), expected)


unittest.main()
