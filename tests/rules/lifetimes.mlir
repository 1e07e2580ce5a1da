// RUN: %check-rules --select use-after-free,invalid-free,write-to-constant,invalid-op,syntax

func.func @through_a_view(%x: f32) {
  %a = memref.alloc() : memref<4x4xf32>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<4x4xf32> into memref<16xf32>
  memref.dealloc %a : memref<4x4xf32>
  // CHECK: [[@LINE+3]]: warning use-after-free at 'linalg.fill': fill writes %flat (a view of %a) after it is freed
  // CHECK-NEXT: [[@LINE-2]]: note: it is freed here
  // CHECK-NEXT: [[@LINE-5]]: note: %a is allocated here
  linalg.fill ins(%x : f32) outs(%flat : memref<16xf32>)
  linalg.fill ins(%x : f32) outs(%flat : memref<16xf32>)
  return
}

// -----
func.func @under_one_condition(%flag: i1, %x: f32) {
  %a = memref.alloc() : memref<f32>
  scf.if %flag {
    memref.dealloc %a : memref<f32>
  }
  scf.if %flag {
    // CHECK: [[@LINE+1]]: warning use-after-free {{.*}} store writes %a after it is freed
    memref.store %x, %a[] : memref<f32>
  } else {
    memref.store %x, %a[] : memref<f32>
  }
  return
}

// The two conditions may never hold together.
func.func @under_two_conditions(%flag: i1, %other: i1, %x: f32) {
  %a = memref.alloc() : memref<f32>
  scf.if %flag {
    memref.dealloc %a : memref<f32>
  }
  scf.if %other {
    memref.store %x, %a[] : memref<f32>
  }
  return
}

// -----
func.func @in_the_next_iteration(%x: f32) {
  %a = memref.alloc() : memref<f32>
  affine.for %i = 0 to 2 {
    // CHECK: [[@LINE+1]]: warning use-after-free {{.*}} which an earlier iteration has freed, when %i = 1
    memref.store %x, %a[] : memref<f32>
    memref.dealloc %a : memref<f32>
  }
  return
}

func.func @in_the_last_iteration(%x: f32) {
  %c3 = arith.constant 3 : index
  %a = memref.alloc() : memref<f32>
  affine.for %i = 0 to 4 {
    memref.store %x, %a[] : memref<f32>
    %last = arith.cmpi eq, %i, %c3 : index
    scf.if %last {
      memref.dealloc %a : memref<f32>
    }
  }
  return
}

func.func @replaced_in_each_iteration(%n: index) -> memref<f32> {
  %first = memref.alloc() : memref<f32>
  %r = affine.for %i = 0 to 8 iter_args(%old = %first) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.copy %old, %new : memref<f32> to memref<f32>
    memref.dealloc %old : memref<f32>
    affine.yield %new : memref<f32>
  }
  return %r : memref<f32>
}

// -----
// The way out of the loop stands before its body.
func.func @after_a_cycle(%n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<f32>
  cf.br ^test(%c0 : index)
^done:
  memref.dealloc %a : memref<f32>
  return
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  memref.store %x, %a[] : memref<f32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
}

func.func @on_both_branches(%flag: i1) {
  %a = memref.alloc() : memref<f32>
  cf.cond_br %flag, ^left, ^right
^left:
  memref.dealloc %a : memref<f32>
  cf.br ^join(%a : memref<f32>)
^right:
  memref.dealloc %a : memref<f32>
  cf.br ^join(%a : memref<f32>)
^join(%b: memref<f32>):
  // CHECK: [[@LINE+1]]: warning invalid-free {{.*}} dealloc frees %b (a view of %a) a second time
  memref.dealloc %b : memref<f32>
  return
}

// -----
func.func @stack_escapes() -> memref<?xf32> {
  %a = memref.alloca() : memref<4xf32>
  %any = memref.cast %a : memref<4xf32> to memref<?xf32>
  // CHECK: [[@LINE+1]]: warning use-after-free {{.*}} this returns %any (a view of %a), which is on the stack
  return %any : memref<?xf32>
}

func.func @scope_ends() -> f32 {
  %r = memref.alloca_scope -> memref<f32> {
    %a = memref.alloca() : memref<f32>
    // CHECK: [[@LINE+1]]: warning use-after-free {{.*}} this yields %a, which is on the stack
    memref.alloca_scope.return %a : memref<f32>
  }
  %x = memref.load %r[] : memref<f32>
  return %x : f32
}

func.func @only_the_extent(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  %extent = memref.dim %a, %c0 : memref<?xf32>
  npu.trace %a : memref<?xf32>
  return %extent : index
}

// -----
memref.global "private" constant @table : memref<4xf32> = dense<1.0>
memref.global "private" @state : memref<4xf32> = dense<1.0>

func.func @globals(%x: f32, %flag: i1) {
  %table = memref.get_global @table : memref<4xf32>
  %state = memref.get_global @state : memref<4xf32>
  memref.copy %table, %state : memref<4xf32> to memref<4xf32>
  %either = arith.select %flag, %table, %state : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%either : memref<4xf32>)
  scf.if %flag {
    // CHECK: [[@LINE+1]]: warning write-to-constant {{.*}} fill writes %either (a view of %table), which is a constant global
    linalg.fill ins(%x : f32) outs(%either : memref<4xf32>)
  }
  // CHECK: [[@LINE+1]]: warning invalid-free {{.*}} dealloc frees %state, which is a global
  memref.dealloc %state : memref<4xf32>
  %local = memref.alloca() : memref<4xf32>
  // CHECK: [[@LINE+1]]: warning invalid-free {{.*}} dealloc frees %local, which is on the stack
  memref.dealloc %local : memref<4xf32>
  return
}
