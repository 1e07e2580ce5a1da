// RUN: %check-rules --load-dialect-plugin %build/tests/libtoy-plugin.so

func.func @rally(%t: tensor<4xf32>) -> (tensor<2xf32>, tensor<4xf32>) {
  %half = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // CHECK: [[@LINE+1]]: info canonicalization-hazard {{.*}} does not settle: it keeps applying PingToPong and PongToPing
  %ball = "toy.ping"(%half) : (tensor<2xf32>) -> tensor<2xf32>
  // CHECK: [[@LINE+2]]: hint full-size-slice
  // CHECK-NEXT: safe fix:
  %all = tensor.extract_slice %t[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  return %ball, %all : tensor<2xf32>, tensor<4xf32>
}
