"""A folder of files to run the program in."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from product import Json

FAULTY = """func.func @faulty(%t: tensor<8xf32>) -> tensor<4xf32> {
  %s = tensor.extract_slice %t[6] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %s : tensor<4xf32>
}
"""
FOLDABLE = """func.func @foldable(%t: tensor<4xf32>) -> tensor<4xf32> {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  return %s : tensor<4xf32>
}
"""
FOLDED = "func.func @foldable(%t: tensor<4xf32>) -> tensor<4xf32> {\n  return %t : tensor<4xf32>\n}\n"


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def call(self, *command: str, folder: str = ".", **more: Any) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(command, cwd=self.root / folder, env=environment, capture_output=True, text=True, **more)

    def check(self, *arguments: str, **more: Any) -> subprocess.CompletedProcess[str]:
        return self.call("slicewise", "check", *arguments, **more)

    def found(self, *arguments: str, key: str = "rule", **more: Any) -> list[Json]:
        done = self.check("--format=json", *arguments, **more)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return [finding[key] for finding in json.loads(done.stdout)["findings"]]
