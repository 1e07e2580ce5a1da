// RUN: %check-rules --extend-select slice-of-slice

// MLIR's fold overlooks the one element that %dot overwrites, of 4,800.
func.func @one_wrong_element(%tile: vector<60x80xi8>, %dot: vector<1x2xi8>, %all: vector<90x90xi8>) -> vector<60x80xi8> {
  %a = vector.insert_strided_slice %tile, %all {offsets = [5, 5], strides = [1, 1]} : vector<60x80xi8> into vector<90x90xi8>
  %b = vector.insert_strided_slice %dot, %a {offsets = [41, 4], strides = [1, 1]} : vector<1x2xi8> into vector<90x90xi8>
  // CHECK: [[@LINE+1]]: info canonicalization-hazard {{.*}} element [36, 0] would be %tile[36, 0] instead of %dot[0, 1]
  %r = vector.extract_strided_slice %b {offsets = [5, 5], sizes = [60, 80], strides = [1, 1]} : vector<90x90xi8> to vector<60x80xi8>
  return %r : vector<60x80xi8>
}

// -----
// With a step that is not positive, this view is not the whole.
!line = memref<300xi8, affine_map<(i)[offset, stride] -> (i * stride + offset)>>
func.func @reversed(%m: !line, %first: index, %step: index) -> !line {
  // CHECK: [[@LINE+1]]: info canonicalization-hazard {{.*}} changes the meaning {{.*}} when %first =
  %v = memref.subview %m[%first] [300] [%step] : !line to !line
  return %v : !line
}

// -----
// The first stride leads to no element, but a caller can read it.
!column = memref<5x1xi8, strided<[1, ?]>>
func.func @readable_stride(%m: !column, %stride: index) -> !column {
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [5, 1], strides: [1, %stride] : !column to !column
  return %v : !column
}

// -----
// FIXED-LABEL: @unknown_strides
// FIXED-NOT: %outer
// FIXED: tensor.extract_slice %t[
func.func @unknown_strides(%t: tensor<?xi8>, %a: index, %b: index, %n: index, %s: index, %u: index) -> tensor<?xi8> {
  %outer = tensor.extract_slice %t[%a] [%n] [%s] : tensor<?xi8> to tensor<?xi8>
  // CHECK: [[@LINE+2]]: hint slice-of-slice
  // CHECK-NEXT: {{^}}  safe fix: Compose slices{{$}}
  %inner = tensor.extract_slice %outer[%b] [%b] [%u] : tensor<?xi8> to tensor<?xi8>
  return %inner : tensor<?xi8>
}

// -----
func.func @unknown_extents(%t: tensor<?x?x?xi8>) -> tensor<?xi8> {
  %flatter = tensor.collapse_shape %t [[0], [1, 2]] : tensor<?x?x?xi8> into tensor<?x?xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: {{^}}  safe fix: Canonicalize: replace tensor.collapse_shape with a simpler one{{$}}
  %flat = tensor.collapse_shape %flatter [[0, 1]] : tensor<?x?xi8> into tensor<?xi8>
  return %flat : tensor<?xi8>
}

// -----
#same = affine_map<(i) -> (i)>
func.func @copy_from_buffer(%m: memref<9xi8>, %to: tensor<3xi8>, %flag: i1) -> tensor<3xi8> {
  %t = bufferization.to_tensor %m restrict : memref<9xi8> to tensor<9xi8>
  %part = scf.if %flag -> tensor<3xi8> {
    %first = tensor.extract_slice %t[1] [3] [1] : tensor<9xi8> to tensor<3xi8>
    scf.yield %first : tensor<3xi8>
  } else {
    scf.yield %to : tensor<3xi8>
  }
  // CHECK: [[@LINE+2]]: hint noop-generic
  // CHECK-NEXT: unsafe fix: Remove no-op linalg.generic (not checked)
  %kept = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%part : tensor<3xi8>) outs(%to : tensor<3xi8>) {
  ^bb0(%x: i8, %y: i8):
    linalg.yield %x : i8
  } -> tensor<3xi8>
  return %kept : tensor<3xi8>
}

// -----
// The inserts are what writes to %m. A whole view of it is no copy, and a literal changes none.
func.func @copy_into_buffer(%m: memref<6xi8>, %all: tensor<6xi8>, %two: tensor<2xi8>) -> (tensor<6xi8>, tensor<2xi8>, tensor<6xi8>, tensor<6xi8>) {
  %t = bufferization.to_tensor %m restrict writable : memref<6xi8> to tensor<6xi8>
  // CHECK: [[@LINE+2]]: hint full-size-slice
  // CHECK-NEXT: unsafe fix: Fold full-size insert_slice (not checked)
  %whole = tensor.insert_slice %all into %t[0] [6] [1] : tensor<6xi8> into tensor<6xi8>
  %some = tensor.insert_slice %two into %t[1] [2] [1] : tensor<2xi8> into tensor<6xi8>
  // CHECK: [[@LINE+2]]: hint canonicalize
  // CHECK-NEXT: unsafe fix: Canonicalize: replace tensor.extract_slice with %two (not checked)
  %back = tensor.extract_slice %some[1] [2] [1] : tensor<6xi8> to tensor<2xi8>
  // CHECK: [[@LINE+2]]: hint full-size-slice
  // CHECK-NEXT: {{^}}  safe fix: Fold full-size extract_slice{{$}}
  %view = tensor.extract_slice %t[0] [6] [1] : tensor<6xi8> to tensor<6xi8>
  %c3 = arith.constant 3 : index
  // CHECK: [[@LINE+2]]: hint constant-slice-operand
  // CHECK-NEXT: {{^}}  safe fix: Inline constant operands{{$}}
  %at = tensor.insert_slice %two into %t[%c3] [2] [1] : tensor<2xi8> into tensor<6xi8>
  return %whole, %back, %view, %at : tensor<6xi8>, tensor<2xi8>, tensor<6xi8>, tensor<6xi8>
}

// -----
// With the size 1 as a literal, lowering this insert would crash MLIR.
func.func @stays_lowerable(%p: tensor<?xi8>, %d: tensor<4x4xi8>, %step: index) -> tensor<4x4xi8> {
  %one = arith.constant 1 : index
  %r = tensor.insert_slice %p into %d[0, 2] [%one, 1] [%step, 2] : tensor<?xi8> into tensor<4x4xi8>
  return %r : tensor<4x4xi8>
}
