"""Seeded programs that use buffers, shapes, loops and calls, with one slip or none.

`@main` takes a flag and a size. Each statement that may go wrong follows a line that prints its number.
"""

import contextlib
import itertools
import random
from collections.abc import Iterator
from typing import Any

# A number, or the name of a value.
Index = int | str
VIEW = "memref<?xi32, strided<[?], offset: ?>>"
ANY = "memref<?xi32>"


class Program:
    def __init__(self, randomness: random.Random) -> None:
        self.random = randomness
        self.names = itertools.count()
        self.constants: set[int] = set()
        self.lines: list[str] = []
        self.outside: list[str] = []

    def text(self) -> str:
        return "".join(self.outside) + self.function("@main(%flag: i1, %n: index)", "return")

    def function(self, header: str, last: str) -> str:
        constants = [f"%c{c}".replace("-", "m") + f" = arith.constant {c} : index" for c in sorted(self.constants)]
        body = ["%x = arith.constant 3 : i32", *constants, *self.lines, last]
        return "\n".join([f"func.func {header} {{", *body, "}\n"])

    def name(self) -> str:
        return f"%v{next(self.names)}"

    def index(self, value: Index) -> str:
        if isinstance(value, str):
            return value
        self.constants.add(value)
        return f"%c{value}".replace("-", "m")

    def let(self, operation: str) -> str:
        self.lines.append(f"{(name := self.name())} = {operation}")
        return name

    def mark(self) -> None:
        self.lines.append(f'vector.print str "<{next(self.names)}>"')

    def do(self, statement: str) -> None:
        self.mark()
        self.lines.append(statement)

    def show(self, operation: str) -> None:
        self.mark()
        self.lines.append(f"vector.print {self.let(operation)} : i32")

    def add(self, left: Index, right: Index) -> Index:
        if isinstance(left, int) and isinstance(right, int):
            return left + right
        return left if right == 0 else self.let(f"arith.addi {self.index(left)}, {self.index(right)} : index")

    @contextlib.contextmanager
    def region(self, header: str, footer: str = "}") -> Iterator[None]:
        self.lines.append(header + " {")
        yield
        self.lines.append(footer)

    @contextlib.contextmanager
    def loop(self, end: Index, step: int = 1) -> Iterator[str]:
        """Gives 0, step, … below the end, in one of the ways that people count."""
        zero, bound, stride, counter = self.index(0), self.index(end), self.index(step), self.name()
        style = self.random.choice(["for", "for", "while", "down", "carried"])
        if style == "while":
            with self.region(f"{self.name()} = scf.while ({(tested := self.name())} = {zero}) : (index) -> index", "}"):
                more = self.let(self.random.choice([f"arith.cmpi slt, {tested}, {bound} : index",
                                                    f"arith.cmpi sgt, {bound}, {tested} : index"]))
                self.lines.append(f"scf.condition({more}) {tested} : index")
            self.lines[-1] += f" do {{\n^bb0({counter}: index):"
            yield counter
            self.lines.append(f"scf.yield {self.add(counter, step)} : index\n}}")
        elif style == "down" and step == 1:
            last = self.index(self.add(end, -1))
            with self.region(f"scf.while ({(tested := self.name())} = {last}) : (index) -> ()"):
                self.lines[-1] = self.name() + " = " + self.lines[-1].replace("-> ()", "-> index")
                self.lines.append(f"scf.condition({self.let(f'arith.cmpi sge, {tested}, {zero} : index')}) {tested} "
                                  ": index")
            self.lines[-1] += f" do {{\n^bb0({counter}: index):"
            yield counter
            self.lines.append(f"scf.yield {self.add(counter, -1)} : index\n}}")
        elif style == "carried":
            with self.region(f"{self.name()} = scf.for {self.name()} = {zero} to {bound} step {stride} "
                             f"iter_args({counter} = {zero}) -> index"):
                yield counter
                self.lines.append(f"scf.yield {self.add(counter, step)} : index")
        else:
            with self.region(f"scf.for {counter} = {zero} to {bound} step {stride}"):
                yield counter

    def surroundings(self) -> contextlib.AbstractContextManager[Any]:
        # Nothing is written until one of them is entered.
        ways: list[contextlib.AbstractContextManager[Any]] = [
            contextlib.nullcontext(), contextlib.nullcontext(), self.loop("%n"), self.loop(2),
            self.region("scf.if %flag")]
        return self.random.choice(ways)

    @contextlib.contextmanager
    def call(self, **arguments: tuple[Index, str]) -> Iterator[list[str]]:
        """Moves what is written inside into a callee, at times. The arguments are pairs of a value and its type."""
        if self.random.random() < 0.6:
            yield [self.index(value) for value, _ in arguments.values()]
            return
        values = ", ".join(self.index(value) for value, _ in arguments.values())
        caller, self.lines = self.lines, []
        yield [f"%{name}" for name in arguments]
        callee = "@" + self.name()[1:]
        parameters = ", ".join(f"%{name}: {type_}" for name, (_, type_) in arguments.items())
        self.outside.append(self.function(f"private {callee}({parameters}, %flag: i1, %n: index)", "return"))
        self.lines = caller
        types = ", ".join(type_ for _, type_ in arguments.values())
        self.do(f"func.call {callee}({values}, %flag, %n) : ({types}, i1, index) -> ()")

    def size(self) -> Index:
        return self.random.choice([self.random.randint(2, 9), self.random.randint(2, 9), self.add("%n", 2)])

    def allocate(self, size: Index, is_filled: bool = True, op: str = "alloc") -> str:
        buffer = self.let(f"memref.{op}({self.index(size)}) : {ANY}")
        if is_filled:
            self.fill(buffer)
        return buffer

    def fill(self, buffer: str, type_: str = ANY) -> None:
        self.do(f"linalg.fill ins(%x : i32) outs({buffer} : {type_})")

    def subview(self, buffer: str, offset: Index, size: Index, stride: int = 1) -> str:
        self.mark()
        return self.let(f"memref.subview {buffer}[{self.index(offset)}] [{self.index(size)}] [{self.index(stride)}] "
                        f": {ANY} to {VIEW}")

    def alias(self, buffer: str) -> str:
        """The same buffer under another name."""
        way = self.random.choice(["same", "cast", "branch", "loop", "call"])
        if way == "cast":
            unranked = self.let(f"memref.cast {buffer} : {ANY} to memref<*xi32>")
            return self.let(f"memref.cast {unranked} : memref<*xi32> to {ANY}")
        if way == "branch":
            side = f"{{\nscf.yield {buffer} : {ANY}\n}}"
            return self.let(f"scf.if %flag -> {ANY} {side} else {side}")
        if way == "loop":
            carried = self.name()
            return self.let(f"scf.for {self.name()} = {self.index(0)} to %n step {self.index(1)} iter_args({carried} "
                            f"= {buffer}) -> {ANY} {{\nscf.yield {carried} : {ANY}\n}}")
        if way == "call":
            callee = "@" + self.name()[1:]
            self.outside.append(f"func.func private {callee}(%m: {ANY}) -> {ANY} {{\nreturn %m : {ANY}\n}}\n")
            return self.let(f"func.call {callee}({buffer}) : ({ANY}) -> {ANY}")
        return buffer

    def read(self, buffer: str) -> None:
        with self.call(m=(buffer, ANY)) as [m]:
            self.show(f"memref.load {m}[{self.index(0)}] : {ANY}")

    def free(self, buffer: str) -> None:
        with self.call(m=(buffer, ANY)) as [m]:
            if self.random.random() < 0.3:
                with self.region("scf.if %flag"):
                    self.do(f"memref.dealloc {m} : {ANY}")
                self.lines[-1] += " else {"
                self.do(f"memref.dealloc {m} : {ANY}\n}}")
            else:
                self.do(f"memref.dealloc {m} : {ANY}")


