func.func @f(%p: tensor<2xf32>, %d: tensor<9xf32>) -> tensor<9xf32> {
  %r = tensor.insert_slice %p into %d[0] [30] [1] : tensor<2xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}
