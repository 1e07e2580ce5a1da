"""Runs the built program on text."""

import json
import platform
import shutil
import subprocess
from pathlib import Path
from typing import Any

Json = Any

# mlir-runner compiles for the processor that it runs on, and newer instructions round differently: those of
# AVX512-BF16 flush denormals. To turn off a feature also turns off all that build on it.
PLAIN_TARGETS = {"x86_64": ["--mattr=-sse3"], "aarch64": ["--mattr=-bf16,-fullfp16,-sve,-sme"]}


def run(*arguments: str, text: str = "") -> str:
    """The standard output of a run that did not itself fail. Line ends pass as they are."""
    done = subprocess.run(["slicewise", *arguments], input=text.encode(), capture_output=True)
    assert done.returncode in (0, 1), done.stderr.decode()
    return done.stdout.decode()


def check(text: str, *flags: str) -> list[Json]:
    return list(json.loads(run("check", "--format", "json", *flags, "-", text=text))["findings"])


def fix(text: str, *flags: str) -> str:
    return run("check", "--fix", *flags, "-", text=text)


def apply_edits(text: str, edits: list[Json]) -> str:
    starts = [0] + [index + 1 for index, character in enumerate(text) if character == "\n"]

    def offset(position: Json) -> int:
        return int(starts[position["line"] - 1] + position["column"] - 1)

    for edit in reversed(edits):
        text = text[:offset(edit["range"]["start"])] + edit["text"] + text[offset(edit["range"]["end"]):]
    return text


def mlir_opt_errors(text: str) -> str:
    """Empty if MLIR's own tool accepts the text."""
    done = subprocess.run(
        ["mlir-opt", "--split-input-file", "--allow-unregistered-dialect"], input=text, capture_output=True, text=True
    )
    return done.stderr if done.returncode else ""


def findings_by_chunk(chunks: list[str], *flags: str) -> list[list[Json]]:
    """Checks many programs in one run."""
    owners = [number for number, chunk in enumerate(chunks) for _ in range(chunk.count("\n") + 1)]
    found: list[list[Json]] = [[] for _ in chunks]
    for finding in check("// -----\n".join(chunks), *flags):
        found[owners[finding["range"]["start"]["line"] - 1]].append(finding)
    return found


def interpret(text: str, *flags: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["slicewise", "run", *flags, "-"], input=text, capture_output=True, text=True)


def transform(text: str, *passes: str) -> str:
    return subprocess.check_output(["mlir-opt", *passes], input=text, text=True, stderr=subprocess.DEVNULL)


def lower(text: str, *first_passes: str) -> str:
    """The program in the LLVM dialect."""
    bufferize = ("--one-shot-bufferize=bufferize-function-boundaries"
                 " function-boundary-type-conversion=identity-layout-map")
    passes = [bufferize] * ("tensor<" in text) + [
        "--convert-bufferization-to-memref", "--scf-forall-to-for", "--convert-linalg-to-loops",
        "--convert-vector-to-scf", "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf",
        "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    return transform(text, *first_passes, *passes)


def execute(text: str, *first_passes: str) -> subprocess.CompletedProcess[str]:
    """Lowers a program and runs its @main under mlir-runner."""
    runtime = Path(shutil.which("mlir-runner") or "").resolve().parent.parent / "lib"
    libraries = ",".join(str(min(runtime.glob(f"libmlir_{name}_utils.so*"))) for name in ("c_runner", "runner"))
    # Where LLVM's code generator crashes, its signal handler may deadlock.
    return subprocess.run(["mlir-runner", "--entry-point-result=void", f"--shared-libs={libraries}",
                           "--O0", "--enable-matrix", *PLAIN_TARGETS.get(platform.machine(), [])],
                          input=lower(text, *first_passes), capture_output=True, text=True, timeout=120)
