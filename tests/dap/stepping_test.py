# RUN: %python %s
"""`slicewise debug-adapter`: where a run stops, and what it shows there."""

import json
import unittest

from debugger import DebuggerTest

PROGRAM = """\
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @main(%t: tensor<2x3xi32>, %start: i32) -> (i32, tensor<2x3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %sum = scf.for %i = %c0 to %c10 step %c1 iter_args(%so_far = %start) -> i32 {
    %next = func.call @twice(%so_far) : (i32) -> i32
    scf.yield %next : i32
  }
  %empty = tensor.empty() : tensor<2x3xi32>
  %squares = linalg.map ins(%t : tensor<2x3xi32>) outs(%empty : tensor<2x3xi32>)
    (%in: i32, %out: i32) {
      %square = arith.muli %in, %in : i32
      linalg.yield %square : i32
    }
  return %sum, %squares : i32, tensor<2x3xi32>
}
"""
ARGUMENTS = ["dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>", 1]

# Far too long to be stepped: only compiled code gets to its end.
NEST = """\
func.func @main(%m: memref<3000xi64>) {
  affine.for %i = 0 to 3000 {
    %base = arith.index_cast %i : index to i64
    affine.for %j = 0 to 100000 {
      %old = affine.load %m[%i] : memref<3000xi64>
      %step = arith.index_cast %j : index to i64
      %more = arith.addi %step, %base : i64
      %new = arith.addi %old, %more : i64
      affine.store %new, %m[%i] : memref<3000xi64>
    }
  }
  return
}
"""
ZEROS = ["dense<0> : tensor<3000xi64>"]

KERNEL = """\
func.func @main(%m: memref<2x4xindex>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %own = arith.addi %tx, %c4 : index
    memref.store %own, %m[%bx, %tx] : memref<2x4xindex>
    gpu.barrier
    %first = memref.load %m[%bx, %by] : memref<2x4xindex>
    gpu.terminator
  }
  return
}
"""


