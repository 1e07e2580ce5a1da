# RUN: %python %s
"""If a run shows that a change to a seeded tree of statements matters, no proof says otherwise."""

import os
import random
import unittest

from proving import ProvingTest, behind_key
from statements import DECLARATIONS, PARAMETERS, Speller, changed, statement

SEED = int(os.environ.get("SEED", 0))
PROGRAMS = int(os.environ.get("PROGRAMS", 150))


def exposed(text):
    return text.replace("cf.cond_br %rare, ^rare, ^common", "cf.br ^rare")


class Statements(ProvingTest):
    def test_changes(self):
        randomness = random.Random(SEED)
        pairs = {}
        for _ in range(PROGRAMS):
            tree = [statement(randomness, 2) for _ in range(randomness.randint(1, 2))]
            for _ in range(4):
                trees = randomness.sample([tree, changed(tree, randomness)], 2)
                before, after = (behind_key(PARAMETERS, "i8", Speller(each).text) for each in trees)
                if before != after:
                    pairs[f"{before}\n// -----\n{after}"] = before, after
        shown = self.verdicts({name: (exposed(before), exposed(after)) for name, (before, after) in pairs.items()},
                              "--budget=0.3", shared=DECLARATIONS)
        wrong = {name: pairs[name] for name, entry in shown.items() if entry["outcome"] == "differs"}
        self.assertGreater(len(wrong), len(pairs) / 3)
        self.never_prove(wrong, "--budget=0.5", shared=DECLARATIONS)

        # Else the key could be what prevents those proofs.
        right = {name: pairs[name] for name, entry in shown.items() if entry["proved"]}
        found = self.verdicts(right, "--budget=0.5", shared=DECLARATIONS)
        self.assertGreater(sum(entry["proved"] for entry in found.values()), len(right) / 2)


unittest.main()
