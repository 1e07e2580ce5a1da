# RUN: %python %s
import json
import unittest

import jsonschema
import product
from project import FAULTY, FOLDABLE, ProjectTest

BOTH = FAULTY + FOLDABLE
EVERY_KEY = {
    "$schema": "x", "select": ["syntax", "full-size-slice"], "extendSelect": ["slice-out-of-bounds"],
    "ignore": ["syntax"], "exclude": ["gen"], "extensions": ["ir"], "severity": {"slice-out-of-bounds": "info"},
    "failOn": "info", "mlirVersion": 22, "foreignSlices": {"npu.load": "reads"}, "baseline": "ci/none.json",
    "overrides": [{"files": ["b.*"], "select": [], "extendSelect": [], "ignore": [], "severity": {}, "failOn": "hint"}],
}


class ConfigurationTest(ProjectTest):
    def test_every_key(self):
        self.write({".slicewise.json": json.dumps(EVERY_KEY), "a.ir": BOTH, "b.mlir": BOTH, "gen/c.ir": BOTH,
                    "ci/none.json": '{"version": 1, "accepted": []}'})
        self.assertEqual(self.found(key="severity"), ["info", "hint"])
        self.assertEqual(self.check().returncode, 1)
        self.assertEqual(self.check("--fail-on=warning").returncode, 0)

    def test_the_nearest_file_holds(self):
        self.write({".slicewise.json": '{"ignore": ["full-size-slice"]}', "deep/er/a.mlir": FOLDABLE,
                    "own/.slicewise.json": "{}", "own/b.mlir": FOLDABLE, "other.json": '{"select": []}'})
        self.assertEqual(self.found(key="file"), ["own/b.mlir"])
        self.assertEqual(self.found(folder="deep/er"), [])
        self.assertEqual(self.found("--config=other.json"), [])
        self.assertEqual(self.found("-", input=FOLDABLE), [])
        self.assertEqual(self.found("-", "--stdin-filename=own/new.mlir", input=FOLDABLE), ["full-size-slice"])

    def test_flags_win(self):
        self.write({".slicewise.json": '{"ignore": ["full-size-slice"]}', "a.mlir": BOTH})
        self.assertEqual(self.found("--select=full-size-slice"), ["full-size-slice"])
        self.assertEqual(self.found("--extend-select=full-size-slice"), ["slice-out-of-bounds", "full-size-slice"])
        self.assertEqual(self.found("--ignore=slice-out-of-bounds"), [])

    def test_overrides_apply_in_order_and_flags_still_win(self):
        overrides = [{"files": ["test"], "ignore": ["full-size-slice"], "severity": {"slice-out-of-bounds": "info"}},
                     {"files": ["test/strict-*.mlir"], "extendSelect": ["full-size-slice"], "failOn": "hint"}]
        self.write({".slicewise.json": json.dumps({"overrides": overrides}), "a.mlir": BOTH, "test/b.mlir": BOTH,
                    "test/strict-c.mlir": BOTH})
        for name, levels, status in [("a.mlir", ["error", "hint"], 1), ("test/b.mlir", ["info"], 0),
                                     ("test/strict-c.mlir", ["info", "hint"], 1)]:
            self.assertEqual((self.found(name, key="severity"), self.check(name).returncode), (levels, status))
        self.assertEqual(self.found("b.mlir", folder="test", key="severity"), ["info"])
        self.assertEqual(self.found("test/b.mlir", "--select=full-size-slice"), ["full-size-slice"])
        self.assertEqual(self.check("test", "--fail-on=warning").returncode, 0)

    def test_selecting_in_the_file_does_not_fix_a_lit_test(self):
        test = "// RUN" + ": mlir-opt\n" + FOLDABLE
        self.write({".slicewise.json": '{"select": ["full-size-slice"]}', "a.mlir": test})
        self.check("--fix")
        self.assertEqual(self.read("a.mlir"), test)

    def test_as_people_save_it(self):
        self.write({".slicewise.json": '\ufeff// Why.\r\n{ /* None. */\r\n\t"select": []\r\n}', "a.mlir": BOTH})
        self.assertEqual(self.found(), [])

    def test_errors_name_the_place_and_touch_no_file(self):
        for text, message in [
            ('{\n  "igmore": []}', "2:3: unknown key 'igmore'; did you mean 'ignore'?"),
            ('// "sintax"\n{"ignore": ["syntax", "sintax"]}', "2:23: unknown rule 'sintax'; did you mean 'syntax'?"),
            ('{"severity": {"syntax": "warn"}}', "1:25: unknown level 'warn'; did you mean 'warning'?"),
            ('{"select": "syntax"}', "1:2: 'select' takes a list"),
            ('{"ignore": [], "ignore": []}', "1:16: the key 'ignore' is given twice"),
            ('{"ignore": [],\n}', "2:1: unexpected '}'"),
            ('{"mlirVersion": "23"}', "1:2: 'mlirVersion' takes"),
            ('{"foreignSlices": {"npu.load": "read"}}', "1:32: "),
            ('{"overrides": [{"ignore": []}]}', "1:"),
            ('{"overrides": [{"files": [], "mlirVersion": 23}]}', "1:30: "),
            ('{"verifier": "./my-opt"}', "1:2: "),
            ("[]", "1:1: expected an object"),
            ("", "1:1: unexpected end of input"),
        ]:
            with self.subTest(text):
                self.write({"z/.slicewise.json": text, "a.mlir": FOLDABLE})
                done = self.check("--fix")
                self.assertEqual(done.returncode, 2)
                self.assertIn(f"{self.root}/z/.slicewise.json:{message}", done.stderr)
                self.assertEqual(self.read("a.mlir"), FOLDABLE)

    def test_schema(self):
        validator = jsonschema.Draft7Validator(json.loads(product.run("generate", "schema")))
        validator.validate(EVERY_KEY)
        for wrong in [{"igmore": []}, {"ignore": ["sintax"]}, {"severity": {"syntax": "warn"}},
                      {"foreignSlices": {"npu.load": "read"}}, {"overrides": [{"ignore": []}]}]:
            self.assertFalse(validator.is_valid(wrong))


unittest.main()
