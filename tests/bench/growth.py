"""Times shapes of text that invite quadratic work, at one size and at ten times that."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from editor import Editor

ROW, PART, ANY = "tensor<512xf32>", "tensor<8xf32>", "tensor<?xf32>"


def function(statements: Iterable[str], name: str = "shape") -> str:
    header = f"func.func @{name}(%row: {ROW}, %x0: {PART}, %i0: index) {{"
    return "\n".join([header, "%eight = arith.constant 8 : index", *statements, "return", "}", ""])


def kept(value: str, of_type: str) -> str:
    return f'"bench.keep"({value}) : ({of_type}) -> ()'


def part(number: int, offset: str, base: str = "%row") -> str:
    return f"%part{number} = tensor.extract_slice {base}[{offset}] [8] [1] : {ROW} to {PART}"


def guards(count: int) -> str:
    return function([*(f"%limit{n} = arith.constant {600 + n} : index\n"
                       f"%out{n} = arith.cmpi uge, %i0, %limit{n} : index\n"
                       f"cf.cond_br %out{n}, ^exit, ^next{n}\n^next{n}:\n{part(n, '%i0')}" for n in range(count)),
                     "cf.br ^exit\n^exit:"])


def minimums(count: int) -> str:
    links = (f"%i{n + 1} = affine.min affine_map<(i) -> (i mod {97 - n % 7} + i floordiv 3, 400 - i mod 5)>(%i{n})\n"
             + part(n, f"%i{n + 1}") for n in range(count))
    return function(links)


def constants(count: int) -> str:
    return function(f"{part(n, '%eight')}\n{kept(f'%part{n}', PART)}" for n in range(count))


def inlined(count: int) -> str:
    aliases = "".join(f'#depth{n + 1} = loc(callsite(#depth{n} at "net.py":{n}:4))\n' for n in range(count))
    users = (function([f"{part(0, '16')} loc(#depth{n})"], f"layer{n}") for n in range(count))
    return f"#depth0 = loc(unknown)\n{aliases}{''.join(users)}"


def undefined(count: int) -> str:
    return function(part(n, "0", f"%gone{n}") for n in range(count))


def retyped(count: int) -> str:
    return function(part(n, "0") for n in range(count)).replace(f"%row: {ROW}", f"%row: {ANY}")


def inserts(count: int) -> str:
    links = (f"%filled{n + 1} = tensor.insert_slice %x0 into %filled{n}[{8 * n % 512}] [8] [1] : {PART} into {ANY}"
             for n in range(count))
    return function([f"%filled0 = tensor.cast %row : {ROW} to {ANY}", *links, kept(f"%filled{count}", ANY)])


def foldable(count: int) -> str:
    links = (f"%all{n} = tensor.extract_slice %x{n}[0] [8] [1] : {PART} to {PART}\n"
             f"%x{n + 1} = math.exp %all{n} : {PART}" for n in range(count))
    return function([*links, kept(f"%x{count}", PART)])


def command(*arguments: str) -> Callable[[Path], None]:
    def run(file: Path) -> None:
        done = subprocess.run(["slicewise", *arguments, file], capture_output=True, text=True)
        assert done.returncode < 2 and "[not-analyzed]" not in done.stdout, done.stderr
        assert "--fix" not in arguments or ": hint: " not in done.stdout

    return run


def select_all(file: Path) -> None:
    editor, text = Editor(), file.read_text()
    editor.open(text)
    assert editor.actions({"start": {"line": 0, "character": 0}, "end": {"line": text.count("\n"), "character": 0}})
    editor.close()


CHECK = command("check", "--format", "concise")
FIX = command("check", "--format", "concise", "--fix")
SHAPES: dict[str, tuple[Callable[[int], str], Callable[[Path], None]]] = {
    "check: a row of cf.cond_br guards": (guards, CHECK),
    "check: chained affine.min with mod and floordiv": (minimums, CHECK),
    "check: hints on one line": (lambda count: constants(count).replace("\n", " "), CHECK),
    "check: chained location aliases": (inlined, CHECK),
    "check: undefined names": (undefined, CHECK),
    "check: uses of a retyped argument": (retyped, CHECK),
    "--fix: foldable slices": (foldable, FIX),
    "--fix: a chain of inserts": (inserts, FIX),
    "preview: foldable slices": (foldable, command("preview")),
    "The actions of a selection": (constants, select_all),
}


def measure() -> None:
    print("growth: seconds for 200, for 2,000, and their ratio")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "shape.mlir")
        for name, (text, action) in SHAPES.items():
            times = []
            for count in (200, 2000):
                file.write_text(text(count))
                start = time.perf_counter()
                action(file)
                times.append(time.perf_counter() - start)
            print(f"  {name:50}{times[0]:7.2f}{times[1]:7.2f}{times[1] / times[0]:7.1f}", flush=True)
