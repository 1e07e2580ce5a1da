// RUN: %check-rules

func.func @every_failure(%x: f32, %n: index) -> f32 {
  // CHECK: [[@LINE+1]]: error invalid-op at 'arith.truncf'
  %a = arith.truncf %x : f32 to f64 loc("model.py":1:1)
  scf.for %i = %n to %n step %n {
    // CHECK: [[@LINE+1]]: error invalid-op at 'arith.extf'
    %b = arith.extf %x : f32 to f16
  }
  // CHECK: [[@LINE+1]]: error invalid-op at 'call': {{.*}} 'nowhere' does not reference a valid function
  call @nowhere() : () -> ()
  // CHECK: [[@LINE+1]]: error invalid-op at 'return'
  return %n : index
}

// -----
func.func @unfinished(%x: f32) {
  // CHECK: [[@LINE+1]]: error invalid-op {{.*}} block with no terminator
  %a = arith.negf %x : f32
}
func.func @too_early() -> f32 {
  // CHECK: [[@LINE+2]]: error invalid-op {{.*}} does not dominate this use
  // CHECK-NEXT: [[@LINE+2]]: note:
  %a = arith.negf %b : f32
  %b = arith.constant 1.0 : f32
  return %a : f32
}

// -----
func.func @twice() { return }
// CHECK: [[@LINE+2]]: error invalid-op {{.*}} redefinition of symbol named 'twice'
// CHECK-NEXT: [[@LINE-2]]: note:
func.func @twice() { return }

// -----
// Each function is checked apart, yet with its containers and the symbols that it names.
module attributes {gpu.container_module} {
  memref.global @table : memref<4xf32>
  gpu.module @kernels {
    gpu.func @add(%x: f32) kernel {
      gpu.return
    }
  }
  func.func @host(%n: index, %x: f32) {
    gpu.launch_func @kernels::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    // CHECK: [[@LINE+1]]: error invalid-op at 'memref.get_global'
    %t = memref.get_global @table : memref<5xf32>
    return
  }
  func.func @wrong_arguments(%n: index) {
    // CHECK: [[@LINE+1]]: error invalid-op at 'gpu.launch_func'
    gpu.launch_func @kernels::@add blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----
func.func @incomplete_generic_form(%t: tensor<4xf32>) {
  // CHECK: [[@LINE+1]]: error invalid-op
  %s = "tensor.extract_slice"(%t) : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK: [[@LINE+1]]: error invalid-op
  %u = tensor.extract_slice %t[0, 0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  return
}
