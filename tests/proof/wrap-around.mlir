// RUN: %check-rules --select access-out-of-bounds,invalid-op,syntax

func.func @offsets(%m: memref<5000000000xi8>) {
  %plane = arith.constant 1048576 : i32
  affine.for %i = 0 to 3000 {
    %narrow = arith.index_cast %i : index to i32
    %offset = arith.muli %narrow, %plane : i32
    %signed = arith.index_cast %offset : i32 to index
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index -2147483648 {{.*}} when %i = 2048
    %0 = memref.load %m[%signed] : memref<5000000000xi8>
    %unsigned = arith.index_castui %offset : i32 to index
    %1 = memref.load %m[%unsigned] : memref<5000000000xi8>
    %poison = arith.muli %narrow, %plane overflow<nsw> : i32
    %unknown = arith.index_cast %poison : i32 to index
    %2 = memref.load %m[%unknown] : memref<5000000000xi8>
  }
  return
}

func.func @not_reached(%m: memref<5000000000xi8>, %n: index) {
  %plane = arith.constant 1048576 : i32
  affine.for %i = 0 to 3000 {
    %narrow = arith.index_cast %i : index to i32
    %offset = arith.muli %narrow, %plane : i32
    %at = arith.index_cast %offset : i32 to index
    affine.if affine_set<(i) : (2047 - i >= 0)>(%i) {
      %0 = memref.load %m[%at] : memref<5000000000xi8>
    }
    affine.if affine_set<(i)[n] : (n - i >= 0)>(%i)[%n] {
      %1 = memref.load %m[%at] : memref<5000000000xi8>
    }
  }
  return
}

func.func @carried(%m: memref<256xi8>) {
  %zero = arith.constant 0 : i8
  %ten = arith.constant 10 : i8
  affine.for %i = 0 to 20 iter_args(%offset = %zero) -> i8 {
    %at = arith.index_cast %offset : i8 to index
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index -126 {{.*}} when %i = 13
    %x = memref.load %m[%at] : memref<256xi8>
    %next = arith.addi %offset, %ten : i8
    affine.yield %next : i8
  }
  return
}

func.func @below_zero(%m: memref<8xi8>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 8 {
    %narrow = arith.index_cast %i : index to i32
    %previous = arith.subi %narrow, %one : i32
    %at = arith.index_castui %previous : i32 to index
    // CHECK: [[@LINE+1]]: warning access-out-of-bounds {{.*}} reads index 4294967295 {{.*}} when %i = 0
    %x = memref.load %m[%at] : memref<8xi8>
  }
  return
}
