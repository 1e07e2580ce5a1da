func @old(%a: i32) -> i32 {
  %sum = addi %a, %a : i32
  return %sum : i32
}
