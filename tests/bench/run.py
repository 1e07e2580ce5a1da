#!/usr/bin/env python3
"""Times slicewise beside mlir-lsp-server and mlir-opt, in one run. docs/performance.md explains the figures."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.append(str(ROOT / "tests/tools"))

import processes  # noqa: E402
import workloads  # noqa: E402
from editor import Editor, span  # noqa: E402

INCREMENTAL = 2
TEXTS = {"functions": workloads.functions, "weights": workloads.weights, "monolith": workloads.monolith}
# What takes the place of the probe's offset, to make an error of its line.
EDITS = {"new error": "95", "new error, longer text": "1000", "open bracket": "[20"}


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Session:
    def __init__(self, program: str, text: str) -> None:
        self.lines = text.split("\n")
        self.editor = Editor(flags=("--log=error",), program=program, uri="file:///bench.mlir")

    def time(self, action: Callable[[], None], line: int, has_error: bool) -> float:
        """Milliseconds until the diagnostics agree."""
        def act_and_wait() -> None:
            action()
            self.editor.wait(lambda message: self.editor.is_publication(message) and has_error == any(
                found["range"]["start"]["line"] == line for found in message["params"]["diagnostics"]))

        return 1000 * seconds(act_and_wait)

    def edit(self, line: int, column: int, old: str, new: str, has_error: bool) -> float:
        self.lines[line] = self.lines[line][:column] + new + self.lines[line][column + len(old):]
        change = {"range": span(line, column, column + len(old)), "text": new}
        if self.editor.capabilities["textDocumentSync"]["change"] != INCREMENTAL:
            change = {"text": "\n".join(self.lines)}
        return self.time(lambda: self.editor.change(change), line, has_error)

    def settle(self) -> None:
        """Until the server and its workers have used no processor for a moment."""
        before = None
        while before != (before := processes.ticks(self.editor.process.pid)):
            time.sleep(0.2)


def sites_of(text: str) -> list[tuple[int, int]]:
    return [(number, line.index(workloads.PROBE) + len("%rows["))
            for number, line in enumerate(text.split("\n")) if workloads.PROBE in line[:100]]


def measure(program: str, text: str) -> dict[str, float]:
    *others, last = sites_of(text)
    sites = iter(random.Random(3).sample(others, 5 * len(EDITS)))
    before, _, after = text.rpartition(workloads.PROBE)
    faulty = before + workloads.PROBE.replace("20", "95") + after
    session = Session(program, faulty)
    figures = {"opening (ms)": session.time(lambda: session.editor.open(faulty), last[0], True)}
    session.edit(*last, "95", "21", False)
    session.settle()
    for name, wrong in EDITS.items():
        broken, mended = [], []
        for _, site in zip(range(5), sites):
            broken.append(session.edit(*site, "20", wrong, True))
            mended.append(session.edit(*site, wrong, "22", False))
        figures[f"{name} (ms)"] = statistics.median(broken)
        figures.setdefault("error mended (ms)", statistics.median(mended))
    session.settle()
    figures["memory (MB)"] = processes.megabytes(session.editor.process.pid)
    session.editor.process.kill()
    session.editor.close()
    return figures


def editing(name: str, scale: int) -> None:
    text = TEXTS[name](scale)
    ours, theirs = measure("slicewise-lsp", text), measure("mlir-lsp-server", text)
    print(f"{name}, {text.count(chr(10)):,} lines, {len(text) / 1e6:.1f} MB: slicewise, upstream, upstream / slicewise")
    for figure, value in ours.items():
        print(f"  {figure:30}{value:9.1f}{theirs[figure]:9.1f}{theirs[figure] / value:8.1f}")


def run(*command: str | Path) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def batch(folder: Path | None) -> None:
    with tempfile.TemporaryDirectory() as generated, ThreadPoolExecutor(os.cpu_count()) as pool:
        for number in range(0 if folder else 300):
            functions = map(workloads.tiled_copy, range(number, number + 8))
            Path(generated, f"{number}.mlir").write_text("".join(functions) + workloads.foldable(2))
        files = sorted(Path(folder or generated).rglob("*.mlir"))
        ours = seconds(lambda: run("slicewise", "check", *files))
        theirs = seconds(lambda: list(pool.map(lambda file: run(
            "mlir-opt", "--split-input-file", "--allow-unregistered-dialect", "--canonicalize", file), files)))
    print(f"batch, {len(files)} files: {ours:.1f} s, mlir-opt {theirs:.1f} s, ratio {theirs / ours:.1f}")


def hints() -> None:
    for count in (1250, 2500, 5000, 10000):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "a.mlir")
            file.write_text(workloads.foldable(count))
            checking = seconds(lambda: run("slicewise", "check", file))
            fixing = seconds(lambda: run("slicewise", "check", "--fix", file))
            assert "extract_slice" not in file.read_text()
        print(f"{count:6} foldable slices in a function: check {checking:.2f} s, fix {fixing:.2f} s")


def soak() -> None:
    """No edit repeats an earlier text."""
    text = "".join(map(workloads.tiled_copy, range(50)))
    session, sites, offsets = Session("slicewise-lsp", text), sites_of(text), ["20"] * 50
    session.editor.open(text)
    for number in range(20001):
        old, offsets[number % 50] = offsets[number % 50], str(100 + number)
        session.edit(*sites[number % 50], old, offsets[number % 50], True)
        if number % 2500 == 0:
            print(f"{number:6} edits: {processes.megabytes(session.editor.process.pid):.1f} MB")
    session.editor.close()


def main() -> None:
    everything = [*TEXTS, "batch", "hints", "soak"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of the edited texts")
    parser.add_argument("--folder", type=Path, help="files for `batch`, in place of generated ones")
    options = parser.parse_args()
    os.environ["PATH"] = os.pathsep.join([str(ROOT / "build/bin"), os.environ["PATH"], "/usr/lib/llvm-22/bin"])
    others: dict[str, Callable[[], None]] = {"batch": lambda: batch(options.folder), "hints": hints, "soak": soak}
    for name in options.only:
        editing(name, options.scale) if name in TEXTS else others[name]()


if __name__ == "__main__":
    main()
