# RUN: %python %s
"""After any edits, the server says what a fresh `check` of the same text does."""

import json
import os
import random
import re
import unittest

from editor import Editor
from project import FAULTY, FOLDABLE, ProjectTest

SEED = int(os.environ.get("SEED", 1))
WEIGHTS = '  %w = arith.constant dense<"0x' + "0000803f" * 1024 + '"> : tensor<1024xf32>\n'
START = """#twice = affine_map<(i) -> (2 * i)>
!row = tensor<8xf32>
module @m {
  memref.global @g : memref<4xf32>
  func.func @loop(%t: !row) {
""" + WEIGHTS + """    affine.for %i = 0 to 4 {
      %o = affine.apply #twice(%i)
      %s = tensor.extract_slice %t[%o] [2] [1] : !row to tensor<2xf32>
      npu.send %s : tensor<2xf32>
    }
    return
  }
  func.func @caller(%t: !row) {
    %g = memref.get_global @g : memref<4xf32>
    // slicewise-ignore: full-size-subview
    %v = memref.subview %g[0] [4] [1] : memref<4xf32> to memref<4xf32>
    call @loop(%t) : (!row) -> ()
    return
  }
}
""" + FOLDABLE + "// -----\n" + FAULTY + "// -----\n" + FAULTY
PIECES = [*"{}()[]<>\"%@#!,:=\n 0137x", "", "", "", "// ", "\n// -----\n", "{-#", "#-}", "\n}\n", "\n^bb1:\n",
          "module {", "\nfunc.func @new() {\n", "\nfunc.func private @loop()\n", "\n#twice = 1\n",
          " // expected-error {{}}", " // slicewise-ignore: syntax",
          "\n// slicewise-ignore-file: slice-out-of-bounds\n", "\r\n"]


def range_of(text, begin, end):
    return {side: {"line": text.count("\n", 0, offset), "character": offset - text.rfind("\n", 0, offset) - 1}
            for side, offset in [("start", begin), ("end", end)]}


def random_edit(randomness, text, pieces):
    """The place is picked by line, so that the weights do not get most edits."""
    begin, end = randomness.choice([line.span() for line in re.finditer(r"(?m)^[^\r\n]*", text)])
    kind = randomness.random()
    if kind < 0.1:
        return begin, min(len(text), text.find("\n", end) + 1 or end), ""
    if kind < 0.2:
        return begin, begin, text[begin:end] + "\n"
    digits = [begin + digit.start() for digit in re.finditer(r"\d", text[begin:end])]
    if kind < 0.6 and digits:
        begin = randomness.choice(digits)
        return begin, begin + 1, str(randomness.choice([0, 1, 3, 9, 64]))
    begin = randomness.randint(begin, end)
    return begin, min(end, begin + randomness.choice([0, 0, 1, 4])), randomness.choice(pieces)


def of_diagnostic(found):
    return (found["code"], found["message"], *((side["line"] + 1, side["character"] + 1)
                                               for side in (found["range"]["start"], found["range"]["end"])))


def of_finding(found):
    return (found["rule"], found["message"], *((side["line"], side["column"])
                                               for side in (found["range"]["start"], found["range"]["end"])))


class RandomEditsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.editor = Editor()
        self.addCleanup(self.editor.close)
        self.randomness = random.Random(SEED)

    def edit(self, text, begin, end, new):
        self.editor.change({"range": range_of(text, begin, end), "text": new})
        return text[:begin] + new + text[end:]

    def fresh(self, texts):
        self.write({f"{number}.mlir": text for number, text in enumerate(texts)})
        found = [[] for _ in texts]
        for finding in json.loads(self.check("--format=json").stdout)["findings"]:
            found[int(finding["file"].split(".")[0])].append(of_finding(finding))
        return found

    def test_edits_anywhere(self):
        text, texts, published = START, [], []
        self.editor.open(text)
        for _ in range(2000):
            if self.randomness.random() < 0.25:
                self.editor.change({"text": (text := START)})
                self.editor.diagnostics()
            for _ in range(self.randomness.choice([1, 1, 1, 3])):
                text = self.edit(text, *random_edit(self.randomness, text, PIECES))
            texts.append(text)
            published.append([of_diagnostic(found) for found in self.editor.diagnostics()])
        for text, got, expected in zip(texts, published, self.fresh(texts)):
            self.assertEqual(got, expected, text.replace("0000803f", ""))

    def test_an_early_error_in_a_long_function_is_a_real_one(self):
        """The comment makes the function long, and not slow."""
        start = START.replace(WEIGHTS, "    // " + "long " * 30000 + "\n" + WEIGHTS * 2).replace("%w =", "%u =", 1)
        start = start[:start.index("  func.func @caller")] + "}\n"
        start = start.replace("    return\n", FAULTY.splitlines(True)[1].replace("[6]", "[3]") + """\
    %c = arith.constant true
    cf.cond_br %c, ^next(%s : tensor<4xf32>), ^end
  ^next(%n: tensor<4xf32>):
    %d = arith.addf %n, %s
        : tensor<4xf32>
    cf.br ^end
  ^end:
    return
""")
        self.editor.open(start)
        texts, firsts, earlier = [], [], 0
        for _ in range(400):
            self.editor.change({"text": start})
            self.editor.diagnostics()
            texts.append(self.edit(start, *random_edit(self.randomness, start, PIECES)))
            publications = self.editor.publications()
            firsts.append(publications[0])
            earlier += len(publications) > 2
        self.assertGreater(earlier, 5)
        for text, first, expected in zip(texts, firsts, self.fresh(texts)):
            errors = {found["range"]["start"]["line"] + 1 for found in first if found["severity"] == 1}
            self.assertLessEqual(errors, {start[0] for _, _, start, _ in expected},
                                 (first, expected, text.replace("0000803f", "").replace("long ", "")))


unittest.main()
