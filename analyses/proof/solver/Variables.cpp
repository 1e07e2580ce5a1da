#include "proof/solver/Variables.h"

#include "support/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::proof {

/// Returns the largest absolute value in the range, using `presumed` for a
/// missing end.
static Integer magnitudeWithin(const Interval &range, const Integer &presumed) {
  return std::max(abs(range.low.value_or(presumed)),
                  abs(range.high.value_or(presumed)));
}

Linear Variables::addUnknown(Interval range, bool varies) {
  Linear self = next();
  Formula definition =
      allOf({range.low ? atMost(*range.low, self) : Formula(),
             range.high ? atMost(self, *range.high) : Formula()});
  Integer magnitude =
      magnitudeWithin(range, Integer(limits::assumedUnknownMagnitude));
  entries.push_back({Kind::Unknown,
                     std::move(range),
                     std::move(definition),
                     {},
                     varies,
                     magnitude});
  return self;
}

void Variables::markLarge(Variable unknown) {
  Entry &entry = entries[unknown];
  entry.magnitude = magnitudeWithin(entry.range, Integer(INT64_MAX));
}

Variable Variables::addChoice(const Linear &distance, const Integer &step) {
  Interval range{Integer(0), rangeOf(distance).high};
  if (range.high)
    range.high = std::max(llvm::floorDiv(*range.high - 1, step), Integer(0));
  Integer magnitude = magnitudeWithin(range, magnitudeOf(distance) / step);
  entries.push_back({Kind::Choice,
                     std::move(range),
                     {},
                     {{step, distance - 1, true}},
                     true,
                     magnitude});
  return entries.size() - 1;
}

Linear Variables::addDerived(Interval range, Formula definition,
                             std::vector<Bound> bounds,
                             const Integer &magnitude) {
  Linear self = next();
  Integer within = magnitudeWithin(range, magnitude);
  entries.push_back({Kind::Derived, std::move(range), std::move(definition),
                     std::move(bounds), false, within});
  Entry &entry = entries.back();
  entry.definition.forEachSum(
      [&](const Linear &sum) { entry.varies |= varies(sum); });
  return self;
}

Linear Variables::minOf(llvm::ArrayRef<Linear> sums) {
  llvm::SmallVector<Linear> candidates;
  for (const Linear &sum : sums) {
    if (llvm::any_of(candidates, [&](const Linear &other) {
          return surely(atMost(other, sum));
        }))
      continue;
    llvm::erase_if(candidates, [&](const Linear &other) {
      return surely(atMost(sum, other));
    });
    candidates.push_back(sum);
  }
  if (candidates.size() == 1)
    return candidates.front();
  Interval range = rangeOf(candidates.front());
  std::vector<Formula> limits, attained;
  std::vector<Bound> bounds;
  Integer magnitude(0);
  for (const Linear &sum : candidates) {
    magnitude = std::max(magnitude, magnitudeOf(sum));
    Interval other = rangeOf(sum);
    range.low = std::min(range.low, other.low);
    if (other.high)
      range.high = std::min(range.high.value_or(*other.high), *other.high);
    limits.push_back(atMost(next(), sum));
    attained.push_back(atMost(sum, next()));
    bounds.push_back({Integer(1), sum, true});
  }
  limits.push_back(anyOf(std::move(attained)));
  return addDerived(range, allOf(std::move(limits)), std::move(bounds),
                    magnitude);
}

Linear Variables::maxOf(llvm::ArrayRef<Linear> sums) {
  llvm::SmallVector<Linear> negatives;
  for (const Linear &sum : sums)
    negatives.push_back(0 - sum);
  return 0 - minOf(negatives);
}

