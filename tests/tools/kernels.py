"""Seeded GPU kernels, each of which is right or has one slip. They take no input, so one run judges them."""

import random
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Operand = str | int

SHARED = "#gpu.address_space<workgroup>"


class Kernel:
    """Writes the body of a gpu.launch. `slip` is the number of the choice that goes wrong, or None."""

    def __init__(self, randomness: random.Random, slip: int | None) -> None:
        self.random, self.slip, self.choices = randomness, slip, 0
        self.lines: list[str] = []
        self.constants: set[int] = set()
        self.names = 0
        self.counters: list[str] = []
        self.block = randomness.choice([(4, 1, 1), (8, 1, 1), (16, 1, 1), (4, 2, 1), (4, 4, 1), (2, 2, 2)])
        self.blocks = randomness.choice([1, 2, 3])
        self.size = self.block[0] * self.block[1] * self.block[2]
        self.types = {"%in": f"memref<{self.blocks * self.size}xi32>", "%out": f"memref<{self.blocks * self.size}xi32>",
                      "%s": f"memref<{2 * self.size}xi32, {SHARED}>"}
        self.thread = "%tx"
        if self.block[1] > 1:
            row = self.op("addi", self.op("muli", "%tz", "%sy"), "%ty") if self.block[2] > 1 else "%ty"
            self.thread = self.op("addi", self.op("muli", row, "%sx"), "%tx")
        self.own = self.op("addi", self.op("muli", "%bx", self.size), self.thread)

    def slips(self) -> bool:
        self.choices += 1
        return self.choices - 1 == self.slip

    def value(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        self.constants.add(operand)
        return f"%c{operand}"

    def name(self) -> str:
        self.names += 1
        return f"%v{self.names}"

    def define(self, text: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def op(self, name: str, left: Operand, right: Operand, kind: str = "index") -> str:
        return self.define(f"arith.{name} {self.value(left)}, {self.value(right)} : {kind}")

    def load(self, buffer: str, index: Operand) -> str:
        return self.define(f"memref.load {buffer}[{self.value(index)}] : {self.types[buffer]}")

    def store(self, data: str, buffer: str, index: Operand) -> None:
        # A run lets threads store equal values, so each store adds a number of its own.
        stamp = self.op("addi", self.own, 64 * self.names)
        for counter in self.counters:
            stamp = self.op("addi", self.op("muli", stamp, 17), counter)
        data = self.op("addi", data, self.define(f"arith.index_cast {stamp} : index to i32"), "i32")
        self.lines.append(f"memref.store {data}, {buffer}[{self.value(index)}] : {self.types[buffer]}")

    @contextmanager
    def when(self, predicate: str, left: Operand, right: Operand) -> Iterator[None]:
        self.lines.append(f"scf.if {self.op(f'cmpi {predicate},', left, right)} {{")
        yield
        self.lines.append("}")

    @contextmanager
    def loop(self, low: Operand, high: Operand, step: Operand = 1) -> Iterator[str]:
        name = self.name()
        self.lines.append(f"scf.for {name} = {self.value(low)} to {self.value(high)} step {self.value(step)} {{")
        self.counters.append(name)
        yield name
        self.counters.pop()
        self.lines.append("}")

    @contextmanager
    def strides(self, ascending: bool) -> Iterator[str]:
        """Loops over the powers of two below the size of the block."""
        if self.random.random() < 0.5:
            with self.loop(0, self.size.bit_length() - 1) as level:
                yield self.op("shli", 1, level) if ascending else self.op("shrui", self.size // 2, level)
            return
        tested, stride = self.name(), self.name()
        self.define(f"scf.while ({tested} = {self.value(1 if ascending else self.size // 2)}) : (index) -> index {{")
        goes_on = self.op("cmpi ult,", tested, self.size) if ascending else self.op("cmpi ugt,", tested, 0)
        self.lines += [f"scf.condition({goes_on}) {tested} : index", "} do {", f"^bb0({stride}: index):"]
        self.counters.append(stride)
        yield stride
        self.counters.pop()
        self.lines += [f"scf.yield {self.op('muli' if ascending else 'divui', stride, 2)} : index", "}"]

    def barrier(self) -> None:
        """Writes a barrier, which a slip leaves out, skips, or keeps from some threads."""
        contexts: list[AbstractContextManager[object]]
        if not self.slips():
            contexts = [*(nullcontext() for _ in range(6)), self.loop(0, 2), self.when("ult", self.thread, self.size),
                        self.loop(self.thread, 2 * self.size, self.size)]
        elif self.random.random() < 0.5:
            return
        else:
            contexts = [self.loop(2, 2), self.when("ne", "%bx", self.blocks - 1), self.when("eq", "%tx", 0),
                        self.when("ult", self.own, self.blocks * self.size - 1),
                        self.loop(self.thread, self.size + 1, self.size)]
        with self.random.choice(contexts):
            self.lines.append("gpu.barrier")

    def neighbour(self) -> str:
        if self.random.random() < 0.5:
            return self.op("subi", self.size - 1, self.thread)
        return self.op("remui", self.op("addi", self.thread, self.random.randrange(1, self.size)), self.size)

    def fill(self) -> None:
        self.store(self.load("%in", self.own), "%s", self.thread)
        self.barrier()

    def publish(self, data: str) -> None:
        place = self.own
        if self.slips():
            place = self.thread if self.random.random() < 0.5 else self.op("addi", self.own, self.blocks * self.size)
        self.store(data, "%out", place)


def exchange(k: Kernel) -> None:
    with k.loop(0, k.random.randint(1, 3)):
        k.fill()
        k.publish(k.load("%s", k.neighbour()))
        k.barrier()


def tiled_product(k: Kernel) -> None:
    with k.loop(0, 2), k.loop(0, k.random.randint(1, 2)):
        k.fill()
        with k.loop(0, k.size) as inner:
            k.store(k.op("addi", k.load("%out", k.own), k.load("%s", inner), "i32"), "%out", k.own)
        k.barrier()


def double_buffer(k: Kernel) -> None:
    k.fill()
    with k.loop(0, k.random.randint(2, 4)) as step:
        now, then = (k.op("muli", k.op("remui", each, 2), k.size) for each in (step, k.op("addi", step, 1)))
        k.store(k.load("%in", k.own), "%s", k.op("addi", now if k.slips() else then, k.thread))
        k.publish(k.load("%s", k.op("addi", now, k.neighbour())))
        k.barrier()


def reduction(k: Kernel) -> None:
    k.fill()
    form = k.random.choice(["sequential", "interleaved", "strided"])
    with k.strides(ascending=form != "sequential") as stride:
        place = k.thread
        test: tuple[str, Operand, Operand] = ("ult", k.thread, stride)
        if form == "interleaved":
            test = ("eq", k.op("remui", k.thread, k.op("muli", stride, 2)), 0)
        elif form == "strided":
            place = k.op("muli", k.op("muli", stride, 2), k.thread)
            test = ("ult", place, k.size)
        is_inside = k.slips()
        with k.when(*test):
            k.store(k.op("addi", k.load("%s", place), k.load("%s", k.op("addi", place, stride)), "i32"), "%s", place)
            if is_inside:
                k.barrier()
        if not is_inside:
            k.barrier()
    k.publish(k.load("%s", 0))
    k.barrier()


def scan(k: Kernel) -> None:
    k.fill()
    spare = k.op("addi", k.thread, k.size)
    with k.strides(ascending=True) as stride:
        with k.when("uge", k.thread, stride):
            k.store(k.load("%s", k.op("subi", k.thread, stride)), "%s", spare)
        k.barrier()
        with k.when("uge", k.thread, stride):
            k.store(k.op("addi", k.load("%s", k.thread), k.load("%s", spare), "i32"), "%s", k.thread)
        k.barrier()
    k.publish(k.load("%s", k.thread))


def broadcast(k: Kernel) -> None:
    with k.when("ule" if k.slips() else "ult", k.thread, 1):
        k.store(k.load("%in", k.own), "%s", 0)
    k.barrier()
    k.publish(k.load("%s", 0))
    k.barrier()


def write_kernel(seed: float, slip: int | None) -> Kernel:
    k = Kernel(random.Random(seed), slip)
    for phase in k.random.choices([exchange, tiled_product, double_buffer, reduction, scan, broadcast],
                                  k=k.random.randint(1, 2)):
        phase(k)
    return k


def program(randomness: random.Random, slips: bool) -> str:
    seed = randomness.random()
    k = write_kernel(seed, None)
    if slips:
        k = write_kernel(seed, randomness.randrange(k.choices))
    blocks, one, x, y, z = map(k.value, (k.blocks, 1, *k.block))
    data = k.types["%in"]
    return "\n".join([
        "func.func @main() {",
        *(f"%c{number} = arith.constant {number} : index" for number in sorted(k.constants)),
        "%seven = arith.constant 7 : i32",
        *(f"{name} = memref.alloc() : {data}\nlinalg.fill ins(%seven : i32) outs({name} : {data})"
          for name in ("%in", "%out")),
        f"gpu.launch blocks(%bx, %by, %bz) in (%gx = {blocks}, %gy = {one}, %gz = {one})",
        f"    threads(%tx, %ty, %tz) in (%sx = {x}, %sy = {y}, %sz = {z}) workgroup(%s : {k.types['%s']}) {{",
        *k.lines, "gpu.terminator", "}", "return", "}", ""])
