# RUN: %python %s
"""How `blame` follows a function through the outlining and the lowering of its kernels."""

import json
import re
import unittest

from logs import blame, log_of, module, printed_by_mlir_opt
from project import ProjectTest

AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
LAUNCH = """  gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%i, %j, %k) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %v = memref.load %m[%i] : memref<4xi32>
    %r = OP
    memref.store %r, %m[%i] : memref<4xi32>
    gpu.terminator
  }
"""
# Outlining names both kernels @f_kernel, and copies @square to the device.
SOURCE = """func.func private @square(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}
func.func @f(%m: memref<4xi32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
""" + LAUNCH.replace("OP", "func.call @square(%v) : (i32) -> i32") + LAUNCH.replace("OP", "arith.addi %v, %v : i32") \
    + "  return\n}\n"
PIPELINE = "--pass-pipeline=builtin.module(cse,gpu-kernel-outlining,gpu.module(gpu.func(cse)),symbol-dce," \
    "gpu.module(convert-gpu-to-nvvm,llvm.func(canonicalize)),gpu-to-llvm,reconcile-unrealized-casts,canonicalize)"


def dumps_of(*flags):
    printed = printed_by_mlir_opt(SOURCE, PIPELINE, "--mlir-disable-threading", "-o", "/dev/null", *flags)
    return re.split(r"(?m)^(?=// -----// IR Dump)", printed)[1:]


def with_slip(dumps, title, old, new):
    """Returns a log that goes wrong in the first dump with this title and text, and the number of that dump."""
    stage = next(n for n, dump in enumerate(dumps) if re.match(f".*{title}", dump) and old in dump)
    return "".join(dumps[:stage] + [dump.replace(old, new) for dump in dumps[stage:]]), stage


def kernel(op="addi", name="k", attributes=""):
    return f"""gpu.func @{name}(%m: memref<4xi32>) kernel {attributes}{{
  %i = arith.constant 0 : index
  %v = memref.load %m[%i] : memref<4xi32>
  %r = arith.{op} %v, %v : i32
  memref.store %r, %m[%i] : memref<4xi32>
  gpu.return
}}
"""


def gpu_module(name, *kernels):
    return module(*kernels).replace("module", f"gpu.module @{name}", 1)


def host(*kernels, name="f"):
    launches = [f"  gpu.launch_func {each} blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)"
                " args(%m : memref<4xi32>)\n" for each in kernels]
    return "".join([f"func.func @{name}(%m: memref<4xi32>) {{\n  %c1 = arith.constant 1 : index\n", *launches,
                    "  return\n}\n"])


def program(*definitions):
    return module(*definitions).replace("module", "module attributes {gpu.container_module}", 1)


def outcomes(log, *flags):
    return [(each["name"], each["outcome"], each["stage"]) for each in blame(log, *flags)[1]["functions"]]


ONE = program(host("@a::@k"), gpu_module("a", kernel()))


