# RUN: %python %s
"""The solver's meaning of each scalar op is that of a run, on all values of a narrow type.

One version applies the op to its arguments. The other is a table: it looks for the arguments in a loop nest, and
applies the op to the loop's indices. A proof unrolls that nest and folds each entry as a run would.
"""

import unittest

from proving import RARE, ProvingTest
from scalars import DIVISIONS, INDEX_NAMES, SHIFTS, TOTAL

PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
WRAPS = ["overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"]


def direct(code, result, width):
    """The code makes %r of %a and %b."""
    return f"func.func @f(%a: i{width}, %b: i{width}) -> {result} {{\n{code}\nreturn %r : {result}\n}}"


def table(code, result, width):
    return f"""func.func @f(%x: i{width}, %y: i{width}) -> {result} {{
      %none = ub.poison : {result}
      %found = affine.for %i = 0 to {2 ** width} iter_args(%outer = %none) -> {result} {{
        %row = affine.for %j = 0 to {2 ** width if "%b" in code else 1} iter_args(%inner = %outer) -> {result} {{
          %a = arith.index_cast %i : index to i{width}
          %b = arith.index_cast %j : index to i{width}
          %isA = arith.cmpi eq, %x, %a : i{width}
          %isB = arith.cmpi eq, {"%y" if "%b" in code else "%b"}, %b : i{width}
          %isIt = arith.andi %isA, %isB : i1
          %next = scf.if %isIt -> {result} {{
            {code}
            scf.yield %r : {result}
          }} else {{
            scf.yield %inner : {result}
          }}
          affine.yield %next : {result}
        }}
        affine.yield %row : {result}
      }}
      return %found : {result}
    }}"""


def plain_ops():
    """Gives the code and the type of its result. A `$` stands for the type of the operands."""
    for name in TOTAL + DIVISIONS + SHIFTS:
        yield f"%r = arith.{name} %a, %b : $", "$"
    for predicate in PREDICATES:
        yield f"%r = arith.cmpi {predicate}, %a, %b : $", "i1"
    for name in "absi", "ctlz", "cttz", "ctpop":
        yield f"%r = math.{name} %a : $", "$"
    for name in "mulsi_extended", "mului_extended":
        yield f"%low, %r = arith.{name} %a, %b : $", "$"
    yield "%sum, %r = arith.addui_extended %a, %b : $, i1", "i1"


def flagged_ops():
    for name in "addi", "subi", "muli", "shli":
        for flag in WRAPS:
            yield f"%r = arith.{name} %a, %b {flag} : $", "$"
    for name in "divsi", "divui", "shrsi", "shrui":
        yield f"%r = arith.{name} %a, %b exact : $", "$"
    yield "%r = llvm.or disjoint %a, %b : $", "$"
    yield "%r = llvm.zext nneg %a : $ to i8", "i8"
    yield '%r = "llvm.intr.abs"(%a) <{is_int_min_poison = true}> : ($) -> $', "$"
    for name in "ctlz", "cttz":
        yield f'%r = "llvm.intr.{name}"(%a) <{{is_zero_poison = true}}> : ($) -> $', "$"


def casts():
    for name in "extsi", "extui":
        for target in "i5", "i64", "i128":
            yield f"%r = arith.{name} %a : $ to {target}", target
    for name in "index_cast", "index_castui":
        yield f"%r = arith.{name} %a : $ to index", "index"
    for target in "i1", "i2", "i3":
        for flag in "", *WRAPS:
            yield f"%r = arith.trunci %a {flag} : $ to {target}", target
    for name in "sitofp", "uitofp":
        for target in "f16", "f32", "f64":
            yield f"%r = arith.{name} %a : $ to {target}", target


def ops_with_constants(kind, constants):
    """The solver has rules of its own for a constant operand."""
    for name in "muli", "andi", "xori", *DIVISIONS, *SHIFTS:
        for constant in constants:
            if constant > 0 or name not in SHIFTS:
                yield (f"%k = arith.constant {constant} : {kind}\n%wide = arith.extsi %a : $ to {kind}\n"
                       f"%r = arith.{name} %wide, %k : {kind}"), kind


def index_ops(scale):
    """The operands are multiplied by `scale`, so a large one makes them wrap."""
    operands = f"%scale = index.constant {scale}\n" + "".join(
        f"%{name}0 = index.casts %{name} : $ to index\n%{name}1 = index.mul %{name}0, %scale\n" for name in "ab")
    for name in TOTAL + SHIFTS:
        yield f"{operands}%r = index.{INDEX_NAMES.get(name, name[:-1])} %a1, %b1", "index"
    # Any other division of 64 bits takes the solver too long.
    for name in DIVISIONS if scale == 1 else []:
        for divisor in 3, -2:
            yield f"{operands}%d = index.constant {divisor}\n%r = index.{name[:-1]} %a1, %d", "index"
    for predicate in PREDICATES:
        yield f"{operands}%r = index.cmp {predicate}(%a1, %b1)", "i1"


class Ops(ProvingTest):
    def check_ops(self, ops, width):
        pairs = {}
        for code, result in ops:
            case = code.replace("$", f"i{width}"), result.replace("$", f"i{width}"), width
            # Only both directions show that the faults and the poison are the same.
            pairs[f"{case[0]} is refined by its table"] = direct(*case), table(*case)
            pairs[f"{case[0]} refines its table"] = table(*case), direct(*case)
        self.prove(pairs, "--budget=2")

    def test_ops_on_one_bit(self):
        # The solver keeps these as truth values.
        self.check_ops([*plain_ops(), *flagged_ops()], 1)

    def test_ops_on_two_bits(self):
        # The solver keeps these as bits.
        self.check_ops([*plain_ops(), *flagged_ops()], 2)

    def test_ops_on_three_bits(self):
        # The solver first tries these as numbers.
        self.check_ops([*plain_ops(), *flagged_ops()], 3)

    def test_casts(self):
        self.check_ops(casts(), 4)

    def test_constant_operands(self):
        self.check_ops(ops_with_constants("i5", [3, 4, -1, -4]), 4)

    def test_constant_operands_of_more_than_64_bits(self):
        self.check_ops(ops_with_constants("i65", [3, -4]), 3)

    def test_small_indices(self):
        self.check_ops(index_ops(1), 2)

    def test_indices_that_wrap(self):
        self.check_ops(index_ops(2 ** 62 - 1), 2)

    def test_a_table_with_one_wrong_entry_is_not_proved(self):
        right = "%r = arith.addi %a, %b : i3"
        wrong = RARE + """%sum = arith.addi %a, %b : i3
                   %isLast = arith.cmpi eq, %j, %last : index
                   %slips = arith.andi %rare, %isLast : i1
                   %r = arith.select %slips, %a, %sum : i3"""
        keyed = [text.replace("i3) ->", "i3, %key: i32) ->", 1).replace("{", "{\n%last = index.constant 7", 1)
                 for text in (direct(right, "i3", 3), table(wrong, "i3", 3))]
        found = self.never_prove({"forward": (keyed[0], keyed[1]), "backward": (keyed[1], keyed[0])})
        self.assertEqual([entry["outcome"] for entry in found.values()], ["differs"] * 2)


unittest.main()
