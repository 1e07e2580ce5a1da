// RUN: %check-rules --select uninitialized-read,unwritten-elements,lost-update,invalid-op,syntax

// FIXED-LABEL: @largest
// FIXED: %[[LEAST:.*]] = arith.constant -2147483648 : i32
// FIXED-NEXT: %[[FILLED:.*]] = linalg.fill ins(%[[LEAST]] : i32) outs(%out : tensor<i32>)
// FIXED-NEXT: linalg.reduce { arith.maxsi } ins(%t : tensor<8xi32>) outs(%[[FILLED]] : tensor<i32>)
func.func @largest(%t: tensor<8xi32>) -> tensor<i32> {
  %out = tensor.empty() : tensor<i32>
  // CHECK: [[@LINE+3]]: warning uninitialized-read {{.*}} reduce accumulates into %out, which nothing has written
  // CHECK-NEXT: [[@LINE-2]]: note: %out is made here, without contents
  // CHECK-NEXT: unsafe fix: Fill with the neutral element
  %r = linalg.reduce { arith.maxsi } ins(%t : tensor<8xi32>) outs(%out : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}

// -----
// FIXED-LABEL: @into_a_buffer
// FIXED: linalg.fill ins(%{{.*}} : f32) outs(%sum : memref<f32>)
// FIXED-NEXT: linalg.dot
func.func @into_a_buffer(%a: memref<8xf32>) -> memref<f32> {
  %sum = memref.alloc() : memref<f32>
  // CHECK: [[@LINE+2]]: warning uninitialized-read {{.*}} dot accumulates into %sum
  // CHECK: unsafe fix: Fill with the neutral element
  linalg.dot ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
  return %sum : memref<f32>
}

// -----
// A fill at this place would wipe out the earlier iterations.
func.func @in_a_loop(%a: memref<8xf32>) -> memref<f32> {
  %sum = memref.alloc() : memref<f32>
  affine.for %i = 0 to 4 {
    // CHECK: [[@LINE+1]]: warning uninitialized-read {{.*}} which nothing has written, when %i = 0
    linalg.dot ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
  }
  return %sum : memref<f32>
}

func.func @other_elements(%x: f32) -> f32 {
  %a = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 7 {
    affine.store %x, %a[%i] : memref<8xf32>
  }
  %written = affine.load %a[6] : memref<8xf32>
  // CHECK: [[@LINE+1]]: warning uninitialized-read {{.*}} load reads elements of %a, which nothing has written
  %left = affine.load %a[7] : memref<8xf32>
  %sum = arith.addf %written, %left : f32
  return %sum : f32
}

func.func @overwritten(%t: tensor<8xf32>) -> tensor<8xf32> {
  %out = tensor.empty() : tensor<8xf32>
  %r = linalg.exp ins(%t : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

func.func @written_by_a_foreign_op() -> f32 {
  %a = memref.alloc() : memref<f32>
  npu.receive %a : memref<f32>
  %x = memref.load %a[] : memref<f32>
  return %x : f32
}

func.func @written_in_the_iteration_before(%x: f32) {
  %a = memref.alloc() : memref<f32>
  affine.for %i = 0 to 4 {
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      %old = memref.load %a[] : memref<f32>
      vector.print %old : f32
    }
    memref.store %x, %a[] : memref<f32>
  }
  return
}

func.func @passed_over_at_first(%x: f32) {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<f32>
  affine.for %i = 0 to 4 {
    %is_first = arith.cmpi eq, %i, %c0 : index
    %old = memref.load %a[] : memref<f32>
    %sum = arith.addf %old, %x : f32
    %new = arith.select %is_first, %x, %sum : f32
    memref.store %new, %a[] : memref<f32>
  }
  return
}

func.func @written_through_an_earlier_view(%x: f32) {
  %pool = memref.alloc() : memref<64xi8>
  affine.for %i = 0 to 32 step 4 {
    %window = memref.view %pool[%i][] : memref<64xi8> to memref<2xf32>
    affine.store %x, %window[1] : memref<2xf32>
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      %old = affine.load %window[0] : memref<2xf32>
      vector.print %old : f32
    }
  }
  return
}

// -----
func.func @gaps_between_tiles(%tile: tensor<3x4xf32>) -> tensor<8x4xf32> {
  // CHECK: [[@LINE+1]]: info unwritten-elements {{.*}} nothing writes [3, 4) of dimension 0 of %out
  %out = tensor.empty() : tensor<8x4xf32>
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %out) -> tensor<8x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %o[%i, 0] [3, 4] [1, 1] : tensor<3x4xf32> into tensor<8x4xf32>
    }
  }
  return %r : tensor<8x4xf32>
}

func.func @with_a_remainder(%tile: tensor<4xf32>, %rest: tensor<2xf32>) -> tensor<10xf32> {
  %out = tensor.empty() : tensor<10xf32>
  %most = affine.for %i = 0 to 8 step 4 iter_args(%acc = %out) -> tensor<10xf32> {
    %next = tensor.insert_slice %tile into %acc[%i] [4] [1] : tensor<4xf32> into tensor<10xf32>
    affine.yield %next : tensor<10xf32>
  }
  %r = tensor.insert_slice %rest into %most[8] [2] [1] : tensor<2xf32> into tensor<10xf32>
  return %r : tensor<10xf32>
}

// -----
// FIXED-LABEL: @inner_loop_starts_afresh
// FIXED: iter_args(%row = %acc)
func.func @inner_loop_starts_afresh(%x: f32, %t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = affine.for %i = 0 to 4 iter_args(%acc = %t) -> tensor<4x4xf32> {
    // CHECK: [[@LINE+2]]: info lost-update {{.*}} for starts from %t in every iteration
    // CHECK: unsafe fix: Insert into %acc
    %done = affine.for %j = 0 to 4 iter_args(%row = %t) -> tensor<4x4xf32> {
      %next = tensor.insert %x into %row[%i, %j] : tensor<4x4xf32>
      affine.yield %next : tensor<4x4xf32>
    }
    affine.yield %done : tensor<4x4xf32>
  }
  return %r : tensor<4x4xf32>
}

func.func @keeps_the_last(%t: tensor<4xindex>) -> tensor<4xindex> {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to 4 iter_args(%acc = %t) -> tensor<4xindex> {
    %next = tensor.insert %i into %t[%c0] : tensor<4xindex>
    affine.yield %next : tensor<4xindex>
  }
  return %r : tensor<4xindex>
}
