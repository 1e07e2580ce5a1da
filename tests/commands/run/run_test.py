# RUN: %python %s
"""`slicewise run`: its arguments, its limits, and what it refuses."""

import json
import os
import pty
import shlex
import struct
import subprocess
import unittest

from project import ProjectTest

PICK = """func.func @pick(%t: tensor<?x?xi32>, %i: index, %scale: f32) -> (tensor<?xi32>, f32) {
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c1 : tensor<?x?xi32>
  %row = tensor.extract_slice %t[%i, 0] [1, %n] [1, 1] : tensor<?x?xi32> to tensor<?xi32>
  return %row, %scale : tensor<?xi32>, f32
}
"""
ENDLESS = "func.func @main() {\n  cf.br ^loop\n^loop:\n  cf.br ^loop\n}\n"
FOREIGN = """func.func private @system(i32) -> i32
func.func @main(%x: i32) -> i1 {
  vector.print %x : i32
  %a = npu.scramble %x : i32
  %b = npu.scramble %x : i32
  %c = call @system(%a) : (i32) -> i32
  %same = arith.cmpi eq, %a, %b : i32
  return %same : i1
}
"""


def npy(description, shape, data, fortran_order=False, start=128):
    header = repr({"descr": description, "fortran_order": fortran_order, "shape": shape}).encode()
    header = header.ljust(start - 11) + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


def identity(of):
    return f"func.func @main(%x: {of}) -> {of} {{\n  return %x : {of}\n}}\n"


def weighted(last, alignment=4):
    """Reads from a resource, a global and a constant, which each count up to their item of `last`."""
    blob, table, dense = (struct.pack("<2048i", *range(2047), end).hex() for end in last)
    return f"""memref.global constant @table : memref<2048xi32> = dense<"0x{table}">
func.func @main(%i: index) -> (i32, i32, i32) {{
  %blob = arith.constant dense_resource<blob> : tensor<2048xi32>
  %table = memref.get_global @table : memref<2048xi32>
  %dense = arith.constant dense<"0x{dense}"> : tensor<2048xi32>
  %same = arith.constant dense<"0x{dense}"> : tensor<2048xf32>
  %a = tensor.extract %blob[%i] : tensor<2048xi32>
  %b = memref.load %table[%i] : memref<2048xi32>
  %c = tensor.extract %dense[%i] : tensor<2048xi32>
  return %a, %b, %c : i32, i32, i32
}}
{{-# dialect_resources: {{ builtin: {{ blob: "0x{struct.pack("<I", alignment).hex()}{blob}" }} }} #-}}
"""


