"""The manual page under man, and the completions under the real shells."""

import re

import pexpect
from packages import PackageTest, output_of, path_with_slicewise, unpacked_tarball

# What is typed before Tab, and what the last word becomes.
COMPLETIONS = {
    "che": "check",
    "check --unsafe": "--unsafe-fixes",
    "check --format sa": "sarif",
    "check --fix --fail-on war": "warning",
    "check --select zero": "zero-stride-insert",
    "check --select syntax,zero": "syntax,zero-stride-insert",
    "check --format=sa": "--format=sarif",
    "--vers": "--version",
    "check ker": "kernel.mlir",
    "check --baseline ker": "kernel.mlir",
    "preview ker": "kernel.mlir",
    "explain noop": "noop-generic",
    "generate sch": "schema",
}


class ShellTest(PackageTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.mlir", "")
        self.share = unpacked_tarball() / "share"
        self.environment = {"PATH": path_with_slicewise(), "HOME": str(self.project), "TERM": "dumb",
                            "LANG": "C.UTF-8", "XDG_DATA_DIRS": str(self.share)}

    def assert_tab_completes(self, command, set_up):
        shell = pexpect.spawn(command, cwd=self.project, env=self.environment, encoding="utf-8")
        self.addCleanup(shell.close, force=True)
        shell.sendline(f"""PS1='$((6 * 7))> '; {set_up}; slicewise() {{ echo "last=<${{@: -1}}>"; }}""")
        for typed, completed in COMPLETIONS.items():
            with self.subTest(typed):
                shell.expect_exact("42> ")
                shell.sendline(f"slicewise {typed}\t")
                shell.expect("last=<(.*?)>")
                self.assertEqual(shell.match[1], completed)

    def test_bash(self):
        self.assert_tab_completes("bash --norc", "source /usr/share/bash-completion/bash_completion")

    def test_zsh(self):
        self.assert_tab_completes("zsh -f -o promptsubst",
                                  'fpath+=("$XDG_DATA_DIRS/zsh/site-functions"); autoload compinit; compinit -u -D')

    def test_fish(self):
        for typed, completed in COMPLETIONS.items():
            with self.subTest(typed):
                offers = self.expect(0, "fish", "-c", f"complete --do-complete 'slicewise {typed}'",
                                     env=self.environment)
                self.assertEqual(offers.split()[0], completed)

    def test_man_finds_a_page_with_every_flag_and_rule(self):
        page = self.expect(0, "man", "--warnings=w", "slicewise", env={**self.environment, "MANWIDTH": "200"})
        self.assertNotIn("troff:", page)
        program = unpacked_tarball() / "bin/slicewise"
        flags = re.findall(r"--[a-z-]+", output_of(program, "check", "--help"))
        rules = re.findall(r"(?m)^\S+", output_of(program, "explain"))
        self.assertEqual([word for word in ["EXIT STATUS", *flags, *rules] if word not in page], [])
