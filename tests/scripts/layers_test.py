# RUN: %python %s %root %build
"""With the flags that the build gives a layer, a header of a later layer is not found.

Only server/os/ includes the headers of the operating system.
"""

import json
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

COMMANDS = json.loads(Path(sys.argv.pop(), "compile_commands.json").read_text())
ROOT = Path(sys.argv.pop())
# Libraries are included in quotes or from their own folder, and C++'s headers have no extension. Any other header is
# the system's, as are the wrappers of C's headers that also declare POSIX functions.
SYSTEM_INCLUDE = re.compile(
    r'^\s*#\s*include\s*<(csignal|ctime|\w+\.h|(?:sys|linux|asm|net|netinet|arpa|bits)/[\w/.]+)>', re.MULTILINE)
# fnmatch only compares two strings, and makes no system call. libzip is a library without a folder of its own.
ALLOWED_INCLUDES = {("server/config/Configuration.cpp", "fnmatch.h"), ("server/commands/run/Npz.cpp", "zip.h")}


def finds(layer, header):
    entry = next(entry for entry in COMMANDS if f"/slicewise-{layer}.dir/" in entry["command"])
    words = shlex.split(entry["command"])
    compiler = next(word for word in words if "++" in word)
    probe = f'#if !__has_include("{header}")\n#error\n#endif\n'
    done = subprocess.run([compiler, *(word for word in words if word.startswith("-I")), "-E", "-xc++", "-"],
                          input=probe, text=True, capture_output=True, cwd=entry["directory"])
    return done.returncode == 0


class LayersTest(unittest.TestCase):
    def test_includes_point_one_way(self):
        headers = [("support", "support/Span.h"), ("syntax", "text/syntax/SyntaxTree.h"),
                   ("lit-checks", "text/lit/checks/LitTest.h"), ("prover", "proof/symbolic/Lowering.h"),
                   ("equivalence", "proof/equivalence/Meaning.h"), ("api", "api/Requests.h"),
                   ("workers", "workers/Engine.h"), ("lsp", "lsp/Server.h")]
        for (earlier, its_header), (later, later_header) in zip(headers, headers[1:]):
            with self.subTest(earlier=earlier, later=later):
                self.assertTrue(finds(later, its_header))
                self.assertFalse(finds(earlier, later_header))

    def test_the_engine_is_independent_of_the_prover(self):
        self.assertTrue(finds("compare", "parse/ParsedUnit.h"))
        self.assertFalse(finds("compare", "proof/symbolic/Lowering.h"))

    def test_only_the_os_layer_includes_system_headers(self):
        found = {(path.relative_to(ROOT).as_posix(), header)
                 for folder in ("analyses", "server") for path in (ROOT / folder).rglob("*")
                 if path.suffix in (".cpp", ".h", ".def", ".inc")
                 for header in SYSTEM_INCLUDE.findall(path.read_text())}
        inside = {(path, header) for path, header in found if path.startswith("server/os/")}
        self.assertIn("unistd.h", {header for _, header in inside})
        self.assertEqual(found - inside - ALLOWED_INCLUDES, set())


unittest.main()