class RunTest(ProjectTest):
    def run_text(self, text, *flags):
        self.write({"a.mlir": text})
        return self.call("slicewise", "run", "a.mlir", *flags)

    def refused(self, reason, text, *flags):
        done = self.run_text(text, *flags)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertIn(reason, done.stderr)
        self.assertNotIn("\033", done.stderr)

    def test_arguments_and_results_are_attributes(self):
        done = self.run_text(PICK, "--arg", "dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>", "--arg", "1 : index",
                             "--arg=-2")
        self.assertEqual((done.returncode, done.stdout, done.stderr),
                         (0, "dense<[3, 4]> : tensor<2xi32>\n-2.000000e+00 : f32\n", ""))

    def test_generated_arguments_can_be_replayed(self):
        first = self.run_text(PICK, "--seed=3")
        self.assertEqual(first.returncode, 0, first.stderr)
        again = self.call(*shlex.split(first.stderr.split("this was: ")[1]))
        self.assertEqual((again.stdout, again.stderr), (first.stdout, ""))
        self.assertNotEqual(self.run_text(PICK, "--seed=4").stdout, first.stdout)

    def test_numpy_files(self):
        data = struct.pack("<6i", 1, 2, 3, 4, 5, 6)
        for content, row in (npy("<i4", (2, 3), data), "[4, 5, 6]"), (npy("<i4", (2, 3), data, True), "[2, 4, 6]"):
            (self.root / "t.npy").write_bytes(content)
            self.assertIn(f"dense<{row}>", self.run_text(PICK, "--arg=@t.npy", "--arg=1").stdout)
        for content in npy("<i4", (2, 4), data), npy("<f4", (2, 3), data), npy("<i4", (2 ** 62, 4), b""), b"text":
            (self.root / "t.npy").write_bytes(content)
            self.refused("cannot give '@t.npy' to @pick as argument 0", PICK, "--arg=@t.npy")

    def test_each_form_of_numpy_file(self):
        for of, content, value in [
            ("tensor<2xi16>", npy(">i2", (2,), struct.pack(">2h", 1, -2)), "dense<[1, -2]>"),
            ("tensor<2x2xi16>", npy(">i2", (2, 2), struct.pack(">4h", 1, 2, 3, 4), True), "dense<[[1, 3], [2, 4]]>"),
            ("tensor<2xindex>", npy("<i8", (2,), struct.pack("<2q", 1, 2), start=129), "dense<[1, 2]>"),
            ("tensor<3xi1>", npy("|b1", (3,), b"\1\0\1"), "dense<[true, false, true]>"),
            ("tensor<i32>", npy("<i4", (), struct.pack("<i", 7)), "dense<7>"),
            ("f64", npy(">f8", (), struct.pack(">d", 2)), "2.000000e+00"),
            ("i1", npy("|b1", (), b"\1"), "true"),
            ("tensor<0x3xf32>", npy("<f4", (0, 3), b""), "dense<>"),
            ("tensor<0x3xf32>", npy("<f4", (0, 3), b"", True), "dense<>"),
        ]:
            (self.root / "t.npy").write_bytes(content)
            done = self.run_text(identity(of), "--arg=@t.npy")
            self.assertEqual(done.stdout.strip().split(" : ")[0], value, done.stderr)

    def test_a_write_to_a_numpy_argument_is_not_seen_by_the_other_version(self):
        self.write({"a.mlir": """func.func @f(%m: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : memref<2xi32>
  %twice = arith.addi %x, %x : i32
  memref.store %twice, %m[%c0] : memref<2xi32>
  return
}
"""})
        self.write({"b.mlir": self.read("a.mlir").replace("addi", "muli")})
        for first, status in (2, 0), (3, 1):
            (self.root / "t.npy").write_bytes(npy("<i4", (2,), struct.pack("<2i", first, 0)))
            done = self.call("slicewise", "compare", "a.mlir", "b.mlir", "--arg=@t.npy")
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def assemble(self, name, text):
        self.call("mlir-opt", "--emit-bytecode", "-o", name, input=text, check=True)

    def test_the_weights_of_bytecode(self):
        for alignment in 4, 64, 4096:
            self.assemble("a.mlirbc", weighted((7, 8, 9), alignment))
            done = self.call("slicewise", "run", "a.mlirbc", "--arg=2047")
            self.assertEqual((done.stdout, done.stderr), ("7 : i32\n8 : i32\n9 : i32\n", ""))
        usual = self.call("mlir-opt", "a.mlirbc").stdout
        line = usual[:usual.index("tensor.extract")].count("\n") + 1
        self.assertIn(f"a.mlirbc:{line}:", self.call("slicewise", "run", "a.mlirbc", "--arg=2048").stderr)

    def test_bytecode_differs_by_its_weights(self):
        self.assemble("a.mlirbc", weighted((7, 8, 9)))
        for last, status in ((7, 8, 9), 0), ((0, 8, 9), 1), ((7, 0, 9), 1), ((7, 8, 0), 1):
            self.write({"b.mlir": weighted(last)})
            self.assemble("b.mlirbc", weighted(last))
            for other in "b.mlir", "b.mlirbc":
                done = self.call("slicewise", "compare", "a.mlirbc", other, "--arg=2047")
                self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def test_bad_requests_name_their_cause(self):
        self.refused("did you mean @pick?", PICK, "--function=pik")
        self.refused("--function", PICK + PICK.replace("@pick", "@other"))
        self.refused("the parameter is tensor<?x?xi32>", PICK, "--arg=tensor<4xi32>")
        self.refused("takes 3 arguments, and is given 4", PICK, *["--arg=1"] * 4)
        self.refused("missing.npy", PICK, "--arg=@missing.npy")
        self.refused("a.mlir:5:", PICK.replace("return %row", "return %rwo"))
        self.refused("no function with a body", "")

    def test_a_file_as_people_save_it(self):
        expected = self.run_text(PICK).stdout
        self.assertEqual(self.run_text("\ufeff" + PICK.replace("\n", "\r\n")).stdout, expected)
        self.assertEqual(self.run_text(f"func.func @broken( {{\n}}\n// -----\n{PICK}", "--function=pick").stdout,
                         expected)
        self.write({"b.mlir": PICK})
        self.call("mlir-opt", "b.mlir", "--emit-bytecode", "-o", "b.mlirbc", check=True)
        self.assertEqual(self.call("slicewise", "run", "b.mlirbc").stdout, expected)

    def test_what_is_not_known_is_named_before_the_run(self):
        self.refused("npu.scramble is not known", FOREIGN)
        self.refused("@system is not known", FOREIGN)
        done = self.run_text(FOREIGN, "--opaque", "--arg=7")
        self.assertEqual(done.stdout, "7\ntrue\n")
        self.assertIn("taken as opaque", done.stderr)
        self.refused("cannot run npu.repeat", "func.func @f() {\n  npu.repeat {\n    npu.step\n  }\n  return\n}\n",
                     "--opaque")

    def test_limits(self):
        self.refused("--budget", ENDLESS, "--budget=0.01")
        self.refused("10000 deep", "func.func @main() {\n  call @main() : () -> ()\n  return\n}\n")
        self.refused("memory",
                     "func.func @main() {\n  %m = memref.alloc() : memref<1000000x1000000xf32>\n  return\n}\n")

    def test_json(self):
        report = json.loads(self.run_text(FOREIGN, "--opaque", "--arg=7", "--format=json").stdout)
        self.assertEqual((report["outcome"], report["arguments"], report["output"], report["results"]),
                         ("done", ["7"], "7\n", [{"name": "result 0", "value": "true", "undefined": 0}]))

    def test_a_terminal_shows_progress(self):
        self.write({"a.mlir": ENDLESS})
        screen, terminal = pty.openpty()
        with subprocess.Popen(["slicewise", "run", "--budget=1000", "a.mlir"], cwd=self.root,
                              stderr=terminal) as process:
            os.close(terminal)
            shown = os.read(screen, 100)
            process.terminate()
        os.close(screen)
        self.assertIn(b"] of the budget", shown)

    def test_a_broken_function_elsewhere_does_not_stop_a_run(self):
        good = "func.func @good() -> i32 {\n  %c = arith.constant 1 : i32\n  return %c : i32\n}\n"
        for statement in "%a = arith.addi %x, %nope : i32", "}", "(", '%a = "abc', "cf.br ^nope", "^bb1:":
            bad = good.replace("@good()", "@bad(%x: i32)").replace("{\n", f"{{\n  {statement}\n")
            for text in good + bad, bad + good:
                with self.subTest(text):
                    self.write({"a.mlir": text})
                    self.assertEqual(self.call("slicewise", "run", "a.mlir", "--function=good").stdout, "1 : i32\n")


unittest.main()
