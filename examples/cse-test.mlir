// RUN: mlir-opt %s --cse | FileCheck %s

// CHECK-LABEL: @twice
// CHECK: arith.addi
// CHEKC-NOT: arith.addi
func.func @twice(%x: i32) -> (i32, i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  return %a, %b : i32, i32
}
