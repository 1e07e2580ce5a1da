# RUN: %python %s
import base64
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from editor import URI, Editor, span

VALID = """#same = affine_map<(i) -> (i)>
!row = tensor<8xf32>
module @outer {
  func.func private @two(!row) -> (index, index)
  func.func @f(%t: !row, %c: i1) -> index {
    %pair:2 = call @two(%t) : (!row) -> (index, index)
    %r = scf.for %i = %pair#0 to %pair#1 step %pair#1 iter_args(%sum = %pair#0) -> index {
      %0 = affine.apply #same(%i)
      scf.yield %0 : index
    }
    scf.if %c {
      %0 = arith.addi %r, %r : index
    }
    %s = tensor.extract_slice %t[2] [4] [1] : !row to tensor<4xf32>
    cf.br ^exit(%r : index)
  ^exit(%last: index):
    return %last : index
  }
}
"""
FOREIGN = """npu.kernel @k(%in: !npu.queue) {
  %broken = arith.addf %in, : f32
  npu.each (%x, %y) in %in {
    %n = arith.addi %x, %y : index
    npu.push %n, %in
  }
}
"""
TREE = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def start_of(item):
    return item["range"]["start"]["line"], item["range"]["start"]["character"]


def place_of(text, marker):
    offset = text.index(marker)
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1