Linear Variables::floorDiv(const Linear &dividend, const Integer &divisor) {
  // Multiples of the divisor need no variable.
  Linear quotient(llvm::floorDiv(dividend.constant, divisor));
  Linear rest(llvm::mod(dividend.constant, divisor));
  for (const auto &[variable, factor] : dividend.terms) {
    if (factor % divisor == 0)
      quotient.terms.emplace_back(variable, factor / divisor);
    else
      rest.terms.emplace_back(variable, factor);
  }
  Interval range = rangeOf(rest);
  for (std::optional<Integer> *end : {&range.low, &range.high})
    if (*end)
      *end = llvm::floorDiv(**end, divisor);
  if (range.low && range.low == range.high)
    return quotient + *range.low;
  Linear multiple = scaled(next(), divisor);
  Linear least = rest - Linear(divisor - 1);
  return quotient +
         addDerived(range,
                    allOf({atMost(least, multiple), atMost(multiple, rest)}),
                    {{divisor, rest, true}, {divisor, least, false}},
                    magnitudeOf(rest) / divisor + 1);
}

Linear Variables::select(const Formula &condition, const Linear &ifTrue,
                         const Linear &ifFalse) {
  if (ifTrue == ifFalse || surely(condition))
    return ifTrue;
  Formula otherwise = negated(condition);
  if (surely(otherwise))
    return ifFalse;
  Interval a = rangeOf(ifTrue);
  Interval b = rangeOf(ifFalse);
  return addDerived({std::min(a.low, b.low), a.high && b.high
                                                 ? std::max(a.high, b.high)
                                                 : std::nullopt},
                    anyOf({allOf({condition, equals(next(), ifTrue)}),
                           allOf({otherwise, equals(next(), ifFalse)})}),
                    {}, std::max(magnitudeOf(ifTrue), magnitudeOf(ifFalse)));
}

/// Returns the condition that `cases[key]` holds. The first and the last case
/// also cover the keys beyond them, so that every key has one.
static Formula caseAt(Variable key, std::vector<Formula> cases) {
  for (auto [position, each] : llvm::enumerate(cases)) {
    auto number = static_cast<int64_t>(position);
    each = allOf({position > 0 ? atMost(number, Linear::of(key)) : Formula(),
                  position + 1 < cases.size() ? atMost(Linear::of(key), number)
                                              : Formula(),
                  each});
  }
  return anyOf(std::move(cases));
}

Linear Variables::lookUp(Variable key, llvm::ArrayRef<Linear> values) {
  Interval range = rangeOf(values.front());
  Integer magnitude(0);
  std::vector<Formula> cases;
  for (const Linear &value : values) {
    Interval other = rangeOf(value);
    range.low = std::min(range.low, other.low);
    range.high = range.high && other.high ? std::max(range.high, other.high)
                                          : std::nullopt;
    magnitude = std::max(magnitude, magnitudeOf(value));
    cases.push_back(equals(next(), value));
  }
  return addDerived(range, caseAt(key, std::move(cases)), {}, magnitude);
}

Linear Variables::floorDivByCases(const Linear &dividend, Variable key,
                                  llvm::ArrayRef<Integer> divisors) {
  std::vector<Formula> cases;
  for (const Integer &divisor : divisors) {
    Linear multiple = scaled(next(), divisor);
    cases.push_back(allOf(
        {atMost(multiple, dividend), lessThan(dividend, multiple + divisor)}));
  }
  return addDerived({Integer(0), rangeOf(dividend).high},
                    caseAt(key, std::move(cases)), {}, magnitudeOf(dividend));
}

Integer Variables::magnitudeOf(const Linear &sum) const {
  Integer magnitude = abs(sum.constant);
  for (const auto &[variable, factor] : sum.terms)
    magnitude += abs(factor) * entries[variable].magnitude;
  return magnitude;
}

bool Variables::isSmall(const Linear &sum) const {
  return magnitudeOf(sum) <= INT64_MAX;
}

