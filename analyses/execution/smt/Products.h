#pragma once

#include <z3++.h>

#include <vector>

namespace slicewise::execution {

/// Multiplies and divides unknown numbers with linear arithmetic only. Z3's own
/// nonlinear reasoning does not always heed its limit on steps.
///
/// A product is an unknown function of its factors, with lemmas on its sign,
/// and on how it grows with a factor. For example, from `i < m` they give `i *
/// n + n <= m * n`, and so that the row `i` ends inside `m` rows.
class Products {
public:
  /// The lemmas go to that list.
  explicit Products(z3::expr_vector &lemmas) : lemmas(lemmas) {}

  z3::expr multiply(const z3::expr &a, const z3::expr &b);
  /// These round down. The divisor must be positive.
  z3::expr divide(const z3::expr &a, const z3::expr &b);
  z3::expr remainder(const z3::expr &a, const z3::expr &b);
  /// Says that a factor may well turn out to be this constant.
  void expectFactor(const z3::expr &constant);

  bool isUsed() const { return !products.empty(); }

private:
  struct Product {
    z3::expr left;
    z3::expr right;
    z3::expr value;
  };

  void addConstantCase(const Product &product, const z3::expr &constant);

  z3::expr_vector &lemmas;
  /// Each is here twice, once for each order of its factors.
  std::vector<Product> products;
  std::vector<z3::expr> constants;
};

} // namespace slicewise::execution
