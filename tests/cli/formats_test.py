# RUN: %python %s %build
import json
import re
import sys
import unittest
import urllib.parse
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import product
from project import FAULTY, FOLDABLE, FOLDED, ProjectTest

SARIF_SCHEMA = Path(sys.argv.pop(), "sarif-schema.json")
ODD_NAME = "::stop-commands::a,b%0A\n::error::<i>&\x1b[2J ##[add-mask]é.mlir"
ODD_TEXT = 'func.func @f() {\n  call @"\\0A::error::</failure>\\1B[2J ##[x] [a](b) {0}"() : () -> ()\n  return\n}\n'


def unlike(text, count):
    """Copies whose messages differ, so that they are not grouped."""
    return "// -----\n".join(text.replace("%t", f"%t{number}") for number in range(count))


class FormatsTest(ProjectTest):
    def report(self, name, *arguments):
        return self.check(f"--format={name}", *arguments).stdout

    def sarif(self, *arguments):
        return json.loads(self.report("sarif", *arguments))["runs"][0]

    @unittest.skipUnless(SARIF_SCHEMA.exists(), "scripts/test installs the schema")
    def test_sarif_fits_its_schema(self):
        validator = jsonschema.Draft7Validator(json.loads(SARIF_SCHEMA.read_text()))
        validator.validate(json.loads(self.report("sarif")))
        self.write({"a.mlir": FAULTY + FOLDABLE, ODD_NAME: ODD_TEXT,
                    "off/a.mlir": "", "off/.slicewise.json": '{"select": []}'})
        log = json.loads(self.report("sarif", ".", "absent.mlir"))
        validator.validate(log)
        self.assertFalse(log["runs"][0]["invocations"][0]["executionSuccessful"])
        log["runs"][0]["results"][0]["level"] = "hint"
        self.assertFalse(validator.is_valid(log))

    def test_sarif_has_help_notes_and_fixes(self):
        self.write({"a b.mlir": FAULTY, "c.mlir": FOLDABLE})
        run = self.sarif(str(self.root))
        fault, hint = run["results"]
        self.assertEqual(fault["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "a%20b.mlir"},
            "region": {"startLine": 2, "startColumn": 32, "endLine": 2, "endColumn": 33}})
        self.assertEqual(fault["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 1)
        rule = run["tool"]["driver"]["rules"][fault["ruleIndex"]]
        self.assertEqual(rule["help"]["markdown"], product.run("explain", "slice-out-of-bounds"))
        edits = [{"text": edit["insertedContent"]["text"], "range": {
            side: {"line": edit["deletedRegion"][side + "Line"], "column": edit["deletedRegion"][side + "Column"]}
            for side in ("start", "end")}} for edit in hint["fixes"][0]["artifactChanges"][0]["replacements"]]
        self.assertEqual(product.apply_edits(FOLDABLE, edits), FOLDED)

        self.write({"a b.mlir": "\n\n" + FAULTY})
        self.assertEqual(self.sarif()["results"][0]["partialFingerprints"], fault["partialFingerprints"])
        self.assertNotEqual(hint["partialFingerprints"], fault["partialFingerprints"])

    def test_github(self):
        self.write({"a.mlir": FAULTY + FOLDABLE})
        error, notice = self.report("github").splitlines()
        self.assertTrue(error.startswith("::error title=slicewise (slice-out-of-bounds),file=a.mlir,line=2,endLine=2,"
                                         "col=32,endColumn=33::a.mlir:2:32: extract_slice"), error)
        self.assertTrue(notice.startswith("::notice "), notice)

    def test_github_shows_the_worst_and_says_what_it_does_not(self):
        self.write({"a.mlir": unlike(FOLDABLE, 8), "b/b.mlir": unlike(FOLDABLE, 4), "c.mlir": unlike(FAULTY, 12),
                    "b/.slicewise.json": '{"severity": {"full-size-slice": "info"}}'})
        *lines, last = self.report("github").splitlines()
        self.assertEqual([(line.split()[0], re.search(r"\w\.mlir", line)[0]) for line in lines],
                         [("::error", "c.mlir")] * 10 + [("error", "c.mlir")] * 2 + [("::notice", "b.mlir")] * 4
                         + [("::notice", "a.mlir")] * 5 + [("hint", "a.mlir")] * 3)
        self.assertRegex(last, r"^::notice title=slicewise::.*log: 2 errors, 3 notices\.$")

    def test_github_leaves_nothing_out_that_fits(self):
        self.write({"a.mlir": unlike(FOLDABLE + FAULTY, 10)})
        self.assertEqual([line.split()[0] for line in self.report("github").splitlines()],
                         ["::error"] * 10 + ["::notice"] * 10)

    def test_sarif_keeps_the_worst_that_github_takes(self):
        self.write({"a.mlir": "// -----\n".join([FOLDABLE] * 25001), "b.mlir": FAULTY})
        done = self.check("--format=sarif")
        [run] = json.loads(done.stdout)["runs"]
        self.assertEqual((len(run["results"]), run["results"][0]["level"]), (25000, "error"))
        [notification] = run["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("leaves out 2 hints", notification["message"]["text"])
        self.assertIn(notification["message"]["text"], done.stderr)

    def test_every_format_says_that_no_rule_is_on(self):
        self.write({"a.mlir": FAULTY, "off/b.mlir": FAULTY, "off/c.mlir": FAULTY,
                    "off/.slicewise.json": '{"select": []}'})
        for name in ["text", "concise", "json", "sarif", "github", "gitlab", "junit"]:
            for flags, cause in [([], "off/.slicewise.json leaves none"),
                                 (["--select=syntax", "--ignore=syntax"], "the flags leave none")]:
                done = self.check(f"--format={name}", *flags)
                self.assertEqual(len(re.findall("warning: no rule is on.*" + cause, done.stderr)), 1, done.stderr)
                self.assertEqual(cause in done.stdout, name in ["json", "sarif", "github", "junit"], name)
        self.assertNotIn("no rule is on", self.check("--extend-select=syntax").stderr)

    def test_gitlab(self):
        self.write({"a.mlir": FAULTY + "// -----\n" + FAULTY, "b.mlir": FAULTY})
        issues = json.loads(self.report("gitlab"))
        self.assertEqual(len({issue["fingerprint"] for issue in issues}), 3)
        self.assertEqual((issues[1]["check_name"], issues[1]["severity"], issues[1]["location"]),
                         ("slice-out-of-bounds", "critical", {"path": "a.mlir", "lines": {"begin": 7, "end": 7}}))

    def test_junit_fails_what_the_exit_status_does(self):
        self.write({"a.mlir": FAULTY + FOLDABLE, "b.mlir": FOLDED})
        for flags, failures in [((), "1"), (("--fail-on=hint",), "2")]:
            suites = ElementTree.fromstring(self.report("junit", ".", "absent.mlir", *flags))
            self.assertEqual(suites.attrib, {"name": "slicewise", "tests": "4", "failures": failures, "errors": "1"})

    def test_names_and_content_stay_text(self):
        self.write({ODD_NAME: ODD_TEXT})
        for name in ["text", "concise", "github", "junit"]:
            self.assertNotRegex(self.report(name), r"\x1b|##\[")
        for name in ["text", "concise"]:
            self.assertNotRegex(self.report(name), r"(?m)^\s*::")
        [command] = self.report("github").splitlines()
        properties = re.match(r"::error (.*?)::", command)[1].split(",")
        self.assertEqual([each.split("=")[0] for each in properties],
                         ["title", "file", "line", "endLine", "col", "endColumn"])
        [failure] = ElementTree.fromstring(self.report("junit")).iter("failure")
        self.assertIn("</failure>", failure.get("message"))
        [result] = self.sarif()["results"]
        self.assertIn("[a] (b) {{0}}", result["message"]["text"])
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertEqual((urllib.parse.urlparse(uri).scheme, urllib.parse.unquote(uri)), ("", ODD_NAME))

    def test_statistics(self):
        unknown = FAULTY.replace("[6]", "[%i]").replace("(%t:", "(%i: index, %t:")
        self.write({"a.mlir": FAULTY + FOLDABLE, "b.mlir": FAULTY, "c.mlir": unknown,
                    "d.mlir": FAULTY.replace("[6]", "[6")})
        self.assertEqual(json.loads(self.report("json", "--statistics"))["statistics"], {
            "rules": {"slice-out-of-bounds": 2, "full-size-slice": 1, "syntax": 1},
            "slices": {"inside": 1, "outside": 2, "unknown": 1, "notAnalyzed": 1}})
        self.assertIn("      2  slice-out-of-bounds\n", self.check("--statistics").stderr)
        reason = "dimension 0 depends on the argument %i"
        self.assertEqual(json.loads(self.report("json", "--list-unknown"))["statistics"]["unknown"],
                         [{"file": "c.mlir", "line": 2, "column": 3, "reason": reason}])
        self.assertIn(f"c.mlir:2:3: unknown: {reason}\n", self.check("--list-unknown").stderr)


unittest.main()
