# RUN: %python %s
import unittest

import product
from editor import Editor, span
from project import FAULTY, FOLDABLE, ProjectTest


def is_method(name):
    return lambda message: message.get("method") == name


class SettingsTest(ProjectTest):
    def start(self, text, capabilities=None, options=None):
        editor = Editor(capabilities, uri=(self.root / "sub folder/a.mlir").as_uri(), options=options,
                        root=self.root.as_uri())
        self.addCleanup(editor.close)
        editor.notify("initialized", {})
        editor.open(text)
        return editor

    def levels(self, editor):
        return [(found["code"], found["severity"]) for found in editor.diagnostics()]

    def applied(self, text, editor, action):
        edits = [{"text": edit["newText"], "range": {
            side: {"line": place["line"] + 1, "column": place["character"] + 1}
            for side, place in edit["range"].items()}} for edit in action["edit"]["changes"][editor.uri]]
        return product.apply_edits(text, edits)

    def test_the_configuration_is_watched(self):
        editor = self.start(FOLDABLE, {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        [registration] = editor.wait(is_method("client/registerCapability"))["params"]["registrations"]
        self.assertEqual(registration["registerOptions"]["watchers"], [{"globPattern": "**/.slicewise.json"}])
        self.assertEqual(self.levels(editor), [("full-size-slice", 4)])
        self.write({".slicewise.json": '{"severity": {"full-size-slice": "warning"}}'})
        editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
        self.assertEqual(self.levels(editor), [("full-size-slice", 2)])

    def test_without_a_watcher_an_edit_reloads_it(self):
        self.write({".slicewise.json": '{"ignore": ["full-size-slice"]}'})
        editor = self.start(FOLDABLE)
        self.assertEqual(self.levels(editor), [])
        self.write({".slicewise.json": "{}"})
        editor.change({"range": span(0, 0, 0), "text": " "})
        self.assertEqual(self.levels(editor), [("full-size-slice", 4)])

    def test_a_bad_configuration_is_shown_and_counts_as_none(self):
        self.write({".slicewise.json": '{"ignore": ["full-size-slise"]}'})
        editor = self.start(FOLDABLE)
        self.assertIn(".slicewise.json:1:13: unknown rule",
                      editor.wait(is_method("window/showMessage"))["params"]["message"])
        self.assertEqual(self.levels(editor), [("full-size-slice", 4)])

    def test_settings_win_over_the_file(self):
        self.write({".slicewise.json": '{"ignore": ["full-size-slice"]}'})
        editor = self.start(FAULTY + FOLDABLE, options={"select": ["full-size-slice"], "ignore": None})
        self.assertEqual(self.levels(editor), [("full-size-slice", 4)])
        editor.notify("workspace/didChangeConfiguration", {"settings": {"slicewise": {}}})
        self.assertEqual(self.levels(editor), [("slice-out-of-bounds", 1)])

    def test_having_no_rule_on_is_said_once(self):
        for configuration, options, cause in [
            ("{}", {"select": []}, "the editor's settings leave none"),
            ('{"select": ["syntax"]}', {"ignore": ["syntax"]}, "the editor's settings leave none"),
            ('{"select": []}', None, ".slicewise.json leaves none"),
        ]:
            self.write({".slicewise.json": configuration})
            editor = self.start(FAULTY, options=options)
            shown = editor.wait(is_method("window/showMessage"))["params"]
            self.assertEqual(shown["type"], 2)
            self.assertRegex(shown["message"], "no rule is on.*" + cause)
            editor.change({"text": FOLDABLE})
            following = editor.wait(lambda message: is_method("window/showMessage")(message)
                                    or editor.is_publication(message))
            self.assertEqual(following["params"].get("diagnostics"), [])

    def test_ignore_this_finding(self):
        ignore = "// slicewise-ignore: "
        for before, after in [
            ("", f"  {ignore}full-size-slice\n"),
            (f"  {ignore}unit-dim-slice why\n", f"  {ignore}unit-dim-slice, full-size-slice why\n"),
        ]:
            text = FOLDABLE.replace("  %s", before + "  %s")
            editor = self.start(text)
            action = editor.actions(span(1 + before.count("\n"), 9, 9))[-1]
            self.assertEqual(action["title"], "Ignore this finding")
            self.assertEqual(self.applied(text, editor, action), FOLDABLE.replace("  %s", after + "  %s"))

    def test_ignoring_does_not_part_an_expectation_from_its_line(self):
        text = FOLDABLE.replace("  %s", "  // expected-remark @+1 {{tiled}}\n  %s")
        editor = self.start(text)
        ignored = self.applied(text, editor, editor.actions(span(2, 9, 9))[-1])
        self.assertEqual((ignored.count("\n"), product.check(ignored)), (text.count("\n"), []))

    def test_upgrade_works_with_its_rule_ignored(self):
        old = "func @f() {\n  return\n}\n"
        editor = self.start(old, options={"ignore": ["legacy-syntax"]})
        [action] = editor.actions(span(0, 0, 0), ["source.upgrade"])
        self.assertEqual(self.applied(old, editor, action), "func." + old)

    def test_workspace_symbols_are_those_of_open_texts_and_of_files_on_disk(self):
        self.write({".slicewise.json": '{"exclude": ["gen"]}', "gen/x.mlir": FAULTY, "b c.mlir": FAULTY,
                    "sub folder/a.mlir": FAULTY})
        editor = self.start(FOLDABLE)

        def symbols(query):
            return [(symbol["name"], symbol["location"]["uri"])
                    for symbol in editor.request("workspace/symbol", {"query": query})["result"]]

        closed = (self.root / "b c.mlir").as_uri()
        self.assertEqual(symbols("F"), [("foldable", editor.uri), ("faulty", closed)])
        self.write({"b c.mlir": FAULTY.replace("@faulty", "@renamed")})
        self.assertEqual(symbols("name"), [("renamed", closed)])

    def test_nothing_is_completed_in_a_comment(self):
        editor = self.start("func.func @f() {\n  %a = x.op : // note\n}\n")
        self.assertEqual(editor.ask("completion", 1, 21)["items"], [])
        self.assertNotEqual(editor.ask("completion", 1, 14)["items"], [])


unittest.main()
