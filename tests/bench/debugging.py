"""The debugger beside `run`, on the layers of real size."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import layers
from debugger import Debugger
from product import Json, transform


def seconds_to_stop(folder: str, breakpoint: Json) -> float:
    start = time.perf_counter()
    debugger = Debugger(folder)
    debugger.ask("initialize")
    debugger.ask("launch", program="a.mlir")
    assert debugger.set_breakpoints(breakpoint)[0]["verified"]
    assert debugger.go("configurationDone") == "breakpoint"
    debugger.variables()
    elapsed = time.perf_counter() - start
    debugger.close()
    return elapsed


def seconds_to_run(folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(["slicewise", "run", "a.mlir", "--save=a.npz"], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def measure() -> None:
    """The second breakpoint is in the innermost loop, and stops in the last of its iterations."""
    text = layers.convolution().function()
    for form, passes in layers.FORMS.items():
        text = transform(text, *passes)
        lines = text.split("\n")
        end = next(n for n, line in enumerate(lines, 1) if "return" in line)
        wanted: dict[str, Json] = {"at the end": {"line": end}}
        if form in ("loops", "branches"):
            product = next(n for n, line in enumerate(lines, 1) if "arith.mulf" in line)
            wanted["in the innermost loop"] = {"line": product, "hitCondition": str(56 * 56 * 64 * 3 * 3 * 64)}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.mlir").write_text(text)
            plain = statistics.median(seconds_to_run(folder) for _ in range(3))
            for place, breakpoint in wanted.items():
                ours = statistics.median(seconds_to_stop(folder, breakpoint) for _ in range(3))
                print(f"debug, {form}, {place}: {ours:.2f} s, run {plain:.2f} s, ratio {ours / plain:.2f}")
