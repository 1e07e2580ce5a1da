# RUN: %python %s
"""What `compare` proves. Each case has three versions, as `[: before || right || wrong :]`.

The cases run only for one value of an argument, since generated inputs would else find the wrong version before the
solver is asked.
"""

import unittest

from proving import RARE, ProvingTest, behind_key, version

BUDGET = "--budget=8"


def scalar(kind, body, result=None):
    """A `$` stands for the type of %a, %b and %c."""
    return behind_key("%a: $, %b: $, %c: $", result or kind, body).replace("$", kind)


def typed(kind, parameters, result, body):
    return behind_key(parameters, result, body).replace("$", kind)


class Scalars(ProvingTest):
    def test_integers(self):
        self.check_twins({
            **{f"an average in {kind}": scalar(kind, """
                %one = arith.constant 1 : $
                %both = arith.andi %a, %b : $
                %either = arith.xori %a, %b : $
                %half = arith.shrui %either, %one : $
                [: %r = arith.addi %both, %half : $
                || %all = arith.ori %a, %b : $  %rest = arith.subi %either, %half : $  %r = arith.subi %all, %rest : $
                || %sum = arith.addi %a, %b : $  %r = arith.shrui %sum, %one : $ :]""")
               for kind in ("i7", "i32", "index", "i128")},
            "a division by a power of 2": scalar("i32", """
                %four = arith.constant 4 : $
                %two = arith.constant 2 : $
                %r = [: arith.floordivsi %a, %four || arith.shrsi %a, %two || arith.divsi %a, %four :] : $"""),
            "a fault that is gone or new": scalar("i8", """
                %unused = [: arith.divui %a, %b || arith.addi %a, %b || arith.divui %a, %c :] : $
                %r = arith.addi %a, %b : $"""),
            "a fault that excuses an input": scalar("i8", """
                %zero = arith.constant 0 : $
                %unused = arith.divui %a, %b : $
                %r = [: arith.cmpi ne, %b, %zero : $ || arith.constant true || arith.cmpi sgt, %b, %zero : $ :]""",
                                                    "i1"),
        }, BUDGET)

    def test_poison(self):
        self.check_twins({
            "a flag that is dropped or changed": scalar("i32", """
                %r = arith.addi %a, %b [: overflow<nsw> || || overflow<nuw> :] : $"""),
            "a flag that allows a fold": scalar("i32", """
                %sum = arith.addi %a, %b overflow<nsw> : $
                %zero = arith.constant 0 : $
                %r = arith.cmpi [: sgt, %sum, %a || sgt, %b, %zero || ugt, %b, %zero :] : $""", "i1"),
            "a flag that survives another order": scalar("i8", """
                [: %t = arith.addi %a, %b overflow<nsw> : $  %r = arith.addi %t, %c overflow<nsw> : $
                || %t = arith.addi %b, %c : $  %r = arith.addi %a, %t : $
                || %t = arith.addi %b, %c overflow<nsw> : $  %r = arith.addi %a, %t overflow<nsw> : $ :]"""),
            "a choice that hides poison": scalar("i8", """
                %sum = arith.addi %a, %b overflow<nsw> : $
                %p = arith.cmpi slt, %sum, %c : $
                %q = arith.cmpi slt, %a, %c : $
                %no = arith.constant false
                [: %r = arith.select %q, %p, %no : i1
                || %r = scf.if %q -> i1 { scf.yield %p : i1 } else { scf.yield %no : i1 }
                || %r = arith.andi %q, %p : i1 :]""", "i1"),
            "a branch on poison": scalar("i8", """
                %sum = arith.addi %a, %b [: overflow<nsw> || || overflow<nsw> :] : $
                %p = arith.cmpi slt, %sum, %c : $
                [: %r = arith.select %p, %a, %b : $
                || %r = scf.if %p -> $ { scf.yield %a : $ } else { scf.yield %b : $ } :]"""),
            "a shift that is too far": scalar("i8", """
                %mask = arith.constant [: 7 || 7 || 3 :] : $
                %near = arith.andi %b, %mask : $
                %r = arith.shli %a, [: %b || %near :] : $"""),
        }, BUDGET)

    def test_floats(self):
        self.check_twins({
            "the sign of a zero": scalar("f32", """
                %zero = arith.constant [: 0.0 || -0.0 || 0.0 :] : $
                %r = [: arith.subf || arith.addf :] %a, %zero : $"""),
            "a doubling": scalar("f16", """
                %two = arith.constant 2.0 : $
                %r = [: arith.mulf %a, %two || arith.addf %a, %a || arith.addf %a, %two :] : $"""),
            "the order of a sum": scalar("f32", """
                %t = arith.addf [: %a, %b || %b, %a || %b, %c :] : $
                %r = arith.addf [: %t, %c || %c, %t || %a, %t :] : $"""),
            "a comparison with NaN": scalar("f64", """
                %p = arith.cmpf [: olt || uge || oge :], %a, %b : $
                %r = arith.select %p, [: %a, %c || %c, %a :] : $"""),
            "a promise of no NaN": scalar("f32", """
                %r = arith.cmpf [: olt, %a, %b fastmath<nnan> || ult, %a, %b || ule, %a, %b :] : $""", "i1"),
            "any NaN for another": scalar("f32", """
                %isNaN = arith.cmpf uno, %a, %a : $
                %k = arith.constant [: 0x7FC00000 || 0xFFC00001 || 0x7F800000 :] : $
                %r = arith.select %isNaN, %k, %a : $"""),
            "a conversion there and back": scalar("f32", """
                [: %r = arith.select %rare, %a, %b : $
                || %t = arith.extf %a : $ to f64  %r = arith.truncf %t : f64 to $
                || %t = arith.truncf %a : $ to f16  %r = arith.extf %t : f16 to $ :]"""),
            "a function of the library": scalar("f32", """
                %t = arith.mulf [: %a, %b || %b, %a :] : $
                %r = [: math.exp || math.exp || math.expm1 :] %t : $"""),
            **{f"the flag {flag}": scalar("f32", f"""
                %r = arith.divf %a, %b [: fastmath<nsz> || || fastmath<nsz, {flag}> :] : $""")
               for flag in ("nnan", "ninf", "arcp", "reassoc")},
        }, BUDGET)

    def test_branches(self):
        self.check_twins({
            "a switch": scalar("index", """
                [: %r = scf.index_switch %a -> $ case 1 { scf.yield %b : $ } case 2 { scf.yield %b : $ }
                        default { scf.yield %c : $ }
                || %t = arith.subi %a, %c1 : $  %p = arith.cmpi ult, %t, %c2 : $  %r = arith.select %p, %b, %c : $
                || %t = arith.subi %a, %c1 : $  %p = arith.cmpi slt, %t, %c2 : $  %r = arith.select %p, %b, %c : $
                :]"""),
            "a division that leaves its branch": scalar("i8", """
                %zero = arith.constant 0 : $
                %p = arith.cmpi ne, %b, %zero : $
                [: %r = scf.if %p -> $ { %q = arith.divui %a, %b : $  scf.yield %q : $ } else { scf.yield %c : $ }
                || cf.cond_br %p, ^divide, ^join(%c : $)
                   ^divide: %q = arith.divui %a, %b : $  cf.br ^join(%q : $)
                   ^join(%r: $):
                || %q = arith.divui %a, %b : $  %r = arith.select %p, %q, %c : $ :]"""),
            "an assertion": scalar("i32", """
                %p = arith.cmpi [: slt || sle || ult :], %a, %b : $
                cf.assert %p, "in order"
                %r = arith.addi %a, %b : $"""),
        }, BUDGET)

    def test_vectors(self):
        self.check_twins({
            "two shuffles": scalar("vector<4xi8>", """
                [: %t = vector.shuffle %a, %b [0, 4, 1, 5] : $, $  %r = vector.shuffle %t, %t [3, 2, 1, 0] : $, $
                || %r = vector.shuffle %a, %b [5, 1, 4, 0] : $, $ || %r = vector.shuffle %a, %b [5, 1, 4, 1] : $, $
                :]"""),
            "a reduction": scalar("vector<2xi8>", """
                %x = vector.extract %a[0] : i8 from $
                %y = vector.extract %a[1] : i8 from $
                %r = [: vector.reduction <maxsi>, %a : $ into i8 || arith.maxsi %y, %x : i8
                     || arith.maxui %y, %x : i8 :]""", "i8"),
            "a read past the end": typed("vector<4xi32>", "%m: memref<?xi32>, %i: index, %pad: i32", "$", """
                %n = memref.dim %m, %c0 : memref<?xi32>
                %isInside = arith.cmpi ule, %i, %n : index
                cf.assert %isInside, "it starts inside"
                %left = arith.subi %n, %i : index
                %mask = vector.create_mask [: %left || %left || %n :] : vector<4xi1>
                %pads = vector.broadcast %pad : i32 to $
                %r = [: vector.transfer_read %m[%i], %pad : memref<?xi32>, $
                     || vector.maskedload %m[%i], %mask, %pads : memref<?xi32>, vector<4xi1>, $ into $ :]"""),
        }, BUDGET)


