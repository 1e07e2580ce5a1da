"""Seeded functions, each with a rewriting that does the same, and with copies of that which have a slip."""

import random
import re
from collections.abc import Callable

from proving import RARE, version

MATRIX = "tensor<?x?xi32>"
BUFFER = "memref<?x?xi32>"
VIEW = "memref<?x?xi32, strided<[?, 1], offset: ?>>"

# Each rule has two ways to make %r of %a and %b. A `$` stands for their type, and `&` for that of a comparison.
INTEGER_RULES = [
    ("%r = arith.addi %a, %b overflow<nsw> : $", "%r = arith.addi %b, %a : $"),
    ("%r = arith.subi %a, %b : $", "%t = arith.subi %zero, %b : $; %r = arith.addi %t, %a : $"),
    ("%t = arith.muli %a, %two : $; %r = arith.xori %t, %b : $",
     "%t = arith.shli %a, %one : $; %r = arith.xori %b, %t : $"),
    ("%r = arith.minsi %a, %b : $", "%t = arith.cmpi slt, %a, %b : $; %r = arith.select %t, %a, %b : &, $"),
    ("%r = arith.maxui %a, %b : $", "%t = arith.cmpi ule, %a, %b : $; %r = arith.select %t, %b, %a : &, $"),
    ("%r = arith.xori %a, %b : $", "%t = arith.ori %a, %b : $; %u = arith.andi %a, %b : $; %r = arith.subi %t, %u : $"),
    ("%t = arith.divui %a, %two : $; %r = arith.addi %t, %b : $",
     "%t = arith.shrui %a, %one : $; %r = arith.addi %t, %b : $"),
    ("%t = math.absi %a : $; %r = arith.subi %b, %t : $",
     "%u = arith.subi %zero, %a : $; %t = arith.maxsi %a, %u : $; %r = arith.subi %b, %t : $"),
]
FLOAT_RULES = [
    ("%r = arith.addf %a, %b : $", "%r = arith.addf %b, %a : $"),
    ("%r = arith.mulf %a, %b fastmath<nnan> : $", "%r = arith.mulf %b, %a : $"),
    ("%t = math.exp %a : $; %r = arith.subf %t, %b : $",) * 2,
    ("%t = arith.cmpf olt, %a, %b : $; %r = arith.select %t, %a, %b : &, $",
     "%t = arith.cmpf uge, %a, %b : $; %r = arith.select %t, %b, %a : &, $"),
]


