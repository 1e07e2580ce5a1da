# RUN: %python %s
import unittest

from editor import URI, Editor, span

WHOLE = """func.func @f(%m: memref<4xf32>) -> memref<4xf32> {
  %v = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  %w = memref.subview %v[0] [4] [1] : memref<4xf32> to memref<4xf32>
  return %w : memref<4xf32>
}
"""
UNIT = """func.func @f(%t: tensor<4x4xf32>) -> tensor<1x4xf32> {
  %s = tensor.extract_slice %t[2, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<1x4xf32>
  return %s : tensor<1x4xf32>
}
"""
SUM = """func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32 // same
  return %sum : i32
}
"""
WIDE = 'func.func @f() -> f32 attributes {name = "ß𝄞"} { return %lost : f32 }'


class ServerTest(unittest.TestCase):
    def start(self, text, capabilities=None):
        editor = Editor(capabilities)
        self.addCleanup(editor.close)
        editor.open(text)
        return editor

    def test_diagnostic_has_rule_range_and_note(self):
        [found] = self.start(UNIT.replace("[2, 0]", "[4, 0]")).diagnostics()
        self.assertEqual((found["code"], found["severity"]), ("slice-out-of-bounds", 1))
        self.assertEqual(found["range"], span(1, 31, 32))
        self.assertEqual(found["relatedInformation"][0]["location"], {"uri": URI, "range": span(0, 13, 15)})

    def test_changes_apply_in_order(self):
        editor = self.start(UNIT)
        self.assertEqual(editor.diagnostics(), [])
        editor.change({"range": span(0, 0, 0), "text": "\n"}, {"range": span(2, 31, 32), "text": "9"})
        self.assertEqual([found["range"] for found in editor.diagnostics()], [span(2, 31, 32)])
        editor.change({"text": UNIT})
        self.assertEqual(editor.diagnostics(), [])

    def test_findings_move_with_an_edit_above_them(self):
        editor = self.start(WHOLE)
        editor.diagnostics()
        editor.change({"range": span(0, 0, 0), "text": "// one\n// two\n"})
        self.assertEqual([found["range"]["start"]["line"] for found in editor.diagnostics()], [3, 4])

    def test_columns_count_in_the_agreed_unit(self):
        before = WIDE[:WIDE.index("%lost")]
        for encoding, column in [("utf-16", len(before) + 1), ("utf-8", len(before.encode()))]:
            editor = self.start(WIDE, {"general": {"positionEncodings": [encoding]}})
            self.assertEqual(editor.capabilities["positionEncoding"], encoding)
            self.assertEqual(editor.diagnostics()[0]["range"], span(0, column, column + 5))

    def test_quick_fix_is_offered_anywhere_in_its_statement(self):
        editor = self.start(WHOLE, {"workspace": {"workspaceEdit": {"documentChanges": True}}})
        action, ignore = editor.actions(span(1, 50, 50))
        self.assertEqual((ignore["title"], ignore["isPreferred"]), ("Ignore this finding", False))
        self.assertEqual((action["title"], action["kind"]), ("Fold full-size subview", "quickfix"))
        [change] = action["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": URI, "version": 1})
        self.assertEqual(change["edits"][1], {"range": span(2, 22, 24), "newText": "%m"})
        self.assertEqual(editor.actions(span(3, 2, 2)), [])

    def test_fix_all_goes_to_the_fixed_point(self):
        [action] = self.start(WHOLE).actions(span(0, 0, 0), ["source.fixAll"])
        [edit] = action["edit"]["changes"][URI]
        self.assertEqual(edit["newText"], "  return %m : memref<4xf32>\n")

    def test_rule_that_is_off_is_a_refactoring(self):
        [action] = self.start(UNIT).actions(span(1, 10, 10), ["refactor"])
        self.assertEqual((action["title"], action["kind"]), ("Use rank-reduced extract_slice", "refactor.rewrite"))

    def test_any_canonicalization_is_an_action_at_the_cursor(self):
        [action] = self.start(SUM).actions(span(2, 10, 10))
        self.assertEqual(action["title"], "Canonicalize: replace arith.addi with %x")

    def test_function_is_canonicalized_from_its_header(self):
        [action] = self.start(WHOLE).actions(span(0, 12, 12))
        self.assertEqual(action["title"], "Canonicalize function")
        [action] = self.start(SUM).actions(span(0, 12, 12))
        [edit] = action["edit"]["changes"][URI]
        self.assertEqual(edit["newText"], "  // same\n  return %x : i32\n")

    def test_canonicalizing_says_when_a_step_was_not_checked(self):
        # A proof knows only one value of vscale.
        editor = self.start("""func.func @f(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c = arith.constant dense<0> : vector<[4]xi32>
  %e = arith.addi %x, %c : vector<[4]xi32>
  return %e : vector<[4]xi32>
}
""")
        steps = editor.request("slicewise/previewCanonicalization", {"textDocument": {"uri": URI}})["result"]["steps"]
        self.assertIn("undecided", [step["outcome"] for step in steps])
        [action] = editor.actions(span(0, 12, 12))
        self.assertEqual(action["title"], "Canonicalize function (not checked)")

    def test_preview_of_one_function_or_all(self):
        editor = self.start(SUM + WHOLE.replace("@f", "@g"))
        params = {"textDocument": {"uri": URI}}
        everything = editor.request("slicewise/previewCanonicalization", params)["result"]
        self.assertEqual([step["range"]["start"]["line"] for step in everything["steps"]], [2, 6, 7])
        params["position"] = {"line": 3, "character": 0}
        one = editor.request("slicewise/previewCanonicalization", params)["result"]
        self.assertEqual((len(one["steps"]), one["text"].count("subview"), one["text"].count("addi")), (1, 2, 0))

    def test_action_is_refused_once_the_text_has_changed(self):
        editor = self.start(WHOLE)
        editor.last_id += 1
        change = {"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": UNIT}]}
        editor.send(editor.action_request(span(1, 9, 9)), {"method": "textDocument/didChange", "params": change})
        self.assertEqual(editor.wait(lambda message: "id" in message)["error"]["code"], -32801)

    def test_a_request_can_be_cancelled(self):
        editor = self.start(WHOLE)
        editor.last_id += 1
        editor.send(editor.action_request(span(1, 9, 9)),
                    {"method": "$/cancelRequest", "params": {"id": editor.last_id}})
        self.assertEqual(editor.wait(lambda message: "id" in message)["error"]["code"], -32800)
        self.assertEqual(len(editor.actions(span(1, 9, 9))), 2)

    def test_a_request_that_arrives_with_its_cancellation_is_not_begun(self):
        editor = self.start(WHOLE)
        folding = {"method": "textDocument/foldingRange", "params": {"textDocument": {"uri": URI}}}
        editor.send({"id": "a", **folding}, {"method": "$/cancelRequest", "params": {"id": "b"}},
                    {"id": "b", **folding}, {"method": "$/cancelRequest", "params": {"id": "a"}})
        self.assertEqual(editor.wait(lambda message: message.get("id") == "a")["error"]["code"], -32800)
        self.assertEqual(len(editor.wait(lambda message: message.get("id") == "b")["result"]), 1)

    def test_diagnostics_can_be_pulled(self):
        editor = self.start(WHOLE, {"textDocument": {"diagnostic": {}}})
        self.assertIn("diagnosticProvider", editor.capabilities)
        self.assertEqual([item["tags"] for item in editor.ask("diagnostic")["items"]], [[1], [1]])

    def test_a_client_that_pulled_early_is_told_to_pull_again(self):
        capabilities = {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}
        editor = Editor(capabilities, flags=("-j", "1"))
        self.addCleanup(editor.close)
        document = {"textDocument": {"uri": URI, "version": 1, "text": WHOLE}}
        editor.send({"method": "textDocument/didOpen", "params": document},
                    {"id": "early", "method": "textDocument/diagnostic", "params": document})
        self.assertEqual(editor.wait(lambda message: True)["result"]["items"], [])
        self.assertEqual(editor.wait(lambda message: True)["method"], "workspace/diagnostic/refresh")
        self.assertEqual(len(editor.ask("diagnostic")["items"]), 2)

    def test_closing_clears_the_diagnostics(self):
        editor = self.start(WHOLE)
        editor.diagnostics()
        editor.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
        self.assertEqual(editor.wait(lambda message: True)["params"], {"uri": URI, "diagnostics": []})

    def test_exit_status_says_whether_it_was_shut_down(self):
        for shuts_down, status in [(True, 0), (False, 1)]:
            editor = Editor()
            if shuts_down:
                editor.request("shutdown", None)
            editor.notify("exit", None)
            self.assertEqual(editor.close(), status)


unittest.main()
