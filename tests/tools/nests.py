"""Seeded loop nests, whose indices are also computed here by stepping through them."""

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
