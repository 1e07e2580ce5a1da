"""Seeded loop nests, whose indices are also computed here by stepping through them."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

Trip = dict[str, int]


@dataclass
class Index:
    name: str
    at: Callable[[Trip], int]


def towards_zero(a: int, b: int) -> int:
    return abs(a) // b * (1 if a >= 0 else -1)


WITH_CONSTANT: dict[str, Callable[[int, int], int]] = {
    "arith.muli": lambda a, b: a * b,
    "arith.divsi": towards_zero,
    "arith.remsi": lambda a, b: a - towards_zero(a, b) * b,
    "arith.floordivsi": lambda a, b: a // b,
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.shli": lambda a, b: a << b,
    "arith.shrsi": lambda a, b: a >> b,
    "index.divs": towards_zero,
}
WITH_INDEX: dict[str, Callable[[int, int], int]] = {
    "arith.addi": lambda a, b: a + b,
    "arith.subi": lambda a, b: a - b,
    "arith.minsi": min,
    "arith.maxsi": max,
    "index.add": lambda a, b: a + b,
    "index.mins": min,
}
PREDICATES: dict[str, Callable[[int, int], bool]] = {
    "slt": lambda a, b: a < b,
    "sge": lambda a, b: a >= b,
    "ne": lambda a, b: a != b,
    "eq": lambda a, b: a == b,
    "ult": lambda a, b: a % 2**64 < b % 2**64,
}


class Nest:
    """The start of a function body. `trips` holds every iteration that reaches its end."""

    def __init__(self, randomness: random.Random) -> None:
        self.random = randomness
        self.lines: list[str] = []
        self.depth = 0
        self.trips: list[Trip] = [{}]
        self.indices = [self.constant(randomness.randint(0, 3))]
        for _ in range(randomness.randint(1, 2)):
            self.add_loop()
            for _ in range(randomness.randint(0, 2)):
                self.indices.append(self.add_arithmetic())
        if randomness.random() < 0.4:
            flag, holds = self.add_comparison()
            self.enter(f"scf.if {flag}")
            self.trips = [trip for trip in self.trips if holds(trip)]

    def define(self, operation: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {operation}")
        return self.lines[-1].split()[0]

    def constant(self, number: int) -> Index:
        return Index(self.define(f"arith.constant {number} : index"), lambda _: number)

    def pick(self) -> Index:
        return self.random.choice(self.indices[-3:])

    def enter(self, header: str) -> None:
        self.lines.append(header + " {")
        self.depth += 1

    def add_loop(self) -> None:
        low = self.pick() if self.random.random() < 0.3 else self.constant(self.random.randint(-2, 2))
        high, step = self.constant(self.random.randint(1, 12)), self.random.randint(1, 4)
        name = f"%i{self.depth}"
        self.enter(f"scf.for {name} = {low.name} to {high.name} step {self.constant(step).name}")
        self.trips = [{**trip, name: i} for trip in self.trips for i in range(low.at(trip), high.at(trip), step)]
        self.indices.append(Index(name, lambda trip: trip[name]))

    def add_comparison(self) -> tuple[str, Callable[[Trip], bool]]:
        predicate = self.random.choice(list(PREDICATES))
        a, b = self.pick(), self.constant(self.random.randint(0, 6))
        flag = self.define(f"arith.cmpi {predicate}, {a.name}, {b.name} : index")
        return flag, lambda trip: PREDICATES[predicate](a.at(trip), b.at(trip))

    def add_arithmetic(self) -> Index:
        a, b, number = self.pick(), self.pick(), self.random.randint(2, 4)
        kind = self.random.randrange(6)
        if kind == 0:
            flag, holds = self.add_comparison()
            name = self.define(f"arith.select {flag}, {a.name}, {b.name} : index")
            return Index(name, lambda trip: (a if holds(trip) else b).at(trip))
        if kind == 1:
            results = f"x mod {number} + y, 9 - x floordiv {number}"
            name = self.define(f"affine.min affine_map<(x, y) -> ({results})>({a.name}, {b.name})")
            return Index(name, lambda trip: min(a.at(trip) % number + b.at(trip), 9 - a.at(trip) // number))
        table = WITH_INDEX if kind < 4 else WITH_CONSTANT
        right = b if kind < 4 else self.constant(number)
        op = self.random.choice(list(table))
        name = self.define(f"{op} {a.name}, {right.name}" + (" : index" if op.startswith("arith") else ""))
        return Index(name, lambda trip: table[op](a.at(trip), right.at(trip)))

    def function(self, name: str, prologue: list[str], statements: list[str]) -> str:
        body = [*prologue, *self.lines, *statements, *["}"] * self.depth, "return"]
        return f"func.func @{name}() {{\n  " + "\n  ".join(body) + "\n}\n"


def access(randomness: random.Random) -> tuple[str, bool]:
    """A function @main with one access that just fits or just does not, and whether it goes outside."""
    nest = Nest(randomness)
    kind = randomness.choice(["load", "store", "subview", "extract_slice", "insert_slice"])
    size, stride = (1, 1) if kind in ("load", "store") else (randomness.randint(1, 4), randomness.choice([1, 1, 2]))
    index = nest.indices[-1]
    shift = -min([index.at(trip) for trip in nest.trips], default=0) - (randomness.random() < 0.15)
    at = nest.define(f"arith.addi {index.name}, {nest.constant(shift).name} : index")
    firsts = [index.at(trip) + shift for trip in nest.trips]
    needed = max(firsts, default=0) + (size - 1) * stride + 1
    extent = max(1, needed - (randomness.random() < 0.4))
    buffer, tensor, part = f"memref<{extent}xf32>", f"tensor<{extent}xf32>", f"tensor<{size}xf32>"
    lists = f"[{at}] [{size}] [{stride}]"
    statement = {
        "load": f"%r = memref.load %m[{at}] : {buffer}",
        "store": f"memref.store %x, %m[{at}] : {buffer}",
        "subview": f"%r = memref.subview %m{lists} : {buffer} to memref<{size}xf32, strided<[{stride}], offset: ?>>",
        "extract_slice": f"%r = tensor.extract_slice %t{lists} : {tensor} to {part}",
        "insert_slice": f"%r = tensor.insert_slice %p into %t{lists} : {part} into {tensor}",
    }[kind]
    prologue = [f"%m = memref.alloc() : {buffer}", f"%t = tensor.empty() : {tensor}", f"%p = tensor.empty() : {part}",
                "%x = arith.constant 0.0 : f32"]
    return nest.function("main", prologue, [statement]), bool(firsts) and (min(firsts) < 0 or needed > extent)


def wrapped(number: int, width: int) -> int:
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)


class MurkyNest(Nest):
    """A nest with what the prover cannot read. `trips` still holds just the iterations that reach its end."""

    def __init__(self, randomness: random.Random) -> None:
        super().__init__(randomness)
        self.epilogue: list[str] = []
        if randomness.random() < 0.4:
            self.indices.append(self.add_wrapping())
        self.index = self.indices[-1]

    def add_wrapping(self) -> Index:
        a, width = self.pick(), self.random.choice([8, 32, 64, 64])
        kind = "index" if width == 64 and self.random.random() < 0.5 else f"i{width}"
        factor = self.random.choice([3, (1 << width - 3) + 1, self.random.getrandbits(width - 1)])
        shift = width - self.random.randint(2, 4)
        name = a.name if kind == "index" else self.define(f"arith.index_cast {a.name} : index to {kind}")
        is_signed = self.random.random() < 0.5
        for op, number in ("muli", factor), ("shrsi" if is_signed else "shrui", shift):
            name = self.define(f"arith.{op} {name}, {self.define(f'arith.constant {number} : {kind}')} : {kind}")
        if kind != "index":
            name = self.define(f"arith.index_cast {name} : {kind} to index")

        def at(trip: Trip) -> int:
            product = a.at(trip) * factor
            return (wrapped(product, width) if is_signed else product % (1 << width)) >> shift

        return Index(name, at)

    def add_hidden_comparison(self) -> tuple[str, Callable[[Trip], bool]]:
        """Of the index with a number."""
        predicate, number = self.random.choice(list(PREDICATES)), self.random.randint(0, 6)
        flag = self.define(f"arith.cmpi {predicate}, {self.index.name}, {self.constant(number).name} : index")
        yes, no = self.define("arith.constant true"), self.define("arith.constant false")
        disguise = self.random.randrange(4)
        if disguise == 0:
            flag = self.define(f"scf.if {flag} -> i1 {{ scf.yield {yes} : i1 }} else {{ scf.yield {no} : i1 }}")
        elif disguise == 1:
            cell = self.define("memref.alloca() : memref<i1>")
            self.lines.append(f"memref.store {flag}, {cell}[] : memref<i1>")
            flag = self.define(f"memref.load {cell}[] : memref<i1>")
        elif disguise == 2:
            flag = self.define(f'"npu.identity"({flag}) : (i1) -> i1')
        return flag, lambda trip: PREDICATES[predicate](self.index.at(trip), number)

    def add_guard(self) -> None:
        flag, holds = self.add_hidden_comparison()
        self.enter(self.random.choice([f"scf.if {flag}", f"npu.when {flag}"]))
        self.trips = [trip for trip in self.trips if holds(trip)]

    def add_exit(self) -> None:
        """It comes before the nest's end or after it, in the same iteration."""
        flag, holds = self.add_hidden_comparison()
        statement = self.random.choice([f'cf.assert {flag}, ""', f"npu.exit_unless {flag}",
                                        f"scf.if {flag} {{ }} else {{ llvm.intr.trap }}"])
        comes_after = self.random.random() < 0.5
        (self.epilogue if comes_after else self.lines).append(statement)
        passed = len(list(itertools.takewhile(holds, self.trips)))
        self.trips = self.trips[:passed + comes_after]


def murky_access(randomness: random.Random) -> tuple[str, bool]:
    """A load behind a guard or an exit, and whether a run gets it to go outside. Without them, it mostly would."""
    nest = MurkyNest(randomness)
    # What depends on no loop has nothing to do with them, and is reported as if it ran.
    while len({nest.index.at(trip) for trip in nest.trips}) < 2:
        nest = MurkyNest(randomness)
    extent = max(1, randomness.choice([nest.index.at(trip) for trip in nest.trips]))
    if randomness.random() < 0.8:
        randomness.choice([nest.add_guard, nest.add_exit])()
    buffer = f"memref<{extent}xf32>"
    text = nest.function("main", [f"%m = memref.alloc() : {buffer}"],
                         [f"%r = memref.load %m[{nest.index.name}] : {buffer}", *nest.epilogue])
    return text, any(not 0 <= nest.index.at(trip) < extent for trip in nest.trips)