class SteppingTest(DebuggerTest):
    def test_steps_over_into_and_out(self):
        debugger = self.start(PROGRAM, stops="entry", args=ARGUMENTS)
        self.assertEqual(debugger.lines("next", "next", "next", "stepIn", "stepIn"), [7, 8, 9, 10, 2])
        self.assertEqual(debugger.stack(), [("@twice", 2), ("@main, %i = 0", 10), ("@main", 9)])
        self.assertEqual(debugger.lines("stepOut", "next", "next", "stepOut", "next"), [11, 10, 11, 13, 14])
        self.assertEqual(debugger.values("%sum"), ["1024"])
        self.assertEqual(debugger.lines("stepIn", "next", "next", "next"), [16, 17, 16, 17])
        self.assertEqual(debugger.values("%in", "%square", "d0", "d1"), ["2", "4", "0", "1"])
        self.assertEqual(debugger.lines("stepOut"), [19])
        self.assertEqual(debugger.values("%squares", "%empty[1]"),
                         ["[[1, 4, 9], [16, 25, 36]]", "[unwritten, unwritten, unwritten]"])
        self.assertEqual(debugger.go("next"), "exit 0")
        self.assertIn("result 0: 1024\n", debugger.output)
        debugger.wait("terminated")

    def test_conditions_counts_and_messages(self):
        debugger = self.start(PROGRAM, {"line": 11, "condition": "%i == 8"}, {"line": 2, "logMessage": "x is {%x}}"},
                              {"line": 17, "hitCondition": "% 2", "condition": "%t[d0, d1] > 1"}, args=ARGUMENTS)
        self.assertEqual(debugger.values("%i", "%next"), ["8", "512"])
        self.assertIn("x is 1}\nx is 2}\n", debugger.output)
        seen = []
        while debugger.go() == "breakpoint":
            seen += debugger.values("%in")
        self.assertEqual(seen, ["3", "5"])

    def test_a_breakpoint_moves_to_its_statement_or_says_why_not(self):
        debugger = self.start(PROGRAM + "func.func @other() {\n  return\n}\n", stops="entry", args=ARGUMENTS)
        placed = debugger.set_breakpoints(5, 15, 22, 99, {"line": 11, "condition": "%nxt == 1"},
                                          {"line": 19, "condition": "%t > 1"}, {"line": 2, "hitCondition": "often"})
        self.assertEqual([each["line"] for each in placed if each["verified"]], [6, 14])
        for each, reason in zip(placed[2:], ["that @main can reach", "no such line", "did you mean %next?",
                                             "one subscript for each", "a count of hits"], strict=True):
            self.assertIn(reason, each["message"])

    def test_stops_inside_compiled_code_with_all_values(self):
        debugger = self.start(NEST, {"line": 9, "condition": "%i == 2000 && 99999 <= %j"}, args=ZEROS)
        total = 100000 * 2000 + 99999 * 100000 // 2
        self.assertEqual(debugger.values("%base", "%more", "%new"), ["2000", "101999", str(total)])
        self.assertEqual(debugger.lines("next", "next"), [10, 11])
        debugger.set_breakpoints({"line": 5, "hitCondition": "50000007"})
        self.assertEqual(debugger.go(), "breakpoint")
        self.assertEqual(debugger.values("%i", "%j"), ["2501", "6"])
        debugger.set_breakpoints(12)
        self.assertEqual(debugger.go(), "breakpoint")
        self.assertEqual(debugger.values("%m[2000]", "%m[2999]"), [str(total), str(total + 999 * 100000)])

    def test_stops_at_a_fault_in_compiled_code(self):
        debugger = self.start(NEST.replace("0 to 3000 {", "2900 to 3001 {"), stops="exception", args=ZEROS)
        self.assertEqual(debugger.stack(), [("@main, %j = 0", 5),
                                            ("@main, %i = 3000", 4), ("@main", 2)])
        self.assertEqual(debugger.values("%base"), ["3000"])
        self.assertEqual(debugger.ask("exceptionInfo", threadId=1)["exceptionId"], "access-out-of-bounds")
        self.assertEqual(debugger.go(), "exit 1")

    def test_pauses_an_endless_loop_and_takes_a_breakpoint_meanwhile(self):
        self.write({"a.mlir": """func.func @main() {
                      %one = arith.constant 1 : i64
                      cf.br ^again(%one, %one : i64, i64)
                    ^again(%n: i64, %same: i64):
                      %more = arith.addi %n, %one : i64
                      cf.br ^again(%more, %more : i64, i64)
                    }"""})
        debugger = self.connect()
        debugger.ask("launch", program="a.mlir")
        debugger.set_breakpoints({"line": 6, "condition": "%more == 300000000"})
        self.assertEqual(debugger.go("configurationDone"), "breakpoint")
        debugger.set_breakpoints()
        debugger.ask("continue", threadId=1)
        self.assertEqual(debugger.response("stackTrace", threadId=1)["message"], "notStopped")
        self.assertEqual(debugger.go("pause"), "pause")
        self.assertEqual(debugger.values("%n == %same && %n > 300000000"), ["true"])
        debugger.ask("continue", threadId=1)
        debugger.set_breakpoints(6)
        debugger.wait("stopped")
        self.assertEqual(debugger.values("%more > %n"), ["true"])
        debugger.ask("disconnect")
        self.assertEqual(debugger.process.wait(), 0)

    def test_a_step_stays_in_its_gpu_thread(self):
        debugger = self.start(KERNEL, {"line": 8, "condition": "thread.x == 2 && %bx == 1"},
                              args=["dense<0> : tensor<2x4xindex>"])
        self.assertEqual(debugger.stack(), [("@main, thread (2, 0, 0) of block (1, 0, 0)", 8), ("@main", 5)])
        self.assertEqual(debugger.values("%own", "%c4", "%m[1]"), ["6", "4", "[4, 5, 0, 0]"])
        self.assertEqual(debugger.lines("next", "next"), [9, 10])
        self.assertEqual(debugger.values("thread.x", "%m[1]"), ["2", "[4, 5, 6, 7]"])
        self.assertEqual(debugger.lines("stepOut"), [13])

    def test_a_decomposed_function_has_the_authors_values(self):
        debugger = self.start("""func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
              %b = tosa.add %a, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
              %c = tosa.identity %b : (tensor<2xf32>) -> tensor<2xf32>
              %d = tosa.abs %c : (tensor<2xf32>) -> tensor<2xf32>
              return %d : tensor<2xf32>
            }""", stops="entry", args=["dense<[1.5, -2.0]> : tensor<2xf32>"])
        self.assertEqual(debugger.lines("stepIn", "stepIn", "stepIn"), [3, 4, 5])
        self.assertEqual({name: each["value"] for name, each in debugger.variables().items()},
                         {"%a": "[1.5, -2]", "%b": "[3, -4]", "%c": "[3, -4]", "%d": "[3, 4]"})


