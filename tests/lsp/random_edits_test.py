# RUN: %python %s
"""After any edits, the server says what a fresh `check` of the same text does."""

import json
import os
import random
import re
import subprocess
import unittest

from editor import Editor
from episodes import program
from kernels import program as kernel_program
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

# What a line has, and what makes it faulty.
FAULTS = [("%t[2]", "%t[7]"), ("%t[", "%nowhere["), ("[4] [1] :", "[4] [1 :"), ("%t[2]", "%t[%far]"),
          ("%t[%i]", "%t[%past]"), ("to tensor<4xf32>", "to tensor<5xf32>"), ("math.exp", "math.epx"),
          ("constant 3 :", "constant 6 :"), ("%spare: f32", "%spare: f3"), ("%spare: f32", "%spare: i1")]


def long_function(groups):
    """With slices at every depth of regions, and in several blocks."""
    def group(name):
        return "".join(f"""\
  %s{name}_{offset[-1]} = tensor.extract_slice %t[{offset}] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %e{name}_{offset[-1]} = math.exp %s{name}_{offset[-1]} : tensor<4xf32>
""" for offset in ["2", "%i"])

    def nest(level, openers):
        own = [f"  %k{level}_{number} = arith.constant 3 : index\n"
               + group(f"{level}_{number}").replace("%t[2]", f"%t[%k{level}_{number}]", number % 2)
               for number in range(groups)]
        own[-1] += f"  func.call @callee(%e{level}_0_i, %x) : (tensor<4xf32>, f32) -> ()\n"
        inner = f"  {openers[0]} {{\n{nest(level + 1, openers[1:])}  }}\n" if openers else ""
        return "".join(own[:groups // 2]) + inner + "".join(own[groups // 2:])

    return f"""func.func private @callee(%v: tensor<4xf32>, %spare: f32) {{
  return
}}
func.func @long(%t: tensor<8xf32>, %x: f32, %flag: i1, %spare: f32) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %far = arith.constant 70 : index
  cf.br ^loop
^loop:
  scf.for %i = %c0 to %c5 step %c1 {{
  %past = arith.addi %i, %c1 : index
{nest(0, ["scf.for %j = %c0 to %c5 step %c1", "scf.if %flag", "npu.region"])}  }}
  cf.cond_br %flag, ^next(%t : tensor<8xf32>), ^end
^next(%n: tensor<8xf32>):
  %last = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  cf.br ^end
^end:
  return
}}
"""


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


def faults_among(published):
    return {(found["code"], found["range"]["start"]["line"]) for found in published if found["severity"] <= 2}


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

    def test_edits_of_callers_and_callees(self):
        self.editor.open("")
        texts, published = [], []
        while len(texts) < int(os.environ.get("EDITS", 300)):
            text = program(self.randomness, slips=True)
            if "func.call" not in text:
                continue
            self.editor.change({"text": text})
            for _ in range(6):
                for _ in range(self.randomness.choice([1, 1, 2])):
                    place = self.randomness.choice([*re.finditer(r"(?<=constant )\d+|(?m:^(linalg|memref)\..*)", text)])
                    new = str(self.randomness.randint(0, 9)) if place[0].isdigit() else ""
                    text = self.edit(text, *place.span(), new)
                texts.append(text)
                published.append([of_diagnostic(found) for found in self.editor.diagnostics()])
        self.assertTrue(any("with these arguments" in found[1] for each in published for found in each))
        for text, got, expected in zip(texts, published, self.fresh(texts)):
            self.assertEqual(got, expected, text)

    def test_edits_of_kernels_and_launches(self):
        self.editor.open("")
        texts, published = [], []
        for _ in range(8):
            text = subprocess.check_output(["mlir-opt", "--gpu-kernel-outlining"], text=True,
                                           input=kernel_program(self.randomness, slips=False))
            text = re.sub(r"attributes \{known_block_size[^}]*\}", "", text)
            self.editor.change({"text": text})
            for _ in range(4):
                place = self.randomness.choice([*re.finditer(r"(?<=constant )\d+|gpu\.barrier", text)])
                text = self.edit(text, *place.span(), str(self.randomness.randint(1, 9)) * place[0].isdigit())
                texts.append(text)
                published.append([of_diagnostic(found) for found in self.editor.diagnostics()])
        self.assertTrue(any("this launch makes" in found[1] for each in published for found in each))
        for text, got, expected in zip(texts, published, self.fresh(texts)):
            self.assertEqual(got, expected, text)

    def test_faults_come_and_go_in_a_long_function(self):
        text = long_function(40)
        self.editor.open(text)
        before, faulty, texts, finals, proved_at_once = self.editor.diagnostics(), {}, [], [], 0
        self.assertEqual(faults_among(before), set())
        for _ in range(int(os.environ.get("EDITS", 150))):
            lines = text.splitlines(True)
            if len(faulty) > self.randomness.randint(0, 8):
                line = self.randomness.choice(sorted(faulty))
                new, old = faulty.pop(line)
            else:
                old, new = self.randomness.choice(FAULTS)
                sites = [number for number, each in enumerate(lines) if old in each and number not in faulty]
                if not sites:
                    continue
                line = self.randomness.choice(sites)
                # A name that is undefined twice is one finding.
                faulty[line] = old, (new := new.replace("nowhere", f"nowhere{line}"))
            begin = sum(map(len, lines[:line])) + lines[line].rindex(old)
            texts.append(text := self.edit(text, begin, begin + len(old), new))
            *early, after = self.editor.publications()
            were, are = faults_among(before), faults_among(after)
            for shown in map(faults_among, early):
                self.assertEqual(were & are - shown, set(), f"dropped after {new} in line {line}")
                self.assertEqual(shown - were - are, set(), f"made up after {new} in line {line}")
            if "%far" in new and early:
                proved_at_once += ("slice-out-of-bounds", line) in faults_among(early[0])
            finals.append([of_diagnostic(found) for found in after])
            before = after
        self.assertGreater(proved_at_once, 0)
        self.assertEqual(finals, self.fresh(texts))

    def test_edits_anywhere_in_a_long_function(self):
        """The comment makes the function long, and not slow."""
        start = long_function(2).replace("  cf.br ^loop", "  // " + "long " * 30000 + "\n  cf.br ^loop")
        self.editor.open(start)
        texts, published = [], []
        for _ in range(int(os.environ.get("EDITS", 300))):
            self.editor.change({"text": start})
            self.editor.diagnostics()
            texts.append(self.edit(start, *random_edit(self.randomness, start, PIECES)))
            published.append(self.editor.publications())
        for text, (*early, last), expected in zip(texts, published, self.fresh(texts)):
            short = text.replace("long ", "")
            self.assertEqual([of_diagnostic(found) for found in last], expected, short)
            for shown in early:
                self.assertLessEqual({line + 1 for _, line in faults_among(shown)},
                                     {begin[0] for _, _, begin, _ in expected}, (shown, expected, short))


unittest.main()
