"""The texts that the benchmark edits."""

import random

# A slice that is in bounds at this offset, and out of bounds at 95.
PROBE = "%rows[20, 0] [16, 32]"
SLICE = f"tensor.extract_slice {PROBE} [1, 1] : tensor<100x32xf32> to tensor<16x32xf32>"
# Every function has these for the edits: an offset that is out of bounds, and an argument that nothing uses.
BEYOND = "%beyond = arith.constant 95 : index"
IDLE = "%idle: i1"


def tiled_copy(number: int) -> str:
    """Twenty-one lines, with types of their own."""
    size = 200 + number
    buffer = f"memref<{size}xf32>"
    tile = "memref<?xf32, strided<[1], offset: ?>>"
    return f"""func.func @scale{number}(%rows: tensor<100x32xf32>, %from: {buffer}, %to: {buffer}, %factor: f32,
    {IDLE}) -> tensor<16x32xf32> {{
  {BEYOND}
  %zero = arith.constant 0 : index
  %step = arith.constant 48 : index
  %size = arith.constant {size} : index
  scf.for %at = %zero to %size step %step {{
    %count = affine.min affine_map<(at) -> ({size} - at, 48)>(%at)
    %source = memref.subview %from[%at] [%count] [1] : {buffer} to {tile}
    %target = memref.subview %to[%at] [%count] [1] : {buffer} to {tile}
    linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}}
        ins(%source : {tile})
        outs(%target : {tile}) {{
    ^bb0(%x: f32, %unused: f32):
      %y = arith.mulf %x, %factor : f32
      linalg.yield %y : f32
    }}
  }}
  %probe = {SLICE}
  return %probe : tensor<16x32xf32>
}}
"""


def functions(scale: int) -> str:
    return "".join(map(tiled_copy, range(5000 * scale)))


def network(layers: int, weight_bytes: int = 0, in_loops: bool = False) -> str:
    randomness, value = random.Random(7), "tensor<16x32xf32>"
    lines = []
    for layer in range(layers):
        lines.append(f"  %bias{layer} = {SLICE}")
        if weight_bytes:
            lines.append(f'  %weights{layer} = arith.constant dense<"0x{randomness.randbytes(weight_bytes).hex()}">'
                         f" : tensor<{weight_bytes // 4}xf32>")
        lines.append(f"  %sum{layer} = arith.subf %x{layer}, %bias{layer} : {value}")
        lines.append(f"  %exp{layer} = math.exp %sum{layer} : {value}")
        lines.append(f"  %x{layer + 1} = arith.divf %sum{layer}, %exp{layer} : {value}")
    start, result = "%x0", f"%x{layers}"
    for name in ("step", "batch") if in_loops else ():
        lines = [f"  %last_{name} = scf.for %{name} = %beyond to %count step %beyond"
                 f" iter_args({start} = %first_{name}) -> {value} {{",
                 *(f"  {line}" for line in lines), f"    scf.yield {result} : {value}", "  }"]
        start, result = f"%first_{name}", f"%last_{name}"
    header = f"func.func @network(%rows: tensor<100x32xf32>, {start}: {value}, %count: index, {IDLE}) -> {value} {{"
    return "\n".join([header, f"  {BEYOND}", *lines, f"  return {result} : {value}", "}", ""])


def weights(scale: int) -> str:
    return network(100 * scale, 200_000)


def monolith(scale: int) -> str:
    return network(5000 * scale)


def loops(scale: int) -> str:
    return network(5000 * scale, in_loops=True)
