# RUN: %python %s
"""A fix that cannot be written leaves the file as it was."""

import os
import resource
import signal
import subprocess
import unittest

from project import FOLDABLE, FOLDED, ProjectTest

LONG = FOLDABLE + "// Filler.\n" * 4000


class WritingTest(ProjectTest):
    def test_line_ends_and_mark_stay(self):
        self.write({"a.mlir": "\ufeff" + FOLDABLE.replace("\n", "\r\n")})
        self.check("--fix")
        self.assertEqual(self.read("a.mlir"), "\ufeff" + FOLDED.replace("\n", "\r\n"))

    def test_a_full_disk(self):
        self.write({"a.mlir": LONG, "disk/keep": ""})
        if self.call("unshare", "-rm", "mount", "-t", "tmpfs", "small", "disk").returncode:
            self.skipTest("this user cannot mount a small disk in a namespace")
        done = self.call("unshare", "-rm", "sh", "-c", "mount -t tmpfs -o size=64k small disk && cp a.mlir disk &&"
                         "slicewise check --fix --format=concise disk; echo $?; cmp a.mlir disk/a.mlir && ls -A disk")
        self.assertIn("cannot write disk/a.mlir: No space left on device", done.stderr)
        self.assertRegex(done.stdout, r"\[full-size-slice\]\n2\na.mlir\n$")

    def test_a_kill_in_mid_write(self):
        """The system ends the process once half of the text is written."""
        def limit_files():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(LONG) // 2, len(LONG) // 2))

        self.write({"a.mlir": LONG})
        self.assertEqual(self.check("--fix", "a.mlir", preexec_fn=limit_files).returncode, -signal.SIGXFSZ)
        self.assertEqual((self.read("a.mlir"), os.listdir(self.root)), (LONG, ["a.mlir"]))

    def test_a_file_that_changed_since_it_was_read(self):
        """The run reads a.mlir, and then waits for the pipe before it takes any result."""
        self.write({"a.mlir": FOLDABLE})
        os.mkfifo(self.root / "b.mlir")
        run = subprocess.Popen(["slicewise", "check", "--fix", "a.mlir", "b.mlir"], cwd=self.root, text=True,
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        with open(self.root / "b.mlir", "w"):
            self.write({"a.mlir": FOLDABLE + "// Newer.\n"})
        self.assertIn("cannot write a.mlir: it has changed since it was read", run.communicate()[1])
        self.assertEqual((run.returncode, self.read("a.mlir")), (2, FOLDABLE + "// Newer.\n"))


unittest.main()
