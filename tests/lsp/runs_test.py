# RUN: %python %s
"""Running and comparing functions in an editor."""

import unittest

from editor import Editor, span
from project import FAULTY

TEXT = """func.func private @declared()
func.func @pick(%m: memref<4xi32>, %i: index) -> i32 {
  // 𝄞
  vector.print %i : index
  %x = memref.load %m[%i] : memref<4xi32>
  return %x : i32
}
func.func @endless() {
  cf.br ^loop
^loop:
  cf.br ^loop
}
"""
DATA = "dense<[5, 6, 7, 8]> : tensor<4xi32>"


class RunsTest(unittest.TestCase):
    def setUp(self):
        self.editor = Editor(flags=("-j1",), options={"runLens": True})
        self.addCleanup(self.editor.close)
        self.editor.open(TEXT)

    def params(self, **more):
        return {"textDocument": {"uri": self.editor.uri}, **more}

    def answer(self, method, **more):
        answer = self.editor.request(f"slicewise/{method}", self.params(**more))
        return answer.get("error") or answer["result"]

    def start_endless_run(self):
        self.editor.send({"id": "run", "method": "slicewise/runFunction",
                          "params": self.params(function="endless", budget=1e6, workDoneToken="work")})
        self.editor.wait(lambda message: message.get("method") == "$/progress"
                         and message["params"]["value"]["kind"] == "report")

    def test_lenses_only_for_a_client_that_has_the_command(self):
        self.assertEqual([lens["range"] for lens in self.editor.ask("codeLens")], [span(1, 0, 9), span(7, 0, 9)])
        plain = Editor()
        self.addCleanup(plain.close)
        self.assertIn("codeLensProvider", self.editor.capabilities)
        self.assertNotIn("codeLensProvider", plain.capabilities)
        debugging = Editor(options={"debugLens": True})
        self.addCleanup(debugging.close)
        debugging.open("func.func @f() {\n  return\n}\n")
        [lens] = debugging.ask("codeLens")
        self.assertEqual(lens["command"]["command"], "slicewise.debugFunction")

    def test_results_and_faults(self):
        run = self.answer("runFunction", position={"line": 3, "character": 0}, arguments=[DATA, "2"])
        self.assertEqual((run["outcome"], run["output"], run["results"][0]["value"], run["range"], run["version"]),
                         ("done", "2\n", "7 : i32", span(5, 2, 8), 1))
        run = self.answer("runFunction", function="pick", arguments=[DATA, "4"])
        self.assertEqual([(found["rule"], found["range"]) for found in run["findings"]],
                         [("access-out-of-bounds", span(4, 7, 18))])

    def test_bad_requests(self):
        self.assertIn("at the cursor", self.answer("runFunction", position={"line": 0, "character": 0})["message"])
        self.assertIn("expected seconds", self.answer("runFunction", budget=-1)["message"])
        self.assertIn("`before`", self.answer("compareFunctions")["message"])

    def test_compare(self):
        before = TEXT.replace("return %x", "%y = arith.addi %x, %x : i32\n  return %y")
        functions = self.answer("compareFunctions", before=before, budget=0.01)["functions"]
        self.assertEqual([(found["name"], found["outcome"]) for found in functions],
                         [("pick", "differs"), ("endless", "undecided")])
        self.assertEqual([functions[0][side]["notes"][0]["range"] for side in ("before", "after")],
                         [span(5, 7, 17), span(4, 7, 18)])

    def test_a_run_delays_no_error_and_can_be_cancelled(self):
        self.start_endless_run()
        self.editor.change({"range": span(5, 10, 11), "text": "z"})
        published = self.editor.wait(self.editor.is_publication)["params"]["diagnostics"]
        self.assertEqual([diagnostic["severity"] for diagnostic in published], [1])
        self.editor.notify("$/cancelRequest", {"id": "run"})
        self.assertEqual(self.editor.wait(lambda message: message.get("id") == "run")["error"]["code"], -32800)
        # The only worker for requests is free again.
        self.assertEqual(self.answer("runFunction", function="pick")["outcome"], "not-run")

    def test_a_lowering(self):
        foreign = "func.func @f(%x: i32) -> i32 {\n  %r = npu.add %x, %x : i32\n  return %r : i32\n}\n"
        for flags in (), ("--lower=sed s/npu.add/arith.addi/",):
            self.editor = Editor(flags=flags)
            self.addCleanup(self.editor.close)
            self.editor.open("\n" + foreign)
            run = self.answer("runFunction", position={"line": 2, "character": 4}, arguments=["4"])
            [comparison] = self.answer("compareFunctions", before=foreign.replace("npu.add", "arith.muli"))["functions"]
            self.assertEqual(([each["value"] for each in run["results"]], comparison["outcome"]),
                             (["8 : i32"], "differs") if flags else ([], "undecided"))
            self.assertIn("is trusted" if flags else "slicewise.lower", run["remarks"][-1])

    def test_shutdown_ends_a_run(self):
        self.start_endless_run()
        self.editor.send({"id": "end", "method": "shutdown"})
        self.assertEqual(self.editor.wait(lambda message: "id" in message)["id"], "run")

    def test_a_hover_is_answered_while_runs_occupy_every_worker(self):
        self.start_endless_run()
        self.editor.send({"id": "queued", "method": "slicewise/runFunction",
                          "params": self.params(function="endless", budget=1e6)})
        # So many new functions are proved in the background, which has no worker now.
        many = "".join(FAULTY.replace("@faulty", f"@f{number}") for number in range(40))
        self.editor.change({"range": span(0, 0, 0), "text": many.replace("[6]", "[2]")})
        self.assertIn("Proved to stay inside", self.editor.ask("hover", 1, 10)["contents"]["value"])

    def test_an_edited_statement_does_not_wait_for_its_long_function(self):
        """The run keeps the only worker that could analyze the whole function."""
        line = "  %s{0} = tensor.extract_slice %t[1] [4] [1] : tensor<8xf32> to tensor<4xf32>\n"
        self.editor.change({"range": span(0, 0, 0), "text": (
            "func.func @long(%t: tensor<8xf32>) {\n  %c3 = arith.constant 3 : index\n"
            + "".join(map(line.format, range(100, 900))) + "  return\n}\n")})
        self.editor.diagnostics()
        self.start_endless_run()
        for old, new, rules, covered in ("1", "%c3", ["constant-slice-operand"], "[3, 7)"), ("%c3", "2", [], "[2, 6)"):
            self.editor.change({"range": span(400, 34, 34 + len(old)), "text": new})
            published = self.editor.wait(self.editor.is_publication)["params"]["diagnostics"]
            self.assertEqual([each["code"] for each in published if each["range"]["start"]["line"] == 400], rules)
            hover = self.editor.ask("hover", 400, 14)["contents"]["value"]
            self.assertIn(covered, hover)
            self.assertIn('"tensor.extract_slice"(%t', hover)


unittest.main()
