// RUN: %check-rules --select access-out-of-bounds,invalid-op,syntax

func.func @doubling(%m: memref<64xf32>, %enough: memref<65xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  scf.while (%s = %c1) : (index) -> index {
    %again = arith.cmpi ule, %s, %c64 : index
    scf.condition(%again) %s : index
  } do {
  ^bb0(%stride: index):
    %0 = memref.load %enough[%stride] : memref<65xf32>
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index 64 {{.*}} when %stride = 64
    %1 = memref.load %m[%stride] : memref<64xf32>
    %next = arith.muli %stride, %c2 : index
    scf.yield %next : index
  }
  return
}

func.func @products_and_remainders(%m: memref<24xf32>, %enough: memref<8xf32>, %short: memref<7xf32>) {
  %c1 = arith.constant 1 : index
  affine.for %level = 0 to 4 iter_args(%stride = %c1) -> index {
    affine.for %i = 0 to 100 {
      %rest = arith.remui %i, %stride : index
      %0 = memref.load %enough[%rest] : memref<8xf32>
      // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index 7 {{.*}} when %level = 3, %i = 7
      %1 = memref.load %short[%rest] : memref<7xf32>
    }
    affine.for %i = 0 to 4 {
      %at = arith.muli %i, %stride : index
      // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index 24 {{.*}} when %level = 3, %i = 3
      %2 = memref.load %m[%at] : memref<24xf32>
    }
    %next = arith.shli %stride, %c1 : index
    affine.yield %next : index
  }
  return
}
