"""Pairs of functions for the tests of the proofs that `slicewise compare` gives."""

import json
import re
from collections.abc import Mapping

from comparing import ComparingTest
from product import Json

Pair = tuple[str, str]

# One value of %key makes %rare true. It is no constant of the function, so no generated input has it.
RARE = """%added = arith.constant 123456789 : i32
%mixed = arith.addi %key, %added : i32
%wanted = arith.constant 987654321 : i32
%rare = arith.cmpi eq, %mixed, %wanted : i32
"""
RARE_KEY = 987654321 - 123456789


def version(text: str, number: int) -> str:
    """Takes one alternative of each `[: first || second || ... :]`, or the last if it has too few."""
    def choose(found: re.Match[str]) -> str:
        alternatives = found[1].split("||")
        return alternatives[min(number, len(alternatives) - 1)].strip()

    return re.sub(r"\[:(.*?):\]", choose, text, flags=re.DOTALL)


def behind_key(parameters: str, result: str, body: str) -> str:
    """A function that makes %r by the body only if %rare is true, so that only the solver can find a slip in it."""
    constants = "".join(f"%c{number} = arith.constant {number} : index\n" for number in range(5))
    return f"""func.func @f(%key: i32, %otherwise: {result}, {parameters}) -> {result} {{
      {constants}{RARE}cf.cond_br %rare, ^rare, ^common
    ^common:
      return %otherwise : {result}
    ^rare:
      {body}
      return %r : {result}
    }}"""


class ProvingTest(ComparingTest):
    def verdicts(self, pairs: Mapping[str, Pair], *flags: str, shared: str = "") -> dict[str, Json]:
        """Compares all pairs in one call. Each has a function @f, and may use the declarations in `shared`."""
        before, after = (shared + "".join(re.sub(r"@f\b", f"@f{number}", pair[side]) + "\n"
                                          for number, pair in enumerate(pairs.values())) for side in (0, 1))
        done = self.compare(before, after, "--format=json", *flags)
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        found = {entry["name"]: entry for entry in json.loads(done.stdout)["functions"]}
        self.assertNotRegex(done.stdout, "crashed|the solver failed")
        return {name: found[f"f{number}"] for number, name in enumerate(pairs)}

    def prove(self, pairs: Mapping[str, Pair], *flags: str, shared: str = "") -> None:
        found = self.verdicts(pairs, *flags, shared=shared)
        missed = [f"{name}: {entry.get('whyNotProved', entry['message'])}" for name, entry in found.items()
                  if not entry["proved"]]
        self.assertFalse(missed, "\n".join(missed))

    def never_prove(self, pairs: Mapping[str, Pair], *flags: str, shared: str = "") -> dict[str, Json]:
        found = self.verdicts(pairs, *flags, shared=shared)
        self.assertEqual([name for name, entry in found.items() if entry["proved"]], [])
        return found

    def check_twins(self, cases: Mapping[str, str], *flags: str, shared: str = "") -> None:
        """Each case has its versions as `[: before || right || wrong :]`. Only the right one may be proved."""
        with self.subTest("right"):
            self.prove({name: (version(text, 0), version(text, 1)) for name, text in cases.items()}, *flags,
                       shared=shared)
        with self.subTest("wrong"):
            self.never_prove({name: (version(text, 0), version(text, 2)) for name, text in cases.items()}, *flags,
                             shared=shared)
