// Only one op of each form is verified, so any difference must make another form.
// RUN: not slicewise check --format concise --select invalid-op %s | FileCheck %s --implicit-check-not error:

func.func @f(%a: tensor<8xf32>, %b: tensor<8xf32>, %short: tensor<4xf32>, %x: i32, %y: i64) {
  %0 = "math.tanh"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "math.tanh"(%b) : (tensor<8xf32>) -> tensor<8xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error:
  %2 = "math.tanh"(%short) : (tensor<4xf32>) -> tensor<8xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error:
  %3 = "math.tanh"(%short) : (tensor<4xf32>) -> tensor<8xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error:
  %4 = "math.tanh"(%a) : (tensor<8xf32>) -> tensor<4xf32>
  %5 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  // CHECK: :[[@LINE+1]]:{{.*}} error:
  %6 = "arith.constant"() <{value = 1 : i64}> : () -> i32
  %7 = "arith.addi"(%x, %x) : (i32, i32) -> i32
  // CHECK: :[[@LINE+1]]:{{.*}} error:
  %8 = "arith.addi"(%x, %y) : (i32, i64) -> i32
  return
}
