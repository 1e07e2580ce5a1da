#pragma once

#include "proof/symbolic/Domain.h"
#include "proof/symbolic/Model.h"

namespace slicewise::proof {

/// Connects the shared semantics to the model behind the proof of a fault. A
/// witness must be real, so this domain is exact: it has no product of two
/// unknowns, and a step of an affine expression that may overflow becomes a new
/// unknown.
class FaultDomain : public Domain {
public:
  explicit FaultDomain(Model &model) : model(model) {}

  Linear numberOf(mlir::OpFoldResult entry) override {
    return model.indexOf(entry);
  }
  Linear signedNumberOf(mlir::Value value) override {
    return model.indexOf(value);
  }
  Formula conditionOf(mlir::Value flag) override {
    return model.conditionOf(flag);
  }
  Linear extentOf(mlir::Value shaped, unsigned dim) override {
    return model.extentOf(shaped, dim).size;
  }
  Layout layoutOf(mlir::Value buffer) override {
    return model.layoutOf(buffer);
  }

  std::optional<Linear> product(const Linear &a, const Linear &b) override {
    std::optional<Linear> linear = productOf(a, b);
    return linear ? linear : model.tables.product(a, b);
  }
  std::optional<Linear> quotient(const Linear &dividend,
                                 const Linear &divisor) override {
    return model.tables.quotient(dividend, divisor);
  }
  Linear floorDiv(const Linear &dividend, const Integer &divisor) override {
    return model.variables.floorDiv(dividend, divisor);
  }
  Linear minOf(llvm::ArrayRef<Linear> sums) override {
    return model.variables.minOf(sums);
  }
  Linear select(const Formula &condition, const Linear &ifTrue,
                const Linear &ifFalse) override {
    return model.variables.select(condition, ifTrue, ifFalse);
  }
  bool surely(const Formula &formula) const override {
    return model.variables.surely(formula);
  }

  std::optional<Linear> knownOnlyIf(const Formula &condition, Linear number,
                                    mlir::Value result) override {
    return select(condition, number, model.unknownFor(result));
  }
  /// This never returns nullopt.
  std::optional<Linear> affineStep(mlir::AffineExpr step,
                                   std::optional<Linear> exact,
                                   const Linear &left,
                                   const Linear &right) override {
    if (exact && model.fits(*exact, mlir::IndexType::get(step.getContext())))
      return exact;
    Variables &variables = model.variables;
    Linear unknown = variables.addUnknown({}, variables.varies(left) ||
                                                  variables.varies(right));
    if (exact)
      variables.markLarge(unknown.terms.front().first);
    return unknown;
  }

private:
  Model &model;
};

} // namespace slicewise::proof
