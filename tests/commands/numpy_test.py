# RUN: %python %s
"""`--save`, `--expect` and arguments from NumPy's files, and `--trace`."""

import json
import unittest

import numpy
from project import ProjectTest

SCALE = """func.func @f(%a: tensor<?x4xf32>, %k: f32, %out: memref<2xi32>) -> (tensor<?x4xf32>, f32) {
  %r = arith.addf %a, %a : tensor<?x4xf32>
  %n = arith.fptosi %k : f32 to i32
  affine.store %n, %out[1] : memref<2xi32>
  return %r, %k : tensor<?x4xf32>, f32
}
"""
A = numpy.arange(12, dtype="f4").reshape(3, 4)
ARGUMENTS = [A, numpy.float32(7), numpy.array([1, 2], "i4")]


def identity(kind):
    return f"func.func @f(%a: {kind}) -> {kind} {{\n  return %a : {kind}\n}}\n"


class NumPyTest(ProjectTest):
    def run_on(self, text, *flags):
        self.write({"a.mlir": text})
        return self.call("slicewise", "run", "a.mlir", *flags)

    def load(self, name):
        with numpy.load(self.root / name) as arrays:
            return dict(arrays)

    def expect(self, status, message, *flags, text=SCALE):
        done = self.run_on(text, *flags)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(message, done.stderr)

    def setUp(self):
        super().setUp()
        numpy.savez_compressed(self.root / "in.npz", *ARGUMENTS)

    def test_saves_results_and_written_buffers(self):
        self.expect(0, "Wrote result0, result1, arg2 to", "--arg=@in.npz", "--save=out.npz", "--save-input=again.npz")
        saved = self.load("out.npz")
        numpy.testing.assert_array_equal(saved["result0"], 2 * A, strict=True)
        self.assertEqual((saved["result1"].shape, saved["arg2"].tolist()), ((), [1, 7]))
        self.assertEqual(self.load("again.npz")["arg2"].tolist(), [1, 2])
        self.expect(0, "3 outputs are as expected", "--arg=@again.npz", "--expect=@out.npz")
        self.expect(0, "", "--arg=@out.npz:result0", "--arg=1")

    def test_each_type_goes_there_and_back(self):
        def raw(*numbers, size=1):
            return numpy.array(numbers, f"u{size}").view(f"V{size}")

        # The raw bytes are those that ml_dtypes has for 1 and -1.
        for element, array, wide in [
                ("bf16", raw(0x3f80, 0xbf80, size=2), [1, -1]), ("f8E4M3FN", raw(0x38, 0xb8), [1, -1]),
                ("f8E5M2", raw(0x3c, 0xbc), [1, -1]), ("f4E2M1FN", raw(2, 10), [1, -1]),
                ("f16", numpy.array([0.5, -2], "f2"), [0.5, -2]), ("i4", numpy.array([7, -8], "i1"), [7, -8]),
                ("i1", numpy.array([True, False]), [1, 0]), ("ui16", numpy.array([1, 65535], "u2"), [1, 65535]),
                ("index", numpy.array([-1, 2**62]), [-1, 2**62]),
                ("complex<f32>", numpy.array([1 + 2j, -3j], "c8"), [1 + 2j, -3j]),
                ("complex<f64>", numpy.array([0.1j, 2], "c16"), [0.1j, 2])]:
            with self.subTest(element):
                numpy.save(self.root / "x.npy", array)
                text = identity(f"tensor<2x{element}>")
                self.expect(0, "as expected", "--arg=@x.npy", "--expect=@x.npy", "--save=out.npz", text=text)
                saved = self.load("out.npz")["result0"]
                self.assertEqual((saved.dtype, saved.tobytes()), (array.dtype, array.tobytes()))
                self.run_on(text, "--arg=@x.npy", "--save=out.npz", "--widen")
                self.assertEqual(self.load("out.npz")["result0"].tolist(), wide)
        self.expect(2, "NumPy has no type for i128", "--save=wide.npz", text=identity("tensor<2xi128>"))

    def test_a_difference_from_the_expected_array(self):
        wanted = 2 * A
        wanted[:, 3] += 0.5
        numpy.save(self.root / "r.npy", numpy.asfortranarray(wanted))
        flags = ["--arg=@in.npz", "--expect=@r.npy"]
        self.expect(1, "result 0 differs from r.npy at [0, 3]: it is 6, and 6.5 is expected", *flags)
        self.expect(1, "3 of 12 elements, where index 1 is 3\n    0 ...#\n", *flags, "--rtol=0.01")
        self.expect(0, "1 output is as expected", *flags, "--atol=0.5")
        [found] = json.loads(self.run_on(SCALE, *flags, "--format=json").stdout)["unexpected"]
        self.assertEqual(found["wrongElements"]["count"], 3)

    def test_unwritten_elements_are_marked_and_never_as_expected(self):
        text = "func.func @f() -> tensor<2xf32> {\n  %e = tensor.empty() : tensor<2xf32> return %e : tensor<2xf32>\n}"
        numpy.save(self.root / "zeros.npy", numpy.zeros(2, "f4"))
        self.expect(1, "it is unwritten, and 0 is expected", "--expect=@zeros.npy", "--save=out.npz", text=text)
        self.assertEqual(self.load("out.npz")["result0.undefined"].tolist(), [1, 1])
        self.expect(0, "as expected", "--expect=@out.npz", text=text)

    def test_what_does_not_fit_names_both_sides(self):
        numpy.save(self.root / "double.npy", A.astype("f8"))
        numpy.save(self.root / "turned.npy", A.T)
        numpy.save(self.root / "big.npy", numpy.array([100, 0], "i1"))
        numpy.savez(self.root / "named.npz", x=A)
        numpy.savez(self.root / "more.npz", result0=A, result1=ARGUMENTS[1], result2=A)
        whole = (self.root / "in.npz").read_bytes()
        (self.root / "cut.npz").write_bytes(whole[:100])
        (self.root / "flipped.npz").write_bytes(whole[:90] + bytes([whole[90] ^ 1]) + whole[91:])
        given = "--arg=@in.npz"
        self.expect(2, "it holds float64, and the parameter has f32", "--arg=@double.npy")
        self.expect(2, "its shape is 4x3; the parameter is tensor<?x4xf32>", "--arg=@turned.npy")
        self.expect(2, "it holds 100, and the parameter has i4", "--arg=@big.npy", text=identity("tensor<2xi4>"))
        self.expect(2, "named.npz has no arg0; it has x", "--arg=@named.npz")
        self.expect(2, "cannot read cut.npz", "--arg=@cut.npz")
        self.expect(2, "arr_0.npy in it is damaged", "--arg=@flipped.npz")
        self.expect(2, "it holds float64, and result 0 has f32", given, "--expect=@double.npy")
        self.expect(1, "result 0 has the shape 3x4, and turned.npy has 4x3", given, "--expect=@turned.npy")
        self.expect(2, "named.npz has no result0", given, "--expect=@named.npz")
        self.expect(2, "has result2, and the function has no such output", given, "--expect=@more.npz")

    def test_no_output_replaces_an_input(self):
        (self.root / "link.npz").symlink_to("in.npz")
        self.write({"notes.txt": "mine"})
        before = (self.root / "in.npz").read_bytes()
        for flags in (["--arg=@in.npz", "--save=link.npz"], ["--expect=@in.npz", "--save-input=./in.npz"],
                      ["--arg=@in.npz:arr_0", "--save=in.npz"], ["--save=a.mlir"], ["--save=notes.txt"]):
            self.expect(2, "does not replace", *flags)
        self.expect(2, "need two files", "--save=x.npz", "--save-input=./x.npz")
        self.assertEqual((self.root / "in.npz").read_bytes(), before)

    def test_a_failing_input_is_saved_and_replayed(self):
        self.write({"a.mlir": SCALE, "b.mlir": SCALE.replace("addf", "mulf")})
        self.assertEqual(self.call("slicewise", "compare", "a.mlir", "b.mlir", "--save=bad.npz").returncode, 1)
        bad = self.load("bad.npz")
        numpy.testing.assert_array_equal(bad["before"], 2 * bad["arg0"])
        numpy.testing.assert_array_equal(bad["wrong"], bad["before"] != bad["after"])
        self.call("slicewise", "run", "b.mlir", "--arg=@bad.npz", "--save=out.npz")
        numpy.testing.assert_array_equal(self.load("out.npz")["result0"], bad["after"])

    def test_trace(self):
        done = self.run_on("""func.func @main(%big: tensor<100xi32>) {
              affine.for %i = 0 to 2 {
                %n = arith.index_cast %i : index to i32
                vector.print %n : i32 punctuation <comma>
              }
              %m = memref.alloca() : memref<2xi32>
              %one = arith.constant 1 : i32
              linalg.fill ins(%one : i32) outs(%m : memref<2xi32>)
              return
            }""", "--trace", "--arg=dense<3> : tensor<100xi32>")
        self.assertEqual(done.stdout.split("\n"), [
            "line 1: %big = 100 [3, 3, 3, 3, …], from 3 to 3, mean 3", "line 2: %i = 0", "line 3: %n = 0",
            "line 2: %i = 1", "line 3: %n = 1", "line 6: %m = [unwritten, unwritten]", "line 7: %one = 1",
            "line 8: %m = [1, 1]", "0, 1, "])

    def test_trace_leaves_out_a_cast_that_is_only_cast_back(self):
        for kind in "vector<2x2xi1>", "tensor<2x2xi1>", "memref<2xi1>":
            done = self.run_on(f"""func.func @main(%n: i32) -> i32 {{
                  %there = builtin.unrealized_conversion_cast %n : i32 to {kind}
                  %back = builtin.unrealized_conversion_cast %there : {kind} to i32
                  return %back : i32
                }}""", "--trace", "--arg=3")
            self.assertEqual(done.stdout, "line 1: %n = 3\nline 3: %back = 3\n3 : i32\n")


unittest.main()
