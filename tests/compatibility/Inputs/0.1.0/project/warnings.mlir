func.func @last_tile(%line: tensor<14xi8>) {
  affine.for %i = 0 to 14 step 4 {
    %tile = tensor.extract_slice %line[%i] [4] [1] : tensor<14xi8> to tensor<4xi8>
  }
  return
}

func.func @one_past(%line: memref<7xi8>, %cell: i8) {
  %c7 = arith.constant 7 : index
  memref.store %cell, %line[%c7] : memref<7xi8>
  return
}

func.func @on_the_spot(%patch: tensor<3xi8>, %line: tensor<12xi8>) -> tensor<12xi8> {
  %0 = tensor.insert_slice %patch into %line[5] [3] [0] : tensor<3xi8> into tensor<12xi8>
  return %0 : tensor<12xi8>
}

func.func @shingles(%patch: tensor<3xi8>, %line: tensor<12xi8>) -> tensor<12xi8> {
  %0 = scf.forall (%i) in (2) shared_outs(%out = %line) -> tensor<12xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %patch into %out[%i] [3] [1] : tensor<3xi8> into tensor<12xi8>
    }
  }
  return %0 : tensor<12xi8>
}

func.func @grown(%line: tensor<12xi8>) -> tensor<13xi8> {
  %any = tensor.cast %line : tensor<12xi8> to tensor<?xi8>
  %0 = tensor.cast %any : tensor<?xi8> to tensor<13xi8>
  return %0 : tensor<13xi8>
}

func.func @any_length(%line: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %length = tensor.dim %line, %c0 : tensor<?xi8>
  affine.for %i = 0 to %length step 4 {
    %tile = tensor.extract_slice %line[%i] [4] [1] : tensor<?xi8> to tensor<4xi8>
  }
  return
}

func.func @foreign() {
  dsp.reset
  return
}
