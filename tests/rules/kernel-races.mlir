// RUN: %check-rules --select data-race,divergent-barrier,invalid-op,syntax

!tile = memref<32xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @back_edge(%x: f32) workgroup(%s : !tile) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    affine.for %k = 0 to 4 {
      // CHECK: [[@LINE+3]]: warning data-race {{.*}} store writes element [0] of %s when %t = 0, %k = 1, and load reads it when %t = 1, %k = 0
      // CHECK-NEXT: [[@LINE+4]]: note: another thread reads it here
      // CHECK-NEXT: note: the two threads pass no barrier between these accesses
      memref.store %x, %s[%t] : !tile
      gpu.barrier
      %y = affine.load %s[0] : !tile
    }
    gpu.return
  }

  gpu.func @one_round(%x: f32) workgroup(%s : !tile) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    affine.for %k = 0 to 1 {
      memref.store %x, %s[%t] : !tile
      gpu.barrier
      %y = affine.load %s[0] : !tile
    }
    gpu.return
  }

  gpu.func @unknown_rounds(%x: f32, %n: index) workgroup(%s : !tile, %u : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    affine.for %k = 0 to %n {
      memref.store %x, %s[%t] : !tile
      gpu.barrier
      %y = affine.load %s[0] : !tile
      // CHECK: [[@LINE+1]]: warning data-race {{.*}} of %u when %t = 0, %k = 0, and load reads it when %t = 1, %k = 0
      memref.store %x, %u[%t] : !tile
      %z = affine.load %u[0] : !tile
    }
    gpu.return
  }

  gpu.func @barriers_that_may_run(%x: f32, %n: index, %flag: i1) workgroup(%a : !tile, %b : !tile, %c : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    memref.store %x, %a[%t] : !tile
    scf.if %flag {
      gpu.barrier
    }
    %0 = affine.load %a[0] : !tile
    memref.store %x, %b[%t] : !tile
    affine.for %k = 0 to %n {
      gpu.barrier
    }
    %1 = affine.load %b[0] : !tile
    // CHECK: [[@LINE+1]]: warning data-race {{.*}} of %c
    memref.store %x, %c[%t] : !tile
    affine.for %k = 0 to 0 {
      gpu.barrier
    }
    %2 = affine.load %c[0] : !tile
    gpu.return
  }

  gpu.func @around_a_loop(%x: f32) workgroup(%first : !tile, %last : !tile, %early : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    // CHECK: [[@LINE+1]]: warning data-race {{.*}} of %first when %t = 0, and load reads it when %t = 1, %k = 0
    memref.store %x, %first[%t] : !tile
    affine.for %k = 0 to 4 {
      %0 = affine.load %first[0] : !tile
      gpu.barrier
      // CHECK: [[@LINE+1]]: warning data-race {{.*}} of %last when %t = 0, %k = 3, and load reads it when %t = 1
      memref.store %x, %last[%t] : !tile
      affine.if affine_set<(k) : (2 - k >= 0)>(%k) {
        memref.store %x, %early[%t] : !tile
      }
    }
    %1 = affine.load %last[0] : !tile
    %2 = affine.load %early[0] : !tile
    gpu.return
  }

  gpu.func @double_buffer(%x: f32) workgroup(%s : memref<2x32xf32>, %u : memref<2x32xf32>) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %partner = arith.xori %t, %c1 : index
    affine.for %k = 0 to 100 {
      %now = arith.andi %k, %c1 : index
      %next = arith.xori %now, %c1 : index
      memref.store %x, %s[%now, %t] : memref<2x32xf32>
      // CHECK: [[@LINE+1]]: warning data-race {{.*}} element [1, 0] of %u when %t = 0, %k = 1, and load reads it when %t = 1, %k = 0
      memref.store %x, %u[%now, %t] : memref<2x32xf32>
      gpu.barrier
      %0 = memref.load %s[%now, %partner] : memref<2x32xf32>
      %1 = memref.load %u[%next, %partner] : memref<2x32xf32>
    }
    gpu.return
  }

  gpu.func @between_blocks(%x: f32, %m: memref<32xf32, #gpu.address_space<global>>) workgroup(%s : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %b = gpu.block_id x
    %t = gpu.thread_id x
    memref.store %x, %s[%t] : !tile
    gpu.barrier
    // CHECK: [[@LINE+2]]: warning data-race {{.*}} both when %b = 0, %t = 0 and when %b = 1, %t = 0
    // CHECK-NEXT: note: the threads are in different blocks, which no barrier orders
    memref.store %x, %m[%t] : memref<32xf32, #gpu.address_space<global>>
    gpu.return
  }

  gpu.func @dynamic_shared_memory(%x: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %s = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !tile
    // CHECK: [[@LINE+1]]: warning data-race
    memref.store %x, %s[%t] : !tile
    %y = affine.load %s[0] : !tile
    gpu.return
  }
}

