!c = complex<f32>

func.func private @printMemrefC32(memref<*x!c>)

func.func @show(%z: !c) {
  %re = complex.re %z : !c
  %im = complex.im %z : !c
  vector.print %re : f32
  vector.print %im : f32
  return
}

func.func @scalars(%a: !c, %b: !c, %n: i32) {
  %conj = complex.conj %a : !c
  call @show(%conj) : (!c) -> ()
  %cos = complex.cos %a : !c
  call @show(%cos) : (!c) -> ()
  %exp = complex.exp %a : !c
  call @show(%exp) : (!c) -> ()
  %expm1 = complex.expm1 %a : !c
  call @show(%expm1) : (!c) -> ()
  %log = complex.log %a : !c
  call @show(%log) : (!c) -> ()
  %log1p = complex.log1p %a : !c
  call @show(%log1p) : (!c) -> ()
  %neg = complex.neg %a : !c
  call @show(%neg) : (!c) -> ()
  %rsqrt = complex.rsqrt %a : !c
  call @show(%rsqrt) : (!c) -> ()
  %sign = complex.sign %a : !c
  call @show(%sign) : (!c) -> ()
  %sin = complex.sin %a : !c
  call @show(%sin) : (!c) -> ()
  %sqrt = complex.sqrt %a : !c
  call @show(%sqrt) : (!c) -> ()
  %tan = complex.tan %a : !c
  call @show(%tan) : (!c) -> ()
  %tanh = complex.tanh %a : !c
  call @show(%tanh) : (!c) -> ()
  %add = complex.add %a, %b : !c
  call @show(%add) : (!c) -> ()
  %atan2 = complex.atan2 %a, %b : !c
  call @show(%atan2) : (!c) -> ()
  %div = complex.div %a, %b : !c
  call @show(%div) : (!c) -> ()
  %mul = complex.mul %a, %b : !c
  call @show(%mul) : (!c) -> ()
  %pow = complex.pow %a, %b : !c
  call @show(%pow) : (!c) -> ()
  %sub = complex.sub %a, %b : !c
  call @show(%sub) : (!c) -> ()
  %powi = complex.powi %a, %n : !c, i32
  call @show(%powi) : (!c) -> ()
  %abs = complex.abs %a : !c
  %angle = complex.angle %a : !c
  %polar = complex.create %abs, %angle : !c
  call @show(%polar) : (!c) -> ()
  %eq = complex.eq %a, %conj : !c
  %neq = complex.neq %a, %a : !c
  %chosen = arith.select %neq, %a, %b : !c
  vector.print %eq : i1
  call @show(%chosen) : (!c) -> ()
  return
}

memref.global "private" @table : memref<2x3x!c> =
    dense<[[(1.0, 2.0), (3.0, -4.0), (0.5, 0.0)], [(-1.0, 1.0), (0.0, 7.0), (2.0, 2.0)]]>
memref.global "private" constant @same : memref<3x2x!c> = dense<(2.0, -1.0)>

func.func @buffers(%a: !c) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<2x3x!c>
  %same = memref.get_global @same : memref<3x2x!c>
  %product = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a) -> !c {
    %z = memref.load %table[%c1, %i] : memref<2x3x!c>
    %next = complex.mul %p, %z : !c
    memref.store %next, %table[%c0, %i] : memref<2x3x!c>
    scf.yield %next : !c
  }
  %out = memref.alloc() : memref<2x2x!c>
  linalg.fill ins(%product : !c) outs(%out : memref<2x2x!c>)
  linalg.matmul ins(%table, %same : memref<2x3x!c>, memref<3x2x!c>) outs(%out : memref<2x2x!c>)
  %any = memref.cast %out : memref<2x2x!c> to memref<*x!c>
  call @printMemrefC32(%any) : (memref<*x!c>) -> ()
  %column = memref.subview %table[0, 1] [2, 1] [1, 1] : memref<2x3x!c> to memref<2x!c, strided<[3], offset: 1>>
  %shown = memref.cast %column : memref<2x!c, strided<[3], offset: 1>> to memref<*x!c>
  call @printMemrefC32(%shown) : (memref<*x!c>) -> ()
  return
}

func.func @print(%t: tensor<?x!c>) {
  %buffer = bufferization.to_buffer %t read_only : tensor<?x!c> to memref<?x!c>
  %any = memref.cast %buffer : memref<?x!c> to memref<*x!c>
  call @printMemrefC32(%any) : (memref<*x!c>) -> ()
  return
}

func.func @tensors(%a: !c, %b: !c) {
  %c2 = arith.constant 2 : index
  %list = tensor.from_elements %a, %b, %b, %a : tensor<4x!c>
  %known = arith.constant dense<[(1.0, 0.0), (0.0, 1.0), (2.0, 3.0), (-4.0, 5.0)]> : tensor<4x!c>
  %empty = tensor.empty() : tensor<4x!c>
  %sum = linalg.add ins(%list, %known : tensor<4x!c>, tensor<4x!c>) outs(%empty : tensor<4x!c>) -> tensor<4x!c>
  %mask = arith.constant dense<[true, false, false, true]> : tensor<4xi1>
  %mixed = arith.select %mask, %sum, %known : tensor<4xi1>, tensor<4x!c>
  %padded = tensor.pad %mixed low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %b : !c
  } : tensor<4x!c> to tensor<6x!c>
  %start = tensor.splat %a : tensor<3x!c>
  %filtered = linalg.conv_1d ins(%padded, %known : tensor<6x!c>, tensor<4x!c>) outs(%start : tensor<3x!c>) -> tensor<3x!c>
  %lengths = tensor.empty() : tensor<3xf32>
  %moduli = linalg.map { complex.abs } ins(%filtered : tensor<3x!c>) outs(%lengths : tensor<3xf32>)
  %modulus = tensor.extract %moduli[%c2] : tensor<3xf32>
  vector.print %modulus : f32
  %changed = tensor.insert %b into %filtered[%c2] : tensor<3x!c>
  %any = tensor.cast %changed : tensor<3x!c> to tensor<?x!c>
  call @print(%any) : (tensor<?x!c>) -> ()
  return
}

func.func @main() {
  %a = complex.constant [0.75 : f32, -1.25 : f32] : !c
  %b = complex.constant [-1.5 : f32, 0.5 : f32] : !c
  %three = arith.constant 3 : i32
  %minus = arith.constant -2 : i32
  vector.print str "@scalars\n"
  call @scalars(%a, %b, %three) : (!c, !c, i32) -> ()
  call @scalars(%b, %a, %minus) : (!c, !c, i32) -> ()
  vector.print str "@buffers\n"
  call @buffers(%a) : (!c) -> ()
  vector.print str "@tensors\n"
  call @tensors(%a, %b) : (!c, !c) -> ()
  return
}
