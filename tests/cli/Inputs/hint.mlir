func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  return %s : tensor<4xf32>
}