class Tensors(ProvingTest):
    def test_tensors_of_any_size(self):
        self.check_twins({
            "a slice of a slice": typed("tensor<?xf32>", "%t: $, %i: index, %j: index, %m: index, %n: index", "$", """
                %sum = arith.addi %i, %j : index
                [: %s = tensor.extract_slice %t[%i] [%m] [1] : $ to $
                   %r = tensor.extract_slice %s[%j] [%n] [1] : $ to $
                || %r = tensor.extract_slice %t[%sum] [%n] [1] : $ to $
                || %r = tensor.extract_slice %t[%j] [%n] [1] : $ to $ :]"""),
            "two inserts that may overlap": typed("tensor<?xi8>", "%t: $, %i: index, %j: index, %x: i8", "$", """
                %zero = arith.constant 0 : i8
                %u = tensor.insert [: %x into %t[%i] || %x into %t[%i] || %zero into %t[%j] :] : $
                [: %r = tensor.insert %zero into %u[%j] : $
                || %v = tensor.insert %x into %u[%j] : $  %r = tensor.insert %zero into %v[%j] : $
                || %r = tensor.insert %x into %u[%i] : $ :]"""),
            "a reshape there and back": typed("tensor<?x4xi8>", "%t: $", "$", """
                %n = tensor.dim %t, %c0 : $
                [: %flat = tensor.collapse_shape %t [[0, 1]] : $ into tensor<?xi8>
                   %r = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 4] : tensor<?xi8> into $
                || %r = tensor.cast %t : $ to $
                || %r = tensor.extract_slice %t[0, 3] [%n, 4] [1, -1] : $ to $ :]"""),
            "a reshape to the same sizes": typed("tensor<5x?x?xi8>", "%t: $", "$", """
                %second = arith.constant 1 : index  %third = arith.constant 2 : index  %five = arith.constant 5 : index
                %m = tensor.dim %t, %second : $  %n = tensor.dim %t, %third : $
                %shape = tensor.from_elements %five, [: %m, %n || %m, %n || %n, %m :] : tensor<3xindex>
                [: %r = tensor.reshape %t(%shape) : ($, tensor<3xindex>) -> $
                || %r = tensor.cast %t : $ to $
                || %r = tensor.reshape %t(%shape) : ($, tensor<3xindex>) -> $ :]"""),
            "a pad that is sliced away": typed("tensor<?xi8>", "%t: $, %x: i8", "$", """
                %n = tensor.dim %t, %c0 : $
                %p = tensor.pad %t low[[: 2 || 1 || 1 :]] high[3] { ^bb0(%i: index): tensor.yield %x : i8 } : $ to $
                %r = tensor.extract_slice %p[[: 2 || 1 || 2 :]] [%n] [1] : $ to $"""),
            "two transposes": typed("tensor<?x?xi8>", "%t: $, %e: $", "$", """
                %u = linalg.transpose ins(%t : $) outs(%e : $) permutation = [1, 0]
                [: %r = linalg.transpose ins(%u : $) outs(%t : $) permutation = [1, 0]
                || %r = tensor.cast %t : $ to $ || %r = tensor.cast %u : $ to $ :]"""),
            "unwritten elements": typed("tensor<?xi8>", "%t: $, %x: i8", "$", """
                %n = tensor.dim %t, %c0 : $
                %e = tensor.empty(%n) : $
                %r = tensor.insert %x into [: %e[%c1] || %t[%c1] || %e[%c0] :] : $"""),
            "the shape of an empty result": typed("tensor<?x?xi8>", "%t: $", "$", """
                %r = [: tensor.extract_slice %t[0, 0] [%c0, %c1] [1, 1] : $ to $ || tensor.empty(%c0, %c1) : $
                     || tensor.empty(%c0, %c2) : $ :]"""),
            "a change after a matmul": typed("tensor<?x?xf32>", "%a: $, %b: $, %c: $", "$", """
                %p = linalg.matmul ins([: %a, %b || %a, %b || %b, %a :] : $, $) outs(%c : $) -> $
                %r = [: arith.addf %p, %c : $ || linalg.add ins(%c, %p : $, $) outs(%c : $) -> $ :]"""),
        }, BUDGET)


