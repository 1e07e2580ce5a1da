# RUN: %python %s
"""Each op computes what it does under mlir-runner. Set PROGRAMS and SEED for a longer run."""

import math
import os
import random
import re
import unittest
from pathlib import Path

import scalars
from chains import END, Chain
from editor import Editor
from harness import with_main
from nests import Nest, access
from product import execute, interpret, lower

INPUTS = Path(__file__).parent / "Inputs"
SEED, PROGRAMS = int(os.environ.get("SEED", 1)), int(os.environ.get("PROGRAMS", 100))
FIRST_PASSES = {
    "control": ["--affine-expand-index-ops"],
    "tensor": ["--convert-elementwise-to-linalg"],
    "memref": ["--expand-realloc", "--memref-expand", "--bufferization-lower-deallocations"],
    "vector": ["--test-vector-scan-lowering", "--lower-vector-mask", "--lower-vector-multi-reduction"],
    "linalg": ["--transform-interpreter", "--test-transform-dialect-erase-schedule"],
}
# MLIR cannot lower these rightly for every machine, so their results are written down in `unlowered.mlir`.
UNLOWERED = Path(__file__).with_name("unlowered.mlir")


def sections(output):
    """What follows each "@" line. Where a tensor's buffer lies is the choice of a pass."""
    output = re.sub(r"base@ = \w+|offset = \d+|strides = \[.*?\]", "", output)
    return [re.split(r"([-+\w.]+)", section.replace("-nan", "nan")) for section in re.split(r"(?m)^@", output)]


def agree(ours, theirs):
    return ours == theirs or ("." in ours + theirs and math.isclose(float(ours), float(theirs), rel_tol=2e-5))


class OpsTest(unittest.TestCase):
    def compare(self, text, passes):
        """Runs the text as it is, and again after it is lowered to the LLVM dialect."""
        theirs = execute(text, *passes)
        for form, program in (("as it is", text), ("lowered", lower(text, *passes))):
            with self.subTest(form):
                self.assert_same_output(interpret(program), theirs)

    def assert_same_output(self, ours, theirs):
        self.assertEqual((theirs.returncode, ours.returncode), (0, 0), theirs.stderr + ours.stderr)
        self.assertEqual(len(sections(ours.stdout)), len(sections(theirs.stdout)))
        for our, their in zip(sections(ours.stdout), sections(theirs.stdout)):
            with self.subTest("".join(their).split("\n")[0]):
                if len(our) != len(their) or not all(map(agree, our, their)):
                    self.assertEqual("".join(our), "".join(their))

    def test_integers(self):
        self.compare(scalars.integers(), ["--convert-math-to-funcs", "--arith-expand"])

    def test_floats(self):
        self.compare(scalars.floats(), ["--convert-math-to-llvm", "--convert-math-to-libm"])

    def test_the_other_dialects(self):
        for name, passes in FIRST_PASSES.items():
            with self.subTest(name):
                self.compare(with_main((INPUTS / f"{name}.mlir").read_text(), random.Random(SEED)), passes)

    def test_complex_numbers(self):
        passes = ["--convert-elementwise-to-linalg", "--linalg-generalize-named-ops", "--convert-complex-to-standard"]
        self.compare((INPUTS / "standalone" / "complex.mlir").read_text(), passes)

    def test_what_only_the_llvm_dialect_has(self):
        for text in (scalars.intrinsics(), (INPUTS / "standalone" / "llvm.mlir").read_text()):
            theirs = execute(text)
            for engine in ("stepped", "compiled"):
                with self.subTest(engine):
                    self.assert_same_output(interpret(text, f"--engine={engine}"), theirs)

    def test_no_op_is_left_out(self):
        """But those of linalg, which share one interface."""
        paths = [UNLOWERED, *(INPUTS / f"{name}.mlir" for name in FIRST_PASSES), *INPUTS.glob("standalone/*.mlir")]
        tested = set(re.findall(r"\w+\.[\w.]+",
                                "".join([scalars.integers(), scalars.floats(), *map(Path.read_text, paths)])))
        tested |= {"func.return"}
        editor = Editor()
        self.addCleanup(editor.close)
        for dialect in "affine arith bufferization cf complex func index math memref scf tensor ub vector".split():
            editor.open(f"{dialect}.")
            offered = editor.ask("completion", 0, len(dialect) + 1)["items"]
            ops = {f"{dialect}.{item['label'].removeprefix(dialect + '.')}" for item in offered}
            self.assertTrue(ops)
            self.assertEqual(ops - tested, set())

    def test_seeded_chains(self):
        randomness = random.Random(SEED)
        chains = {f"f{number}": Chain(randomness) for number in range(10 * PROGRAMS)}
        text = "".join(chain.function(name) + chain.caller(name) for name, chain in chains.items())
        calls = "".join(f"  call @run_{name}() : () -> ()\n" for name in chains)
        done = interpret(f"{text}func.func @main() {{\n{calls}  return\n}}\n")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([[int(number) for number in output.split()] for output in done.stdout.split(f"{END}\n")[:-1]],
                         [chain.values[-1].elements for chain in chains.values()])

    def test_seeded_loop_nests(self):
        randomness = random.Random(SEED)
        nests = [Nest(randomness) for _ in range(PROGRAMS)]
        text = "".join(nest.function(f"f{number}", [f'vector.print str "@f{number}\\n"'],
                                     [f"vector.print {nest.indices[-1].name} : index"])
                       for number, nest in enumerate(nests))
        calls = "".join(f"  call @f{number}() : () -> ()\n" for number in range(PROGRAMS))
        self.compare(f"{text}func.func @main() {{\n{calls}  return\n}}\n", ["--arith-expand"])

    def test_seeded_accesses_fault_exactly_when_they_go_outside(self):
        randomness = random.Random(SEED)
        cases = [access(randomness) for _ in range(PROGRAMS // 4)]
        self.assertEqual({is_outside for _, is_outside in cases}, {True, False})
        for text, is_outside in cases:
            done = interpret(text)
            self.assertEqual((done.returncode, "out-of-bounds]" in done.stderr), (is_outside, is_outside), text)


unittest.main()
