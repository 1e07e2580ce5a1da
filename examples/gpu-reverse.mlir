// Each block reverses one row through workgroup memory. A gpu.barrier is missing between the store and the load.
func.func @reverse(%rows: memref<16x64xf32>) {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c16, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
             workgroup(%row : memref<64xf32, #gpu.address_space<workgroup>>) {
    %own = memref.load %rows[%bx, %tx] : memref<16x64xf32>
    memref.store %own, %row[%tx] : memref<64xf32, #gpu.address_space<workgroup>>
    %opposite = arith.subi %c63, %tx : index
    %other = memref.load %row[%opposite] : memref<64xf32, #gpu.address_space<workgroup>>
    memref.store %other, %rows[%bx, %tx] : memref<16x64xf32>
    gpu.terminator
  }
  return
}
