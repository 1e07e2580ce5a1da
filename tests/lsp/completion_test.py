# RUN: %python %s
import unittest

from editor import URI, Editor, span

SNIPPETS = {"textDocument": {"completion": {"completionItem": {"snippetSupport": True}}}}
SUBVIEW = "%v = memref.subview %m[2, 0] [1, 6] [1, 1] : memref<4x6xf32> to "


def in_function(statement):
    return f"""!t = f32
gpu.module @device {{
  "x.kernel"() <{{sym_name = "a b"}}> : () -> ()
}}
func.func @f(%m: memref<4x6xf32>) {{
  %early = x.op
  x.region {{
    %closed = x.op
  }}
  {statement}{"" if "|" in statement else "|"}
  %late = x.op
}}
!late = f32
"""


class CompletionTest(unittest.TestCase):
    def setUp(self):
        self.editor = Editor()
        self.addCleanup(self.editor.close)

    def answer(self, marked, trigger=None):
        before = marked[:marked.index("|")].split("\n")
        self.editor.open(marked.replace("|", ""))
        context = {"triggerKind": 2, "triggerCharacter": trigger} if trigger else {"triggerKind": 1}
        return self.editor.ask("completion", len(before) - 1, len(before[-1]), context=context)

    def labels(self, statement, trigger=None):
        return [item["label"] for item in self.answer(in_function(statement), trigger)["items"]]

    def test_names_in_scope(self):
        for statement in ["x.use %", "%own = x.use %early, %e", "%own = scf.if %| {\n}", "scf.for %i = %m to "]:
            self.assertEqual(self.labels(statement), ["%m", "%early"], statement)
        self.assertEqual(self.labels("%own = scf.for %i = %m to %m step %m {\n x.use %|\n }"), ["%m", "%early", "%i"])
        self.assertEqual(self.labels("x.use : !"), ["!t"])
        self.assertEqual(self.labels("x.use @"), ["@device", "@f"])
        self.assertEqual(self.labels("x.use @device::@"), ['@"a b"'])
        self.assertEqual(self.labels("cf.br ^|\n^next:"), ["^next"])

    def test_nothing_where_the_author_makes_it_up(self):
        for statement in ["%", "%| = x.op", "x.op // a", 'x.op "a|"', "x.op : memref<4", "scf.for %i = %m to i",
                          "x.op {a = affine_map<(d0) -> (", "x.op : memref<4xf32, strided<[1], offset: "]:
            self.assertEqual(self.labels(statement), [], statement)

    def test_types(self):
        for statement in ["x.op : ", "x.op : i1, ", "x.op : (", "x.op : i1 to ", "x.op ins(%m : ", "x.op -> (i1, t"]:
            self.assertLessEqual({"index", "tensor", "i4", "f8E4M3FN"}, set(self.labels(statement)), statement)
        self.assertIn("ui3", self.labels("x.op : ui3"))

    def test_element_types_keep_the_shape(self):
        for shape in ["memref<", "memref<4x", "tensor<?x8x", "tensor<*x", "vector<2x[4]x", "tensor<4xcomplex<"]:
            for typed in ["", "f3"]:
                statement = f"x.op : {shape}{typed}"
                items = {item["label"]: item for item in self.answer(in_function(statement))["items"]}
                end = 2 + len(statement)
                self.assertEqual(items["f32"]["textEdit"]["range"], span(9, end - len(typed), end), statement)
                self.assertNotIn("tensor", items)

    def test_attributes(self):
        self.assertEqual(self.labels("x.op : memref<4xf32, |>"), ["strided", "affine_map"])
        for statement in ["x.op {a = ", "%c = arith.constant d"]:
            self.assertIn("dense", self.labels(statement))

    def test_snippets_only_for_a_client_that_has_them(self):
        def dense():
            [item] = [each for each in self.answer("#a = d|")["items"] if each["label"] == "dense"]
            return item["textEdit"]["newText"], item.get("insertTextFormat")

        self.assertEqual(dense(), ("dense", None))
        self.editor = Editor(SNIPPETS)
        self.addCleanup(self.editor.close)
        self.assertEqual(dense(), ("dense<$1>", 2))

    def test_ops(self):
        self.assertIn("memref.subview", self.labels("%v = memref.su"))
        self.assertLessEqual({"tensor", "return"}, set(self.labels("")))
        at_top = {item["label"] for item in self.answer("mo|")["items"]}
        self.assertLessEqual({"module", "func"}, at_top)
        self.assertNotIn("return", at_top)

    def test_the_list_of_ops_survives_the_next_keystroke(self):
        self.editor.open("tensor.")
        params = {"textDocument": {"uri": URI}, "position": span(0, 7, 7)["end"]}
        change = {"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"range": span(0, 7, 7), "text": "e"}]}
        self.editor.send({"id": "ops", "method": "textDocument/completion", "params": params},
                         {"method": "textDocument/didChange", "params": change})
        result = self.editor.wait(lambda message: message.get("id") == "ops")["result"]
        self.assertFalse(result["isIncomplete"])
        self.assertIn("tensor.empty", [item["label"] for item in result["items"]])

    def test_a_space_offers_only_the_result_type(self):
        self.assertIn(" ", self.editor.capabilities["completionProvider"]["triggerCharacters"])
        self.assertEqual(self.labels(SUBVIEW, " "),
                         ["memref<1x6xf32, strided<[6, 1], offset: 12>>", "memref<6xf32, strided<[1], offset: 12>>"])
        for statement in ["", "x.op : ", "%v = ", "scf.for %i = %m to ", "%v = memref.subview : i1 to "]:
            self.assertEqual(self.labels(statement, " "), [], statement)


unittest.main()
