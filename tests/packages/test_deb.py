"""The .deb, unpacked: nothing is installed into the system."""

import re

from packages import COMPILED_IN, PackageTest, libraries_of, new_folder, output_of, package


class DebTest(PackageTest):
    @classmethod
    def setUpClass(cls):
        cls.deb = package("*.deb")
        cls.usr = new_folder() / "usr"
        output_of("dpkg-deb", "--extract", cls.deb, cls.usr.parent)
        cls.depends = re.findall(r"(?:^|, )([^\s,]+)", output_of("dpkg-deb", "--field", cls.deb, "Depends"))

    def test_depends_on_the_libraries_it_links(self):
        self.assertEqual(set(self.depends),
                         {"libc6", "libgcc-s1", "libstdc++6", "libllvm22", "libmlir-22", "libpugixml1v5", "libz3-4",
                          "libzip4", "libmimalloc2.0"})
        self.assertIn("Inst slicewise", self.expect(0, "apt-get", "install", "--simulate", "--reinstall", self.deb))

    def test_runs_with_its_dependencies_alone(self):
        tree = output_of("apt-cache", "depends", "--recurse", "--important", "--installed", *self.depends)
        libraries = libraries_of(*re.findall(r"(?m)^(?:lib|zlib)\S+", tree))
        self.assert_checks_and_fixes(*self.bare_system(self.usr, libraries), "/opt/bin/slicewise")

    def test_contents(self):
        files = re.findall(r"(?m)^(-\S+ \S+) .* \./usr/(\S+)$", output_of("dpkg-deb", "--contents", self.deb))
        data = ["bash-completion/completions/slicewise", "zsh/vendor-completions/_slicewise",
                "fish/vendor_completions.d/slicewise.fish", "man/man1/slicewise.1.gz", "doc/slicewise/copyright",
                "slicewise/slicewise.schema.json"]
        self.assertCountEqual(
            [file for file in files if "/licenses/" not in file[1]],
            [("-rwxr-xr-x root/root", f"bin/{name}") for name in ("slicewise", "slicewise-lsp")]
            + [("-rw-r--r-- root/root", f"share/{name}") for name in data])
        self.assert_has_licenses(self.usr, COMPILED_IN)
