# RUN: %python %s
import unittest

import product
from project import FAULTY, FOLDABLE, FOLDED

IGNORE = "// slicewise-ignore: "


def rules(text, *flags):
    return [finding["rule"] for finding in product.check(text, *flags)]


def above(text, comment):
    return text.replace("  %s =", f"  {comment}\n  %s =")


class SuppressionTest(unittest.TestCase):
    def test_on_or_directly_above_a_statement(self):
        comment = IGNORE + "slice-out-of-bounds"
        wrapped = FAULTY.replace(" : tensor<8xf32> to", "\n      : tensor<8xf32> to")
        for text in [above(FAULTY, comment), above(FAULTY, comment + " (padded later)\n  // More."),
                     FAULTY.replace("to tensor<4xf32>", "to tensor<4xf32> // Why. " + comment),
                     wrapped.replace("to tensor<4xf32>", "to tensor<4xf32> " + comment),
                     above(FAULTY, "//slicewise-ignore:slice-out-of-bounds").replace("\n", "\r\n"),
                     FAULTY + "// slicewise-ignore-file: slice-out-of-bounds"]:
            self.assertEqual(rules(text), [], text)

    def test_a_syntax_error_on_a_later_line_of_the_statement(self):
        broken = FAULTY.replace(" : tensor<8xf32> to", "\n      : tensor<8xf32> into")
        self.assertEqual(rules(broken), ["syntax"])
        self.assertEqual(rules(above(broken, IGNORE + "syntax")), [])

    def test_what_suppresses_nothing(self):
        comment = IGNORE + "slice-out-of-bounds"
        for text in [above(FAULTY, comment + "\n"), above(FAULTY, IGNORE + "invalid-op"), comment + "\n" + FAULTY,
                     above(FAULTY, "// slicewise-ignore")]:
            self.assertEqual(rules(text), ["unused-ignore", "slice-out-of-bounds"], text)
        in_string = FAULTY.replace("[1] :", '[1] {note = "' + comment + '"} :')
        self.assertEqual(rules(in_string), ["slice-out-of-bounds"])

    def test_a_misspelt_rule_is_named_and_kept(self):
        text = above(FOLDED.replace("  return", "  %s = arith.constant 0 : i1\n  return"), IGNORE + "sintax")
        [finding] = product.check(text)
        self.assertEqual(finding["message"], "unknown rule 'sintax'; did you mean 'syntax'?")
        self.assertEqual(product.fix(text, "--unsafe-fixes"), text)

    def test_only_the_unused_names_are_removed(self):
        text = above(FAULTY, IGNORE + "invalid-op, slice-out-of-bounds because")
        self.assertEqual(product.fix(text), text.replace("invalid-op, ", ""))
        self.assertEqual(product.fix(FOLDED.replace("\n}", "  " + IGNORE + "syntax\n}")), FOLDED)

    def test_unused_is_not_said_without_knowing(self):
        text = above(FOLDABLE, IGNORE + "full-size-slice")
        self.assertEqual(rules(text, "--ignore=full-size-slice"), [])
        self.assertEqual(rules(text, "--select=unused-ignore"), [])
        self.assertEqual(rules(text.replace("[4] [1]", "[4] [1")), ["syntax"])

    def test_a_suppressed_finding_is_not_fixed(self):
        other = FOLDABLE.replace("@foldable", "@other")
        for text in [above(FOLDABLE, IGNORE + "full-size-slice"),
                     IGNORE + "full-size-slice\n" + FOLDABLE.replace("\n", " ") + "\n"]:
            self.assertEqual(product.fix(text + other), text + FOLDED.replace("@foldable", "@other"))
        text = "// slicewise-ignore-file: full-size-slice\n" + FOLDABLE
        self.assertEqual(product.fix(text), text)

    def test_an_ignored_hint_does_not_come_back_as_canonicalize(self):
        cast = "  %c = tensor.cast %s : tensor<4xf32> to tensor<4xf32>\n  return %c"
        text = FOLDABLE.replace("  return %s", cast)
        self.assertEqual(product.fix(text, "--ignore=full-size-slice"), FOLDABLE)
        comment = "// slicewise-ignore-file: full-size-slice\n"
        self.assertEqual(product.fix(comment + text), comment + FOLDABLE)

    def test_its_neighbour_is(self):
        text = above(FOLDABLE, IGNORE + "full-size-slice")
        more = text.replace("  return %s", FOLDABLE.splitlines(True)[1].replace("%s", "%u") + "  return %u")
        self.assertEqual(product.fix(more), text.replace("return %s", "return %t"))

    def test_a_foreign_dialect_is_suppressed_for_the_file(self):
        function = "func.func @f() {\n  npu.wait\n  return\n}\n"
        text = function.replace("wait", "wait " + IGNORE + "unknown-dialect") + function.replace("@f", "@g")
        self.assertEqual(rules(text), [])


unittest.main()
