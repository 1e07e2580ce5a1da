#!/usr/bin/env python3
"""Writes what follows from the table of rules: the list in docs/rules.md, the schema, and the extension's settings.

    scripts/generate.py [--check] PROGRAM

PROGRAM is a build of slicewise. With --check, it names the files that are out of date, and writes nothing.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Rule(NamedTuple):
    name: str
    level: str
    summary: str


def with_table(page: str, rules: list[Rule]) -> str:
    rows = "".join(f"| [`{name}`](rules/{name}.md) | {level} | {summary} |\n" for name, level, summary in rules)
    return re.sub(r"(?m)(^\| \[`.*\n)+", lambda _: rows, page, count=1)


def with_rule_names(manifest: str, rules: list[Rule]) -> str:
    parsed = json.loads(manifest)
    for name, setting in parsed["contributes"]["configuration"]["properties"].items():
        if name.startswith("slicewise.rules."):
            setting["items"] = {"type": "string", "enum": [rule.name for rule in rules]}
    return json.dumps(parsed, indent=2, ensure_ascii=False) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("program")
    options = parser.parse_args()

    def output(*arguments: str) -> str:
        return subprocess.check_output([options.program, *arguments], text=True)

    rules = [Rule(*re.split(r"  +", line, maxsplit=2)) for line in output("explain").splitlines()]
    page, manifest = ROOT / "docs/rules.md", ROOT / "vscode-extension/package.json"
    wanted = {page: with_table(page.read_text(), rules),
              manifest: with_rule_names(manifest.read_text(), rules),
              ROOT / "vscode-extension/slicewise.schema.json": output("generate", "schema")}
    stale = [path for path, text in wanted.items() if path.read_text() != text]
    for path in stale:
        if options.check:
            print(f"{path.relative_to(ROOT)} is out of date: run scripts/generate.py", file=sys.stderr)
        else:
            path.write_text(wanted[path])
    return 1 if stale and options.check else 0


if __name__ == "__main__":
    sys.exit(main())
