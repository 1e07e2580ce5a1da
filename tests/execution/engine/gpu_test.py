# RUN: %python %s
"""Kernels compute what a sequential version does, from `gpu.launch` down to NVVM and ROCDL."""

import functools
import json
import operator
import re
import unittest

from product import interpret, transform

SHARED = "memref<128xi32, #gpu.address_space<workgroup>>"
PRIVATE = "memref<2xi32, #gpu.address_space<private>>"
BLOCKS = 2


def data_of(threads):
    return [(37 * index * index + 11) % 101 - 50 for index in range(BLOCKS * threads)]


def launch(body, threads=64):
    """Each thread has its element of %in as %x, and stores %r. It is %t in its block, and %i in the grid."""
    buffer = f"memref<{BLOCKS * threads}xi32>"
    constants = "".join(f"%c{n} = arith.constant {n} : index\n%k{n} = arith.constant {n} : i32\n"
                        for n in (0, 1, 2, 3, 4, 16, 32, 63, 64))
    return f"""func.func @main(%in: $, %out: $) {{
      {constants}%threads = arith.constant {threads} : index
      %bytes = arith.constant 512 : i32
      gpu.launch blocks(%b, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
                 threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes
                 workgroup(%tile: {SHARED}) private(%own: {PRIVATE}) {{
        %i = gpu.global_id x
        %x = memref.load %in[%i] : $
        {body}
        memref.store %r, %out[%i] : $
        gpu.terminator
      }}
      return
    }}""".replace("$", buffer).replace("SHARED", SHARED).replace("PRIVATE", PRIVATE)


def outlined(text):
    return transform(text, "--gpu-launch-sink-index-computations", "--gpu-kernel-outlining")


def lowered(text, conversion, *before):
    inner = ",".join([*before, "convert-scf-to-cf", conversion, "reconcile-unrealized-casts"])
    return transform(outlined(text), f"--pass-pipeline=builtin.module(gpu.module({inner}),gpu-to-llvm,"
                                     "reconcile-unrealized-casts)")


def to_nvvm(text):
    return lowered(text, "convert-gpu-to-nvvm")


def to_rocdl(text):
    return lowered(text, "convert-gpu-to-rocdl{chipset=gfx90a runtime=HIP}")


def report_on(text, threads=64, *flags):
    kind = f"tensor<{BLOCKS * threads}xi32>"
    done = interpret(text, "--format=json", f"--arg=dense<{data_of(threads)}> : {kind}",
                     f"--arg=dense<0> : {kind}", *flags)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def groups(size, stride=1):
    """Gives the values of the thread's cluster."""
    def values(xs, t):
        first = t - t % (size * stride) + t % stride
        return xs[first:first + size * stride:stride]
    return values


def shuffle(mode, offset, width=32):
    return f"""%s, %valid = gpu.shuffle {mode} %x, %k{offset}, %k{width} : i32
               %r = arith.select %valid, %s, %k0 : i32"""


REVERSE = """memref.store %x, %tile[%t] : SHARED
             gpu.barrier
             %o = arith.subi %c63, %t : index
             %r = memref.load %tile[%o] : SHARED"""
TREE = """memref.store %x, %tile[%t] : SHARED
          scf.while (%half = %c32) : (index) -> index {
            %more = arith.cmpi ugt, %half, %c0 : index
            scf.condition(%more) %half : index
          } do {
          ^bb0(%step: index):
            gpu.barrier
            %works = arith.cmpi ult, %t, %step : index
            scf.if %works {
              %o = arith.addi %t, %step : index
              %u = memref.load %tile[%t] : SHARED
              %v = memref.load %tile[%o] : SHARED
              %sum = arith.addi %u, %v : i32
              memref.store %sum, %tile[%t] : SHARED
            }
            %next = arith.divui %step, %c2 : index
            scf.yield %next : index
          }
          gpu.barrier
          %r = memref.load %tile[%c0] : SHARED"""