def sweep(p: Program, slips: bool) -> None:
    access = p.random.choice(["load", "store", "subview", "vector", "transfer", "masked"])
    tile = 1 if access in ("load", "store") else p.random.randint(2, 4)
    size = p.size() if tile == 1 else tile * p.random.randint(1, 4)
    slip = p.random.choice(["late", "early", "longer", "short", "flagged"]) if slips else ""
    buffer = p.allocate(p.add(size, -1) if slip == "short" else size)
    end = p.add(size, 1) if slip == "longer" else size
    with p.call(m=(buffer, ANY), end=(end, "index")) as [m, bound], p.loop(bound, tile) as i, p.surroundings():
        shift: Index = {"late": 1, "early": -1}.get(slip, 0)
        if slip == "flagged":
            shift = p.let(f"arith.select %flag, {p.index(0)}, {p.index(1)} : index")
        at, vector = p.add(i, shift), f"vector<{tile}xi32>"
        lanes = p.let(f"vector.broadcast %x : i32 to {vector}")
        if access == "load":
            p.show(f"memref.load {m}[{at}] : {ANY}")
        elif access == "store":
            p.do(f"memref.store %x, {m}[{at}] : {ANY}")
        elif access == "subview":
            p.fill(p.subview(m, at, tile), VIEW)
        elif access == "vector":
            p.do(f"vector.store {lanes}, {m}[{at}] : {ANY}, {vector}")
        elif access == "transfer":
            p.do(f"vector.transfer_write {lanes}, {m}[{at}] {{in_bounds = [true]}} : {vector}, {ANY}")
        else:
            mask = p.let(f"vector.create_mask {p.index(tile)} : vector<8xi1>")
            wide = p.let("vector.broadcast %x : i32 to vector<8xi32>")
            p.do(f"vector.maskedstore {m}[{at}], {mask}, {wide} : {ANY}, vector<8xi1>, vector<8xi32>")


