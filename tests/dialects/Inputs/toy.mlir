func.func @f() {
  %good = toy.even 4
  %bad = toy.even 5
  return
}
