"""Gives functions a @main that calls each on seeded data, and prints what it returns and writes."""

import random
import re
import subprocess

TYPE = r"(?:\w+<[^>]*>|\w+)"
DYNAMIC_EXTENT = 5
PRINTERS = {"f32": "F32", "i32": "I32", "i64": "I64", "index": "Ind"}


def parts_of(kind: str) -> tuple[str, list[str], str]:
    """The container, the extents and the element of a type."""
    shaped = re.fullmatch(r"(\w+)<((?:[\d?]+x)*)(\w+)>", kind)
    return (shaped[1], shaped[2].split("x")[:-1], shaped[3]) if shaped else ("", [], kind)


def literal(extents: list[int], element: str, randomness: random.Random) -> str:
    if extents:
        return "[" + ", ".join(literal(extents[1:], element, randomness) for _ in range(extents[0])) + "]"
    return str(randomness.randint(1, 3) if element == "index" else randomness.randint(-9, 9)) + ".0" * ("f" in element)


def with_main(text: str, randomness: random.Random) -> str:
    """Each `index` is from 1 to 3, and each dynamic extent is the same."""
    tops: list[str] = []
    lines: list[str] = []

    def define(operation: str) -> str:
        lines.append(f"%v{len(lines)} = {operation}")
        return lines[-1].split()[0]

    def make(kind: str) -> str:
        container, extents, element = parts_of(kind)
        data = literal([DYNAMIC_EXTENT if extent == "?" else int(extent) for extent in extents], element, randomness)
        static = kind.replace("?", str(DYNAMIC_EXTENT))
        if container == "memref":
            tops.append(f"memref.global @data{len(tops)} : {static} = dense<{data}>")
            name = define(f"memref.get_global @data{len(tops) - 1} : {static}")
        else:
            name = define(f"arith.constant dense<{data}> : {static}" if container
                          else f"arith.constant {data} : {kind}")
        return name if static == kind else define(f"{container}.cast {name} : {static} to {kind}")

    def show(name: str, kind: str) -> None:
        container, _, element = parts_of(kind)
        if container in ("", "vector"):
            lines.append(f"vector.print {name} : {kind}")
            return
        buffer, unranked = kind.replace("tensor", "memref"), f"memref<*x{element}>"
        if container == "tensor":
            name = define(f"bufferization.to_buffer {name} read_only : {kind} to {buffer}")
        name = define(f"memref.cast {name} : {buffer} to {unranked}")
        lines.append(f"call @printMemref{PRINTERS[element]}({name}) : ({unranked}) -> ()")

    printed = subprocess.check_output(["mlir-opt"], input=text, text=True)
    for name, parameters, results in re.findall(r"(?m)^  func.func @(\w+)\((.*?)\)(.*)\{$", printed):
        kinds, returned = re.findall(rf": ({TYPE})", parameters), re.findall(TYPE, results)
        arguments = [make(kind) for kind in kinds]
        outputs = [f"%{name}{number}" for number in range(len(returned))]
        lines.append(f'vector.print str "@{name}\\n"')
        lines.append(f"{', '.join(outputs)}{' = ' * bool(outputs)}call @{name}({', '.join(arguments)})"
                     f" : ({', '.join(kinds)}) -> ({', '.join(returned)})")
        for value, kind in [*zip(outputs, returned), *(pair for pair in zip(arguments, kinds) if "memref" in pair[1])]:
            show(value, kind)
    tops += [f"func.func private @printMemref{suffix}(memref<*x{element}>)" for element, suffix in PRINTERS.items()]
    return "\n".join([text, *tops, "func.func @main() {", *lines, "return", "}", ""])
