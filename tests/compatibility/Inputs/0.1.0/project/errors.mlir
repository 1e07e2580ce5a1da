func.func @misspelt(%width: i32) -> i32 {
  %area = arith.muli %width, %widht : i32
  return %area : i32
}

func.func @too_many(%patch: tensor<5xi8>, %line: tensor<?xi8>) -> tensor<?xi8> {
  %0 = tensor.insert_slice %patch into %line[1] [50] [1] : tensor<5xi8> into tensor<?xi8>
  return %0 : tensor<?xi8>
}

func.func @"café"(%line: tensor<12xi8>) -> (tensor<6xi8>, tensor<6xi8>) {
  %0 = tensor.extract_slice %line[7] [6] [1] : tensor<12xi8> to tensor<6xi8>
  %1 = tensor.extract_slice %line[7] [6] [1] : tensor<12xi8> to tensor<6xi8>
  return %0, %1 : tensor<6xi8>, tensor<6xi8>
}

func.func @no_layout(%grid: memref<6x7xi8>, %i: index) -> i8 {
  %part = memref.subview %grid[1, 1] [2, 3] [1, 1] : memref<6x7xi8> to memref<2x3xi8>
  %cell = memref.load %part[%i, %i] : memref<2x3xi8>
  return %cell : i8
}

func.func @narrower(%wide: i32) -> i8 {
  %narrow = arith.extsi %wide : i32 to i8
  return %narrow : i8
}
