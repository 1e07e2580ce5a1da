// Each function with DMA ops is followed by one that does the same with loads and stores.

func.func @rows(%m: memref<4x6xf32>, %fast: memref<8xf32, 1>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %tag = memref.alloca() : memref<2xi32>
  memref.dma_start %m[%c1, %c4], %fast[%c1], %c5, %tag[%c1] : memref<4x6xf32>, memref<8xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c1], %c5 : memref<2xi32>
  return
}

func.func @rows_in_order(%m: memref<4x6xf32>, %fast: memref<8xf32, 1>) {
  affine.for %i = 0 to 5 {
    %v = affine.load %m[(%i + 10) floordiv 6, (%i + 10) mod 6] : memref<4x6xf32>
    affine.store %v, %fast[%i + 1] : memref<8xf32, 1>
  }
  return
}

func.func @short_last_chunk(%m: memref<4x6xcomplex<f32>>, %fast: memref<8xcomplex<f32>, 1>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %tag = memref.alloca() : memref<i32>
  memref.dma_start %m[%c1, %c2], %fast[%c1], %c5, %tag[], %c6, %c2
      : memref<4x6xcomplex<f32>>, memref<8xcomplex<f32>, 1>, memref<i32>
  memref.dma_wait %tag[], %c5 : memref<i32>
  return
}

func.func @short_last_chunk_in_order(%m: memref<4x6xcomplex<f32>>, %fast: memref<8xcomplex<f32>, 1>) {
  affine.for %i = 0 to 5 {
    %v = affine.load %m[%i floordiv 2 + 1, %i mod 2 + 2] : memref<4x6xcomplex<f32>>
    affine.store %v, %fast[%i + 1] : memref<8xcomplex<f32>, 1>
  }
  return
}

func.func @scatter(%m: memref<4x6xi32>, %fast: memref<2x6xi32, 1>) {
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %tag = memref.alloca() : memref<2xi32>
  affine.for %k = 0 to 2 {
    affine.dma_start %fast[%k, 0], %m[%k * 2, %k + 1], %tag[%k], %c6, %c6, %c3
        : memref<2x6xi32, 1>, memref<4x6xi32>, memref<2xi32>
    affine.dma_wait %tag[%k], %c6 : memref<2xi32>
  }
  return
}

func.func @scatter_in_order(%m: memref<4x6xi32>, %fast: memref<2x6xi32, 1>) {
  affine.for %k = 0 to 2 {
    affine.for %i = 0 to 6 {
      %v = affine.load %fast[%k, %i] : memref<2x6xi32, 1>
      affine.store %v, %m[%k * 2 + %i floordiv 3, %k + 1 + %i mod 3] : memref<4x6xi32>
    }
  }
  return
}
