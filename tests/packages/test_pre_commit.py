"""The hooks of the last commit, under Debian's pre-commit."""

from packages import (FAULTY, REDUNDANT, REPAIRED, ROOT, SIMPLIFIED, SYSTEM_PATH, PackageTest, example, new_folder,
                      output_of, path_with_slicewise)


class PreCommitTest(PackageTest):
    def adopt(self, hook):
        self.environment = {"PATH": path_with_slicewise(), "HOME": str(new_folder()), "EMAIL": "test@example.invalid",
                            "GIT_AUTHOR_NAME": "test", "GIT_COMMITTER_NAME": "test"}
        revision = output_of("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        configuration = example("pre-commit-config.yaml", REPOSITORY_URL=ROOT.as_uri(), REVISION=revision)
        self.write(".pre-commit-config.yaml", configuration.replace("id: slicewise", f"id: {hook}"))
        self.expect(0, "git", "init", env=self.environment)
        self.expect(0, "pre-commit", "install", env=self.environment)

    def commit(self, status):
        self.expect(0, "git", "add", ".", env=self.environment)
        return self.expect(status, "git", "commit", "--message=Change", env=self.environment)

    def test_a_fault_stops_the_commit(self):
        self.adopt("slicewise")
        self.write("-my kernel.mlir", FAULTY)
        redundant = self.write("redundant.mlir", REDUNDANT)
        self.assertRegex(self.commit(1), r"-my kernel.mlir:2:.*\[insert-size-mismatch\]")
        self.write("-my kernel.mlir", REPAIRED)
        self.assertIn("Passed", self.commit(0))
        self.assertEqual(redundant.read_text(), REDUNDANT)

    def test_excluded_and_other_files_pass(self):
        self.adopt("slicewise")
        self.write(".slicewise.json", '{"exclude": ["generated"]}')
        self.write("generated/a.mlir", FAULTY)
        self.write("notes.txt", FAULTY)
        self.assertIn("Passed", self.commit(0))

    def test_the_fixing_hook(self):
        self.adopt("slicewise-fix")
        redundant = self.write("a.mlir", REDUNDANT)
        self.assertIn("files were modified by this hook", self.commit(1))
        self.assertEqual(redundant.read_text(), SIMPLIFIED)
        self.commit(0)

    def test_without_the_program(self):
        self.adopt("slicewise")
        self.environment["PATH"] = SYSTEM_PATH
        self.write("a.mlir", REPAIRED)
        self.assertIn("Executable `slicewise` not found", self.commit(1))