// -----
!tile = memref<32xf32, 3>

gpu.module @kernels {
  func.func private @external()
  func.func @wait() {
    gpu.barrier
    return
  }
  func.func @square(%x: f32) -> f32 {
    %y = arith.mulf %x, %x : f32
    return %y : f32
  }

  gpu.func @other_barriers(%x: f32) workgroup(%s : !tile) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    memref.store %x, %s[%t] : !tile
    nvvm.barrier0
    %0 = affine.load %s[0] : !tile
    nvvm.barrier
    memref.store %x, %s[%t] : !tile
    rocdl.barrier
    %1 = affine.load %s[0] : !tile
    amdgpu.lds_barrier
    memref.store %x, %s[%t] : !tile
    %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
    %2 = affine.load %s[0] : !tile
    func.call @wait() : () -> ()
    // CHECK: [[@LINE+1]]: warning data-race
    memref.store %x, %s[%t] : !tile
    %y = func.call @square(%x) : (f32) -> f32
    %3 = affine.load %s[0] : !tile
    gpu.return
  }

  gpu.func @unknown_callee(%x: f32) workgroup(%s : !tile) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    memref.store %x, %s[%t] : !tile
    func.call @external() : () -> ()
    %y = affine.load %s[0] : !tile
    gpu.return
  }

  gpu.func @foreign(%x: f32) workgroup(%s : !tile) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    memref.store %x, %s[%t] : !tile
    npu.sync
    %y = affine.load %s[0] : !tile
    gpu.return
  }

  gpu.func @named_barrier(%x: f32, %id: i32, %count: i32) workgroup(%s : !tile) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    affine.if affine_set<(t) : (t - 32 == 0)>(%t) {
      nvvm.barrier id = %id number_of_threads = %count
      %y = affine.load %s[0] : !tile
    }
    affine.if affine_set<(t) : (t == 0)>(%t) {
      affine.store %x, %s[0] : !tile
      nvvm.barrier id = %id number_of_threads = %count
    }
    gpu.return
  }

  gpu.func @atomics(%x: f32) workgroup(%s : !tile, %u : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    memref.store %x, %s[%t] : !tile
    gpu.barrier
    %0 = memref.atomic_rmw addf %x, %s[%c0] : (f32, !tile) -> f32
    // CHECK: [[@LINE+1]]: warning data-race {{.*}} and atomic_rmw writes it
    memref.store %x, %u[%t] : !tile
    %1 = memref.atomic_rmw addf %x, %u[%c0] : (f32, !tile) -> f32
    gpu.return
  }

  // The barrier runs once more after the last store, in a loop whose iterations are not counted.
  gpu.func @uncounted(%x: f32, %flags: memref<i1>) workgroup(%s : !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    cf.br ^test
  ^test:
    gpu.barrier
    %again = memref.load %flags[] : memref<i1>
    cf.cond_br %again, ^body, ^done
  ^body:
    memref.store %x, %s[%t] : !tile
    cf.br ^test
  ^done:
    %y = affine.load %s[0] : !tile
    gpu.return
  }

  gpu.func @tree(%x: f32) workgroup(%s : memref<256xf32, 3>) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %size = gpu.block_dim x
    %half = arith.shrui %size, %c1 : index
    memref.store %x, %s[%t] : memref<256xf32, 3>
    gpu.barrier
    cf.br ^test(%half : index)
  ^test(%stride: index):
    %again = arith.cmpi ugt, %stride, %c0 : index
    cf.cond_br %again, ^level, ^done
  ^level:
    %works = arith.cmpi ult, %t, %stride : index
    scf.if %works {
      %partner = arith.addi %t, %stride : index
      %y = memref.load %s[%partner] : memref<256xf32, 3>
      // CHECK: [[@LINE+1]]: warning data-race {{.*}} store writes element [{{[0-9]+}}] of %s
      memref.store %y, %s[%t] : memref<256xf32, 3>
    }
    %next = arith.shrui %stride, %c1 : index
    cf.br ^test(%next : index)
  ^done:
    gpu.return
  }
}