class Loops(ProvingTest):
    def test_short_loops(self):
        self.check_twins({
            "an unrolled loop": scalar("i32", """
                [: %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%s = %a) -> $ {
                     %t = arith.addi %s, %b : $  scf.yield %t : $ }
                || %k = arith.constant 3 : $  %t = arith.muli %b, %k : $  %r = arith.addi %a, %t : $
                || %k = arith.constant 2 : $  %t = arith.muli %b, %k : $  %r = arith.addi %a, %t : $ :]"""),
            "a loop of bounded length": scalar("index", """
                %n = arith.minui %a, %c3 : $
                [: %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %b) -> $ {
                     %t = arith.addi %s, %c1 : $  scf.yield %t : $ }
                || %r = arith.addi %b, %n : $ || %r = arith.addi %b, %a : $ :]"""),
        }, BUDGET)

    def test_long_loops(self):
        def summing(body, header="%c0 to %n step %c1 iter_args(%s = %a)"):
            return typed("i32", "%m: memref<?x$>, %n: index, %a: $, %b: $", "$", f"""
                %r = scf.for %i = {header} -> $ {{
                  %x = memref.load %m[%i] : memref<?x$>
                  {body}
                  scf.yield %next : $
                }}""")

        adding = "%next = arith.addi [: %s, %x || %x, %s :] : $"
        self.check_twins({
            "the body": summing("""
                %two = arith.constant 2 : $
                %y = [: arith.muli %x, %two || arith.addi %x, %x || arith.muli %x, %x :] : $
                %next = arith.addi %s, %y : $"""),
            "the first value": summing(adding, "%c0 to %n step %c1 iter_args(%s = [: %a || %a || %b :])"),
            "the first index": summing(adding, "[: %c0 || %c0 || %c1 :] to %n step %c1 iter_args(%s = %a)"),
            "the step": summing(adding, "%c0 to %n step [: %c1 || %c1 || %c2 :] iter_args(%s = %a)"),
            "one late iteration": summing("""
                %late = arith.constant 100000 : index
                %isLate = arith.cmpi eq, %i, %late : index
                %y = arith.select %isLate, [: %x || %x || %b :], %x : $
                %next = arith.addi %s, %y : $"""),
            "a store that the next iteration reads": summing("""
                %following = arith.addi %i, %c1 : index
                memref.store %s, %m[[: %following || %following || %i :]] : memref<?x$>
                """ + adding),
            "values that change places": typed("i32", "%n: index, %a: $, %b: $", "$", """
                %r, %other = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> ($, $) {
                  %z = arith.xori [: %x, %y || %y, %x :] : $
                  scf.yield [: %y, %z || %y, %z || %z, %y :] : $, $
                }"""),
            "a load that leaves a loop which may not run": typed("i32", "%m: memref<?x$>, %n: index, %a: $", "$", """
                [: || || %x = memref.load %m[%c0] : memref<?x$> :]
                %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %a) -> $ {
                  [: %x = memref.load %m[%c0] : memref<?x$> || %x = memref.load %m[%c0] : memref<?x$> || :]
                  %next = arith.addi [: %s, %x || %x, %s :] : $
                  scf.yield %next : $
                }"""),
            "a loop under a condition": typed("memref<?xindex>", "%m: $, %n: index, %p: i1, %r: i8", "i8", """
                %old = memref.load %m[%c0] : $
                %first = arith.select %p, %c1, [: %c2 || %c2 || %c3 :] : index
                memref.store %first, %m[%c0] : $
                scf.if %p {
                  scf.for %i = %c0 to %n step %c1 {
                    %x = arith.addi [: %i, %old || %old, %i :] : index
                    memref.store %x, %m[%i] : $
                  }
                }"""),
            "a loop of blocks": scalar("i32", """
                %one = arith.constant 1 : $
                %two = arith.constant 2 : $
                cf.br ^head(%a, %c : $, $)
                ^head(%x: $, %r: $):
                  %goesOn = arith.cmpi [: ugt, %x, %one || uge, %x, %two || sgt, %x, %one :] : $
                  cf.cond_br %goesOn, ^body, ^end
                ^body:
                  %half = [: arith.divui %x, %two || arith.shrui %x, %one :] : $
                  %count = arith.addi %r, %one : $
                  cf.br ^head(%half, %count : $, $)
                ^end:"""),
            "a counted loop that becomes blocks": typed("i32", "%m: memref<?x$>, %a: $", "$", """
                %n = memref.dim %m, %c0 : memref<?x$>
                %end = arith.subi %n, [: %c0 || %c0 || %c1 :] : index
                [: %r = scf.for %i = %c0 to %end step %c1 iter_args(%s = %a) -> $ {
                     %x = memref.load %m[%i] : memref<?x$>  %t = arith.addi %s, %x : $  scf.yield %t : $ }
                || cf.br ^head(%c0, %a : index, $)
                   ^head(%i: index, %r: $):
                     %goesOn = arith.cmpi slt, %i, %end : index
                     cf.cond_br %goesOn, ^body, ^end
                   ^body:
                     %x = memref.load %m[%i] : memref<?x$>  %t = arith.addi %r, %x : $
                     %j = arith.addi %i, %c1 : index
                     cf.br ^head(%j, %t : index, $)
                   ^end: :]"""),
            "a flag on a carried value": summing("""
                %next = arith.addi %s, %x [: overflow<nsw> || || overflow<nuw> :] : $"""),
            "a loop that never ends": scalar("i32", """
                %p = arith.cmpi [: ne, %a, %a || ult, %a, %a || eq, %a, %b :] : $
                scf.while : () -> () { scf.condition(%p) } do { scf.yield }
                %r = arith.addi %a, %b : $"""),
            "a reduction": typed("tensor<?xi8>", "%t: tensor<?x?xi8>, %o: $", "$", """
                %r = linalg.reduce ins(%t : tensor<?x?xi8>) outs(%o : $) dimensions = [1] (%x: i8, %s: i8) {
                  %p = arith.cmpi [: sgt || sge || ugt :], %x, %s : i8
                  %next = [: arith.maxsi %x, %s || arith.select %p, %x, %s :] : i8
                  linalg.yield %next : i8
                }"""),
        }, BUDGET)

    def test_parallel_loops(self):
        def each(body):
            return typed("memref<?xindex>", "%m: $, %places: $, %n: index, %r: i8", "i8", f"""
                [: scf.for %i = %c0 to %n step %c1 || scf.parallel (%i) = (%c0) to (%n) step (%c1) :] {{
                  {body}
                }}""")

        cases = {
            "a read of another iteration's element": each("""
                %x = memref.load %m[%i] : $
                [: || || %unused = memref.load %m[%c0] : $ :]
                memref.store %i, %m[%i] : $"""),
            "a write that changes nothing": each("""
                memref.store %i, %m[%i] : $
                %x = memref.load %places[%c0] : $
                [: || || memref.store %x, %places[%c0] : $ :]"""),
            "slices": typed("tensor<?xi8>", "%t: $, %n: index, %piece: tensor<2xi8>", "$", """
                %r = scf.forall (%i) in (%n) shared_outs(%o = %t) -> $ {
                  %at = [: arith.muli %i, %c2 || arith.addi %i, %i || arith.muli %i, %c1 :] : index
                  scf.forall.in_parallel {
                    tensor.parallel_insert_slice %piece into %o[%at] [2] [1] : tensor<2xi8> into $
                  }
                }"""),
        }
        self.check_twins(cases, BUDGET)
        scatter = each("%j = memref.load %places[%i] : $  memref.store %i, %m[%j] : $")
        shift = each("%j = arith.addi %i, %c1 : index  %x = memref.load %m[%i] : $  memref.store %x, %m[%j] : $")
        self.never_prove({text: (version(text, 0), version(text, 1)) for text in (scatter, shift)}, BUDGET)


