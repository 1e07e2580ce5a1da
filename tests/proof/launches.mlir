// RUN: %check-rules --select access-out-of-bounds,data-race,divergent-barrier,invalid-op,syntax

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%m: memref<?xf32>, %x: f32) kernel {
      %i = gpu.global_id x
      memref.store %x, %m[%i] : memref<?xf32>
      gpu.return
    }

    gpu.func @guarded(%m: memref<?xf32>, %n: index, %x: f32) kernel {
      %first = gpu.global_id x
      %blocks = gpu.grid_dim x
      %threads = gpu.block_dim x
      %all = arith.muli %blocks, %threads : index
      scf.for %i = %first to %n step %all {
        memref.store %x, %m[%i] : memref<?xf32>
      }
      gpu.return
    }

    gpu.func @reverse(%x: f32, %waits: i1) workgroup(%s : memref<64xf32, 3>) kernel {
      %t = gpu.thread_id x
      affine.store %x, %s[%t] : memref<64xf32, 3>
      scf.if %waits {
        gpu.barrier
      }
      %y = affine.load %s[63 - %t] : memref<64xf32, 3>
      gpu.return
    }

    gpu.func @wait(%n: i32) kernel {
      %t = gpu.thread_id x
      %narrow = arith.index_cast %t : index to i32
      %inside = arith.cmpi slt, %narrow, %n : i32
      scf.if %inside {
        gpu.barrier
      }
      gpu.return
    }

    gpu.func @wrong(%m: memref<16xf32>, %x: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %t = gpu.thread_id x
      // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} when %t = 16
      memref.store %x, %m[%t] : memref<16xf32>
      gpu.return
    }
  }

  func.func @constants(%fixed: memref<40xf32>, %small: memref<16xf32>, %x: f32, %n: index, %flag: i1) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c32 = arith.constant 32 : index
    %c40 = arith.constant 40 : index
    %c64 = arith.constant 64 : index
    %false = arith.constant false
    %true = arith.constant true
    %limit = arith.constant 40 : i32
    %m = memref.cast %fixed : memref<40xf32> to memref<?xf32>
    gpu.launch_func @kernels::@fill blocks in (%c1, %c1, %c1) threads in (%c40, %c1, %c1) args(%m : memref<?xf32>, %x : f32)
    gpu.launch_func @kernels::@fill blocks in (%n, %c1, %c1) threads in (%c32, %c1, %c1) args(%m : memref<?xf32>, %x : f32)
    // CHECK: [[@LINE+2]]: warning access-out-of-bounds {{.*}} this launch makes @fill go wrong: store writes index 40 of dimension 0, which has 40 elements
    // CHECK-NEXT: 7: note: @fill goes wrong here
    gpu.launch_func @kernels::@fill blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(%m : memref<?xf32>, %x : f32)
    scf.if %false {
      gpu.launch_func @kernels::@fill blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(%m : memref<?xf32>, %x : f32)
    }
    // CHECK: [[@LINE+1]]: warning data-race {{.*}} this launch makes @fill go wrong: {{.*}} both when thread_id y = 0 and when thread_id y = 1
    gpu.launch_func @kernels::@fill blocks in (%c1, %c1, %c1) threads in (%c32, %c2, %c1) args(%m : memref<?xf32>, %x : f32)

    gpu.launch_func @kernels::@guarded blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1) args(%m : memref<?xf32>, %c40 : index, %x : f32)
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} %i = 40
    gpu.launch_func @kernels::@guarded blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1) args(%m : memref<?xf32>, %c64 : index, %x : f32)

    gpu.launch_func @kernels::@reverse blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(%x : f32, %false : i1)
    gpu.launch_func @kernels::@reverse blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1) args(%x : f32, %true : i1)
    gpu.launch_func @kernels::@reverse blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1) args(%x : f32, %flag : i1)
    // CHECK: [[@LINE+3]]: warning data-race {{.*}} this launch makes @reverse go wrong: store writes element [0] of %s when %t = 0, and load reads it when %t = 63
    // CHECK-NEXT: 24: note: @reverse goes wrong here
    // CHECK-NEXT: 28: note: another thread reads it here
    gpu.launch_func @kernels::@reverse blocks in (%n, %c1, %c1) threads in (%c64, %c1, %c1) args(%x : f32, %false : i1)

    gpu.launch_func @kernels::@wait blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%limit : i32)
    // CHECK: [[@LINE+1]]: warning divergent-barrier {{.*}} thread 0 reaches this barrier and thread 40 does not
    gpu.launch_func @kernels::@wait blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1) args(%limit : i32)

    gpu.launch_func @kernels::@wrong blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%small : memref<16xf32>, %x : f32)
    return
  }

  func.func @rounds_up(%m: memref<?xf32>, %x: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %n = memref.dim %m, %c0 : memref<?xf32>
    %blocks = arith.ceildivui %n, %c32 : index
    gpu.launch_func @kernels::@fill blocks in (%blocks, %c1, %c1) threads in (%c32, %c1, %c1) args(%m : memref<?xf32>, %x : f32)
    return
  }

  func.func @through_a_call(%even: memref<64xf32>, %odd: memref<40xf32>, %x: f32) {
    %0 = memref.cast %even : memref<64xf32> to memref<?xf32>
    call @rounds_up(%0, %x) : (memref<?xf32>, f32) -> ()
    %1 = memref.cast %odd : memref<40xf32> to memref<?xf32>
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} with these arguments, the store in @fill writes index 40
    call @rounds_up(%1, %x) : (memref<?xf32>, f32) -> ()
    return
  }

  func.func @asynchronous(%x: f32) {
    %c1 = arith.constant 1 : i32
    %c64 = arith.constant 64 : i32
    %c40 = arith.constant 40 : index
    %m, %allocated = gpu.alloc async (%c40) : memref<?xf32>
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} store writes index 40
    %done = gpu.launch_func async [%allocated] @kernels::@fill blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1) : i32 args(%m : memref<?xf32>, %x : f32)
    return
  }

  func.func @in_a_loop(%fixed: memref<40xf32>, %x: f32) {
    %c1 = arith.constant 1 : index
    %m = memref.cast %fixed : memref<40xf32> to memref<?xf32>
    affine.for %n = 0 to 64 step 16 {
      // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} the store in @guarded writes index 40
      gpu.launch_func @kernels::@guarded blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%m : memref<?xf32>, %n : index, %x : f32)
    }
    return
  }
}
