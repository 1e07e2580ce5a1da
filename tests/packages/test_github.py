"""The steps of action.yml, run the way GitHub's runner documents it."""

import json
import re
import shutil
import unittest

import yaml
from packages import (FAULTY, REDUNDANT, REPAIRED, ROOT, SYSTEM_PATH, PackageTest, example, new_folder, package,
                      path_with_slicewise, served_tarball)

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class ActionTest(PackageTest):
    def act(self, status, inputs, path=None):
        """Runs the steps as one script, which stops at the first that fails."""
        self.assertLessEqual(set(inputs), set(ACTION["inputs"]))
        values = {name: known["default"] for name, known in ACTION["inputs"].items()} | inputs
        runner = new_folder()
        self.addCleanup(shutil.rmtree, runner)
        (runner / "path").touch()
        environment = {"PATH": path or path_with_slicewise(), "GITHUB_ACTION_PATH": ROOT, "RUNNER_TEMP": runner,
                       "GITHUB_PATH": runner / "path"}
        script = ""
        for step in ACTION["runs"]["steps"]:
            self.assertNotIn("${{", step["run"])
            for name, expression in step["env"].items():
                environment[name] = values[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", expression)[1]]
            script += step["run"] + '\nwhile read -r folder; do PATH=$folder:$PATH; done <"$GITHUB_PATH"\n'
        return self.expect(status, "bash", "-eo", "pipefail", "-c", script, env=environment)

    def test_the_example_workflow_fails_with_an_annotation(self):
        url, checksum = served_tarball()
        workflow = yaml.safe_load(example("github-workflow.yml", TARBALL_URL=url, TARBALL_SHA256=checksum))
        self.write("kernels/a.mlir", FAULTY)
        log = self.act(1, workflow["jobs"]["slicewise"]["steps"][-1]["with"], SYSTEM_PATH)
        self.assertRegex(log, r"(?m)^::error title=slicewise \(insert-size-mismatch\),file=kernels/a.mlir,line=2,")

    def test_a_tarball_on_disk(self):
        self.write("a.mlir", REPAIRED)
        self.assertIn("Checked 1 file", self.act(0, {"tarball": str(package("*.tar.gz"))}, SYSTEM_PATH))

    def test_paths_and_flags(self):
        self.write("left out.mlir", FAULTY)
        self.write("my kernels/a.mlir", REDUNDANT)
        self.write("-b.mlir", REPAIRED)
        inputs = {"paths": "my kernels\n\n-b.mlir\n"}
        self.assertIn("Checked 2 files", self.act(0, inputs))
        self.act(1, inputs | {"args": "--fail-on\nhint  -j 1\n"})

    def test_sarif_is_written_when_the_step_fails(self):
        self.write("a.mlir", FAULTY)
        self.assertIn("::error", self.act(1, {"sarif-file": "my report.sarif"}))
        [run] = json.loads((self.project / "my report.sarif").read_text())["runs"]
        self.assertEqual([result["ruleId"] for result in run["results"]], ["insert-size-mismatch"])

    def test_inputs_are_not_code(self):
        for name in ("tarball", "paths", "args", "sarif-file"):
            for text in ("$(touch ran)", "`touch ran`", '"; touch ran; "', "'; touch ran; '", "\ntouch ran\n"):
                with self.subTest(name=name, text=text):
                    self.act(2, {name: f"absent{text}/a"})
                    self.assertFalse((self.project / "ran").exists())

    def test_each_failure_to_install_names_its_cause(self):
        url, checksum = served_tarball()
        self.write("notes.txt", "text")
        self.expect(0, "tar", "--create", "--gzip", "--file=other.tar.gz", "notes.txt")
        for cause, inputs in {
            "slicewise is not on PATH": {},
            "'sha256' is required": {"tarball": url},
            "could not be downloaded": {"tarball": url + ".absent", "sha256": checksum},
            f"SHA-256 is {checksum}": {"tarball": url, "sha256": "0" * 64},
            "neither a file nor": {"tarball": "absent.tar.gz"},
            "not a .tar.gz": {"tarball": "notes.txt"},
            "holds no bin/slicewise": {"tarball": "other.tar.gz"},
        }.items():
            with self.subTest(cause):
                self.assertIn(cause, self.act(2, inputs, SYSTEM_PATH))

    @unittest.skipUnless(shutil.which("actionlint"), "needs actionlint, or micromamba to install it")
    def test_actionlint(self):
        # It reads an action only through a workflow of the same repository that uses it.
        self.expect(0, "git", "init")
        shutil.copy(ROOT / "action.yml", self.project)
        workflow = example("github-workflow.yml", **{"OWNER/slicewise@REVISION": "./"})
        self.write(".github/workflows/slicewise.yml", workflow)
        self.expect(0, "actionlint")
        self.write(".github/workflows/slicewise.yml", workflow.replace("sha256:", "checksum:"))
        self.assertIn('input "checksum" is not defined', self.expect(1, "actionlint"))
