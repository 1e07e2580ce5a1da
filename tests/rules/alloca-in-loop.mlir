// RUN: %check-rules --select alloca-in-loop,invalid-op,syntax

// FIXED-LABEL: @nested
// FIXED-NEXT: {{^}}  %tile = memref.alloca() : memref<250xf32>
// FIXED-NEXT: affine.for %i
// FIXED-NOT: alloca
// FIXED: return
func.func @nested(%x: f32) {
  affine.for %i = 0 to 100 {
    affine.for %j = 0 to 20 {
      // CHECK: [[@LINE+3]]: info alloca-in-loop {{.*}} by 1.0 kB: 2.0 MB in 2000 iterations
      // CHECK-NEXT: [[@LINE-3]]: note: this loop does not give the stack back
      // CHECK-NEXT: unsafe fix: Hoist out of the loop
      %tile = memref.alloca() : memref<250xf32>
      linalg.fill ins(%x : f32) outs(%tile : memref<250xf32>)
    }
  }
  return
}

// -----
func.func @size_changes(%n: index) {
  affine.for %i = 0 to %n {
    // CHECK: [[@LINE+1]]: info alloca-in-loop {{.*}} in each iteration{{$}}
    %row = memref.alloca(%i) : memref<?xf32>
  }
  return
}

func.func @handed_on(%n: index) {
  affine.for %i = 0 to %n {
    // CHECK: [[@LINE+1]]: info alloca-in-loop {{.*}} by 4 bytes{{$}}
    %cell = memref.alloca() : memref<f32>
    npu.enqueue %cell : memref<f32>
  }
  return
}

func.func @given_back(%n: index) {
  affine.for %i = 0 to %n {
    memref.alloca_scope {
      %scoped = memref.alloca() : memref<f32>
    }
  }
  affine.for %i = 0 to 1 {
    %once = memref.alloca() : memref<f32>
  }
  scf.forall (%i) in (%n) {
    %own = memref.alloca() : memref<f32>
  }
  return
}
