"""The time to a program's answer, beside lowering it and running it under mlir-runner."""

import statistics
import subprocess
import time
from collections.abc import Callable

from product import execute, interpret

# The size of the matrices, and the passes that the program has been through.
AS_LOOPS = ["--convert-linalg-to-loops"]
PRODUCTS: dict[str, tuple[int, list[str]]] = {
    "16³ as loops": (16, AS_LOOPS), "256³ as loops": (256, AS_LOOPS), "512³ linalg.matmul": (512, [])}


def product(size: int) -> str:
    kind = f"memref<{size}x{size}xf32>"
    fills = "".join(f"  %{name} = memref.alloc() : {kind}\n  linalg.fill ins(%two : f32) outs(%{name} : {kind})\n"
                    for name in "abc")
    return f"""func.func @main() {{
  %two = arith.constant 2.0 : f32
{fills}  linalg.matmul ins(%a, %b : {kind}, {kind}) outs(%c : {kind})
  %corner = affine.load %c[0, 0] : {kind}
  vector.print %corner : f32
  return
}}
"""


def median_seconds(run: Callable[[str], subprocess.CompletedProcess[str]], text: str, expected: int) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        assert run(text).stdout == f"{expected}\n"
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure() -> None:
    for name, (size, passes) in PRODUCTS.items():
        text = subprocess.check_output(["mlir-opt", *passes], input=product(size), text=True)
        ours, theirs = (median_seconds(run, text, 4 * size + 2) for run in (interpret, execute))
        print(f"run, {name}: {ours:.2f} s, mlir-opt and mlir-runner {theirs:.2f} s, ratio {theirs / ours:.2f}")
