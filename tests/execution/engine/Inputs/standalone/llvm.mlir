// The ops of the LLVM dialect, in the forms that MLIR's lowerings do not make.

!record = !llvm.struct<(i8, f64, array<3 x i16>, ptr, vector<2xf32>)>
!packed = !llvm.struct<packed (i8, i32, i16)>

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @memset(!llvm.ptr, i32, i64) -> !llvm.ptr
llvm.func @memcpy(!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @fmaxf(f32, f32) -> f32
llvm.func @erf(f64) -> f64

llvm.mlir.global internal constant @format("%5d|%-4x|%lld|%.3f|%e|%s|%c|%hhu|100%%\0A\00")
llvm.mlir.global internal constant @word("word\00")
llvm.mlir.global internal @counter(41 : i32) : i32
llvm.mlir.global internal @table(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi16>) : !llvm.array<2 x array<3 x i16>>
llvm.mlir.global internal @zeros() : !llvm.array<100 x i64> {
  %zero = llvm.mlir.zero : !llvm.array<100 x i64>
  llvm.return %zero : !llvm.array<100 x i64>
}
llvm.mlir.global internal constant @link() : !llvm.struct<(i32, ptr)> {
  %empty = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
  %seven = llvm.mlir.constant(7 : i32) : i32
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %half = llvm.insertvalue %seven, %empty[0] : !llvm.struct<(i32, ptr)>
  %whole = llvm.insertvalue %counter, %half[1] : !llvm.struct<(i32, ptr)>
  llvm.return %whole : !llvm.struct<(i32, ptr)>
}

llvm.func @swap(%pair: !llvm.struct<(i32, f32)>) -> !llvm.struct<(f32, i32)> {
  %whole = llvm.extractvalue %pair[0] : !llvm.struct<(i32, f32)>
  %real = llvm.extractvalue %pair[1] : !llvm.struct<(i32, f32)>
  %empty = llvm.mlir.poison : !llvm.struct<(f32, i32)>
  %half = llvm.insertvalue %real, %empty[0] : !llvm.struct<(f32, i32)>
  %both = llvm.insertvalue %whole, %half[1] : !llvm.struct<(f32, i32)>
  llvm.return %both : !llvm.struct<(f32, i32)>
}

llvm.func @classify(%n: i32) -> i32 {
  %ten = llvm.mlir.constant(10 : i32) : i32
  llvm.switch %n : i32, ^end(%n : i32) [1: ^end(%ten : i32), -2: ^twice]
^twice:
  %sum = llvm.add %ten, %ten : i32
  llvm.br ^end(%sum : i32)
^end(%result: i32):
  llvm.return %result : i32
}

func.func @layout() {
  vector.print str "@layout\n"
  %null = llvm.mlir.zero : !llvm.ptr
  %a = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !record
  %b = llvm.getelementptr %null[0, 2, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %c = llvm.getelementptr %null[2, 4] : (!llvm.ptr) -> !llvm.ptr, !record
  %d = llvm.getelementptr %null[3, 2] : (!llvm.ptr) -> !llvm.ptr, !packed
  %e = llvm.getelementptr %null[5] : (!llvm.ptr) -> !llvm.ptr, vector<3xf32>
  %f = llvm.getelementptr %null[5] : (!llvm.ptr) -> !llvm.ptr, i24
  %na = llvm.ptrtoint %a : !llvm.ptr to i64
  %nb = llvm.ptrtoint %b : !llvm.ptr to i64
  %nc = llvm.ptrtoint %c : !llvm.ptr to i64
  %nd = llvm.ptrtoint %d : !llvm.ptr to i64
  %ne = llvm.ptrtoint %e : !llvm.ptr to i64
  %nf = llvm.ptrtoint %f : !llvm.ptr to i64
  %all = vector.from_elements %na, %nb, %nc, %nd, %ne, %nf : vector<6xi64>
  vector.print %all : vector<6xi64>
  return
}

func.func @aggregates() {
  vector.print str "@aggregates\n"
  %pair = llvm.mlir.constant([3 : i32, 1.5 : f32]) : !llvm.struct<(i32, f32)>
  %zero = llvm.mlir.zero : !llvm.struct<(i32, f32)>
  %true = llvm.mlir.constant(true) : i1
  %chosen = llvm.select %true, %pair, %zero : i1, !llvm.struct<(i32, f32)>
  %callee = llvm.mlir.addressof @swap : !llvm.ptr
  %swapped = llvm.call %callee(%chosen) : !llvm.ptr, (!llvm.struct<(i32, f32)>) -> !llvm.struct<(f32, i32)>
  %frozen = llvm.freeze %swapped : !llvm.struct<(f32, i32)>
  %real = llvm.extractvalue %frozen[0] : !llvm.struct<(f32, i32)>
  vector.print %real : f32
  %long = llvm.mlir.zero : !llvm.array<40 x array<2 x i32>>
  %row = llvm.mlir.constant(dense<[8, 9]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %filled = llvm.insertvalue %row, %long[17] : !llvm.array<40 x array<2 x i32>>
  %again = llvm.extractvalue %filled[17] : !llvm.array<40 x array<2 x i32>>
  %nine = llvm.extractvalue %again[1] : !llvm.array<2 x i32>
  %none = llvm.extractvalue %long[17, 1] : !llvm.array<40 x array<2 x i32>>
  vector.print %nine : i32
  vector.print %none : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %minus = llvm.mlir.constant(-2 : i32) : i32
  %x = llvm.call @classify(%one) : (i32) -> i32
  %y = llvm.call @classify(%minus) : (i32) -> i32
  %z = llvm.call @classify(%nine) : (i32) -> i32
  %all = vector.from_elements %x, %y, %z : vector<3xi32>
  vector.print %all : vector<3xi32>
  return
}

// The same bytes are written and read with several sizes.
func.func @bytes() {
  vector.print str "@bytes\n"
  %one = llvm.mlir.constant(1 : i64) : i64
  %three = llvm.mlir.constant(3 : i64) : i64
  %size = llvm.mlir.constant(32 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %wide = llvm.mlir.constant(0x0102030405060708090a0b0c0d0e0f10 : i128) : i128
  llvm.store %wide, %p {alignment = 1} : i128, !llvm.ptr
  %at3 = llvm.getelementptr inbounds %p[3] : (!llvm.ptr) -> !llvm.ptr, i8
  %odd = llvm.load %at3 {alignment = 1} : !llvm.ptr -> i64
  vector.print %odd : i64
  %short = llvm.load %at3 {alignment = 1} : !llvm.ptr -> i24
  vector.print %short : i24
  %record = llvm.load %p : !llvm.ptr -> !packed
  %middle = llvm.extractvalue %record[1] : !packed
  vector.print %middle : i32
  %bits = llvm.load %at3 {alignment = 1} : !llvm.ptr -> vector<16xi1>
  vector.print %bits : vector<16xi1>
  %flipped = llvm.shufflevector %bits, %bits [7, 6, 5, 4, 3, 2, 1, 16] : vector<16xi1>
  llvm.store %flipped, %p : vector<8xi1>, !llvm.ptr
  "llvm.intr.memmove"(%at3, %p, %three) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %byte = llvm.mlir.constant(0x7f : i8) : i8
  %at7 = llvm.getelementptr %at3[4] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memset"(%at7, %byte, %one) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %larger = llvm.mlir.constant(64 : i64) : i64
  %q = llvm.call @realloc(%p, %larger) : (!llvm.ptr, i64) -> !llvm.ptr
  %first = llvm.load %q : !llvm.ptr -> i64
  %lanes = llvm.bitcast %first : i64 to vector<4xi16>
  vector.print %lanes : vector<4xi16>
  %clean = llvm.call @calloc(%three, %size) : (i64, i64) -> !llvm.ptr
  %fill = llvm.mlir.constant(0x1ff : i32) : i32
  %same = llvm.call @memset(%clean, %fill, %one) : (!llvm.ptr, i32, i64) -> !llvm.ptr
  %aligned = llvm.call @aligned_alloc(%larger, %larger) : (i64, i64) -> !llvm.ptr
  %copy = llvm.call @memcpy(%aligned, %same, %size) : (!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%q, %copy) <{isVolatile = false, len = 6 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  %last = llvm.load %q : !llvm.ptr -> vector<2xi32>
  vector.print %last : vector<2xi32>
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.call @free(%clean) : (!llvm.ptr) -> ()
  llvm.call @free(%aligned) : (!llvm.ptr) -> ()
  return
}

func.func @globals() {
  vector.print str "@globals\n"
  %link = llvm.mlir.addressof @link : !llvm.ptr
  %pair = llvm.load %link : !llvm.ptr -> !llvm.struct<(i32, ptr)>
  %seven = llvm.extractvalue %pair[0] : !llvm.struct<(i32, ptr)>
  %counter = llvm.extractvalue %pair[1] : !llvm.struct<(i32, ptr)>
  %a = llvm.atomicrmw add %counter, %seven monotonic : !llvm.ptr, i32
  %b = llvm.atomicrmw nand %counter, %seven monotonic : !llvm.ptr, i32
  %c = llvm.atomicrmw uinc_wrap %counter, %seven monotonic : !llvm.ptr, i32
  %d = llvm.atomicrmw udec_wrap %counter, %a monotonic : !llvm.ptr, i32
  %e = llvm.atomicrmw sub %counter, %seven monotonic : !llvm.ptr, i32
  %f = llvm.atomicrmw usub_cond %counter, %b monotonic : !llvm.ptr, i32
  %g = llvm.atomicrmw usub_sat %counter, %b monotonic : !llvm.ptr, i32
  llvm.fence seq_cst
  %zero = llvm.mlir.zero : i32
  %try = llvm.cmpxchg %counter, %zero, %seven monotonic monotonic : !llvm.ptr, i32
  %retry = llvm.cmpxchg %counter, %zero, %a monotonic monotonic : !llvm.ptr, i32
  %h = llvm.extractvalue %retry[0] : !llvm.struct<(i32, i1)>
  %won = llvm.extractvalue %try[1] : !llvm.struct<(i32, i1)>
  %all = vector.from_elements %a, %b, %c, %d, %e, %f, %g, %h : vector<8xi32>
  vector.print %all : vector<8xi32>
  vector.print %won : i1
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %cell = llvm.getelementptr %table[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x array<3 x i16>>
  %six = llvm.load %cell : !llvm.ptr -> i16
  vector.print %six : i16
  %zeros = llvm.mlir.addressof @zeros : !llvm.ptr
  %far = llvm.getelementptr %zeros[99] : (!llvm.ptr) -> !llvm.ptr, i64
  %nothing = llvm.load %far : !llvm.ptr -> i64
  vector.print %nothing : i64
  return
}

func.func @stack() {
  vector.print str "@stack\n"
  %four = llvm.mlir.constant(4 : i32) : i32
  %mark = llvm.intr.stacksave : !llvm.ptr
  %p = llvm.alloca %four x f32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  %values = llvm.mlir.constant(dense<[1.0, -2.0, 3.5, 4.0]> : vector<4xf32>) : vector<4xf32>
  llvm.store %values, %p {alignment = 4} : vector<4xf32>, !llvm.ptr
  %address = llvm.ptrtoint %p : !llvm.ptr to i64
  %eight = llvm.mlir.constant(8 : i64) : i64
  %later = llvm.add %address, %eight : i64
  %q = llvm.inttoptr %later : i64 to !llvm.ptr
  %isLess = llvm.icmp "ult" %p, %q : !llvm.ptr
  llvm.intr.assume %isLess : i1
  %x = llvm.load %q : !llvm.ptr -> f32
  %y = llvm.atomicrmw fsub %p, %x monotonic : !llvm.ptr, f32
  %z = llvm.load %p : !llvm.ptr -> f32
  %larger = llvm.call @fmaxf(%y, %z) : (f32, f32) -> f32
  %fused = llvm.intr.fmuladd(%x, %larger, %z) : (f32, f32, f32) -> f32
  vector.print %fused : f32
  llvm.intr.lifetime.end %p : !llvm.ptr
  llvm.intr.stackrestore %mark : !llvm.ptr
  return
}

func.func @vectors() {
  vector.print str "@vectors\n"
  %six = llvm.mlir.constant(dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.5]> : vector<6xf32>) : vector<6xf32>
  %turned = llvm.intr.matrix.transpose %six {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  vector.print %turned : vector<6xf32>
  %product = llvm.intr.matrix.multiply %six, %turned {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32}
    : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  vector.print %product : vector<4xf32>
  %eight = "llvm.intr.vector.interleave2"(%product, %product) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  %piece = llvm.intr.vector.extract %eight[4] : vector<4xf32> from vector<8xf32>
  %mixed = llvm.intr.vector.insert %product, %eight[0] : vector<4xf32> into vector<8xf32>
  %halves = "llvm.intr.vector.deinterleave2"(%mixed) : (vector<8xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %patched = llvm.extractvalue %halves[1] : !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  vector.print %piece : vector<4xf32>
  vector.print %patched : vector<4xf32>
  %two = llvm.mlir.constant(2 : i32) : i32
  %five = llvm.mlir.constant(5 : i32) : i32
  %mask = llvm.intr.get.active.lane.mask %two, %five : i32, i32 to vector<4xi1>
  vector.print %mask : vector<4xi1>
  %steps = llvm.intr.stepvector : vector<4xi32>
  %sum = "llvm.intr.vp.reduce.add"(%five, %steps, %mask, %two) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %sum : i32
  %squares = llvm.intr.powi(%patched, %two) : (vector<4xf32>, i32) -> vector<4xf32>
  vector.print %squares : vector<4xf32>
  return
}

func.func @masks() {
  vector.print str "@masks\n"
  %rows = llvm.mlir.constant(dense<[[1, 0, 1, 1], [0, 0, 0, 0], [1, 1, 0, 0]]> : vector<3x4xi1>) : !llvm.array<3 x vector<4xi1>>
  %one = llvm.mlir.constant(1 : i64) : i64
  %all = llvm.alloca %one x !llvm.array<3 x vector<4xi1>> : (i64) -> !llvm.ptr
  llvm.store %rows, %all : !llvm.array<3 x vector<4xi1>>, !llvm.ptr
  %last = llvm.getelementptr %all[2] : (!llvm.ptr) -> !llvm.ptr, vector<4xi1>
  %mask = llvm.load %last : !llvm.ptr -> vector<4xi1>
  vector.print %mask : vector<4xi1>
  %again = llvm.load %all : !llvm.ptr -> !llvm.array<3 x vector<4xi1>>
  %middle = llvm.extractvalue %again[1] : !llvm.array<3 x vector<4xi1>>
  vector.print %middle : vector<4xi1>
  return
}

func.func @printing() {
  vector.print str "@printing\n"
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %small = llvm.mlir.constant(-42 : i32) : i32
  %letter = llvm.mlir.constant(321 : i32) : i32
  %large = llvm.mlir.constant(-9000000000 : i64) : i64
  %half = llvm.mlir.constant(0.5 : f64) : f64
  %real = llvm.call @erf(%half) : (f64) -> f64
  %count = llvm.call @printf(%format, %small, %letter, %large, %real, %real, %word, %letter, %small)
    vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i64, f64, f64, !llvm.ptr, i32, i32) -> i32
  return
}

func.func @main() {
  call @layout() : () -> ()
  call @aggregates() : () -> ()
  call @bytes() : () -> ()
  call @globals() : () -> ()
  call @stack() : () -> ()
  call @vectors() : () -> ()
  call @masks() : () -> ()
  call @printing() : () -> ()
  return
}
