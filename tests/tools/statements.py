"""Seeded trees of statements on buffers and tensors, in branches and loops, and small changes to such trees."""

import copy
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

BUFFER = "memref<?xi8>"
PAIR = "memref<2xi8, strided<[1], offset: ?>>"
TENSOR = "tensor<?xi8>"
DECLARATIONS = f"func.func private @change({BUFFER})\nfunc.func private @ask(i8) -> i8\n"
PARAMETERS = f"%a: {BUFFER}, %b: {BUFFER}, %t: {TENSOR}, %n: index, %i: index, %x: i8, %y: i8, %p: i1, %q: i1"
PLAIN = "store store store load load copy add fill transfer free change ask insert extract slice".split()
NESTING = "branch branch loop loop parallel forall scope".split()


@dataclass
class Statement:
    kind: str
    seed: int
    body: list["Statement"]


def statement(randomness: random.Random, depth: int) -> Statement:
    kind = randomness.choice(PLAIN + NESTING * (2 if depth else 0))
    count = randomness.randint(1, 2) if kind in NESTING else 0
    return Statement(kind, randomness.getrandbits(16), [statement(randomness, depth - 1) for _ in range(count)])


def blocks_in(block: list[Statement]) -> Iterator[list[Statement]]:
    yield block
    for each in block:
        if each.body:
            yield from blocks_in(each.body)


def changed(tree: list[Statement], randomness: random.Random) -> list[Statement]:
    """Gives a copy with one change, which may be harmless."""
    tree = copy.deepcopy(tree)
    block = randomness.choice(list(blocks_in(tree)))
    at, seed = randomness.randrange(len(block)), randomness.getrandbits(16)
    old = block[at]
    if randomness.random() < 0.2:
        block.reverse()
        return tree
    block[at:at + 1] = randomness.choice([
        old.body, [old, old], [replace(old, seed=seed)], [statement(randomness, 0), old],
        [Statement("branch", seed, [old])], [Statement(randomness.choice(NESTING), old.seed, old.body or [old])]])
    return tree


@dataclass
class Scope:
    """The values that a statement may use. It gives a new number and a new tensor to the next one."""

    buffers: list[str]
    indices: list[str]
    number: str
    tensor: str


class Speller:
    """Its text takes PARAMETERS and the indices %c0 to %c4, and makes %r, an i8."""

    def __init__(self, tree: list[Statement]) -> None:
        self.lines = [f"%h = memref.alloc(%c4) : {BUFFER}", f"linalg.fill ins(%y : i8) outs(%h : {BUFFER})"]
        self.count = 0
        last = self.block(tree, Scope(["%a", "%a", "%b", "%h"], ["%c0", "%c1", "%c2", "%i"], "%x", "%t"))
        element = self.add(f"tensor.extract {last.tensor}[%i] : {TENSOR}")
        self.text = "\n".join([*self.lines, f"%r = arith.xori {last.number}, {element} : i8"])

    def fresh(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def add(self, operation: str) -> str:
        name = self.fresh()
        self.lines.append(f"{name} = {operation}")
        return name

    def block(self, block: list[Statement], outer: Scope) -> Scope:
        scope = replace(outer)
        for each in block:
            (self.nest if each.kind in NESTING else self.plain)(each, scope)
        return scope

    def plain(self, own: Statement, scope: Scope) -> None:
        pick = random.Random(own.seed).choice
        buffer, index, number = pick(scope.buffers), pick(scope.indices), pick([scope.number, scope.number, "%y"])

        def pair() -> str:
            return self.add(f"memref.subview {pick(scope.buffers)}[{pick(scope.indices)}] [2] [1] : {BUFFER} to {PAIR}")

        if own.kind == "store":
            self.lines.append(f"memref.store {number}, {buffer}[{index}] : {BUFFER}")
        elif own.kind in ("load", "extract"):
            element = self.add(f"memref.load {buffer}[{index}] : {BUFFER}" if own.kind == "load"
                               else f"tensor.extract {scope.tensor}[{index}] : {TENSOR}")
            scope.number = self.add(f"arith.addi {scope.number}, {element} {pick(['', '', 'overflow<nsw>'])} : i8")
        elif own.kind == "copy":
            self.lines.append(f"memref.copy {pair()}, {pair()} : {PAIR} to {PAIR}")
        elif own.kind == "add":
            self.lines.append(f"linalg.add ins({pair()}, {pair()} : {PAIR}, {PAIR}) outs({pair()} : {PAIR})")
        elif own.kind == "fill":
            self.lines.append(f"linalg.fill ins({number} : i8) outs({buffer} : {BUFFER})")
        elif own.kind == "transfer":
            lanes = self.add(f"vector.transfer_read {pick(scope.buffers)}[%c1], {number} : {BUFFER}, vector<2xi8>")
            self.lines.append(f"vector.transfer_write {lanes}, {buffer}[{index}] : vector<2xi8>, {BUFFER}")
        elif own.kind == "free":
            self.lines.append(f"memref.dealloc %h : {BUFFER}")
        elif own.kind == "change":
            self.lines.append(f"func.call @change({buffer}) : ({BUFFER}) -> ()")
        elif own.kind == "ask":
            scope.number = self.add(f"func.call @ask({number}) : (i8) -> i8")
        elif own.kind == "insert":
            scope.tensor = self.add(f"tensor.insert {number} into {scope.tensor}[{index}] : {TENSOR}")
        else:
            piece = self.add(f"tensor.extract_slice %t[{pick(scope.indices)}] [2] [1] : {TENSOR} to tensor<2xi8>")
            scope.tensor = self.add(f"tensor.insert_slice {piece} into {scope.tensor}[{index}] [2] [1] "
                                    f": tensor<2xi8> into {TENSOR}")

    def nest(self, own: Statement, scope: Scope) -> None:
        pick = random.Random(own.seed).choice
        end, index, result, types = pick(["%n", "%n", "%c2", "%i"]), self.fresh(), self.fresh(), f"i8, {TENSOR}"
        inner = replace(scope, indices=scope.indices + [index] * 6)
        if own.kind == "branch":
            self.lines.append(f"{result}:2 = scf.if {pick(['%p', '%q'])} -> ({types}) {{")
            last = self.block(own.body, scope)
            self.lines += [f"scf.yield {last.number}, {last.tensor} : {types} }} else {{",
                           f"scf.yield {scope.number}, {scope.tensor} : {types} }}"]
            scope.number, scope.tensor = f"{result}#0", f"{result}#1"
        elif own.kind == "loop":
            inner.number, inner.tensor = self.fresh(), self.fresh()
            self.lines.append(f"{result}:2 = scf.for {index} = %c0 to {end} step %c1 iter_args("
                              f"{inner.number} = {scope.number}, {inner.tensor} = {scope.tensor}) -> ({types}) {{")
            last = self.block(own.body, inner)
            self.lines.append(f"scf.yield {last.number}, {last.tensor} : {types} }}")
            scope.number, scope.tensor = f"{result}#0", f"{result}#1"
        elif own.kind == "scope":
            buffer = self.add(f"memref.{pick(['alloc', 'alloca'])}(%c4) : {BUFFER}")
            last = self.block(own.body, replace(scope, buffers=scope.buffers + [buffer] * 2))
            scope.number, scope.tensor = last.number, last.tensor
        else:
            self.lines.append(f"scf.parallel ({index}) = (%c0) to ({end}) step (%c1) {{" if own.kind == "parallel"
                              else f"scf.forall ({index}) in ({end}) {{")
            self.block(own.body, inner)
            self.lines.append("}")
