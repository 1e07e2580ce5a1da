// RUN: %check-rules --irdl-file %S/Inputs/shapes.irdl

// RUN: not slicewise check --irdl-file %S/Inputs/toy.mlir %s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: slicewise: cannot load the IRDL file {{.*}}toy.mlir: line 2:

func.func @f(%x: f32, %i: i32) {
  %good = "shapes.area"(%x) : (f32) -> f32
  // CHECK: [[@LINE+1]]: error invalid-op {{.*}} expected 'f32' but got 'i32'
  %bad = "shapes.area"(%i) : (i32) -> f32
  return
}
