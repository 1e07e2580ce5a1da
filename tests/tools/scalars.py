"""Programs that apply each scalar op to every choice of its operands from a table of hard cases."""

from collections.abc import Iterator

TOTAL = "addi subi muli andi ori xori maxsi maxui minsi minui".split()
DIVISIONS = "divsi divui ceildivsi ceildivui floordivsi remsi remui".split()
SHIFTS = "shli shrsi shrui".split()
EXACT_FLOAT = "addf subf mulf divf remf maximumf minimumf".split()
LIBRARY = """acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 rsqrt sin sinh
tan tanh""".split()
INDEX_NAMES = {"addi": "add", "subi": "sub", "muli": "mul", "andi": "and", "ori": "or", "xori": "xor", "shli": "shl"}
WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
INFINITY = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F8 << 20, "f64": 0x7FF << 52}


class Program:
    def __init__(self) -> None:
        self.tables: dict[tuple[str, tuple[str, ...]], str] = {}
        self.lines: list[str] = []

    def add(self, statement: str, operands: list[tuple[str, list[str]]], results: list[str],
            exact: bool = True) -> None:
        """The operands are %a, %b and %c. Where the result is `exact`, its bits are printed."""
        self.lines.append(f'vector.print str "@{statement}\\n"')
        for name, (kind, values) in zip("abc", operands):
            table = self.tables.setdefault((kind, tuple(values)), f"@table{len(self.tables)}")
            buffer = f"memref<{len(values)}x{kind}>"
            self.lines += [f"affine.for %i{name} = 0 to {len(values)} {{",
                           f"%m{name} = memref.get_global {table} : {buffer}",
                           f"%{name} = affine.load %m{name}[%i{name}] : {buffer}"]
        self.lines.append(f"%r:{len(results)} = {statement}")
        for number, kind in enumerate(results):
            self.lines.append(f"func.call @show_{kind}(%r#{number}) : ({kind}) -> ()" if exact
                              else f"vector.print %r#{number} : {kind}")
        self.lines += ["}"] * len(operands)

    def text(self) -> str:
        tops = [f"memref.global constant {name} : memref<{len(values)}x{kind}> = dense<[{', '.join(values)}]>"
                for (kind, values), name in self.tables.items()]
        return "\n".join([*tops, *printers(), "func.func @main() {", *self.lines, "return", "}", ""])


def printers() -> Iterator[str]:
    bodies = {kind: f"vector.print %x : {kind}" for kind in ("i1", "i8", "i16", "i32", "i64", "index")}
    bodies["i37"] = "%wide = arith.extsi %x : i37 to i64\nvector.print %wide : i64"
    bodies["i128"] = """%n = arith.constant 64 : i128\n%top = arith.shrui %x, %n : i128
        %high = arith.trunci %top : i128 to i64\n%low = arith.trunci %x : i128 to i64
        vector.print %high : i64\nvector.print %low : i64"""
    for kind, width in WIDTHS.items():
        # The bits of a NaN are not specified.
        bodies[kind] = f"""%bits = arith.bitcast %x : {kind} to i{width}\n%nan = arith.cmpf uno, %x, %x : {kind}
            %mark = arith.constant -1 : i{width}\n%r = arith.select %nan, %mark, %bits : i{width}
            vector.print %r : i{width}"""
    for kind, body in bodies.items():
        yield f"func.func @show_{kind}(%x: {kind}) {{\n{body}\nreturn\n}}"