DYNAMIC = """%pool = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
             %view = memref.view %pool[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to SHARED
          """ + REVERSE.replace("%tile", "%view")
COUNT = """%first = arith.cmpi eq, %t, %c0 : index
           scf.if %first { memref.store %k0, %tile[%c0] : SHARED }
           gpu.barrier
           %old = memref.atomic_rmw addi %x, %tile[%c0] : (i32, SHARED) -> i32
           gpu.barrier
           %r = memref.load %tile[%c0] : SHARED"""
ALL, NVVM, ROCDL = (to_nvvm, to_rocdl), (to_nvvm,), (to_rocdl,)

# The body, what the thread `t` of a block with the values `xs` stores, and the lowerings that MLIR has for it.
KERNELS = [
    (REVERSE, lambda xs, t: xs[63 - t], ALL),
    (DYNAMIC, lambda xs, t: xs[63 - t], ALL),
    (TREE, lambda xs, t: sum(xs), ALL),
    (COUNT, lambda xs, t: sum(xs), ALL),
    ("memref.store %x, %own[%c1] : PRIVATE\ngpu.barrier\n%r = memref.load %own[%c1] : PRIVATE",
     lambda xs, t: xs[t], ALL),
    ("%l = gpu.lane_id\n%r = arith.index_cast %l : index to i32", lambda xs, t: t % 32, NVVM),
    ("""%id = gpu.subgroup_id : index
        %size = gpu.subgroup_size : index
        %count = gpu.num_subgroups : index
        %n = affine.apply affine_map<(a, b, c) -> (1000 * a + 10 * b + c)>(%id, %size, %count)
        %r = arith.index_cast %n : index to i32""", lambda xs, t: 1000 * (t // 32) + 322, ()),
    (shuffle("xor", 3), lambda xs, t: xs[t ^ 3], NVVM),
    (shuffle("down", 3), lambda xs, t: xs[t + 3] if t % 32 < 29 else 0, NVVM),
    (shuffle("up", 3), lambda xs, t: xs[t - 3] if t % 32 >= 3 else 0, NVVM),
    (shuffle("idx", 3), lambda xs, t: xs[t // 32 * 32 + 3], NVVM),
    (shuffle("xor", 1, 16), lambda xs, t: xs[t ^ 1] if t % 32 < 16 else 0, ()),
    (shuffle("xor", 32, 64), lambda xs, t: xs[t ^ 32], ROCDL),
    (shuffle("down", 3, 64), lambda xs, t: xs[t + 3] if t < 61 else 0, ROCDL),
    ("%r, %valid = gpu.rotate %x, 5, 32 : i32", lambda xs, t: xs[t // 32 * 32 + (t + 5) % 32], ()),
    ("%r = gpu.subgroup_broadcast %x, specific_lane %k3 : i32", lambda xs, t: xs[t // 32 * 32 + 3], ()),
    ("%r = gpu.subgroup_reduce add %x uniform : (i32) -> i32", lambda xs, t: sum(groups(32)(xs, t)), ()),
    ("%r = gpu.subgroup_reduce maxsi %x cluster(size = 4, stride = 2) : (i32) -> i32",
     lambda xs, t: max(groups(4, 2)(xs, t)), ()),
    ("%r = gpu.all_reduce xor %x uniform {} : (i32) -> i32", lambda xs, t: functools.reduce(operator.xor, xs), NVVM),
    ("""%r = gpu.all_reduce %x uniform {
        ^bb0(%u: i32, %v: i32):
          %m = arith.addi %u, %v : i32
          gpu.yield %m : i32
        } : (i32) -> i32""", lambda xs, t: sum(xs), NVVM),
    # Only the lanes that come take part.
    ("""%odd = arith.index_cast %t : index to i1
        %r = scf.if %odd -> i32 {
          %first = gpu.subgroup_broadcast %x, first_active_lane : i32
          %sum = gpu.subgroup_reduce add %first : (i32) -> i32
          scf.yield %sum : i32
        } else {
          scf.yield %k0 : i32
        }""", lambda xs, t: 16 * xs[t // 32 * 32 + 1] * (t % 2), ()),
    ("""%all = arith.constant -1 : i32
        %less = arith.cmpi slt, %x, %k0 : i32
        %votes = nvvm.vote.sync ballot %all, %less -> i32
        %count = math.ctpop %votes : i32
        %r = nvvm.redux.sync max %count, %all : i32 -> i32""", lambda xs, t: sum(x < 0 for x in groups(32)(xs, t)), ()),
    (REVERSE.replace("gpu.barrier", "%all = arith.constant -1 : i32\nnvvm.bar.warp.sync %all : i32")
     .replace("arith.subi %c63, %t", "arith.xori %c1, %t"), lambda xs, t: xs[t ^ 1], ()),
    ("""%less = arith.cmpi slt, %x, %k0 : i32
        %votes = rocdl.ballot %less : i32
        %count = math.ctpop %votes : i32
        %third = rocdl.readlane %x, %k3 : (i32, i32) -> i32
        %first = rocdl.readfirstlane %third : i32
        %r = arith.addi %count, %first : i32""",
     lambda xs, t: sum(x < 0 for x in groups(32)(xs, t)) + xs[t // 32 * 32 + 3], ()),
    (REVERSE.replace("gpu.barrier", "amdgpu.lds_barrier"), lambda xs, t: xs[63 - t], ()),
]

# The body, the fault, and a pattern for its message and its notes.
FAULTS = [
    (REVERSE.replace("gpu.barrier", ""), "data-race",
     r"writes element 32 .* which thread \(31, 0, 0\) of block \(0, 0, 0\) reads, with no barrier"
     r".*in thread \(32, 0, 0\)"),
    (TREE.replace("  gpu.barrier\n            %works", "%works"), "data-race",
     r"thread \(0, 0, 0\) of block \(0, 0, 0\)"),
    ("gpu.barrier\n%r = memref.load %out[%t] : $", "data-race",
     r"thread \(0, 0, 0\) of block \(0, 0, 0\) writes .*in thread \(0, 0, 0\) of block \(1, 0, 0\)"),
    (COUNT.replace("gpu.barrier", "", 1), "data-race", r"atomically updates element 0|which thread \(0, 0, 0\)"),
    ("%few = arith.cmpi ult, %t, %c3 : index\nscf.if %few { gpu.barrier }\n%r = arith.addi %x, %x : i32",
     "divergent-barrier",
     r"thread \(0, 0, 0\) waits here .* thread \(3, 0, 0\) ends without coming.*in block \(0, 0, 0\)"),
    ("scf.for %n = %c0 to %t step %c1 { gpu.barrier }\ngpu.barrier\n%r = arith.addi %x, %x : i32", "divergent-barrier",
     r"thread \(1, 0, 0\) waits somewhere else"),
    (REVERSE.replace("arith.subi %c63", "arith.subi %c64"), "uninitialized-read",
     r"thread \(0, 0, 0\) of block \(0, 0, 0\) reads element 64 of workgroup memory"),
    ("%o = arith.addi %i, %c1 : index\n%r = memref.load %in[%o] : $", "access-out-of-bounds",
     r"128.*in thread \(63, 0, 0\) of block \(1, 0, 0\)"),
]


class GpuTest(unittest.TestCase):
    def test_kernels(self):
        data = data_of(64)
        for body, compute, lowerings in KERNELS:
            expected = [compute(data[first:first + 64], t) for first in (0, 64) for t in range(64)]
            text = launch(body)
            forms = [("launch", text, "stepped"), ("outlined", outlined(text), "compiled")]
            for form, program, engine in forms + [(lower.__name__, lower(text), "auto") for lower in lowerings]:
                with self.subTest(body, form=form):
                    report = report_on(program, 64, f"--engine={engine}")
                    self.assertEqual(report["findings"], [])
                    self.assertEqual(report["buffers"][0]["value"], f"dense<{expected}> : tensor<128xi32>")

    def test_faults_name_the_threads(self):
        for body, rule, pattern in FAULTS:
            for program in (launch(body), to_nvvm(launch(body))):
                with self.subTest(body, lowered="nvvm" in program):
                    [found] = report_on(program)["findings"]
                    self.assertEqual(found["rule"], rule)
                    self.assertRegex(" ".join(part["message"] for part in (found, *found["notes"])), pattern)

    def test_unwritten_workgroup_memory_may_be_read_and_dropped(self):
        body = REVERSE.replace("arith.subi %c63", "arith.subi %c64").replace("%r =", "%y =") + """
            %first = arith.cmpi eq, %t, %c0 : index
            %r = arith.select %first, %x, %y : i32"""
        self.assertEqual(report_on(launch(body))["findings"], [])

    def test_a_partial_subgroup(self):
        report = report_on(launch("%r = gpu.subgroup_reduce add %x : (i32) -> i32", 5), 5)
        sums = [sum(data_of(5)[first:first + 5]) for first in (0, 5) for _ in range(5)]
        self.assertEqual(report["buffers"][0]["value"], f"dense<{sums}> : tensor<10xi32>")

    def test_printing(self):
        text = launch("""%f = arith.sitofp %x : i32 to f32
                         gpu.printf "%lld: %3d is %.1f\\n", %i, %x, %f : index, i32, f32
                         %r = arith.addi %x, %x : i32""", 2)
        expected = "".join(f"{index}: {x:3d} is {x:.1f}\n" for index, x in enumerate(data_of(2)))
        for program in (text, to_nvvm(text), to_rocdl(text)):
            self.assertEqual(report_on(program, 2)["output"], expected)

    def test_a_matrix_op_is_named_before_the_run(self):
        report = report_on(launch("""gpu.printf "ran"
            %half = arith.constant 0.5 : f16
            %m = gpu.subgroup_mma_constant_matrix %half : !gpu.mma_matrix<16x16xf16, "COp">
            %r = arith.addi %x, %x : i32"""))
        self.assertEqual((report["outcome"], report["output"]), ("not-run", ""))
        self.assertIn("gpu.subgroup_mma_constant_matrix", report["findings"][0]["message"])

    def test_grids_in_three_dimensions_with_copies_and_tokens(self):
        text = """func.func @main(%n: index) -> memref<?x6x4xi32> {
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %c3 = arith.constant 3 : index
          %fill = arith.constant -1 : i32
          %host = memref.alloc(%n) : memref<?x6x4xi32>
          %t0 = gpu.wait async
          %device, %t1 = gpu.alloc async [%t0] (%n) : memref<?x6x4xi32>
          %t2 = gpu.memset async [%t1] %device, %fill : memref<?x6x4xi32>, i32
          %t3 = gpu.launch async [%t2] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %n)
                                       threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c3, %sz = %c1) {
            %y = gpu.global_id y
            %number = affine.apply affine_map<(x, y, z, n) -> (x + 10 * y + 100 * z + 1000 * n)>(%tx, %y, %bz, %gz)
            %value = arith.index_cast %number : index to i32
            memref.store %value, %device[%bz, %y, %tx] : memref<?x6x4xi32>
            gpu.terminator
          }
          %t4 = gpu.memcpy async [%t3] %host, %device : memref<?x6x4xi32>, memref<?x6x4xi32>
          %t5 = gpu.dealloc async [%t4] %device : memref<?x6x4xi32>
          gpu.wait [%t5]
          return %host : memref<?x6x4xi32>
        }"""
        for program in (text, lowered(text, "convert-gpu-to-nvvm", "lower-affine")):
            for n in (0, 2):
                done = interpret(program, f"--arg={n}", "--leaks")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual([int(number) for number in re.findall(r"-?\d+", done.stdout.split(":")[0])],
                                 [x + 10 * y + 100 * z + 1000 * n if x < 3 else -1
                                  for z in range(n) for y in range(6) for x in range(4)])


unittest.main()