class Memory(ProvingTest):
    def test_buffers(self):
        def buffer(body):
            return typed("memref<?xi32>", "%m: $, %other: $, %i: index, %j: index, %x: i32, %y: i32", "i32", body)

        self.check_twins({
            "a load after a store": buffer("""
                memref.store %x, %m[%i] : $
                %old = memref.load %other[%j] : $
                %isSame = arith.cmpi eq, %i, %j : index
                %loaded = memref.load %m[%j] : $
                %r = arith.select [: %isSame, %loaded, %loaded || %isSame, %x, %loaded || %rare, %x, %x :] : i32"""),
            "a store that is overwritten": buffer("""
                [: memref.store %x, %m[%i] : $ || || :]
                memref.store %y, %m[[: %i || %i || %j :]] : $
                %r = arith.addi %x, %y : i32"""),
            "a load that may be outside": buffer("""
                %unused = memref.load %m[[: %c2 || %c1 || %c3 :]] : $
                %r = arith.addi %x, %y : i32"""),
            "an unwritten element": buffer("""
                %new = memref.[: alloc || alloca :](%c2) : $
                memref.store %x, %new[%c0] : $
                %r = memref.load %new[[: %c0 || %c0 || %c1 :]] : $"""),
            "a use after a free": buffer("""
                %new = memref.alloc(%c2) : $
                memref.store %x, %new[%c0] : $
                [: || || memref.dealloc %new : $ :]
                %r = memref.load %new[%c0] : $
                [: || memref.dealloc %new : $ || :]"""),
            "a second free": buffer("""
                %new = memref.alloc(%c2) : $
                %p = arith.cmpi slt, %i, %j : index
                %q = arith.cmpi [: sge || sgt || ne :], %i, %j : index
                scf.if %p { memref.dealloc %new : $ }
                scf.if %q { memref.dealloc %new : $ }
                %r = arith.addi %x, %y : i32"""),
            "a free of an argument": buffer("""
                %r = memref.load %m[%i] : $
                [: || || memref.dealloc %m : $ :]"""),
            "a copy": buffer("""
                [: memref.copy %m, %other : $ to $ || linalg.copy ins(%m : $) outs(%other : $)
                || linalg.copy ins(%other : $) outs(%m : $) :]
                %r = arith.addi %x, %y : i32"""),
        }, BUDGET)

    def test_a_returned_view_keeps_its_buffer_and_its_place(self):
        def returning(body):
            return f"""func.func @f(%key: i32, %m: memref<8xi32>) -> $ {{
                  {RARE}%c0 = arith.constant 0 : index
                  %c1 = arith.constant 1 : index
                  %zero = arith.constant 0 : i32
                  linalg.fill ins(%zero : i32) outs(%m : memref<8xi32>)
                  {body}
                  %r = memref.subview %base[%at] [4] [1] : memref<8xi32> to $
                  return %r : $
                }}""".replace("$", "memref<4xi32, strided<[1], offset: ?>>")

        self.check_twins({
            "the offset": returning("""
                %base = memref.cast %m : memref<8xi32> to memref<8xi32>
                %at = [: arith.addi %c0, %c1 || arith.muli %c1, %c1 || arith.select %rare, %c0, %c1 :] : index"""),
            "the buffer": returning("""
                %at = arith.constant 1 : index
                %base = [: memref.cast || memref.cast || bufferization.clone :] %m : memref<8xi32> to memref<8xi32>"""),
        }, BUDGET)

    def test_globals(self):
        shared = """memref.global "private" @count : memref<i32> = dense<0>
                    memref.global "private" constant @squares : memref<4xindex> = dense<[0, 1, 4, 9]>\n"""
        self.check_twins({
            "a value that an earlier call has left": scalar("i32", """
                %g = memref.get_global @count : memref<$>
                %old = [: memref.load %g[] : memref<$> || memref.load %g[] : memref<$> || arith.constant 0 : $ :]
                %r = arith.addi [: %old, %a || %a, %old :] : $
                memref.store %r, %g[] : memref<$>"""),
            "a value for a later call": scalar("i32", """
                %g = memref.get_global @count : memref<$>
                %r = arith.addi %a, %b : $
                [: memref.store %b, %g[] : memref<$> || :]
                memref.store [: %a || %a || %b :], %g[] : memref<$>"""),
            "a constant table": scalar("index", """
                %g = memref.get_global @squares : memref<4x$>
                %r = [: memref.load %g[%a] : memref<4x$> || arith.muli %a, %a : $ || arith.muli %a, %c2 : $ :]"""),
        }, BUDGET, shared=shared)

    def test_external_calls(self):
        shared = """func.func private @send(i32)
                    func.func private @ask(i32) -> i32
                    func.func private @keep(memref<2xi32>)\n"""
        self.check_twins({
            "an operand": scalar("i32", """
                %t = [: arith.addi %a, %b || arith.addi %b, %a || arith.ori %a, %b :] : $
                %r = func.call @ask(%t) : ($) -> $"""),
            "the order": scalar("i32", """
                func.call @send([: %a || %a || %b :]) : ($) -> ()
                func.call @send([: %b || %b || %a :]) : ($) -> ()
                %r = arith.addi [: %a, %b || %b, %a :] : $"""),
            "a call that is gone": scalar("i32", """
                [: func.call @send(%a) : ($) -> () || func.call @send(%a) : ($) -> () || :]
                %r = arith.addi [: %a, %b || %b, %a :] : $"""),
            "the condition": scalar("i32", """
                %p = arith.cmpi [: slt, %a, %b || sgt, %b, %a || sle, %a, %b :] : $
                scf.if %p { func.call @send(%a) : ($) -> () }
                %r = arith.addi %a, %b : $"""),
            "branches that change places": scalar("i32", """
                %p = arith.cmpi [: slt || sge || sgt :], %a, %b : $
                %r = scf.if %p -> $ {
                  [: func.call @send(%a) : ($) -> () || %x = func.call @ask(%b) : ($) -> $ :]
                  scf.yield %c : $
                } else {
                  [: %x = func.call @ask(%b) : ($) -> $ || func.call @send(%a) : ($) -> () :]
                  scf.yield %c : $
                }"""),
            "a buffer that the callee may have kept": scalar("i32", """
                %m = memref.alloc() : memref<2x$>
                func.call @keep(%m) : (memref<2x$>) -> ()
                memref.store %a, %m[%c0] : memref<2x$>
                func.call @send(%b) : ($) -> ()
                %x = memref.load %m[%c0] : memref<2x$>
                %r = arith.addi [: %x, %b || %b, %x || %a, %b :] : $"""),
            "calls in a loop": scalar("i32", """
                %n = arith.index_cast %a : $ to index
                scf.for %i = %c0 to %n step %c1 {
                  %x = arith.index_cast %i : index to $
                  %y = arith.addi [: %x, %b || %b, %x || %x, %c :] : $
                  func.call @send(%y) : ($) -> ()
                }
                %r = arith.addi %a, %b : $"""),
            "what is printed": scalar("i32", """
                %r = arith.addi [: %a, %b || %b, %a :] : $
                vector.print %r : $ [: || || punctuation <comma> :]"""),
        }, BUDGET, shared=shared)

    def test_buffers_that_may_be_the_same(self):
        self.check_twins({"a store to another argument": typed("memref<4xi32>", "%m: $, %n: $, %x: i32", "i32", """
            [: || || %y = memref.load %m[%c0] : $ :]
            memref.store %x, %n[%c0] : $
            [: %y = memref.load %m[%c0] : $ || %y = memref.load %m[%c0] : $ || :]
            %r = arith.addi [: %x, %y || %y, %x :] : i32""")}, BUDGET, "--alias")


unittest.main()
