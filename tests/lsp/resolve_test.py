# RUN: %python %s %root
"""A client that resolves actions ends up with the edits that any other is sent at once."""

import sys
import unittest
from pathlib import Path

from editor import USUAL_CAPABILITIES, Editor, span
from project import FOLDABLE

ROOT = Path(sys.argv.pop())
RESOLVING = {"textDocument": {"codeAction": {**USUAL_CAPABILITIES["textDocument"]["codeAction"], "dataSupport": True,
                                             "resolveSupport": {"properties": ["edit"]}}}}
CONTENT_MODIFIED, INVALID_PARAMS = -32801, -32602


class ResolveTest(unittest.TestCase):
    def start(self, text, capabilities=None):
        editor = Editor(capabilities)
        self.addCleanup(editor.close)
        editor.open(text)
        return editor

    def listed_fold(self):
        editor = self.start(FOLDABLE, RESOLVING)
        return editor, editor.actions(span(1, 8, 8), ["quickfix"])[0]

    def test_a_listed_fix_has_no_edit(self):
        editor, action = self.listed_fold()
        self.assertTrue(editor.capabilities["codeActionProvider"]["resolveProvider"])
        self.assertEqual((action["title"], "edit" in action), ("Fold full-size extract_slice", False))

    def test_resolving_gives_the_same_actions(self):
        resolved = 0
        for path in sorted((ROOT / "tests/rules").glob("*.mlir")):
            text = path.read_text()
            everything = {"start": {"line": 0, "character": 0}, "end": {"line": text.count("\n"), "character": 0}}
            eager, lazy = Editor(), Editor(RESOLVING)
            with self.subTest(path.name):
                eager.open(text)
                lazy.open(text)
                actions = lazy.actions(everything, ["quickfix"])
                resolved += sum("edit" not in action for action in actions)
                actions = [action if "edit" in action else lazy.request("codeAction/resolve", action).get("result")
                           for action in actions]
                self.assertEqual([action and (action["title"], action["edit"]) for action in actions],
                                 [(action["title"], action["edit"])
                                  for action in eager.actions(everything, ["quickfix"])])
            eager.close()
            lazy.close()
        self.assertGreater(resolved, 20)

    def test_an_action_of_an_older_text_is_refused(self):
        editor, action = self.listed_fold()
        editor.change({"range": span(0, 0, 0), "text": "\n"})
        self.assertEqual(editor.request("codeAction/resolve", action)["error"]["code"], CONTENT_MODIFIED)

    def test_an_action_with_other_data_is_refused(self):
        editor, action = self.listed_fold()
        self.assertEqual(editor.request("codeAction/resolve", {**action, "data": 7})["error"]["code"], INVALID_PARAMS)
        self.assertIn("error", editor.request("codeAction/resolve", {**action, "title": "Another"}))

    def test_an_action_with_its_edit_comes_back_as_it_is(self):
        editor, _ = self.listed_fold()
        ignore = editor.actions(span(1, 8, 8), ["quickfix"])[-1]
        self.assertEqual(editor.request("codeAction/resolve", ignore).get("result"), ignore)


unittest.main()
