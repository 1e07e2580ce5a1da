"""The texts that the benchmark edits and checks."""

import random

# A slice that is in bounds at this offset, and out of bounds at 95.
PROBE = "%rows[20, 0] [16, 32]"
SLICE = f"tensor.extract_slice {PROBE} [1, 1] : tensor<100x32xf32> to tensor<16x32xf32>"


def tiled_copy(number: int) -> str:
    """Twenty lines, with types of their own."""
    size = 200 + number
    buffer = f"memref<{size}xf32>"
    tile = "memref<?xf32, strided<[1], offset: ?>>"
    return f"""func.func @scale{number}(%rows: tensor<100x32xf32>, %from: {buffer}, %to: {buffer}, %factor: f32)
    -> tensor<16x32xf32> {{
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


def network(layers: int, weight_bytes: int) -> str:
    randomness, value = random.Random(7), "tensor<16x32xf32>"
    lines = [f"func.func @network(%rows: tensor<100x32xf32>, %x0: {value}) -> {value} {{"]
    for layer in range(layers):
        lines.append(f"  %bias{layer} = {SLICE}")
        if weight_bytes:
            lines.append(f'  %weights{layer} = arith.constant dense<"0x{randomness.randbytes(weight_bytes).hex()}">'
                         f" : tensor<{weight_bytes // 4}xf32>")
        lines.append(f"  %sum{layer} = arith.subf %x{layer}, %bias{layer} : {value}")
        lines.append(f"  %exp{layer} = math.exp %sum{layer} : {value}")
        lines.append(f"  %x{layer + 1} = arith.divf %sum{layer}, %exp{layer} : {value}")
    return "\n".join([*lines, f"  return %x{layers} : {value}", "}", ""])


def weights(scale: int) -> str:
    return network(100 * scale, 200_000)


def monolith(scale: int) -> str:
    return network(5000 * scale, 0)


def foldable(count: int) -> str:
    """One function in which every slice has a hint and a fix."""
    value = "tensor<8xf32>"
    lines = [f"func.func @f(%x0: {value}) -> {value} {{"]
    for step in range(count):
        lines.append(f"  %all{step} = tensor.extract_slice %x{step}[0] [8] [1] : {value} to {value}")
        lines.append(f"  %x{step + 1} = math.exp %all{step} : {value}")
    return "\n".join([*lines, f"  return %x{count} : {value}", "}", ""])
