#include "proof/symbolic/Tables.h"

#include "proof/symbolic/FaultDomain.h"
#include "proof/symbolic/ScalarSemantics.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::proof {
namespace {

/// Evaluates one op with given numbers in place of its operands.
class ConstantDomain final : public FaultDomain {
public:
  ConstantDomain(Operation *op, ArrayRef<Integer> operands, Model &model)
      : FaultDomain(model), op(op), operands(operands) {}

  Linear numberOf(OpFoldResult entry) override {
    auto value = dyn_cast<Value>(entry);
    return value ? signedNumberOf(value) : FaultDomain::numberOf(entry);
  }
  Linear signedNumberOf(Value value) override {
    return operands[llvm::find(op->getOperands(), value) - op->operand_begin()];
  }
  Formula conditionOf(Value flag) override {
    return negated(equals(signedNumberOf(flag), 0));
  }

private:
  Operation *op;
  ArrayRef<Integer> operands;
};

} // namespace

std::optional<Integer>
constantResultOf(OpResult result, ArrayRef<Integer> operands, Model &model) {
  if (unsigned width = integerWidthOf(result.getType());
      width == 0 || width > IndexType::kInternalStorageBitWidth)
    return std::nullopt;
  ConstantDomain domain(result.getOwner(), operands, model);
  if (result.getType().isInteger(1)) {
    std::optional<Formula> holds = booleanResultOf(result.getOwner(), domain);
    return holds ? std::optional(Integer(holds->holdsAt(Point()) ? -1 : 0))
                 : std::nullopt;
  }
  std::optional<Linear> number = integerResultOf(result, domain);
  return number && model.fits(*number, result.getType()) ? number->asConstant()
                                                         : std::nullopt;
}

std::optional<size_t> Tables::lengthFor(Variable trip) const {
  const Variables::Entry &entry = model.variables.all()[trip];
  if (entry.kind != Variables::Kind::Choice || !entry.range.high ||
      *entry.range.high >= limits::maxTableLength)
    return std::nullopt;
  return static_cast<int64_t>(*entry.range.high) + 1;
}

Linear Tables::add(Variable trip, ArrayRef<Integer> values) {
  if (llvm::all_equal(values))
    return values.front();
  Linear number = model.variables.lookUp(
      trip, SmallVector<Linear>(values.begin(), values.end()));
  tables.try_emplace(number.terms.front().first,
                     Table{trip, llvm::to_vector(values)});
  return number;
}

bool Tables::isMentionedIn(const Linear &sum) const {
  return llvm::any_of(
      sum.terms, [&](const auto &term) { return tables.contains(term.first); });
}

std::optional<Tables::Table> Tables::tableOf(const Linear &sum) const {
  std::optional<Table> total;
  for (const auto &[variable, factor] : sum.terms) {
    auto listed = tables.find(variable);
    Variable trip = listed == tables.end() ? variable : listed->second.trip;
    std::optional<size_t> length = lengthFor(trip);
    if (!length || (total && total->trip != trip))
      return std::nullopt;
    if (!total)
      total = {trip, SmallVector<Integer>(*length, sum.constant)};
    for (auto [number, value] : llvm::enumerate(total->values))
      value += factor * (listed == tables.end()
                             ? Integer(static_cast<int64_t>(number))
                             : listed->second.values[number]);
  }
  return total;
}

bool Tables::feedsInto(Operation *op) {
  return !tables.empty() && isIntegerArithmetic(op) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return isMentionedIn(model.indexOf(operand));
         });
}

std::optional<Linear> Tables::resultOf(OpResult result) {
  if (!isIntegerArithmetic(result.getOwner()))
    return std::nullopt;
  std::optional<Variable> trip;
  SmallVector<Linear> operands;
  SmallVector<std::optional<Table>> columns;
  for (Value operand : result.getOwner()->getOperands()) {
    const Linear &sum = operands.emplace_back(model.indexOf(operand));
    const std::optional<Table> &column = columns.emplace_back(tableOf(sum));
    if (sum.terms.empty())
      continue;
    if (!column || (trip && trip != column->trip))
      return std::nullopt;
    trip = column->trip;
  }
  if (!trip)
    return std::nullopt;
  SmallVector<Integer> values;
  for (size_t number : llvm::seq(*lengthFor(*trip))) {
    SmallVector<Integer> row;
    for (auto [sum, column] : llvm::zip(operands, columns))
      row.push_back(column ? column->values[number] : sum.constant);
    std::optional<Integer> value = constantResultOf(result, row, model);
    if (!value)
      return std::nullopt;
    values.push_back(*value);
  }
  return add(*trip, values);
}

std::optional<Linear> Tables::product(const Linear &a, const Linear &b) {
  for (auto [listed, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    std::optional<Table> table =
        isMentionedIn(*listed) ? tableOf(*listed) : std::nullopt;
    if (!table)
      continue;
    SmallVector<Linear> products;
    for (const Integer &factor : table->values)
      products.push_back(scaled(*other, factor));
    return model.variables.lookUp(table->trip, products);
  }
  return std::nullopt;
}

std::optional<Linear> Tables::quotient(const Linear &dividend,
                                       const Linear &divisor) {
  std::optional<Table> table =
      isMentionedIn(divisor) ? tableOf(divisor) : std::nullopt;
  if (!table || *llvm::min_element(table->values) < 0)
    return std::nullopt;
  // A division by zero is undefined, so any divisor may stand in for it.
  llvm::replace(table->values, Integer(0), Integer(1));
  return model.variables.floorDivByCases(dividend, table->trip, table->values);
}

} // namespace slicewise::proof