class Rewriting:
    """A function @f, whose text has both versions as `[: before || after :]`."""

    def __init__(self, randomness: random.Random, family: str) -> None:
        self.random = randomness
        self.lines = [f"%c{number} = arith.constant {number} : index" for number in range(5)]
        self.parameters = ["%key: i32"]
        self.count = 0
        self.slips = 0
        result, kind = getattr(self, family)()
        self.text = "\n".join([f"func.func @f({', '.join(self.parameters)}) -> {kind} {{", "RARE", *self.lines,
                               f"return {result} : {kind}", "}", ""])

    def before(self) -> str:
        return self.spell(0, None, "")

    def after(self) -> str:
        return self.spell(1, None, "")

    def with_slip(self, number: int, is_hidden: bool = True) -> str:
        """A hidden slip needs one value of %key."""
        return self.spell(1, number, RARE if is_hidden else "%rare = arith.constant true")

    def spell(self, side: int, slip: int | None, rare: str) -> str:
        text = re.sub(r"SLIP(\d+)\((.*?) else (.*?)\)", lambda found: found[2 if int(found[1]) == slip else 3],
                      self.text)
        return version(text, side).replace("RARE", rare)

    def fresh(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def parameter(self, kind: str) -> str:
        name = self.fresh()
        self.parameters.append(f"{name}: {kind}")
        return name

    def add(self, *ways: str, **values: str) -> str:
        """Each way defines %r. Its other names of one letter are new values, or else are given."""
        prefix = self.fresh()

        def rename(found: re.Match[str]) -> str:
            return values.get(found[1], f"{prefix}{found[1]}")

        texts = [re.sub(r"%([a-z])\b", rename, way).replace("; ", "\n") for way in ways]
        self.lines.append(texts[0] if len(texts) == 1 else f"[: {texts[0]} || {texts[1]} :]")
        return f"{prefix}r"

    def constant(self, number: int, kind: str) -> str:
        spelled = f"{number}.0" if re.search(r"f\d", kind) else str(number)
        return self.add(f"%r = arith.constant {f'dense<{spelled}>' if '<' in kind else spelled} : {kind}")

    def slip(self, value: str, kind: str = "index") -> str:
        """Gives the value, which one copy of the function changes by 1."""
        name, one = self.fresh(), self.constant(1, kind)
        op = self.random.choice(["add", "sub"]) + ("f" if re.search(r"f\d", kind) else "i")
        self.lines.append(f"SLIP{self.slips}({name}_off = arith.{op} {value}, {one} : {kind} "
                          f"{name} = arith.select %rare, {name}_off, {value} : {kind} else )")
        self.slips += 1
        return f"SLIP{self.slips - 1}({name} else {value})"

    def expression(self, leaves: list[str], kind: str, depth: int = 2) -> str:
        if depth == 0:
            return self.random.choice(leaves)
        a, b = (self.expression(leaves, kind, self.random.randrange(depth)) for _ in "ab")
        ways = self.random.choice(FLOAT_RULES if re.search(r"f\d", kind) else INTEGER_RULES)
        for number, name in enumerate(["%zero", "%one", "%two"]):
            if name in "".join(ways):
                constant = self.constant(number, kind)
                ways = ways[0].replace(name, constant), ways[1].replace(name, constant)
        truth = re.sub(r"[if]\d+", "i1", kind)
        return self.add(*(way.replace("$", kind).replace("&", truth) for way in ways), a=self.slip(a, kind), b=b)

    def scalars(self) -> tuple[str, str]:
        kind = self.random.choice(["i8", "i13", "i32", "i64", "i128", "f16", "f32", "f64"])
        leaves = [self.parameter(kind) for _ in range(3)]
        leaves += [self.expression(leaves, kind) for _ in range(2)]
        chosen = self.add(f"%r = scf.if %c -> {kind} {{ scf.yield %a : {kind} }} else {{ scf.yield %b : {kind} }}",
                          f"%r = arith.select %c, %a, %b : {kind}", a=leaves[-1], b=leaves[-2], c=self.parameter("i1"))
        return self.expression([chosen, chosen, leaves[0]], kind, 1), kind

    def vectors(self) -> tuple[str, str]:
        element = self.random.choice(["i8", "i32", "f32"])
        kind = f"vector<4x{element}>"
        value, other = self.parameter(kind), self.parameter(kind)
        for _ in range(2):
            lane = self.random.randrange(4)
            order = [4 + each if each == lane else each for each in range(4)]
            ways = self.random.choice([
                (f"%r = vector.shuffle %a, %b {order} : $, $",
                 f"%t = vector.extract %b[{lane}] : # from $; %r = vector.insert %t, %a[{lane}] : # into $"),
                (f"%t = vector.extract %a[{lane}] : # from $; %r = vector.broadcast %t : # to $",
                 f"%r = vector.shuffle %a, %b {[lane] * 4} : $, $"),
                ("%t = vector.shape_cast %a : $ to vector<2x2x#>; "
                 "%u = vector.transpose %t, [1, 0] : vector<2x2x#> to vector<2x2x#>; "
                 "%r = vector.shape_cast %u : vector<2x2x#> to $", "%r = vector.shuffle %a, %b [0, 2, 1, 3] : $, $")])
            moved = self.add(*(way.replace("$", kind).replace("#", element) for way in ways), a=value, b=other)
            value = self.expression([moved, moved, other], kind, 1)
        return value, kind

    def sizes(self, value: str, kind: str = MATRIX) -> list[str]:
        return [self.add(f"%r = {kind[:6]}.dim {value}, %c{dim} : {kind}") for dim in (0, 1)]

    def small(self) -> str:
        return self.random.choice(["%c0", "%c1", "%c2"]) if self.random.random() < 0.6 else self.parameter("index")

    def on_tensor(self, *ways: str, **values: str) -> str:
        return self.add(*(way.replace("$", MATRIX) for way in ways), **values)

    def slice(self, value: str) -> str:
        (rows, columns), top, left = self.sizes(value), self.small(), self.small()
        height, width = (self.add(f"%r = arith.subi {size}, {first} : index")
                         for size, first in ((rows, top), (columns, left)))
        return self.on_tensor(f"%r = tensor.extract_slice %a[{top}, {left}] [%h, %w] [1, 1] : $ to $",
                              f"%t = tensor.extract_slice %a[{self.slip(top)}, 0] [%h, {columns}] [1, 1] : $ to $; "
                              f"%r = tensor.extract_slice %t[0, {left}] [%h, {self.slip(width)}] [1, 1] : $ to $",
                              a=value, h=height, w=width)

    def pad(self, value: str) -> str:
        (rows, columns), filler = self.sizes(value), self.parameter("i32")
        low, high = self.random.randint(0, 2), self.random.randint(1, 2)
        return self.on_tensor(
            f"%r = tensor.pad %a low[{low}, 0] high[1, {high}] {{ ^bb0(%i: index, %j: index): "
            f"tensor.yield {filler} : i32 }} : $ to $",
            f"%h = arith.addi {rows}, %c{low + 1} : index; %w = arith.addi {columns}, %c{high} : index; "
            f"%e = tensor.empty(%h, %w) : $; %t = linalg.fill ins({self.slip(filler, 'i32')} : i32) outs(%e : $) -> $; "
            f"%r = tensor.insert_slice %a into %t[{self.slip(f'%c{low}')}, 0] [{rows}, {columns}] [1, 1] : $ into $",
            a=value)

    def transpose(self, value: str) -> str:
        rows, columns = self.sizes(value)
        return self.on_tensor(
            "%e = tensor.empty(%w, %h) : $; %r = linalg.transpose ins(%a : $) outs(%e : $) permutation = [1, 0]",
            f"%r = tensor.generate %w, {self.slip(rows)} {{ ^bb0(%i: index, %j: index): "
            "%x = tensor.extract %a[%j, %i] : $; tensor.yield %x : i32 } : $", a=value, h=rows, w=columns)

    def concatenate(self, value: str) -> str:
        rows, columns = self.sizes(value)
        return self.on_tensor(
            "%r = tensor.concat dim(0) %a, %a : ($, $) -> $",
            "%n = arith.addi %h, %h : index; %e = tensor.empty(%n, %w) : $; "
            "%t = tensor.insert_slice %a into %e[0, 0] [%h, %w] [1, 1] : $ into $; "
            f"%r = tensor.insert_slice %a into %t[{self.slip(rows)}, 0] [%h, %w] [1, 1] : $ into $",
            a=value, h=rows, w=columns)

    def reshape(self, value: str) -> str:
        """Splits each row into pairs, and takes one element of each pair."""
        rows, columns = self.sizes(value)
        half, first = self.add(f"%r = arith.divui {columns}, %c2 : index"), f"%c{self.random.randrange(2)}"
        return self.on_tensor(
            "%n = arith.muli %w, %c2 : index; %t = tensor.extract_slice %a[0, 0] [%h, %n] [1, 1] : $ to $; "
            "%u = tensor.expand_shape %t [[0], [1, 2]] output_shape [%h, %w, 2] : $ into tensor<?x?x2xi32>; "
            f"%s = tensor.extract_slice %u[0, 0, {first}] [%h, %w, 1] [1, 1, 1] "
            ": tensor<?x?x2xi32> to tensor<?x?x1xi32>; "
            "%r = tensor.collapse_shape %s [[0], [1, 2]] : tensor<?x?x1xi32> into $",
            f"%r = tensor.extract_slice %a[0, {self.slip(first)}] [%h, %w] [1, 2] : $ to $", a=value, h=rows, w=half)

    def elementwise(self, value: str) -> str:
        element, result, scale = self.fresh(), self.fresh(), self.parameter("i32")
        self.lines.append(f"{result} = linalg.map ins({value} : {MATRIX}) outs({value} : {MATRIX}) "
                          f"({element}: i32, {element}_old: i32) {{")
        self.lines.append(f"linalg.yield {self.expression([element, element, scale], 'i32', 1)} : i32 }}")
        return result

    def tensors(self) -> tuple[str, str]:
        steps: list[Callable[[str], str]] = [self.slice, self.pad, self.transpose, self.concatenate, self.reshape,
                                             self.elementwise]
        value = self.parameter(MATRIX)
        for step in self.random.choices(steps, k=self.random.randint(1, 3)):
            value = step(value)
        return value, MATRIX

    def buffers(self) -> tuple[str, str]:
        whole, leaves = self.parameter(BUFFER), [self.parameter("i32")]
        places = [self.parameter("index"), "%c0", "%c1"]
        view = self.add(f"%r = memref.subview {whole}[1, 2] [%h, %h] [1, 1] : {BUFFER} to {VIEW}", h="%c3")
        for _ in range(self.random.randint(2, 4)):
            row, column = self.random.choices(places, k=2)
            folded = f"%i = arith.addi {self.slip(row)}, %c1 : index; %j = arith.addi {column}, %c2 : index; "
            if self.random.random() < 0.5:
                leaves.append(self.add(f"%r = memref.load {view}[{row}, {column}] : {VIEW}",
                                       f"{folded}%r = memref.load {whole}[%i, %j] : {BUFFER}"))
            else:
                self.add(f"memref.store %x, {view}[{row}, {column}] : {VIEW}",
                         f"{folded}memref.store %x, {whole}[%i, %j] : {BUFFER}", x=self.expression(leaves, "i32", 1))
        return self.expression(leaves[-2:], "i32", 1), "i32"

    def loops(self) -> tuple[str, str]:
        """The loop is short enough to unroll, or else needs induction."""
        kind = self.random.choice(["i8", "i32", "f32"])
        row = f"memref<?x{kind}>"
        source, target, first = self.parameter(row), self.parameter(row), self.parameter(kind)
        end = self.random.choice(["%c3", self.add(f"%r = memref.dim {source}, %c0 : {row}")])
        index, carried, result = self.fresh(), self.fresh(), self.fresh()
        header = (f"{result} = scf.for {index} = {self.slip('%c0')} to {self.slip(end)} step %c1 "
                  f"iter_args({carried} = {self.slip(first, kind)}) -> {kind} {{")
        self.lines.append(header)
        element = self.add(f"%r = memref.load {source}[{self.slip(index)}] : {row}")
        value = self.expression([element, carried], kind, 1)
        if self.random.random() < 0.5:
            self.lines.append(f"memref.store {value}, {target}[{self.slip(index)}] : {row}")
        self.lines.append(f"scf.yield {self.expression([value, element], kind, 1)} : {kind} }}")
        return result, kind
