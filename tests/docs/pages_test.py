# RUN: %python %s %root
"""Runs the examples of the documentation, and compares what they print with what it shows."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import product

ROOT = Path(sys.argv.pop())
BLOCK = r"(?ms)^```(\w+)\n(.*?)^```$"
RULES = [line.split()[0] for line in product.run("explain").splitlines()]


def blocks(page):
    return re.findall(BLOCK, page.read_text())


class PagesTest(unittest.TestCase):
    def test_every_rule_has_a_page(self):
        self.assertEqual(sorted(RULES), sorted(page.stem for page in (ROOT / "docs/rules").glob("*.md")))

    def test_rule_examples(self):
        """A page shows an input or a command that prints one, the findings, and then any fixed text."""
        for rule in RULES:
            with self.subTest(rule), tempfile.TemporaryDirectory() as folder:
                page = ROOT / "docs/rules" / f"{rule}.md"
                self.assertEqual(re.findall(BLOCK, product.run("explain", rule)), blocks(page))
                (language, source), (_, shown), *fixed = blocks(page)
                if language == "sh":
                    source = subprocess.check_output(source, shell=True, text=True, cwd=folder)
                flags = ["--select", rule, *(f"--config={each}" for each in Path(folder).glob(".slicewise.json"))]
                self.assertIn(f"[{rule}]", shown)
                if "Only `slicewise audit` reports it" in page.read_text():
                    Path(folder, "a.mlir").write_text(source)
                    self.assertEqual(self.replay("$ slicewise audit --format=concise a.mlir 2>/dev/null", folder)
                                     .split("\n", 1)[1], shown)
                    continue
                report = product.run("check", "--format=concise", "--stdin-filename=a.mlir", *flags, "-", text=source)
                self.assertEqual(report, shown)
                self.assertEqual(product.fix(source, "--unsafe-fixes", *flags), fixed[0][1] if fixed else source)

    def test_explain_turns_each_link_into_a_command_that_works(self):
        pages = list((ROOT / "docs").rglob("*.md"))
        names = {page.stem for page in pages}
        self.assertEqual(len(names), len(pages))
        for page in pages:
            with self.subTest(page.name):
                shown = product.run("explain", page.stem)
                self.assertEqual(re.findall(BLOCK, shown), blocks(page))
                self.assertNotRegex(re.sub(BLOCK, "", shown), r"\]\((?!https://)[\w.#]")
                linked = re.findall(r"\]\((?:[\w./]*/)?([-\w]+)\.md[#)]", page.read_text())
                self.assertEqual(re.findall(r"\(see `slicewise explain (\S+)`\)", shown), linked)
                self.assertLessEqual(set(linked), names)
                for path in re.findall(r"`(\S+)` in slicewise's source", shown):
                    self.assertTrue((ROOT / path).exists(), path)

    def test_the_example_of_a_proof(self):
        (_, before), (_, after), (_, shown) = blocks(ROOT / "docs/proving.md")
        command, expected = shown.split("\n", 1)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.mlir").write_text(before)
            Path(folder, "b.mlir").write_text(after)
            self.assertEqual(subprocess.check_output(command.split()[1:], text=True, cwd=folder), expected)

    def test_known_hazards(self):
        """Each input is valid, and MLIR's own tool fails on it or changes it as the page shows."""
        sections = (ROOT / "docs/hazards.md").read_text().split("\n## ")[1:]
        self.assertGreater(len(sections), 5)
        for section in sections:
            with self.subTest(section.splitlines()[0]):
                (_, source), (_, shown), *outcome = re.findall(BLOCK, section)
                self.assertEqual(product.mlir_opt_errors(source), "")
                flag = source.split()[1] if source.startswith("// --") else "--canonicalize"
                done = subprocess.run(["mlir-opt", flag], input=source, capture_output=True, text=True)
                if shown.startswith("@f:") or "in a run" in shown:
                    with tempfile.NamedTemporaryFile("w") as after:
                        print(done.stdout, file=after, flush=True)
                        report = product.run("compare", "-", after.name, text=source)
                    self.assertIn("replay:", report)
                if shown.startswith("@f:"):
                    self.assertTrue(report.startswith(shown), report)
                    continue
                [finding] = product.check(source, "--select=canonicalization-hazard")
                self.assertEqual(finding["message"] + "\n", shown)
                if outcome:
                    self.assertIn(outcome[0][1], re.sub(r"(?m)^ +", "", done.stdout))
                elif "may crash" not in shown and "in a run" not in shown:
                    self.assertNotEqual(done.returncode, 0)

    def test_sessions_at_a_terminal(self):
        """A page shows `a.mlir`, and then commands with all that they print."""
        for name in "running", "comparing", "lit":
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                (_, source), (_, shown), *_ = blocks(ROOT / "docs" / f"{name}.md")
                Path(folder, "a.mlir").write_text(source)
                self.assertEqual(self.replay(shown, folder), shown)

    def test_walkthroughs(self):
        """Each MLIR block becomes `a.mlir`, and each block of commands shows all that they print."""
        for name in "tutorial", "lowered", "how-proofs-work", "how-blame-works":
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                Path(folder, "examples").symlink_to((ROOT / "examples").resolve())
                for language, text in blocks(ROOT / "docs" / f"{name}.md"):
                    if language == "mlir":
                        Path(folder, "a.mlir").write_text(text)
                    else:
                        self.assertEqual(self.replay(text, folder), text)

    @staticmethod
    def replay(session, folder):
        """Runs the lines of a session that start with `$`, and returns them with their output."""
        return "".join(f"$ {command}\n" + subprocess.run(
            command, shell=True, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
            for command in re.findall(r"(?m)^\$ (.*)", session))

    def test_readme_shows_real_output(self):
        page = blocks(ROOT / "README.md")
        commands = re.findall(r"(?m)^scripts/run (.*?)(?: +#.*)?$", page[0][1])
        outputs = [text for language, text in page if language == "text"]
        self.assertEqual(len(commands), len(outputs))
        for command, shown in zip(commands, outputs):
            self.assertIn(shown, subprocess.run(["slicewise", *command.split()], cwd=ROOT, capture_output=True,
                                                text=True).stdout)


unittest.main()
