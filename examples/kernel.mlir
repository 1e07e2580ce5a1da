func.func @pad(%patch: tensor<3x3xf32>, %image: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = tensor.insert_slice %patch into %image[0, 0] [900, 3] [1, 1]
      : tensor<3x3xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @copy(%from: memref<4x6xf32>, %to: memref<4x6xf32>) {
  %all = memref.subview %from[0, 0] [4, 6] [1, 1] : memref<4x6xf32> to memref<4x6xf32>
  memref.copy %all, %to : memref<4x6xf32> to memref<4x6xf32>
  return
}