class VariablesTest(DebuggerTest):
    def test_each_kind_of_value(self):
        debugger = self.start("""memref.global @table : memref<2xi8> = dense<[7, -8]>
            func.func @main() {
              %m = memref.alloc() : memref<4x6xf32>
              %view = memref.subview %m[1,2] [2,2] [1,2] : memref<4x6xf32> to memref<2x2xf32, strided<[6,2], offset: 8>>
              %x = arith.constant 0.1 : f32
              affine.store %x, %m[1, 4] : memref<4x6xf32>
              %bad = ub.poison : i32
              %v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi16>
              %turned = vector.transpose %v, [1, 0] : vector<2x2xi16> to vector<2x2xi16>
              %z = complex.create %x, %x : complex<f32>
              %gone = memref.alloc() : memref<2xf32>
              memref.dealloc %gone : memref<2xf32>
              %none = llvm.mlir.undef : !llvm.struct<(f32, ptr)>
              %pair = llvm.insertvalue %x, %none[0] : !llvm.struct<(f32, ptr)>
              %g = memref.get_global @table : memref<2xi8>
              %any = memref.cast %g : memref<2xi8> to memref<*xi8>
              %wide = arith.constant -5 : i128
              return
            }""", 18)
        found = debugger.variables()
        for name, value in {"%view": "[[unwritten, 0.1], [unwritten, unwritten]], offset 8, strides [6, 2]",
                            "%bad": "poison", "%turned": "[[1, 3], [2, 4]]", "%z": "(0.1, 0.1)", "%gone": "(freed)",
                            "@table": "[7, -8]", "%any": "[7, -8]", "%wide": "-5"}.items():
            self.assertEqual(found[name]["value"], value)
        self.assertIn("23 unwritten", found["%m"]["value"])
        self.assertEqual(debugger.children(found["%pair"])["field 0"]["value"], "0.1")
        view = debugger.children(found["%view"])
        self.assertEqual([view[name]["value"] for name in ("offset", "strides")], ["8", "[6, 2]"])
        self.assertEqual(debugger.children(view["[0]"])["[1]"]["evaluateName"], "%view[0][1]")
        self.assertEqual(debugger.values("%view[0][1]", "%x == 0.1"), ["0.1", "true"])
        self.assertIn("no index below 2", debugger.refusal("evaluate", expression="%view[2]"))

    def test_a_large_tensor_opens_in_pages(self):
        debugger = self.start("""func.func @main() -> tensor<300000xindex> {
              %t = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<300000xindex>
              return %t : tensor<300000xindex>
            }""", 3)
        tensor = debugger.variables()["%t"]
        self.assertEqual(tensor["indexedVariables"], 300000)
        page = debugger.children(tensor, filter="indexed", start=299998, count=100)
        self.assertEqual({name: each["value"] for name, each in page.items()},
                         {"[299998]": "299998", "[299999]": "299999"})
        ranges = debugger.children(tensor)
        self.assertIn("from 0 to 299999", ranges["summary"]["value"])
        inner = debugger.children(debugger.children(ranges["[10000..19999]"])["[10100..10199]"])
        self.assertEqual(inner["[10107]"]["value"], "10107")
        debugger.ask("slicewise/saveValue", variablesReference=tensor["variablesReference"], path="t.npz")
        self.assertIn("it is the input", debugger.refusal(
            "slicewise/saveValue", variablesReference=tensor["variablesReference"], path="a.mlir"))

    def test_an_overwritten_tensor_is_never_shown_with_its_new_elements(self):
        debugger = self.start("""func.func @main(%t: tensor<100000xindex>) -> tensor<100000xindex> {
              %r = affine.for %i = 0 to 100000 iter_args(%old = %t) -> tensor<100000xindex> {
                %new = tensor.insert %i into %old[%i] : tensor<100000xindex>
                affine.yield %new : tensor<100000xindex>
              }
              return %r : tensor<100000xindex>
            }""", {"line": 4, "condition": "%i == 99990"}, args=["dense<0> : tensor<100000xindex>"])
        self.assertIn("no longer kept", debugger.values("%old")[0])
        debugger.lines("next", "next")
        self.assertEqual(debugger.values("%old[%i]", "%new[%i]"), ["0", "99991"])


