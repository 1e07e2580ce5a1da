// RUN: %check-rules --select vector-overrun,access-out-of-bounds,invalid-op,syntax

// FIXED-LABEL: @last_vector
// FIXED: %[[LEFT:.*]] = arith.subi %{{.*}}, %i : index
// FIXED-NEXT: %[[MASK:.*]] = vector.create_mask %[[LEFT]] : vector<4xi1>
// FIXED: %v = vector.maskedload %from[%i], %[[MASK]],
// FIXED: vector.maskedstore %to[%i], %{{.*}}, %v
func.func @last_vector(%from: memref<10xf32>, %to: memref<10xf32>) {
  affine.for %i = 0 to 10 step 4 {
    // CHECK: [[@LINE+2]]: info vector-overrun {{.*}} load reads [8, 12) of dimension 0, which has 10 elements, when %i = 8
    // CHECK: unsafe fix: Mask the remainder
    %v = vector.load %from[%i] : memref<10xf32>, vector<4xf32>
    // CHECK: [[@LINE+2]]: warning vector-overrun {{.*}} store writes [8, 12)
    // CHECK: unsafe fix: Mask the remainder
    vector.store %v, %to[%i] : memref<10xf32>, vector<4xf32>
  }
  return
}

// -----
func.func @into_the_next_row(%m: memref<4x6xf32>, %v: vector<8xf32>) {
  affine.for %i = 0 to 3 {
    affine.vector_store %v, %m[%i, 0] : memref<4x6xf32>, vector<8xf32>
  }
  // CHECK: [[@LINE+1]]: warning vector-overrun {{.*}} vector_store writes [0, 8) of dimension 1
  affine.vector_store %v, %m[3, 0] : memref<4x6xf32>, vector<8xf32>
  return
}

func.func @masks(%m: memref<10xf32>, %v: vector<4xf32>, %unknown: vector<4xi1>) {
  %c8 = arith.constant 8 : index
  %two = vector.constant_mask [2] : vector<4xi1>
  %three = arith.constant dense<[true, true, true, false]> : vector<4xi1>
  vector.maskedstore %m[%c8], %two, %v : memref<10xf32>, vector<4xi1>, vector<4xf32>
  vector.maskedstore %m[%c8], %unknown, %v : memref<10xf32>, vector<4xi1>, vector<4xf32>
  // CHECK: [[@LINE+1]]: warning vector-overrun {{.*}} maskedstore writes [8, 11)
  vector.maskedstore %m[%c8], %three, %v : memref<10xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----
// A dimension that the vector does not have is never masked.
func.func @transfer_of_a_row(%m: memref<4x8xf32>, %v: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 5 {
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} of dimension 0, which has 4 elements, when %i = 4
    vector.transfer_write %v, %m[%i, %c0] : vector<8xf32>, memref<4x8xf32>
  }
  return
}