class NavigationTest(unittest.TestCase):
    def start(self, text, **options):
        editor = Editor(TREE, **options)
        self.addCleanup(editor.close)
        editor.open(text)
        return editor

    def test_definitions_and_references_are_upstreams(self):
        uri = "file:///a.mlir"
        ours, theirs = (self.start(VALID, program=program, uri=uri, flags=("--log=error",))
                        for program in ["slicewise-lsp", "mlir-lsp-server"])
        compared = 0
        for line, text in enumerate(VALID.splitlines()):
            for name in re.finditer(r"(?<!\w)[%^@#!]\w+", text):
                for method in ["definition", "references"]:
                    expected, actual = (
                        {start_of(item) for item in editor.ask(method, line, name.start() + 1,
                                                               context={"includeDeclaration": True})}
                        for editor in (theirs, ours))
                    # Upstream takes the op's name for the definition of its symbol.
                    if name[0][0] == "@":
                        expected, actual = ({row for row, _ in found} for found in (expected, actual))
                    if expected:
                        compared += 1
                        self.assertEqual(actual, expected, f"{method} of {name[0]} on line {line}")
        self.assertGreater(compared, 60)

    def test_names_in_foreign_and_broken_code(self):
        editor = self.start(FOREIGN)
        self.assertEqual([start_of(item) for item in editor.ask("definition", 3, 21)], [(2, 12)])
        self.assertEqual([start_of(item)[0] for item in editor.ask("documentHighlight", 4, 18)], [0, 1, 2, 4])
        self.assertIn("%x : index", editor.ask("hover", 3, 21)["contents"]["value"])

    def test_rename(self):
        editor = self.start(VALID)
        edits = editor.ask("rename", *place_of(VALID, "%pair:2"), newName="both")["changes"][URI]
        self.assertEqual([edit["newText"] for edit in edits], ["%both"] * 5)
        self.assertEqual(edits[1]["range"], span(6, 22, 27))
        inner = editor.ask("rename", *place_of(VALID, "%0 = arith"), newName="%twice")["changes"][URI]
        self.assertEqual(len(inner), 1)
        for name, reason in [("%t", "already in use"), ("a b", "not a valid name"), ("1x", "not a valid name")]:
            self.assertIn(reason, editor.ask("rename", *place_of(VALID, "%sum"), newName=name)["message"])

    def test_symbols_and_folding(self):
        editor = self.start(VALID)
        *aliases, module = editor.ask("documentSymbol")
        self.assertEqual([symbol["name"] for symbol in [*aliases, module, *module["children"]]],
                         ["#same", "!row", "outer", "two", "f"])
        [found] = editor.request("workspace/symbol", {"query": "TW"})["result"]
        self.assertEqual(start_of(found["location"]), (3, 20))
        self.assertEqual([(fold["startLine"], fold["endLine"]) for fold in editor.ask("foldingRange")],
                         [(2, 17), (4, 16), (6, 8), (10, 11)])

    def test_outline_of_a_dump(self):
        def shape(symbols):
            return [(symbol["name"], shape(symbol["children"])) if symbol["children"] else symbol["name"]
                    for symbol in symbols]

        editor = self.start("""// -----// IR Dump After CSE (cse) //----- //
module {
  gpu.module @device {
    gpu.func @k() {
      spirv.FunctionCall @k() : () -> ()
    }
  }
}
// -----// IR Dump After Inliner (inline) //----- //
func.func private @f()
""")
        self.assertEqual(shape(editor.ask("documentSymbol")),
                         [("After CSE (cse)", [("module", [("device", ["k"])])]), ("After Inliner (inline)", ["f"])])
        self.assertEqual([(fold["startLine"], fold["endLine"]) for fold in editor.ask("foldingRange")],
                         [(0, 7), (1, 6), (2, 5), (3, 4), (8, 9)])
        self.assertEqual([(found["name"], found["containerName"])
                          for found in editor.request("workspace/symbol", {"query": ""})["result"]],
                         [("device", "After CSE (cse)"), ("k", "device"), ("f", "After Inliner (inline)")])

    def test_semantic_tokens(self):
        editor = self.start("func.func @f(%a: i1) {\n  %b = x.op %a\n}")
        legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data = editor.ask("semanticTokens/full")["data"]
        self.assertEqual([legend[kind] for kind in data[3::5]],
                         ["keyword", "function", "parameter", "variable", "keyword", "parameter"])
        self.assertEqual(data[15:20], [1, 2, 2, legend.index("variable"), 1])

    def test_hover_and_inlay_hints(self):
        editor = self.start(VALID)
        [hint] = editor.ask("inlayHint", range=span(13, 0, 9))
        self.assertEqual(hint["label"], "[2, 6) of 8")
        hovers = {"tensor.extract": "| 0 | [2, 6) | 8 | `··████··` |", "%pair#1": "Result 1 of `call`",
                  "%sum": "Argument 1", "^exit": "1 predecessor", "#same(": "(i) -> (i)"}
        for marker, expected in hovers.items():
            self.assertIn(expected, editor.ask("hover", *place_of(VALID, marker))["contents"]["value"])

    def test_image_goes_to_a_client_that_asks(self):
        editor = self.start("""func.func @f(%t: tensor<2x4x6xf32>) {
  %s = tensor.extract_slice %t[1, 2, 0] [1, 3, 2] [1, 1, 1] : tensor<2x4x6xf32> to tensor<3x2xf32>
  return
}""", options={"svgHover": True})
        editor.diagnostics()
        hover = editor.ask("hover", 1, 9)["contents"]["value"]
        self.assertIn("| 0 (dropped) | [1, 2) | 2 |", hover.replace("&emsp;", ""))
        self.assertIn("data:image/svg+xml", hover)

    def test_hover_keeps_the_authors_text_in_its_fence(self):
        text = 'func.func @f() attributes {a = "```[x](y)"} { return }'
        self.assertIn("````mlir\n", self.start(text).ask("hover")["contents"]["value"])

    def test_expected_error_satisfies_mlir_opt(self):
        faulty = VALID.replace("[2] [4]", "[7] [4]")
        editor = self.start(faulty)
        [action] = [each for each in editor.actions(span(13, 9, 9)) if "expected-" in each["title"]]
        [edit] = action["edit"]["changes"][URI]
        lines = faulty.splitlines(True)
        lines.insert(edit["range"]["start"]["line"], edit["newText"])
        subprocess.run(["mlir-opt", "--verify-diagnostics"], input="".join(lines), text=True, check=True)
        editor.change(dict(range=edit["range"], text=edit["newText"]))
        self.assertEqual(editor.diagnostics(), [])

    def test_bytecode_goes_there_and_back(self):
        editor = self.start(VALID)
        bytecode = base64.b64decode(editor.request("mlir/convertToBytecode", {"uri": URI})["result"]["output"])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a b.mlirbc")
            path.write_bytes(bytecode)
            text = editor.request("mlir/convertFromBytecode", {"uri": path.as_uri()})["result"]["output"]
            printed = subprocess.check_output(["mlir-opt", "--mlir-print-debuginfo", path], text=True)
        self.assertEqual(text.strip(), printed.strip())
        self.assertIn("loc(", text)
        editor.change({"text": FOREIGN})
        self.assertIn("line 1", editor.request("mlir/convertToBytecode", {"uri": URI})["error"]["message"])

    def test_bad_frames_are_refused_and_the_server_lives(self):
        editor = self.start(VALID)
        deep = b'{"jsonrpc": "2.0", "id": 7, "method": "x", "params": ' + b"[" * 100000 + b"]" * 100000 + b"}"
        for frame, code in [(b"{oops", -32700), (b"[]", -32600), (b'{"id": 7}', -32600), (deep, -32600)]:
            editor.send_frames(frame)
            self.assertEqual(editor.wait(lambda message: "error" in message)["error"]["code"], code)
        self.assertEqual(len(editor.ask("documentSymbol")), 3)


unittest.main()
