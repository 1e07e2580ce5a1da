# RUN: %python %s
"""`run` confirms each warning on seeded GPU kernels: as written, outlined, and with branches in place of loops."""

import json
import os
import random
import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from kernels import program
from product import findings_by_chunk, interpret

SEED = int(os.environ.get("SEED", 1))
COUNT = int(os.environ.get("PROGRAMS", 40))
FORMS = [[], ["--convert-scf-to-cf"], ["--gpu-kernel-outlining"], ["--gpu-kernel-outlining", "--convert-scf-to-cf"]]


def programs(slips):
    randomness = random.Random(SEED)
    texts = []
    for passes in FORMS:
        text = "// -----\n".join(program(randomness, slips) for _ in range(COUNT // len(FORMS)))
        texts += subprocess.check_output(["mlir-opt", "--split-input-file", *passes], input=text,
                                         text=True).split("// -----\n")
    # Every other outlined kernel learns its sizes only from its launch.
    return [re.sub(r"attributes \{known_block_size[^}]*\}", "", text) if number % 2 else text
            for number, text in enumerate(texts)]


def faults_in(text):
    run = json.loads(interpret(text, "--format=json").stdout)
    assert run["outcome"] != "not-run", f"{text}{run}"
    return {fault["rule"] for fault in run["findings"]}


def judge_all(slips):
    """For each program, its text, the rules of the faults of its run, and those of its warnings."""
    texts = programs(slips)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(faults_in, texts))
    warnings = [{finding["rule"] for finding in found if finding["severity"] in ("error", "warning")}
                for found in findings_by_chunk(texts)]
    return list(zip(texts, faults, warnings))


class KernelOracleTest(unittest.TestCase):
    def test_right_kernels_have_no_fault_and_no_warning(self):
        for text, faults, warnings in judge_all(slips=False):
            self.assertEqual((faults, warnings), (set(), set()), text)

    def test_most_slips_are_proved(self):
        outcomes = judge_all(slips=True)
        for text, faults, warnings in outcomes:
            # A run ends at its first fault, and a thread that skips a barrier may race before it is missed.
            if warnings == {"divergent-barrier"} and faults == {"data-race"}:
                faults = faults_in(re.sub(r"memref\.store .*", "", text))
            self.assertEqual(warnings - faults, set(), text)
        faulty = sum(bool(faults) for _, faults, _ in outcomes)
        proved = sum(bool(warnings) for _, _, warnings in outcomes)
        print(f"{proved} of the {faulty} kernels that go wrong in a run have a warning", file=sys.stderr)
        self.assertGreater(proved, faulty * 3 / 4)
        self.assertLessEqual({"data-race", "divergent-barrier"}, set().union(*(found for _, _, found in outcomes)))


if __name__ == "__main__":
    unittest.main()