def integers() -> str:
    program = Program()
    for kind, width in ("i8", 8), ("i37", 37), ("i128", 128), ("index", 64):
        top = 2 ** (width - 1) - 1
        values = (kind, [str(number) for number in (0, 1, -1, 7, -7, 100, top // 3, top, -top)])
        # MLIR's lowering of the rounding divisions overflows where it divides by -1.
        divisors = (kind, [number for number in values[1] if number not in ("0", "-1")])
        seconds = {**dict.fromkeys(TOTAL, values), **dict.fromkeys(DIVISIONS, divisors),
                   **dict.fromkeys(SHIFTS, (kind, ["0", "1", "5", str(width - 1)]))}
        if width > 64:
            # MLIR's lowering adds 2^64 - 1 where it means -1.
            del seconds["floordivsi"]
        for name, second in seconds.items():
            program.add(f"index.{INDEX_NAMES.get(name, name[:-1])} %a, %b" if kind == "index"
                        else f"arith.{name} %a, %b : {kind}", [values, second], [kind])
        for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split():
            program.add(f"index.cmp {predicate}(%a, %b)" if kind == "index"
                        else f"arith.cmpi {predicate}, %a, %b : {kind}", [values, values], ["i1"])
        if kind == "index":
            continue
        program.add(f"arith.addui_extended %a, %b : {kind}, i1", [values, values], [kind, "i1"])
        for name in "mulsi_extended", "mului_extended":
            program.add(f"arith.{name} %a, %b : {kind}", [values, values], [kind, kind])
        for name in "absi", "ctlz", "cttz", "ctpop":
            program.add(f"math.{name} %a : {kind}", [values], [kind])
        program.add(f"math.ipowi %a, %b : {kind}", [(kind, values[1][1:]), (kind, ["0", "1", "6", "-3"])], [kind])
        casts = [("index_cast", "index"), ("index_castui", "index"), ("sitofp", "f32"), ("uitofp", "f64")]
        casts += [("trunci", "i32")] if width > 32 else [("extsi", "i32"), ("extui", "i32")]
        for name, result in casts:
            program.add(f"arith.{name} %a : {kind} to {result}", [values], [result])
    return program.text()


def floats() -> str:
    program = Program()
    for kind, width in WIDTHS.items():
        finite = ["1.0", "-2.5", "0.1", "0.5", "3.5", "100.25"]
        values = (kind,
                  [*finite, "0.0", "-0.0", "0x1", hex(INFINITY[kind]), hex(INFINITY[kind] | 1 << width - 2 >> 1 | 1)])
        for name in EXACT_FLOAT:
            program.add(f"arith.{name} %a, %b : {kind}", [values, values], [kind])
        for name in "arith.maxnumf", "arith.minnumf", "math.copysign":
            program.add(f"{name} %a, %b : {kind}", [values, (kind, finite)], [kind])
        for name in "arith.negf math.absf math.ceil math.floor math.round math.roundeven math.trunc math.sqrt".split():
            program.add(f"{name} %a : {kind}", [values], [kind])
        for name in "isfinite", "isnan":
            program.add(f"math.{name} %a : {kind}", [values], ["i1"])
        program.add(f"arith.fptosi %a : {kind} to i8", [(kind, finite)], ["i8"])
        program.add(f"arith.fptoui %a : {kind} to i32", [(kind, finite[2:])], ["i32"])
        other = {"f32": "bf16", "f64": "f16"}.get(kind, "f64")
        program.add(f"arith.{'truncf' if width > 16 else 'extf'} %a : {kind} to {other}", [values], [other])
        if width == 16:
            continue
        for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split():
            program.add(f"arith.cmpf {predicate}, %a, %b : {kind}", [values, values], ["i1"])
        program.add(f"math.fma %a, %b, %c : {kind}", [(kind, finite)] * 3, [kind])
        for name in LIBRARY:
            program.add(f"math.{name} %a : {kind}", [(kind, finite)], [kind], exact=False)
        program.add(f"math.sincos %a : {kind}", [(kind, finite)], [kind, kind], exact=False)
        for name in "atan2", "powf":
            program.add(f"math.{name} %a, %b : {kind}", [(kind, finite), (kind, finite[:5])], [kind], exact=False)
        program.add(f"math.fpowi %a, %b : {kind}, i32", [(kind, finite), ("i32", ["0", "3", "-2"])], [kind],
                    exact=False)
    return program.text()


def intrinsics() -> str:
    """The integer intrinsics of LLVM that no op of arith or math is lowered to, at the edges of two types."""
    lines = []
    for width in (16, 64):
        kind, top = f"i{width}", 1 << width - 1
        names = [f"%n{width}_{index}" for index in range(7)]
        lines += [f"{name} = llvm.mlir.constant({value} : {kind}) : {kind}"
                  for name, value in zip(names, (0, 1, 5, -1, top - 1, -top, 12345))]
        pairs = [f"{a}, {b}" for a in names for b in names]
        shifts = [f"{a}, {b}" for a in names for b in names[:3]]
        uses = [(f"{sign}{op}.sat", pairs, kind) for sign in "su" for op in ("add", "sub")]
        uses += [(f"{sign}shl.sat", shifts, kind) for sign in "su"] + [(f"{sign}cmp", pairs, "i8") for sign in "su"]
        uses += [(f"fsh{side}", [f"{names[-1]}, {pair}" for pair in pairs], kind) for side in "lr"]
        uses += [("bswap", names, kind), ("bitreverse", names, kind)]
        uses += [(f"{sign}{op}.with.overflow", pairs, f"!llvm.struct<({kind}, i1)>")
                 for sign in "su" for op in ("add", "sub", "mul")]
        for op, cases, result in uses:
            lines.append(f'vector.print str "@{op} on {kind}\\n"')
            for operands in cases:
                name = f"%r{len(lines)}"
                types = ", ".join([kind] * len(operands.split()))
                lines.append(f'{name} = "llvm.intr.{op}"({operands}) : ({types}) -> {result}')
                if "struct" not in result:
                    lines.append(f"vector.print {name} : {result}")
                    continue
                for field, part in enumerate((kind, "i1")):
                    lines += [f"{name}_{field} = llvm.extractvalue {name}[{field}] : {result}",
                              f"vector.print {name}_{field} : {part}"]
    return "func.func @main() {\n" + "\n".join(lines) + "\nreturn\n}\n"
