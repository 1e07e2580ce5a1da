# RUN: %python %s %build
"""With the flags that the build gives a layer, a header of a later layer is not found."""

import json
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

COMMANDS = json.loads(Path(sys.argv.pop(), "compile_commands.json").read_text())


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
        for earlier, later in [("support/Span.h", "syntax/SyntaxTree.h"), ("syntax/SyntaxTree.h", "facts/Lowering.h"),
                               ("facts/Lowering.h", "service/Requests.h"), ("service/Requests.h", "workers/Engine.h"),
                               ("workers/Engine.h", "lsp/Server.h")]:
            with self.subTest(earlier=earlier, later=later):
                self.assertTrue(finds(later.split("/")[0], earlier))
                self.assertFalse(finds(earlier.split("/")[0], later))


unittest.main()
