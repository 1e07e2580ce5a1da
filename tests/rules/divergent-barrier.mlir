// RUN: %check-rules --select data-race,divergent-barrier,invalid-op,syntax

gpu.module @kernels {
  func.func @wait() {
    gpu.barrier
    return
  }

  gpu.func @branches() kernel attributes {known_block_size = array<i32: 8, 4, 1>} {
    %y = gpu.thread_id y
    affine.if affine_set<(y) : (y - 2 >= 0)>(%y) {
      // CHECK: [[@LINE+2]]: warning divergent-barrier {{.*}} in block 0, thread (0, 2) reaches this barrier and thread (0, 0) does not
      // CHECK-NEXT: [[@LINE-2]]: note: the two threads part here
      gpu.barrier
    } else {
      // CHECK: [[@LINE+1]]: warning divergent-barrier {{.*}} thread (0, 0) reaches the barrier in @wait and thread (0, 2) does not
      func.call @wait() : () -> ()
    }
    gpu.return
  }

  gpu.func @early_return() kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 4, 1, 1>} {
    %c100 = arith.constant 100 : index
    %i = gpu.global_id x
    %outside = arith.cmpi uge, %i, %c100 : index
    cf.cond_br %outside, ^leave, ^work
  ^leave:
    gpu.return
  ^work:
    // CHECK: [[@LINE+1]]: warning divergent-barrier {{.*}} in block 3, thread 0 reaches this barrier and thread 4 does not
    gpu.barrier
    gpu.return
  }

  gpu.func @trip_counts() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c32 = arith.constant 32 : index
    %c64 = arith.constant 64 : index
    %c70 = arith.constant 70 : index
    %t = gpu.thread_id x
    scf.for %i = %t to %c64 step %c32 {
      gpu.barrier
    }
    scf.for %i = %t to %c70 step %c32 {
      // CHECK: [[@LINE+1]]: warning divergent-barrier {{.*}} thread 0 reaches this barrier and thread 6 does not, when %i = 64
      gpu.barrier
    }
    gpu.return
  }

  gpu.func @tree() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c64 = arith.constant 64 : index
    %t = gpu.thread_id x
    affine.for %level = 0 to 6 {
      %width = arith.shrui %c64, %level : index
      %works = arith.cmpi ult, %t, %width : index
      scf.if %works {
        // CHECK: [[@LINE+1]]: warning divergent-barrier {{.*}} thread 0 reaches this barrier and thread 32 does not, when %level = 1
        gpu.barrier
      }
    }
    gpu.return
  }

  // The barrier is the one fault, although threads 16 and 17 also race because of it.
  gpu.func @one_cause(%x: f32) workgroup(%s : memref<33xf32, 3>) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    affine.store %x, %s[%t] : memref<33xf32, 3>
    affine.if affine_set<(t) : (15 - t >= 0)>(%t) {
      // CHECK: [[@LINE+1]]: warning divergent-barrier
      gpu.barrier
    }
    %y = affine.load %s[%t + 1] : memref<33xf32, 3>
    gpu.return
  }

  gpu.func @not_certain(%n: index, %flag: i1, %flags: memref<32xi1>) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 4, 1, 1>} {
    %c64 = arith.constant 64 : index
    %t = gpu.thread_id x
    %i = gpu.global_id x
    %whole_blocks = arith.cmpi ult, %i, %c64 : index
    scf.if %whole_blocks {
      gpu.barrier
    }
    scf.if %flag {
      gpu.barrier
    }
    %below = arith.cmpi ult, %i, %n : index
    scf.if %below {
      gpu.barrier
    }
    %loaded = memref.load %flags[%t] : memref<32xi1>
    scf.if %loaded {
      affine.if affine_set<(t) : (t == 0)>(%t) {
        gpu.barrier
      }
    }
    affine.for %k = 0 to 32 {
      affine.if affine_set<(t, k) : (t - k == 0)>(%t, %k) {
        gpu.barrier
      }
    }
    gpu.return
  }

  gpu.func @asserted() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c16 = arith.constant 16 : index
    %t = gpu.thread_id x
    %low = arith.cmpi ult, %t, %c16 : index
    cf.assert %low, "too many threads"
    scf.if %low {
      gpu.barrier
    }
    gpu.return
  }

  gpu.func @unknown_size() kernel {
    %t = gpu.thread_id x
    affine.if affine_set<(t) : (t == 0)>(%t) {
      gpu.barrier
    }
    gpu.return
  }
}