def lifetime(p: Program, slips: bool) -> None:
    slip = p.random.choice(["early", "twice", "looped", "flagged", "guarded", "stack"]) if slips else ""
    buffer = p.allocate(p.size(), op="alloca" if slip == "stack" else "alloc")
    other = p.alias(buffer)
    if slip == "early":
        p.free(p.alias(buffer))
    if slip in ("flagged", "guarded"):
        with p.region("scf.if %flag"):
            p.free(buffer)
    trips: list[Index] = [2, 3, "%n"]
    with p.loop(p.random.choice(trips)) if slip == "looped" else p.surroundings():
        with p.region("scf.if %flag") if slip == "guarded" else contextlib.nullcontext():
            p.read(other)
        if slip == "looped":
            p.free(buffer)
    for _ in range({"": 1, "stack": 1, "twice": 2}.get(slip, 0)):
        p.free(p.alias(buffer))


def accumulation(p: Program, slips: bool) -> None:
    slip = p.random.choice(["unfilled", "flagged", "late", "elsewhere"]) if slips else ""
    total = p.allocate(4, is_filled=False)
    if slip == "elsewhere":
        p.fill(p.subview(total, 1, 3), VIEW)
    elif slip in ("", "flagged"):
        with p.region("scf.if %flag") if slip else contextlib.nullcontext(), p.call(m=(total, ANY)) as [m]:
            p.fill(m)
    with p.call(m=(total, ANY)) as [m], p.loop(p.size()):
        p.show(f"memref.load {m}[{p.index(0)}] : {ANY}")
        p.do(f"memref.store %x, {m}[{p.index(0)}] : {ANY}")
    if slip == "late":
        p.fill(total)


def shapes(p: Program, slips: bool) -> None:
    size = p.size()
    other = p.random.choice([p.add(size, 1), p.add(size, -1), p.size()]) if slips else size
    with p.call(a=(p.allocate(size), ANY), b=(p.allocate(other), ANY)) as [a, b], p.surroundings():
        p.do(p.random.choice([f"memref.copy {a}, {b} : {ANY} to {ANY}",
                              f"linalg.add ins({a}, {b} : {ANY}, {ANY}) outs({b} : {ANY})"]))


def shift(p: Program, slips: bool) -> None:
    length, stride = p.random.randint(2, 5), p.random.randint(1, 2)
    harmless = [0, length * stride] + [1] * (stride - 1)
    offset = stride * p.random.randint(1, length - 1) if slips else p.random.choice(harmless)
    buffer = p.allocate(24)
    views = [p.subview(buffer, start, length, stride) for start in p.random.sample([0, offset], 2)]
    p.do(f"memref.copy {views[0]}, {views[1]} : {VIEW} to {VIEW}")


def parallel(p: Program, slips: bool) -> None:
    slip = p.random.choice(["wide", "fixed", "neighbour"]) if slips else ""
    tile, count = p.random.randint(1, 3), p.random.choice([2, 3, 4, "%n"])
    buffer, i = p.allocate(32), p.name()
    with p.region(f"scf.forall ({i}) in ({count})"):
        at = p.index(0) if slip == "fixed" else p.let(f"arith.muli {i}, {p.index(tile)} : index")
        p.show(f"memref.load {buffer}[{p.add(at, tile if slip == 'neighbour' else 0)}] : {ANY}")
        if p.random.random() < 0.5:
            p.fill(p.subview(buffer, at, tile + (slip == "wide")), VIEW)
        else:
            with p.loop(tile + (slip == "wide")) as j:
                p.do(f"memref.store %x, {buffer}[{p.add(at, j)}] : {ANY}")


def table(p: Program, slips: bool) -> None:
    symbol = "@" + p.name()[1:]
    p.outside.append(f"memref.global {'constant' if slips else ''} {symbol} : memref<4xi32> = dense<1>\n")
    buffer = p.let(f"memref.cast {p.let(f'memref.get_global {symbol} : memref<4xi32>')} : memref<4xi32> to {ANY}")
    with p.call(m=(p.alias(buffer), ANY)) as [m], p.surroundings():
        p.fill(m)


def program(randomness: random.Random, slips: bool) -> str:
    p = Program(randomness)
    episodes = randomness.choices([sweep, lifetime, accumulation, shapes, shift, parallel, table],
                                  [4, 4, 2, 2, 1, 2, 1], k=randomness.randint(1, 3))
    slipping = randomness.randrange(len(episodes)) if slips else None
    for number, episode in enumerate(episodes):
        with p.surroundings():
            episode(p, number == slipping)
    return p.text()
