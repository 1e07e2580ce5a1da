# RUN: %python %s %root
"""scripts/tidy.py skips a source only if nothing that clang-tidy reads has changed."""

import json
import os
import shutil
import sys
import unittest

from project import ProjectTest

SCRIPT = os.path.abspath(sys.argv.pop()) + "/scripts/tidy.py"
SETTINGS = "{Checks: '-*,modernize-use-nullptr', WarningsAsErrors: '*'}"
RAN, SKIPPED, FAILED = (0, True), (0, False), (1, True)


@unittest.skipUnless(shutil.which("clang-tidy-22"), "scripts/lint installs clang-tidy")
class TidyTest(ProjectTest):
    def tidy(self, checkout="one", header="using Type = int;", settings=SETTINGS, flags=""):
        folder = self.root / checkout
        entry = {"directory": f"{folder}/build", "file": f"{folder}/a.cpp",
                 "command": f"clang++-22 -I{folder}/include {flags} -o a.o -c {folder}/a.cpp"}
        self.write({f"{checkout}/{name}": text for name, text in {
            "a.cpp": "#include <a.h>\nType value = 0;\n", "include/a.h": '#include "b.h"\n', "include/b.h": header,
            ".clang-tidy": settings, "build/compile_commands.json": json.dumps([entry])}.items()})
        done = self.call("env", f"XDG_CACHE_HOME={self.root}", SCRIPT, "build", "a.cpp", folder=checkout)
        return done.returncode, "clang-tidy a.cpp" in done.stdout

    def test_a_pass_holds_in_any_checkout(self):
        self.assertEqual([self.tidy(), self.tidy(), self.tidy("two")], [RAN, SKIPPED, SKIPPED])

    def test_each_input_counts(self):
        self.tidy()
        self.assertEqual(self.tidy(flags="-DOTHER"), RAN)
        self.assertEqual(self.tidy(settings=SETTINGS.replace("nullptr", "override")), RAN)
        for header in ["using Type = int *;", "#include <absent.h>"] * 2:
            self.assertEqual(self.tidy(header=header), FAILED)


unittest.main()
