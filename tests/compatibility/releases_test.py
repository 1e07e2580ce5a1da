# RUN: %python %s
"""What a release read and wrote stays good. Each folder of Inputs is named after the release that wrote it:

    cd project
    slicewise check --write-baseline ../baseline.json
    slicewise check --format json --statistics --output ../report.json

Never write them again with a later build.
"""

import json
import shutil
import unittest
from pathlib import Path

from project import ProjectTest


class Release010Test(ProjectTest):
    release = "0.1.0"

    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parent / "Inputs" / self.release, self.root, dirs_exist_ok=True)

    def assert_keeps(self, old, new, where):
        """An object may gain keys."""
        if isinstance(old, dict):
            self.assertLessEqual(old.keys(), new.keys(), where)
            for key in old:
                self.assert_keeps(old[key], new[key], f"{where}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(old), len(new), f"{where}: {new}")
            for index, pair in enumerate(zip(old, new)):
                self.assert_keeps(*pair, f"{where}[{index}]")
        else:
            self.assertEqual(old, new, where)

    def test_the_report_is_reproduced(self):
        done = self.check("--format=json", "--statistics", folder="project")
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        self.assert_keeps(json.loads(self.read("report.json")), json.loads(done.stdout), "report")

    def test_the_baseline_accepts_every_finding(self):
        self.assertEqual(self.found("--baseline=../baseline.json", folder="project"), [])

    def test_the_baseline_is_reproduced(self):
        # That release also stored what does not fail.
        self.check("--write-baseline=../new.json", "--fail-on=hint", folder="project")
        self.assert_keeps(json.loads(self.read("baseline.json")), json.loads(self.read("new.json")), "baseline")

    def test_the_configuration_sets_the_level_that_fails(self):
        self.assertEqual(self.check("sub/hints.ir", folder="project").returncode, 1)
        self.assertEqual(self.check("sub/old.mlir", folder="project").returncode, 0)

    def test_each_suppression_hides_a_finding(self):
        def lines():
            return {place["start"]["line"] for place in self.found("suppressed.mlir", key="range", folder="project")}

        reported = lines()
        name = "project/suppressed.mlir"
        self.write({name: self.read(name).replace("slicewise-ignore", "nothing")})
        self.assertEqual(lines() - reported, {5, 6, 9, 11, 13, 15, 16, 18, 19})


unittest.main()
