"""Runs one file of rule tests: check_rules.py FILE SCRATCH [FLAG...].

The findings must be exactly those that the CHECK lines give, and the text after `--fix --unsafe-fixes`
must match the FIXED lines. Besides, every fix is applied alone and must keep the comments and add no
error, fixing must settle, and CRLF line ends must give the same result.
"""

import re
import subprocess
import sys
from pathlib import Path

from product import Json, apply_edits, check, fix, mlir_opt_errors

MARKER = "// -----\n"


def describe(finding: Json, lines: list[str]) -> str:
    start, end = finding["range"]["start"], finding["range"]["end"]
    marked = lines[start["line"] - 1][start["column"] - 1:end["column"] - 1 if end["line"] == start["line"] else None]
    rows = [f"{start['line']}: {finding['severity']} {finding['rule']} at '{marked}': {finding['message']}"]
    rows += [f"  {note['range']['start']['line']}: note: {note['message']}" for note in finding["notes"]]
    rows += [f"  {'safe' if each['safe'] else 'unsafe'} fix: {each['title']}" for each in finding["fixes"]]
    return "\n".join(rows) + "\n"


def file_check(test: Path, output: str, scratch: Path, *options: str) -> None:
    scratch.write_text(output)
    subprocess.run(["FileCheck", str(test), "--allow-empty", f"--input-file={scratch}", *options], check=True)


def comments(text: str) -> list[str]:
    return re.findall(r"//.*", text)


def error_count(findings: list[Json]) -> int:
    return sum(finding["severity"] == "error" for finding in findings)


def check_each_fix(text: str, findings: list[Json], flags: list[str]) -> None:
    """The chunks that single fixes change are checked together, since a process is slow to start."""
    chunks = text.split(MARKER)
    changed, safely_changed = [], []
    for finding in findings:
        for each in finding["fixes"]:
            after = apply_edits(text, each["edits"])
            assert comments(after) == comments(text), f"'{each['title']}' changes comments"
            [pair] = [(old, new) for old, new in zip(chunks, after.split(MARKER)) if old != new]
            changed.append(pair)
            if each["safe"] and not has_error(pair[0], findings, text):
                safely_changed.append(pair)
    if changed:
        before, after = (MARKER.join(side) for side in zip(*changed))
        assert error_count(check(after, *flags)) <= error_count(check(before, *flags)), after
    if safely_changed:
        before, after = (MARKER.join(side) for side in zip(*safely_changed))
        assert mlir_opt_errors(before) or not mlir_opt_errors(after), mlir_opt_errors(after)


def has_error(chunk: str, findings: list[Json], text: str) -> bool:
    first = text.count("\n", 0, text.index(chunk)) + 1
    lines = range(first, first + chunk.count("\n") + 1)
    return any(f["severity"] == "error" and f["range"]["start"]["line"] in lines for f in findings)


def main(test: Path, scratch: Path, flags: list[str]) -> None:
    # A RUN line would keep --fix away from the hints.
    text = test.read_text().replace("RUN:", "RUN")
    findings = check(text, *flags)
    report = "".join(describe(finding, text.split("\n")) for finding in findings)
    file_check(test, report, scratch, "--implicit-check-not={{^[0-9]+: }}", "--implicit-check-not=fix:")
    check_each_fix(text, findings, flags)

    fixed = fix(text, "--unsafe-fixes", *flags)
    assert comments(fixed) == comments(text), "fixing changes comments"
    assert fix(fixed, "--unsafe-fixes", *flags) == fixed, "fixing does not settle"
    assert fix(text.replace("\n", "\r\n"), "--unsafe-fixes", *flags) == fixed.replace("\n", "\r\n"), "CRLF differs"
    if "// FIXED" in text:
        code = re.sub(r"^ *// (CHECK|FIXED).*\n", "", fixed, flags=re.M)
        file_check(test, code, scratch, "--check-prefix=FIXED")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
