"""Logs of passes, written by hand or by mlir-opt."""

import json
import subprocess

from product import Json


def header(name: str, when: str = "After", failed: bool = False) -> str:
    return f"// -----// IR Dump {when} {name.title()}Pass{' Failed' * failed} ({name}) //----- //\n"


def log_of(*stages: tuple[str, str], when: str = "After") -> str:
    return "".join(f"{header(name, when)}{text}\n" for name, text in stages)


def module(*definitions: str) -> str:
    return "module {\n" + "".join(f"  {line}\n" for text in definitions for line in text.splitlines()) + "}\n"


def adder(*terms: int, name: str = "f", private: bool = False) -> str:
    """Adds the terms to its argument, one by one."""
    lines = [f"func.func {'private ' * private}@{name}(%v0: i32) -> i32 {{"]
    for number, term in enumerate(terms):
        lines += [f"  %c{number} = arith.constant {term} : i32",
                  f"  %v{number + 1} = arith.addi %v{number}, %c{number} : i32"]
    return "\n".join([*lines, f"  return %v{len(terms)} : i32", "}", ""])


def printed_by_mlir_opt(text: str, *flags: str) -> str:
    """Standard error and standard output, as a terminal has them."""
    return subprocess.run(["mlir-opt", *flags], input=text, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT).stdout


def blame(log: str, *flags: str) -> tuple[int, Json]:
    done = subprocess.run(["slicewise", "blame", "--format=json", *flags, "-"], input=log.encode(), capture_output=True)
    assert done.stdout, done.stderr.decode()
    return done.returncode, json.loads(done.stdout)
