"""An install from a fresh clone of the last commit."""

import shutil

from packages import ROOT, PackageTest, new_folder


class CloneTest(PackageTest):
    def test_install_checks_and_fixes(self):
        clone, prefix = new_folder(), new_folder()
        self.expect(0, "git", "clone", ROOT.as_uri(), clone)
        # Seen at the checkout's path, the clone gets the checkout's objects from ccache.
        in_clone = ["bwrap", "--dev-bind", "/", "/", "--bind", clone, ROOT, "--chdir", ROOT]
        # Otherwise ccache hashes the precompiled header anew for each source. A shared inode cache can hang.
        in_clone += ["--setenv", "CCACHE_INODECACHE", "1", "--setenv", "CCACHE_TEMPDIR", new_folder()]
        self.expect(0, *in_clone, "scripts/run", "--version")
        self.expect(0, *in_clone, "cmake", "--install", "build", "--prefix", prefix)
        shutil.rmtree(clone)
        self.assert_checks_and_fixes("bwrap", "--dev-bind", "/", "/", "--tmpfs", ROOT, prefix / "bin/slicewise")
