# RUN: %python %s
import json
import os
import pty
import subprocess
import time
import unittest

from project import FAULTY, FOLDABLE, FOLDED, ProjectTest


class DiscoveryTest(ProjectTest):
    def files(self, *arguments, **more):
        return self.found(*arguments, key="file", **more)

    def test_what_git_ignores_is_left_out_unless_named(self):
        names = ["a.mlir", "build/b.mlir", "lib/c.tmp.mlir", "lib/kept.tmp.mlir", "nested/d.mlir", "nested/e.mlir"]
        self.write({".gitignore": "build/\n*.tmp.mlir\n", "nested/.gitignore": "e.mlir\n"})
        self.write(dict.fromkeys(names, FAULTY))
        self.assertEqual(self.files(), names)
        for command in ["init", "init nested", "add --force lib/kept.tmp.mlir"]:
            self.call("git", *command.split(), check=True)
        self.assertEqual(self.files(), ["a.mlir", "lib/kept.tmp.mlir", "nested/d.mlir"])
        self.assertEqual(self.files(folder="lib"), ["kept.tmp.mlir"])
        self.assertEqual(self.files("build", "lib/c.tmp.mlir"), ["build/b.mlir", "lib/c.tmp.mlir"])

    def test_exclude(self):
        kept = ["a/gen-x/b.mlir", "a/out/b.mlir", "deep/y.mlir", "test/sub/a.mlir"]
        left = ["a/gen/b.mlir", "a/gen-1.mlir", "out/b.mlir", "deep/x.mlir", "deep/1/2/x.mlir", "test/a.mlir"]
        patterns = ["gen/", "gen-*.mlir", "/out", "deep/**/x.mlir", "./test/*.mlir"]
        self.write({".slicewise.json": json.dumps({"exclude": patterns}), **dict.fromkeys(kept + left, FAULTY)})
        self.assertEqual(self.files(), kept)
        self.assertEqual(self.files("out", "test/a.mlir"), ["out/b.mlir", "test/a.mlir"])
        self.assertEqual(self.files("--force-exclude", *left, kept[0]), kept[:1])

    def test_links_and_odd_files_do_no_harm(self):
        self.write({"a/b.mlir": FAULTY, "folder.mlir/c.mlir": FAULTY})
        for link, target in [("a/up", ".."), ("self.mlir", "self.mlir"), ("gone.mlir", "x"), ("z.mlir", "a/b.mlir")]:
            os.symlink(target, self.root / link)
        os.mkfifo(self.root / "pipe.mlir")
        self.assertEqual(self.files(timeout=60), ["a/b.mlir", "folder.mlir/c.mlir"])

    def test_a_diff_applies_whatever_the_names(self):
        names = ["-dash.mlir", 'quote"d.mlir', "line\nbreak.mlir", "ü ber.mlir", "back\\slash.mlir"]
        self.write(dict.fromkeys(names, FOLDABLE))
        self.call("git", "init", check=True)
        self.call("git", "apply", input=self.check("--diff", str(self.root)).stdout, check=True)
        self.assertEqual([self.read(name) for name in names], [FOLDED] * len(names))

    def test_the_order_is_fixed(self):
        self.write({f"{number}.mlir": (FAULTY + "// -----\n") * (number % 7 + 1) for number in range(30)})
        self.assertEqual(self.check("-j1").stdout, self.check("-j5").stdout)

    def test_progress_shows_on_a_terminal_only(self):
        """The run is long because it waits for its input."""
        reader, terminal = pty.openpty()
        runs = [subprocess.Popen(["slicewise", "check", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                                 stderr=sink) for sink in (terminal, subprocess.PIPE)]
        for run in runs:
            # More than a pipe holds, so the run has begun once this returns.
            run.stdin.write(b"\n" * (1 << 20))
            run.stdin.flush()
        time.sleep(0.7)
        piped = [run.communicate(FAULTY.encode())[1] for run in runs][1]
        self.assertIn(b"Checked 0 of 1 files\r\x1b[K", os.read(reader, 4096))
        self.assertRegex(piped, rb"^Checked 1 file: 1 error\.[^\r]*\n$")


unittest.main()
