// The ops that MLIR cannot lower rightly for mlir-runner on every machine, with the results that their documents ask for.
// RUN: slicewise run %s 2>&1 | FileCheck %s --match-full-lines

func.func @main() -> (tensor<2x2xi32>, tensor<3x2xi32>, tensor<2xf32>, index, vector<2xi32>, vector<[2]xi32>, f32,
                      f4E2M1FN, f8E4M3FN, tensor<2xf32>, tensor<2xi32>, vector<3xi1>, vector<3xi1>, f32, i64) {
  %t = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %rows = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  // CHECK: dense<{{\[}}[5, 6], [1, 2]]> : tensor<2x2xi32>
  %gathered = tensor.gather %t[%rows] gather_dims([0]) : (tensor<3x2xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  // CHECK-NEXT: dense<{{\[}}[9, 9], [3, 4], [8, 8]]> : tensor<3x2xi32>
  %new = arith.constant dense<[[8, 8], [9, 9]]> : tensor<2x2xi32>
  %scattered = tensor.scatter %new into %t[%rows] scatter_dims([0]) unique
      : (tensor<2x2xi32>, tensor<3x2xi32>, tensor<2x1xindex>) -> tensor<3x2xi32>
  // CHECK-NEXT: dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
  %bits = arith.constant dense<[0x3F800000, 0x40000000]> : tensor<2xi32>
  %floats = tensor.bitcast %bits : tensor<2xi32> to tensor<2xf32>

  // CHECK-NEXT: 2 : index
  %scale = vector.vscale
  // CHECK-NEXT: dense<[7, 5]> : vector<2xi32>
  // CHECK-NEXT: dense<[7, 5, 1, 1]> : vector<4xi32>
  %ones = arith.constant dense<1> : vector<[2]xi32>
  %pair = arith.constant dense<[7, 5]> : vector<2xi32>
  %with = vector.scalable.insert %pair, %ones[0] : vector<2xi32> into vector<[2]xi32>
  %again = vector.scalable.extract %with[0] : vector<2xi32> from vector<[2]xi32>

  // CHECK-NEXT: 6.000000e+00 : f32
  // CHECK-NEXT: 1.500000e+00 : f4E2M1FN
  %small = arith.constant 1.5 : f4E2M1FN
  %four = arith.constant 4.0 : f8E8M0FNU
  %large = arith.scaling_extf %small, %four : f4E2M1FN, f8E8M0FNU to f32
  %back = arith.scaling_truncf %large, %four : f32, f8E8M0FNU to f4E2M1FN
  // 17 lies between 16 and 18, and goes to the even one.
  // CHECK-NEXT: 1.600000e+01 : f8E4M3FN
  %sixteen = arith.constant 16.0 : f8E4M3FN
  %one = arith.constant 1.0 : f8E4M3FN
  %sum = arith.addf %sixteen, %one : f8E4M3FN

  // CHECK-NEXT: dense<5.000000e-01> : tensor<2xf32>
  %equal = arith.constant dense<3.0> : tensor<2xf32>
  %shares = linalg.softmax dimension(0) ins(%equal : tensor<2xf32>) outs(%equal : tensor<2xf32>) -> tensor<2xf32>
  // CHECK-NEXT: dense<[9, 12]> : tensor<2xi32>
  %sums = tosa.reduce_sum %t {axis = 0 : i32} : (tensor<3x2xi32>) -> tensor<1x2xi32>
  %flat = tensor.collapse_shape %sums [[0, 1]] : tensor<1x2xi32> into tensor<2xi32>
  // CHECK-NEXT: dense<[false, false, true]> : vector<3xi1>
  // CHECK-NEXT: dense<[false, true, false]> : vector<3xi1>
  %classes = arith.constant dense<[1.0e-40, 1.0, 0xFF800000]> : vector<3xf32>
  %infinite = math.isinf %classes : vector<3xf32>
  %normal = math.isnormal %classes : vector<3xf32>
  // CHECK-NEXT: 6.000000e+00 : f32
  %least = arith.constant -1.0 : f32
  %most = arith.constant 9.0 : f32
  %clamped = math.clampf %large to [%least, %most] : f32
  // The real part has the low bits, so this is 0x40000000_3F800000.
  // CHECK-NEXT: 4611686019492741120 : i64
  %parts = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %joined = complex.bitcast %parts : complex<f32> to i64
  // CHECK-NEXT: note: TOSA is run through MLIR's lowering to linalg
  // CHECK-NEXT: note: linalg.softmax is run as MLIR decomposes it
  // CHECK-NEXT: note: vscale is 2
  return %gathered, %scattered, %floats, %scale, %again, %with, %large, %back, %sum, %shares, %flat, %infinite, %normal, %clamped, %joined
      : tensor<2x2xi32>, tensor<3x2xi32>, tensor<2xf32>, index, vector<2xi32>, vector<[2]xi32>, f32, f4E2M1FN, f8E4M3FN,
        tensor<2xf32>, tensor<2xi32>, vector<3xi1>, vector<3xi1>, f32, i64
}
