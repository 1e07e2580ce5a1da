#include "execution/smt/Products.h"

#include "execution/smt/Limits.h"

#include "llvm/ADT/ArrayRef.h"

namespace slicewise::execution {

static z3::expr applyToNumbers(const char *name, const z3::expr &a,
                               const z3::expr &b) {
  z3::sort number = a.get_sort();
  return a.ctx().function(name, number, number, number)(a, b);
}

void Products::addConstantCase(const Product &product,
                               const z3::expr &constant) {
  lemmas.push_back(z3::implies(product.left == constant,
                               product.value == constant * product.right));
}

void Products::expectFactor(const z3::expr &constant) {
  if (constants.size() == limits::maxExpectedFactors ||
      llvm::any_of(constants, [&](const z3::expr &known) {
        return z3::eq(known, constant);
      }))
    return;
  constants.push_back(constant);
  for (const Product &product : products)
    addConstantCase(product, constant);
}

z3::expr Products::multiply(const z3::expr &a, const z3::expr &b) {
  if (a.is_numeral() || b.is_numeral())
    return a * b;
  z3::expr value = applyToNumbers("multiply", a, b);
  for (const Product &known : products)
    if (z3::eq(known.left, a) && z3::eq(known.right, b))
      return known.value;
  lemmas.push_back(value == applyToNumbers("multiply", b, a));
  lemmas.push_back(z3::implies(a > 0 && b > 0, value >= a + b - 1));
  lemmas.push_back(z3::implies(a < 0 && b < 0, value >= -a - b - 1));
  std::array both{Product{a, b, value}, Product{b, a, value}};
  for (const Product &own : both) {
    lemmas.push_back(z3::implies(own.left > 0 && own.right < 0,
                                 value <= own.right - own.left + 1));
    for (int constant : {0, 1, -1})
      addConstantCase(own, a.ctx().int_val(constant));
    for (const z3::expr &constant : constants)
      addConstantCase(own, constant);
    for (const Product &other :
         llvm::ArrayRef(products).take_back(2 * limits::maxRelatedProducts)) {
      auto grows = [&](const Product &low, const Product &high) {
        z3::expr next = low.value + low.right;
        return z3::implies(
            low.left < high.left,
            z3::ite(low.right >= 0, next <= high.value, next >= high.value));
      };
      lemmas.push_back(z3::implies(own.right == other.right,
                                   grows(own, other) && grows(other, own)));
    }
  }
  products.insert(products.end(), both.begin(), both.end());
  return value;
}

z3::expr Products::divide(const z3::expr &a, const z3::expr &b) {
  if (b.is_numeral())
    return a / b;
  z3::expr quotient = applyToNumbers("divide", a, b);
  z3::expr rest = a - multiply(quotient, b);
  lemmas.push_back(z3::implies(b > 0, rest >= 0 && rest < b));
  return quotient;
}

z3::expr Products::remainder(const z3::expr &a, const z3::expr &b) {
  return b.is_numeral() ? z3::mod(a, b) : a - multiply(divide(a, b), b);
}

} // namespace slicewise::execution
