# RUN: %python %s
"""Most rewritings of seeded programs are proved, and no copy with a slip is."""

import os
import random
import unittest

from proving import ProvingTest
from rewritings import Rewriting

SEED = int(os.environ.get("SEED", 0))
PROGRAMS = int(os.environ.get("PROGRAMS", 12))


class Programs(ProvingTest):
    def check_family(self, family):
        randomness = random.Random(f"{family} {SEED}")
        programs = [Rewriting(randomness, family) for _ in range(PROGRAMS)]
        found = self.verdicts({each.text: (each.before(), each.after()) for each in programs}, "--budget=2")
        for text, entry in found.items():
            self.assertNotEqual(entry["outcome"], "differs", f"{entry['message']}\n{text}")
        self.assertGreaterEqual(sum(entry["proved"] for entry in found.values()), 0.75 * len(found),
                                [entry.get("whyNotProved", entry["message"]) for entry in found.values()])

        # A slip may change nothing that a caller sees. So it counts only if a run shows it when it is not hidden.
        slips = {each.with_slip(number): (each.before(), each.with_slip(number, is_hidden=False))
                 for each in programs for number in randomness.sample(range(each.slips), min(each.slips, 2))}
        hidden = {text: (slips[text][0], text) for text, entry in self.verdicts(slips, "--budget=0.3").items()
                  if entry["outcome"] == "differs"}
        self.assertGreater(len(hidden), len(slips) / 3)
        found = self.never_prove(hidden, "--budget=2")
        self.assertIn("differs", [entry["outcome"] for entry in found.values()])

    def test_scalars(self):
        self.check_family("scalars")

    def test_vectors(self):
        self.check_family("vectors")

    def test_tensors(self):
        self.check_family("tensors")

    def test_buffers(self):
        self.check_family("buffers")

    def test_loops(self):
        self.check_family("loops")


unittest.main()