bool Variables::extend(Point &point, const Linear &sum, bool isLast) const {
  for (Variable variable : llvm::make_first_range(sum.terms)) {
    if (point.contains(variable))
      continue;
    if (point.size() >= limits::maxExtendedPointVariables)
      return false;
    // This placeholder makes the variable count towards the limit during the
    // recursion below.
    point[variable] = Integer(0);
    const Entry &entry = entries[variable];
    std::optional<Integer> value;
    if (entry.kind == Kind::Unknown)
      value = entry.range.high.value_or(
          std::max(entry.range.low.value_or(Integer(0)),
                   Integer(limits::unboundedSampleValue)));
    else if (entry.kind == Kind::Choice && !isLast)
      continue;
    // A minimum, a quotient and a last trip each take the largest value that
    // their upper bounds allow.
    for (const Bound &bound : entry.bounds) {
      if (!bound.isUpper)
        continue;
      if (!extend(point, bound.limit, isLast)) {
        value.reset();
        break;
      }
      Integer most = llvm::floorDiv(bound.limit.at(point), bound.scale);
      value = std::min(most, value.value_or(most));
    }
    if (!value) {
      point.erase(variable);
      return false;
    }
    point[variable] = *value;
  }
  return true;
}

/// Returns an upper bound of the sum, or nullopt if none is found. It adds up
/// the variables' ranges, and then tries to improve on that by replacing the
/// newest variable with its symbolic bounds. For example, `i + min(4, 10 - i)`
/// is then at most 10.
std::optional<Integer> Variables::upperBound(const Linear &sum,
                                             int &budget) const {
  std::optional<Integer> best = sum.constant;
  for (const auto &[variable, factor] : sum.terms) {
    const Interval &range = entries[variable].range;
    const std::optional<Integer> &end = factor > 0 ? range.high : range.low;
    best = best && end ? std::optional(*best + factor * *end) : std::nullopt;
  }
  if (sum.terms.size() < 2)
    return best;
  const auto &[variable, factor] = sum.terms.back();
  Linear others = sum;
  others.terms.pop_back();
  for (const Bound &bound : entries[variable].bounds) {
    if (bound.isUpper != (factor > 0) || factor % bound.scale != 0 ||
        budget-- <= 0)
      continue;
    std::optional<Integer> other =
        upperBound(others + scaled(bound.limit, factor / bound.scale), budget);
    if (other && (!best || *other < *best))
      best = other;
  }
  return best;
}

Interval Variables::rangeOf(const Linear &sum) const {
  int lowBudget = limits::maxBoundSubstitutions;
  int highBudget = limits::maxBoundSubstitutions;
  std::optional<Integer> low = upperBound(0 - sum, lowBudget);
  return {low ? std::optional(-*low) : std::nullopt,
          upperBound(sum, highBudget)};
}

bool Variables::surely(const Formula &formula) const {
  auto holds = [&](const Formula &part) { return surely(part); };
  if (formula.kind == Formula::Kind::All)
    return llvm::all_of(formula.parts, holds);
  if (formula.kind == Formula::Kind::Any)
    return llvm::any_of(formula.parts, holds);
  Interval range = rangeOf(formula.sum);
  return range.low >= Integer(0) &&
         (formula.kind == Formula::Kind::AtLeastZero ||
          range.high == Integer(0));
}

bool Variables::varies(const Linear &sum) const {
  return llvm::any_of(
      sum.terms, [&](const auto &term) { return entries[term.first].varies; });
}

bool Variables::collect(const Formula &formula,
                        llvm::SetVector<Variable> &found, size_t most) const {
  auto add = [&](const Linear &sum) {
    found.insert_range(llvm::make_first_range(sum.terms));
  };
  size_t visited = found.size();
  formula.forEachSum(add);
  for (; visited < found.size() && found.size() <= most; ++visited)
    definitionOf(found[visited]).forEachSum(add);
  return found.size() <= most;
}

bool Variables::dependsOn(const Linear &sum, Variable choice) const {
  llvm::SetVector<Variable> found;
  return !collect({Formula::Kind::IsZero, sum, {}}, found,
                  limits::maxDependenceVariables) ||
         found.contains(choice);
}

bool Variables::isFreeOfUnknowns(const Linear &sum) const {
  llvm::SetVector<Variable> found;
  return collect({Formula::Kind::IsZero, sum, {}}, found,
                 limits::maxDependenceVariables) &&
         llvm::none_of(found, [&](Variable variable) {
           return kindOf(variable) == Kind::Unknown;
         });
}

} // namespace slicewise::proof