class KernelsTest(ProjectTest):
    def blame(self, *flags):
        return self.call("slicewise", "blame", "a.log", *flags)

    def test_a_correct_pipeline_agrees_to_the_end(self):
        for flags in [AFTER], [BEFORE], [AFTER, BEFORE], [AFTER, "--mlir-print-op-generic", "--mlir-print-debuginfo"]:
            with self.subTest(flags):
                dumps = dumps_of(*flags)
                self.assertEqual(outcomes("".join(dumps), "--function=f"), [("f", "agrees", len(dumps) - 1)])

    def test_a_slip_in_a_nested_pass(self):
        log, stage = with_slip(dumps_of(AFTER), "nvvm", "llvm.add ", "llvm.sub ")
        self.write({"a.log": log})
        [found] = json.loads(self.blame("--function=f", "--format=json").stdout)["functions"]
        self.assertEqual((found["outcome"], found["stage"]), ("broken", stage))
        self.assertTrue(any(line.startswith("+") and "llvm.sub " in line for line in found["diff"]), found["diff"])
        for note in found["notes"]:
            self.assertRegex(log.splitlines()[note["line"] - 1], "llvm.store|memref.store|gpu.launch_func")
        before, after = (re.findall("ends as .*", self.call("sh", "-c", command, check=True).stderr)
                         for command in found["input"]["replays"])
        self.assertNotEqual(before, after)

    def test_no_pass_is_blamed_if_a_dump_may_be_of_either_kernel(self):
        self.write({"a.log": with_slip(dumps_of(AFTER), "canonicalize", "llvm.add ", "llvm.sub ")[0]})
        [found] = json.loads(self.blame("--function=f", "--format=json").stdout)["functions"]
        self.assertEqual(found["outcome"], "undecided")
        self.assertIn("the dumps do not tell them apart", found["message"])

    def test_a_kernel_is_a_part_of_all_that_launch_it(self):
        main = "func.func @main(%m: memref<4xi32>) {\n  call @k(%m) : (memref<4xi32>) -> ()\n  return\n}\n"
        first = "a", program(main, host("@a::@k", name="k"), gpu_module("a", kernel()))
        for wrong in kernel("muli"), gpu_module("a", kernel("muli")):
            self.assertEqual(outcomes(log_of(first, ("b", wrong))), [("main", "broken", 1), ("k", "broken", 1)])

    def test_an_invalid_kernel_is_blamed(self):
        invalid = kernel().replace("store %r", "store %gone")
        for wrong in invalid, gpu_module("a", invalid), program(host("@a::@k"), gpu_module("a", invalid)):
            log = log_of(("a", ONE), ("b", wrong))
            [found] = blame(log)[1]["functions"]
            self.assertEqual((found["name"], found["pass"]), ("f", "b"))
            self.assertIn("%gone", log.splitlines()[found["notes"][0]["line"] - 1])
            self.assertIn("+  memref.store %gone, %m[%i] : memref<4xi32>", found["diff"])

    def test_a_launch_that_a_kernel_broke_does_not_convict_the_next_pass(self):
        wider = kernel().replace("xi32>)", "xi32>, %more: i32)")
        later = program(host("@a::@k").replace("  return", "  %u = arith.constant 0 : i8\n  return"),
                        gpu_module("a", wider))
        self.assertEqual(outcomes(log_of(("a", ONE), ("b", wider), ("c", later))), [("f", "undecided", 0)])
        self.assertEqual(outcomes(log_of(("a", ONE), ("c", later))), [("f", "broken", 1)])

    def test_a_kernel_that_is_shown_late_may_be_faulty_already(self):
        invalid = gpu_module("a", kernel().replace("store %r", "store %gone"))
        [found] = blame(log_of(("a", host("@a::@k")), ("b", invalid)))[1]["functions"]
        self.assertIn("already in the first dump that has it", found["message"])

    def test_a_kernel_that_nothing_launches(self):
        sizes = "attributes {known_block_size = array<i32: 1, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} "
        first = "a", gpu_module("a", kernel(attributes=sizes))
        self.assertEqual(outcomes(log_of(first, ("b", kernel("muli", attributes=sizes)))), [("k", "broken", 1)])
        self.assertEqual(outcomes(log_of(("a", gpu_module("a", kernel())), ("b", ONE))), [("f", "agrees", 1)])
        # Without their modules, the dumps of one pass may be of two kernels.
        self.assertEqual(outcomes(log_of(("a", kernel(attributes=sizes)), ("a", kernel("muli", attributes=sizes)))),
                         [("k", "undecided", 1)])

    def test_namesakes_are_not_mixed_up(self):
        def both(first, second):
            return program(host("@a::@k", "@b::@k"), gpu_module("a", first), gpu_module("b", second))
        start = "a", both(kernel(), kernel("muli"))
        self.assertEqual(outcomes(log_of(start, ("b", kernel("muli")), ("b", kernel()))), [("f", "agrees", 2)])
        self.assertEqual(outcomes(log_of(start, ("b", kernel()), ("b", kernel("subi")))), [("f", "broken", 2)])
        # The first kernel turns into the second, so the slip shows only in the dump of a later pass.
        hidden = [start, ("b", kernel("muli")), ("b", kernel("muli"))]
        self.assertEqual(outcomes(log_of(*hidden)), [("f", "undecided", 1)])
        hidden.append(("c", both(kernel("muli"), kernel("muli"))))
        self.assertEqual(outcomes(log_of(*hidden)), [("f", "undecided", 3)])

    def test_a_before_dump_is_the_work_of_the_last_pass_on_that_kernel(self):
        wrong = ONE.replace("addi", "muli")
        stages = ("a", ONE), ("b", gpu_module("a", kernel())), ("c", host("@a::@k"))
        [found] = blame(log_of(*stages, ("d", wrong), when="Before"))[1]["functions"]
        self.assertEqual(found["pass"], "b")
        [found] = blame(log_of(*stages, ("d", wrong.replace("  return", "  %u = arith.constant 0 : i8\n    return")),
                               when="Before"))[1]["functions"]
        self.assertIn("the work of several passes", found["message"])

    def test_a_version_is_valid_on_its_own(self):
        layout = ["dlti.dl_spec = #dlti.dl_spec<index = 64 : i64>", 'llvm.data_layout = "e"']
        first = ONE.replace("gpu.container_module", ", ".join(["gpu.container_module", *layout]))
        binary = program(host("@a::@k"), 'gpu.binary @a [#gpu.object<#nvvm.target, "">]')
        self.write({"a.log": log_of(("a", first), ("b", kernel("muli")), ("c", binary))})
        for stage, side, parts in [(1, "before", ["addi", *layout]), (1, "after", ["muli", *layout]),
                                   (2, "after", ["gpu.binary"])]:
            printed = printed_by_mlir_opt(self.blame("--function=f", f"--diff={stage}", f"--side={side}").stdout)
            self.assertNotIn("error", printed)
            for part in parts:
                self.assertIn(part, printed)
        self.assertIn("no version of @f before stage 0", self.blame("--function=f", "--diff=0", "--side=before").stderr)

    def test_a_launched_kernel_cannot_be_chosen(self):
        self.write({"a.log": log_of(("a", ONE))})
        self.assertIn("the function that launches it", self.blame("--function=k").stderr)

    def test_linkage_makes_a_function_private(self):
        def lowered(linkage):
            return f"llvm.func {linkage} @g() {{\n  llvm.return\n}}\n"
        initialized = "llvm.mlir.global internal @n() : i32 {\n  %0 = llvm.mlir.constant(1 : i32) : i32\n" \
                      "  llvm.return %0 : i32\n}\n"
        for linkage, outcome in ("internal", "agrees"), ("private", "agrees"), ("", "undecided"):
            text = module(lowered(linkage), initialized)
            for form in text, printed_by_mlir_opt(text, "--mlir-print-op-generic"):
                self.assertEqual(outcomes(log_of(("a", form), ("b", module()))), [("g", outcome, 0)])


unittest.main()
