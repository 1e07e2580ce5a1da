#!/usr/bin/env python3
"""Times slicewise beside mlir-lsp-server and mlir-opt, in one run. docs/performance.md explains the figures."""

import argparse
import os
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

import debugging  # noqa: E402
import editing  # noqa: E402
import growth  # noqa: E402
import layers  # noqa: E402
import pipelines  # noqa: E402
import running  # noqa: E402
import workloads  # noqa: E402

TEXTS = {"functions": workloads.functions, "weights": workloads.weights, "monolith": workloads.monolith,
         "loops": workloads.loops}


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run(*command: str | Path) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def batch(folder: Path | None) -> None:
    with tempfile.TemporaryDirectory() as generated, ThreadPoolExecutor(os.cpu_count()) as pool:
        for number in range(0 if folder else 300):
            functions = map(workloads.tiled_copy, range(number, number + 8))
            Path(generated, f"{number}.mlir").write_text("".join(functions) + growth.foldable(2))
        files = sorted(Path(folder or generated).rglob("*.mlir"))
        ours = seconds(lambda: run("slicewise", "check", *files))
        theirs = seconds(lambda: list(pool.map(lambda file: run(
            "mlir-opt", "--split-input-file", "--allow-unregistered-dialect", "--canonicalize", file), files)))
    print(f"batch, {len(files)} files: {ours:.1f} s, mlir-opt {theirs:.1f} s, ratio {theirs / ours:.1f}")


def main() -> None:
    everything = [*TEXTS, "batch", "growth", "soak", "run", "blame", "layers", "debug"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of the edited texts and of the log")
    parser.add_argument("--folder", type=Path, help="files for `batch`, in place of generated ones")
    options = parser.parse_args()
    os.environ["PATH"] = os.pathsep.join([str(ROOT / "build/bin"), os.environ["PATH"], "/usr/lib/llvm-22/bin"])
    others: dict[str, Callable[[], None]] = {
        "batch": lambda: batch(options.folder), "growth": growth.measure, "soak": editing.soak, "run": running.measure,
        "debug": debugging.measure,
        "blame": lambda: pipelines.measure(options.scale), "layers": layers.measure}
    for name in options.only:
        editing.compare(name, TEXTS[name](options.scale)) if name in TEXTS else others[name]()


if __name__ == "__main__":
    main()
