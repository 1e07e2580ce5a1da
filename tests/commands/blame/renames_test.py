# RUN: %python %s
"""How `blame` follows a function that a pass renames."""

import unittest

from logs import adder, blame, log_of, module


def verdicts(*texts, flags=()):
    log = log_of(*((f"p{number}", text) for number, text in enumerate(texts)))
    return blame(log, *flags)[1]["functions"]


def outcomes(found):
    return [(each["name"], each["outcome"], each["stage"]) for each in found]


def calling(name, callee):
    return f"func.func @{name}(%x: i32) -> i32 {{\n  %r = call @{callee}(%x) : (i32) -> i32\n  return %r : i32\n}}\n"


class RenamesTest(unittest.TestCase):
    def test_the_track_goes_on(self):
        stages = module(adder(3)), module(adder(3, name="g")), adder(1, 2, name="g")
        found = verdicts(*stages)
        self.assertEqual(outcomes(found), [("g", "agrees", 2)])
        self.assertEqual(found[0]["remarks"], ["stage 1 renames @f to @g"])
        for flags in [], ["--function=f"], ["--function=g"]:
            self.assertEqual(outcomes(verdicts(*stages, adder(4, name="g"), flags=flags)), [("g", "broken", 3)])

    def test_a_sure_rename_can_be_guilty(self):
        callees = adder(1, name="one"), adder(2, name="two")
        found = verdicts(module(*callees, calling("f", "one")), module(*callees, calling("g", "two")))
        self.assertEqual(outcomes(found)[2:], [("g", "broken", 1)])

    def test_a_tentative_rename_can_only_agree(self):
        self.assertEqual(outcomes(verdicts(module(adder(3)), module(adder(1, 2, name="g")))), [("g", "agrees", 1)])
        stages = module(adder(3)), module(adder(4, name="g"))
        [found] = verdicts(*stages)
        self.assertEqual(found["outcome"], "undecided")
        self.assertIn("only a guess that @g is @f", found["message"])
        self.assertEqual(outcomes(verdicts(*stages, adder(5, name="g"))), [("g", "broken", 2)])

    def test_no_match_is_sure(self):
        found = verdicts(module(adder(3)), module(adder(3, name="g"), adder(3, name="h")))
        self.assertEqual(outcomes(found), [("f", "undecided", 0), ("g", "agrees", 1), ("h", "agrees", 1)])
        self.assertIn("is gone in stage 1", found[0]["message"])

    def test_outlining_is_no_rename(self):
        found = verdicts(module(adder(3)), module(adder(3, name="part", private=True), calling("f", "part")))
        self.assertEqual(outcomes(found), [("f", "agrees", 1), ("part", "agrees", 1)])
        self.assertEqual(found[0]["remarks"], [])


unittest.main()
