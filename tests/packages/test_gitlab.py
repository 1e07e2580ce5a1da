"""The script of the example job, run in one shell as GitLab's runner does."""

import json
import tempfile

import yaml
from packages import FAULTY, SYSTEM_PATH, PackageTest, example, served_tarball


class GitLabTest(PackageTest):
    def run_job(self, status, url, checksum):
        job = yaml.safe_load(example("gitlab-ci.yml", TARBALL_URL=url, TARBALL_SHA256=checksum))["slicewise"]
        self.report = self.project / job["artifacts"]["reports"]["codequality"]
        environment = {"PATH": SYSTEM_PATH, "TMPDIR": tempfile.gettempdir(), **job["variables"]}
        return self.expect(status, "bash", "-eo", "pipefail", "-c", "\n".join(job["script"]), env=environment)

    def test_a_fault_fails_the_job_and_is_reported(self):
        self.write("kernels/a.mlir", FAULTY)
        self.assertIn("kernels/a.mlir:2:", self.run_job(1, *served_tarball()))
        [issue] = json.loads(self.report.read_text())
        self.assertEqual((issue["check_name"], issue["location"]["path"]), ("insert-size-mismatch", "kernels/a.mlir"))

    def test_the_job_starts_no_pipeline_of_its_own(self):
        jobs = yaml.safe_load(example("gitlab-ci.yml", TARBALL_URL="url", TARBALL_SHA256="sum"))
        self.assertEqual(list(jobs), ["slicewise"])
        self.assertEqual(jobs["slicewise"].keys() & {"rules", "only", "except"}, set())

    def test_a_wrong_checksum_stops_the_job(self):
        self.assertIn("did NOT match", self.run_job(1, served_tarball()[0], "f" * 64))
        self.assertFalse(self.report.exists())
