"""The tarball and the .vsix, on a system that has the C library and nothing else."""

import json
import shutil
import zipfile

from packages import (COMPILED_IN, FAULTY, PACKAGES, ROOT, PackageTest, libraries_of, new_folder, output_of, package,
                      unpacked_tarball)


class BundleTest(PackageTest):
    def without_llvm(self, installed, program="slicewise"):
        return [*self.bare_system(installed, libraries_of("libc6")), f"/opt/bin/{program}"]

    def test_the_system_lacks_what_an_ordinary_build_needs(self):
        self.assertIn("error while loading shared libraries", self.expect(127, *self.without_llvm(ROOT / "build")))

    def test_tarball_checks_and_fixes(self):
        self.assert_checks_and_fixes(*self.without_llvm(unpacked_tarball()))

    def test_tarball_serves_an_editor(self):
        document = {"uri": "file:///project/a.mlir", "languageId": "mlir", "version": 1, "text": FAULTY}
        messages = [
            {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
            {"method": "textDocument/didOpen", "params": {"textDocument": document}},
            {"id": 2, "method": "textDocument/documentSymbol", "params": {"textDocument": document}},
            {"id": 3, "method": "shutdown"},
            {"method": "exit"},
        ]
        session = "\n// -----\n".join(json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
        server = self.without_llvm(unpacked_tarball(), "slicewise-lsp")
        self.assertIn("insert-size-mismatch", self.expect(0, *server, "--lit-test", input=session))

    def test_tarball_loads_a_dialect_plugin(self):
        shutil.copy(ROOT / "build/tests/libtoy-plugin.so", self.project)
        shutil.copy(ROOT / "tests/dialects/Inputs/toy.mlir", self.project)
        flags = ["check", "--load-dialect-plugin", "./libtoy-plugin.so"]
        self.assertIn("needs an even number", self.expect(1, *self.without_llvm(unpacked_tarball()), *flags))

    def test_tarball_runs_through_a_link_and_beside_another_llvm(self):
        (self.project / "slicewise").symlink_to(unpacked_tarball() / "bin/slicewise")
        [llvm], [mlir] = (unpacked_tarball().glob(f"lib/lib{name}.so*") for name in ("LLVM", "MLIR"))
        for library in (llvm, mlir):
            self.write(f"other/{library.name}", "not a library")
        self.expect(0, "./slicewise", "--version", env={"LD_LIBRARY_PATH": str(self.project / "other")})

    def test_every_library_has_its_licence(self):
        libraries = [library.name for library in (unpacked_tarball() / "lib").iterdir()]
        lines = output_of("dpkg-query", "--search", *(f"/*/{name}" for name in libraries)).splitlines()
        owners = [{line.split(":")[0] for line in lines if line.endswith(f"/{name}")} for name in libraries]
        licensed = {file.stem for file in (unpacked_tarball() / "share/doc/slicewise/licenses").glob("*.txt")}
        self.assertEqual([names for names in owners if not names & licensed], [])
        self.assert_has_licenses(unpacked_tarball(), [*COMPILED_IN, "libllvm22", "libmlir-22", "libpugixml1v5"])

    def test_vsix_holds_a_server_that_runs(self):
        folder = new_folder()
        with zipfile.ZipFile(package("*-linux-*.vsix")) as vsix:
            self.assertIn('TargetPlatform="linux-', vsix.read("extension.vsixmanifest").decode())
            # Like VS Code, and unlike extractall, keep the modes.
            for entry in vsix.infolist():
                (folder / vsix.extract(entry, folder)).chmod(entry.external_attr >> 16)
        self.assert_checks_and_fixes(*self.without_llvm(folder / "extension/server"))
        self.assert_has_licenses(folder / "extension/server", [*COMPILED_IN, "libllvm22"])

    def test_checksums(self):
        sums = [f"{package(pattern).name}.sha256" for pattern in ("*.deb", "*.tar.gz", "*.vsix")]
        self.expect(0, "env", "--chdir", PACKAGES, "sha256sum", "--check", *sums)

    def test_wrong_usage(self):
        self.assertIn("unknown argument 'rpm'", self.expect(2, ROOT / "scripts/package", "rpm"))
        self.assertIn("--output needs a value", self.expect(2, ROOT / "scripts/package", "--output"))