class ProtocolTest(DebuggerTest):
    def test_bad_requests_get_errors(self):
        self.write({"a.mlir": PROGRAM, "broken.mlir": "func.func @main() {\n  return %x : i1\n}"})
        debugger = self.connect()
        for command, arguments, reason in [
                ("initialize", {}, "only once"), ("stepBack", {}, "does not support"), ("next", {}, "not stopped"),
                ("launch", {}, "launch.program"), ("launch", {"program": "none.mlir"}, "cannot read"),
                ("launch", {"program": "broken.mlir"}, "line 2"),
                ("launch", {"program": "a.mlir", "seed": "x"}, "seed"),
                ("launch", {"program": "a.mlir", "function": "{mian}"}, "@{mian}"),
                ("launch", {"program": "a.mlir", "args": [1]}, "argument 0"),
                ("setBreakpoints", {"breakpoints": []}, "needs a source"),
                ("setBreakpoints", {"source": {}, "breakpoints": [{"line": "1"}]}, "line")]:
            self.assertIn(reason, debugger.refusal(command, **arguments))
        for body in (b"{", b"[]", b'{"type": "request"}', b"[" * 5000):
            debugger.write(body)
            self.assertFalse(debugger.read()["success"])
        debugger.ask("launch", program="a.mlir", stopOnEntry=True)
        debugger.go("configurationDone")
        old = debugger.variables()["%t"]
        debugger.go("next")
        for command, arguments, reason in [
                ("variables", {"variablesReference": old["variablesReference"]}, "no variable"),
                ("variables", {"variablesReference": 1, "start": -1}, "start"), ("scopes", {}, "frameId"),
                ("next", {"threadId": 7}, "no such thread"), ("evaluate", {"expression": "%c0 +"}, "expected"),
                ("evaluate", {"expression": "%sum"}, "no value %sum"), ("exceptionInfo", {}, "not stopped at a fault")]:
            self.assertIn(reason, debugger.refusal(command, **arguments))

    def test_breakpoints_before_the_launch_with_other_conventions(self):
        self.write({"a b.mlir": "\ufeff" + PROGRAM.replace("\n", "\r\n")})
        uri = (self.root / "a b.mlir").as_uri()
        debugger = self.connect(linesStartAt1=False, columnsStartAt1=False, pathFormat="uri")
        self.assertEqual(debugger.set_breakpoints(1, path=uri)[0]["reason"], "pending")
        debugger.ask("configurationDone")
        debugger.ask("launch", program=uri)
        self.assertTrue(debugger.wait("breakpoint")["body"]["breakpoint"]["verified"])
        self.assertEqual(debugger.wait("stopped")["body"]["hitBreakpointIds"], [1])
        top = debugger.frames()[0]
        self.assertEqual((top["line"], top["column"], top["source"]["path"]), (1, 2, uri))

    def test_bytecode_is_shown_as_text(self):
        self.write({"a.mlir": PROGRAM})
        self.call("mlir-opt", "--emit-bytecode", "a.mlir", "-o", "a.mlirbc")
        debugger = self.connect()
        debugger.ask("launch", program="a.mlirbc", stopOnEntry=True)
        debugger.go("configurationDone")
        top = debugger.frames()[0]
        text = debugger.ask("source", sourceReference=top["source"]["sourceReference"])["content"]
        self.assertIn("arith.constant 0", text.split("\n")[top["line"] - 1])

    def test_generated_arguments_are_those_of_run(self):
        debugger = self.start(PROGRAM, stops="exit 0", seed=3)
        results = json.loads(self.call("slicewise", "run", "a.mlir", "--seed=3", "--format=json").stdout)["results"]
        self.assertIn(f"result 0: {results[0]['value'].split()[0]}\n", debugger.output)


unittest.main()
