"""Seeded chains of slices, casts and reshapes, whose results are also computed here."""

import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass

Place = tuple[int, ...]
# No element has this value.
END = 2 ** 31 - 1


def places(shape: list[int]) -> list[Place]:
    return list(itertools.product(*map(range, shape)))


@dataclass
class Value:
    name: str
    shape: list[int]
    is_static: list[bool]
    elements: list[int]

    def extents(self) -> str:
        return "".join(f"{extent if static else '?'}x" for extent, static in zip(self.shape, self.is_static))


@dataclass
class Box:
    offsets: list[int]
    sizes: list[int]
    strides: list[int]

    def positions(self, shape: list[int]) -> list[int]:
        """In the row-major order of the base."""
        weights = [math.prod(shape[dim + 1:]) for dim in range(len(shape))]
        return [sum((o + i * s) * w for o, i, s, w in zip(self.offsets, place, self.strides, weights))
                for place in places(self.sizes)]


class Chain:
    """A function of tensors, memrefs or vectors. Its arguments hide from MLIR what a caller passes."""

    def __init__(self, randomness: random.Random) -> None:
        self.random = randomness
        kind = randomness.choice(["tensor", "tensor", "memref", "vector"])
        self.is_memref, self.is_vector = kind == "memref", kind == "vector"
        self.has_layout_map = randomness.random() < 0.3
        self.lines: list[str] = []
        self.arguments: list[tuple[str, str, Value | int]] = []
        self.boxes: list[tuple[list[int], Box, str, list[bool]]] = []
        self.values = [self.add_input(self.pick_shape())]
        steps: list[Callable[[Value], Value]] = [self.add_extract, self.add_extract]
        if not self.is_vector:
            steps += [self.add_cast]
        if not self.is_memref:
            steps += [self.add_insert, self.add_insert, self.add_collapse, self.add_expand]
            steps += [self.add_insert if self.is_vector else self.add_copy]
        for _ in range(randomness.randint(1, 5)):
            self.values.append(randomness.choice(steps)(self.values[-1]))

    def pick_shape(self) -> list[int]:
        """Some have more elements than a proof would try one by one."""
        size = self.random.random()
        if size < 0.04 and not self.is_vector:
            return [self.random.randint(65, 70), self.random.randint(65, 70)]
        if size < 0.2:
            return [self.random.randint(12, 18), self.random.randint(12, 18)]
        return [self.random.choice([1, 2, 3, 4, 4]) for _ in range(self.random.randint(1, 3 if self.is_vector else 4))]

    def type_of(self, value: Value) -> str:
        if not self.is_memref:
            return f"{'vector' if self.is_vector else 'tensor'}<{value.extents()}i32>"
        if self.has_layout_map and value.shape:
            dims = range(len(value.shape))
            head = f"({', '.join(f'd{d}' for d in dims)})[o{''.join(f', s{d}' for d in dims)}]"
            return f"memref<{value.extents()}i32, affine_map<{head} -> (o{''.join(f' + d{d} * s{d}' for d in dims)})>>"
        return f"memref<{value.extents()}i32, strided<[{', '.join('?' * len(value.shape))}], offset: ?>>"

    def define(self, operation: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {operation}")
        return self.lines[-1].split()[0]

    def flips(self, count: int, chance: float) -> list[bool]:
        return [self.random.random() < chance for _ in range(count)]

    def add_input(self, shape: list[int]) -> Value:
        first = 10000 * len(self.arguments)
        elements = [number * (-1) ** number for number in range(first, first + math.prod(shape))]
        value = Value(f"%a{len(self.arguments)}", shape, self.flips(len(shape), 1 if self.is_vector else 0.8), elements)
        self.arguments.append((value.name, self.type_of(value), value))
        return value

    def spell(self, number: int) -> str:
        """A literal, a constant or an argument."""
        kind = self.random.random()
        if kind < 0.65 or self.is_vector:
            return str(number)
        if kind < 0.82:
            return self.define(f"arith.constant {number} : index")
        self.arguments.append((f"%a{len(self.arguments)}", "index", number))
        return self.arguments[-1][0]

    def pick_box(self, base: Value) -> tuple[Box, str, list[bool]]:
        """Often the same as an earlier one, or the whole base, since that is what folds look for."""
        earlier = [entry[1:] for entry in self.boxes if entry[0] == base.shape]
        if earlier and self.random.random() < 0.5:
            return self.random.choice(earlier)
        box, is_whole = Box([], [], []), self.random.random() < 0.15
        for extent in base.shape:
            size = extent if is_whole else self.random.choice([1, extent, self.random.randint(1, extent)])
            strides = (1,) if self.is_vector else (1, 1, 1, 1, 1, 2, -1, -1, -2)
            stride = self.random.choice([s for s in strides if (size - 1) * abs(s) < extent])
            low = self.random.randint(0, extent - 1 - (size - 1) * abs(stride))
            box.offsets.append(low if stride > 0 else low - (size - 1) * stride)
            box.sizes.append(size)
            box.strides.append(stride)
        lists = [[self.spell(number) for number in numbers] for numbers in (box.offsets, box.sizes, box.strides)]
        self.boxes.append((base.shape, box, " ".join(f"[{', '.join(each)}]" for each in lists),
                           [size[0] != "%" for size in lists[1]]))
        return self.boxes[-1][1:]

    def pick_part(self, box: Box, lists: str, is_static: list[bool]) -> tuple[list[int], list[bool]]:
        if self.is_vector:
            return box.sizes, is_static
        drops = self.flips(len(box.sizes), 0.5)
        # MLIR mostly cannot lower a slice with steps that drops some unit dimensions and keeps others.
        if not lists.endswith(str([1] * len(box.sizes))) and self.random.random() < 0.95:
            drops = drops[:1] * len(drops)
        kept = [d for d, size in enumerate(box.sizes) if size != 1 or not is_static[d] or not drops[d]]
        return [box.sizes[d] for d in kept], [is_static[d] for d in kept]

    def add_extract(self, base: Value) -> Value:
        box, lists, is_static = self.pick_box(base)
        elements = [base.elements[at] for at in box.positions(base.shape)]
        part = Value("", *self.pick_part(box, lists, is_static), elements)
        op = "memref.subview" if self.is_memref else "tensor.extract_slice"
        if self.is_vector:
            op = "vector.extract_strided_slice"
            lists = f" {{offsets = {box.offsets}, sizes = {box.sizes}, strides = {box.strides}}}"
        part.name = self.define(f"{op} {base.name}{lists} : {self.type_of(base)} to {self.type_of(part)}")
        return part

    def add_insert(self, base: Value) -> Value:
        if len(self.values) > 1 and self.random.random() < 0.3:
            base = self.values[-2]
        box, lists, is_static = self.pick_box(base)
        shape, is_static = self.pick_part(box, lists, is_static)
        fitting = [value for value in self.values if value.shape == shape]
        part = fitting[-1] if fitting and self.random.random() < 0.7 else self.add_input(shape)
        if part.is_static != is_static:
            part = self.add_cast(part, is_static)
        elements = list(base.elements)
        for at, element in zip(box.positions(base.shape), part.elements):
            elements[at] = element
        types = f"{self.type_of(part)} into {self.type_of(base)}"
        if self.is_vector:
            name = self.define(f"vector.insert_strided_slice {part.name}, {base.name}"
                               f" {{offsets = {box.offsets}, strides = {box.strides}}} : {types}")
        else:
            name = self.define(f"tensor.insert_slice {part.name} into {base.name}{lists} : {types}")
        return Value(name, base.shape, base.is_static, elements)

    def add_cast(self, source: Value, is_static: list[bool] | None = None) -> Value:
        result = Value("", source.shape, self.flips(len(source.shape), 0.5) if is_static is None else is_static,
                       source.elements)
        op = "memref.cast" if self.is_memref else "tensor.cast"
        result.name = self.define(f"{op} {source.name} : {self.type_of(source)} to {self.type_of(result)}")
        return result

    def add_reshape(self, source: Value, result: Value, operation: str) -> Value:
        keyword = "to" if self.is_vector else "into"
        operation = f"vector.shape_cast {source.name}" if self.is_vector else operation
        result.name = self.define(f"{operation} : {self.type_of(source)} {keyword} {self.type_of(result)}")
        return result

    def add_collapse(self, source: Value) -> Value:
        if len(source.shape) < 2:
            return self.add_expand(source)
        at = self.random.randrange(len(source.shape) - 1)
        groups = [[d] if d < at else [d, d + 1] if d == at else [d + 1] for d in range(len(source.shape) - 1)]
        result = Value("", [math.prod(source.shape[d] for d in group) for group in groups],
                       [all(source.is_static[d] for d in group) for group in groups], source.elements)
        return self.add_reshape(source, result, f"tensor.collapse_shape {source.name} {groups}")

    def add_expand(self, source: Value) -> Value:
        if not source.shape:
            return self.add_cast(source)
        at = self.random.randrange(len(source.shape))
        extent = source.shape[at]
        inner = self.random.choice([n for n in range(1, extent + 1) if extent % n == 0])
        groups = [[d] if d < at else [d, d + 1] if d == at else [d + 1] for d in range(len(source.shape))]
        result = Value("", [*source.shape[:at], extent // inner, inner, *source.shape[at + 1:]],
                       [*source.is_static[:at + 1], True, *source.is_static[at + 1:]], source.elements)
        sizes = [str(n) if static else self.define(f"arith.constant {n} : index")
                 for n, static in zip(result.shape, result.is_static)]
        return self.add_reshape(source, result,
                                f"tensor.expand_shape {source.name} {groups} output_shape [{', '.join(sizes)}]")

    def add_copy(self, source: Value) -> Value:
        """A linalg.generic that copies, and sometimes transposes."""
        order = list(range(len(source.shape)))
        if self.random.random() < 0.3:
            self.random.shuffle(order)
        init = self.add_input([source.shape[d] for d in order])
        by_place = dict(zip(places(source.shape), source.elements))
        elements = [by_place[tuple(place[order.index(d)] for d in range(len(order)))] for place in places(init.shape)]
        dims = ", ".join(f"d{d}" for d in range(len(order)))
        maps = f"affine_map<({dims}) -> ({dims})>, affine_map<({dims}) -> ({', '.join(f'd{d}' for d in order)})>"
        iterators = ", ".join(['"parallel"'] * len(order))
        name = self.define(f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
      ins({source.name} : {self.type_of(source)}) outs({init.name} : {self.type_of(init)}) {{
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  }} -> {self.type_of(init)}""")
        return Value(name, init.shape, init.is_static, elements)

    def function(self, name: str) -> str:
        result = self.values[-1]
        parameters = ", ".join(f"{argument}: {kind}" for argument, kind, _ in self.arguments)
        body = "\n  ".join([*self.lines, f"return {result.name} : {self.type_of(result)}"])
        return f"func.func @{name}({parameters}) -> {self.type_of(result)} {{\n  {body}\n}}\n"

    def caller(self, name: str) -> str:
        """@run_NAME prints each element of the result, and then END."""
        lines = []
        for argument, kind, value in self.arguments:
            if isinstance(value, int):
                lines.append(f"{argument} = arith.constant {value} : index")
                continue
            static = f"<{''.join(f'{n}x' for n in value.shape)}i32>"
            data = "".join(n.to_bytes(4, "little", signed=True).hex() for n in value.elements)
            if self.is_vector:
                lines.append(f'{argument} = arith.constant dense<"0x{data}"> : {kind}')
                continue
            lines.append(f'{argument}_data = arith.constant dense<"0x{data}"> : tensor{static}')
            if self.is_memref:
                lines.append(f"{argument}_buffer = bufferization.to_buffer {argument}_data read_only"
                             f" : tensor{static} to memref{static}")
                lines.append(f"{argument} = memref.cast {argument}_buffer : memref{static} to {kind}")
            else:
                lines.append(f"{argument}_copy = bufferization.alloc_tensor() copy({argument}_data) : tensor{static}")
                lines.append(f"{argument} = tensor.cast {argument}_copy : tensor{static} to {kind}")
        result, kind = self.values[-1], self.type_of(self.values[-1])
        names, kinds, _ = zip(*self.arguments)
        lines.append(f"%r = call @{name}({', '.join(names)}) : ({', '.join(kinds)}) -> {kind}")
        shape = [len(result.elements)] if self.is_vector else result.shape
        indices = ", ".join(f"%i{dim}" for dim in range(len(shape)))
        read = f"{'memref.load' if self.is_memref else 'tensor.extract'} %r[{indices}] : {kind}"
        if self.is_vector:
            lines.append(f"%flat = vector.shape_cast %r : {kind} to vector<{shape[0]}xi32>")
            read = f"vector.extract %flat[%i0] : i32 from vector<{shape[0]}xi32>"
        lines += [f"affine.for %i{dim} = 0 to {extent} {{" for dim, extent in enumerate(shape)]
        lines += [f"%x = {read}", "vector.print %x : i32", *["}"] * len(shape),
                  f"%end = arith.constant {END} : i32", "vector.print %end : i32", "return"]
        return f"func.func @run_{name}() {{\n  " + "\n  ".join(lines) + "\n}\n"
