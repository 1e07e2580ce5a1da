"""`blame` on a short log and on a long one, and `reduce` on a model."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import workloads
from logs import header, module

KERNEL = """func.func @kernel(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
"""
LOOP_PASSES = ["convert-linalg-to-affine-loops", "affine-loop-tile{tile-size=4}", "affine-loop-unroll", "lower-affine"]
STEPS = ["linalg-generalize-named-ops", "one-shot-bufferize{bufferize-function-boundaries}",
         *(f"func.func({name})" for name in LOOP_PASSES), "convert-scf-to-cf"]


def measure_command(*command: str | Path) -> tuple[float, float, str]:
    """Seconds, the megabytes of its largest process, and its standard error."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        errors = process.stderr.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024, errors


def short_log(folder: Path) -> None:
    (folder / "kernel.mlir").write_text(KERNEL)
    pipeline = f"--pass-pipeline=builtin.module({','.join(f'{step},canonicalize,cse' for step in STEPS)})"
    theirs, _, log = measure_command("mlir-opt", folder / "kernel.mlir", pipeline, "--mlir-print-ir-after-all")
    (folder / "short.log").write_text(log)
    ours, _, summary = measure_command("slicewise", "blame", folder / "short.log")
    print(f"blame, {summary.strip()} {ours:.2f} s, the pipeline itself {theirs:.2f} s")


def long_log(folder: Path, stages: int) -> None:
    """Each stage has the whole module, and changes one of its functions."""
    functions = [workloads.tiled_copy(number) for number in range(300)]
    with (folder / "long.log").open("w") as log:
        for stage in range(stages):
            functions[stage % 300] = functions[stage % 300].replace("{\n",
                                                                    f"{{\n  %idle{stage} = arith.constant 0 : i8\n", 1)
            log.write(header(f"pass{stage % 7}") + module(*functions) + "\n")
    theirs, their_memory, _ = measure_command("mlir-opt", "--split-input-file", folder / "long.log")
    size = (folder / "long.log").stat().st_size / 1e6
    for command in "blame", "check":
        ours, memory, summary = measure_command("slicewise", command, folder / "long.log")
        print(f"{command}, {size:.0f} MB: {summary.strip()} {ours:.1f} s and {memory:.0f} MB,"
              f" mlir-opt {theirs:.1f} s and {their_memory:.0f} MB")


def reduction(folder: Path) -> None:
    (folder / "model.mlir").write_text(workloads.monolith(1))
    test = 'mlir-opt "$0" | tr -d "\\n" | grep -q "extract_slice.*math.exp.*arith.divf"'
    seconds, _, summary = measure_command("slicewise", "reduce", folder / "model.mlir", "--", "sh", "-c", test)
    print(f"reduce: {summary.strip()} {seconds:.1f} s")


def measure(scale: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        short_log(Path(folder))
        reduction(Path(folder))
        long_log(Path(folder), 300 * scale)
