"""What the tests of the packages share. run.sh gives them a temporary folder, and removes it."""

import functools
import hashlib
import http.server
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ["SLICEWISE_PACKAGES"]).resolve()
SYSTEM_PATH = "/usr/bin:/bin"
COMPILED_IN = ["llvm-22-dev", "libmlir-22-dev", "nlohmann-json3-dev", "libcli11-dev", "libdtl-dev", "libcereal-dev",
               "libboost-context1.74-dev", "libz3-dev"]

FAULTY = """func.func @pad(%patch: tensor<3x3xf32>, %image: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = tensor.insert_slice %patch into %image[0, 0] [900, 3] [1, 1] : tensor<3x3xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
"""
REPAIRED = FAULTY.replace("900", "3")
REDUNDANT = """func.func @all(%m: memref<4xf32>) -> memref<4xf32> {
  %all = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  return %all : memref<4xf32>
}
"""
SIMPLIFIED = """func.func @all(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}
"""


def package(pattern):
    [path] = PACKAGES.glob(pattern)
    return path


def new_folder():
    return Path(tempfile.mkdtemp(prefix="with space "))


def output_of(*command):
    return subprocess.check_output(command, text=True)


@functools.cache
def unpacked_tarball():
    folder = new_folder()
    output_of("tar", "--extract", "--file", package("*.tar.gz"), "--directory", folder, "--strip-components=1")
    return folder


def path_with_slicewise():
    return f"{unpacked_tarball()}/bin:{SYSTEM_PATH}"


@functools.cache
def served_tarball():
    """Its URL on the loopback interface, and its SHA-256."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=PACKAGES))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    tarball = package("*.tar.gz")
    return f"http://127.0.0.1:{server.server_port}/{tarball.name}", hashlib.sha256(tarball.read_bytes()).hexdigest()


def example(name, **words):
    """A file of examples/ci, with its placeholders filled in."""
    text = (ROOT / "examples/ci" / name).read_text()
    for placeholder, word in words.items():
        assert placeholder in text, placeholder
        text = text.replace(placeholder, word)
    return text


def libraries_of(*debian_packages):
    files = map(Path, output_of("dpkg-query", "--listfiles", *debian_packages).splitlines())
    return sorted({file for file in files if file.match("*.so.*") and file.is_file()})


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.project = new_folder()

    def write(self, name, text):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def expect(self, status, *command, **options):
        """Runs a command in the project, and returns all that it printed."""
        done = subprocess.run(command, cwd=self.project, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              **options)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def bare_system(self, installed, libraries):
        """Starts a command on a system that holds only these libraries, the project, and `installed` as /opt."""
        command = [shutil.which("bwrap"), "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
                   "--ro-bind", installed, "/opt", "--bind", self.project, "/project", "--chdir", "/project"]
        for library in libraries:
            command += ["--ro-bind", library, library]
        return command

    def assert_checks_and_fixes(self, *program):
        self.write("faulty.mlir", FAULTY)
        redundant = self.write("kernels/redundant.mlir", REDUNDANT)
        report = self.expect(1, *program, "check", "--format=concise")
        self.assertRegex(report, r"faulty.mlir:2:\d+: error: .* \[insert-size-mismatch\]")
        self.assertRegex(report, r"kernels/redundant.mlir:2:\d+: hint: .* \[full-size-subview\]")
        self.expect(0, *program, "check", "--fix", "--unsafe-fixes")
        self.assertEqual(redundant.read_text(), SIMPLIFIED)
        self.assertEqual((self.project / "faulty.mlir").read_text(), REPAIRED)

    def assert_has_licenses(self, prefix, debian_packages):
        folder = prefix / "share/doc/slicewise/licenses"
        for name in debian_packages:
            self.assertEqual((folder / f"{name}.txt").read_text(), Path(f"/usr/share/doc/{name}/copyright").read_text())
            self.assertIn(f"{name}: Debian source package", (folder / "SOURCES").read_text())
        self.assertIn("Version 2.0, January 2004", (folder / "common-licenses/Apache-2.0").read_text())
