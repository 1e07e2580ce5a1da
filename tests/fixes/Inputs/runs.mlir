func.func @refuted(%v: vector<2xi16>, %sum: vector<2xi16>) -> vector<2xi16> {
  %r = vector.multi_reduction <xor>, %v, %sum [] : vector<2xi16> to vector<2xi16>
  return %r : vector<2xi16>
}

// A proof knows only one value of vscale.
func.func @sampled(%a: vector<[2]xi16>, %b: vector<[2]xi16>) -> vector<[2]xi16> {
  %x = arith.xori %a, %b : vector<[2]xi16>
  %r = arith.xori %x, %b : vector<[2]xi16>
  return %r : vector<[2]xi16>
}
