# RUN: %python %s
"""What keeps a first report short, and what tells a newcomer the next step."""

import json
import re
import unittest

import product
from project import FAULTY, FOLDABLE, ProjectTest

NEWER = "func.func @f() {\n" + "  gpu.cluster_fence\n" * 5 + "  return\n}\n"


class FirstRunTest(ProjectTest):
    def test_unknown_dialects_are_named_once(self):
        self.write({"a.mlir": "npu.op\ndsp.op\n", "b.mlir": "npu.op\n"})
        for name in "text", "github":
            [line] = self.check(f"--format={name}").stdout.strip().splitlines()
            self.assertIn("2 dialects are not loaded, so their ops, types and attributes were not checked: "
                          "npu (2 files), dsp (1 file)", line)
        self.assertEqual(self.check().stderr, "Checked 2 files: 1 note.\n")
        self.assertEqual(self.found(key="file"), ["a.mlir", "a.mlir", "b.mlir"])
        self.assertIn("b.mlir:1:1: info", self.check("--fail-on=info").stdout)

    def test_many_equal_messages_are_grouped(self):
        self.write({"few.mlir": "// -----\n".join([FAULTY] * 3), "many.mlir": "// -----\n".join([FAULTY] * 5)})
        done = self.check()
        self.assertEqual(re.findall(r"(?m)^(\w+).mlir:\d+:\d+: error", done.stdout), ["few"] * 3 + ["many"])
        self.assertIn("; the same 4 more times, on lines 7, 12, 17 and 22", done.stdout)
        self.assertIn("8 errors", done.stderr)
        self.assertEqual((len(self.found()), self.check("--format=concise").stdout.count("\n")), (8, 8))

    def test_the_report_level_hides_findings_and_keeps_the_exit_status(self):
        self.write({"a.mlir": FAULTY + FOLDABLE.replace("%t", "%kept") + "zzz.op\n"})
        for name in "text", "concise", "json", "sarif", "github", "gitlab", "junit":
            report = self.check(f"--format={name}", "--report-level=warning").stdout
            self.assertIn("reads [6, 10)", report, name)
            self.assertNotRegex(report, "covers the whole of %kept|zzz", name)
        self.write({"a.mlir": FOLDABLE})
        done = self.check("--report-level=error", "--fail-on=hint")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("below --report-level: 1 hint", done.stderr)

    def test_a_long_report_points_to_the_report_level(self):
        for count, flags, points in [(21, [], True), (2, [], False), (21, ["--report-level=info"], False)]:
            self.write({"a.mlir": "// -----\n".join([FOLDABLE] * count)})
            self.assertEqual("--report-level warning" in self.check(*flags).stderr, points)

    def test_many_refused_statements_point_to_the_version(self):
        self.write({"a.mlir": NEWER, "b.mlir": FAULTY, "version.json": json.dumps({"mlirVersion": 23})})
        self.assertRegex(self.check().stderr, "refuses 5 statements.*mlirVersion.*--verifier")
        for arguments in ["b.mlir"], ["--config=version.json"], ["--verifier=mlir-opt"]:
            self.assertNotIn("mlirVersion", self.check(*arguments).stderr)

    def test_a_first_word_that_is_no_command(self):
        for word, advice in [("a b.mlir", '`slicewise check "a b.mlir"`'), ("chek", "`slicewise check`"),
                             ("frobnicate", "`slicewise --help`")]:
            done = self.call("slicewise", word)
            self.assertEqual(done.returncode, 2)
            self.assertIn(advice, done.stderr)

    def test_each_command_has_an_example_with_its_own_flags(self):
        commands = re.findall(r"(?m)^  ([a-z][-a-z]+)  ", product.run("--help"))
        self.assertIn("blame", commands)
        for command in commands:
            flags, _, examples = product.run(command, "--help").partition("Examples:")
            self.assertIn(f"slicewise {command} ", examples)
            for line in examples.strip().splitlines():
                for flag in re.findall(r"--[a-z][-a-z]*", re.split(" -- |  ", line.strip())[0]):
                    self.assertIn(flag, flags)

    def test_upgrade_says_why_it_fails(self):
        self.write({"a.mlir": NEWER.replace("func.func", "func")})
        done = self.call("slicewise", "upgrade", "a.mlir")
        self.assertEqual(done.returncode, 1)
        self.assertIn("MLIR 22 still refuses 1 file: no upgrade is known", done.stderr)
        self.write({"a.mlir": "func @f() {\n  return\n}\n"})
        self.assertEqual(self.call("slicewise", "upgrade", "--diff", "a.mlir").stderr, "Would upgrade 1 file.\n")


unittest.main()
