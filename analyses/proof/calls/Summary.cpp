#include "proof/calls/Summary.h"

#include <nlohmann/json.hpp>

// NOLINTBEGIN(readability-identifier-naming)

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json &out, const std::optional<Value> &value) {
    if (value)
      out = *value;
  }
  static void from_json(const json &in, std::optional<Value> &value) {
    if (!in.is_null())
      value = in.get<Value>();
  }
};

template <>
struct nlohmann::adl_serializer<slicewise::proof::Integer> {
  static void to_json(json &out, const slicewise::proof::Integer &number) {
    out = slicewise::proof::toString(number);
  }
  static void from_json(const json &in, slicewise::proof::Integer &number) {
    constexpr unsigned bitsPerDigit = 4;
    const auto &digits = in.get_ref<const std::string &>();
    llvm::APInt wide(bitsPerDigit * (digits.size() + 1), digits, /*radix=*/10);
    number = slicewise::proof::Integer(wide.trunc(wide.getSignificantBits()));
  }
};

// NOLINTEND(readability-identifier-naming)

namespace slicewise::proof {

#define FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

FIELDS(Linear, terms, constant)
FIELDS(Formula, kind, sum, parts)
FIELDS(Interval, low, high)
FIELDS(Variables::Bound, scale, limit, isUpper)
FIELDS(Variables::Entry, kind, range, definition, bounds, varies, magnitude)
FIELDS(Loop, trip, value, step, distance, lastTrip, guard, name)
FIELDS(Guard, holds, isOfLoop)
FIELDS(PathCondition, loops, conditions)
FIELDS(Overrun, verb, base, dim, isRange, isLastKnown, first, last, size,
       extent)
FIELDS(Mismatch::Side, operand, dim, size)
FIELDS(Mismatch, first, second, mayFallShort)
FIELDS(CalleeFault, rule, severity, subject, site, fault, sizes, path, overrun,
       mismatch)
FIELDS(Summary::Input, variable, argument, kind, dim)
FIELDS(Summary::Effect, action, argument, when, site)
FIELDS(Summary::Result, storage, argument)
FIELDS(KernelText, text, owned, isExcerpt, callees, faults)
FIELDS(Summary, variables, inputs, calleeFaults, effects, readOnly, results,
       surelyReturns, synchronization, reachesBarrier, kernel)

std::string Summary::encode() const {
  std::string encoded;
  if (!calleeFaults.empty() || !effects.empty() || !readOnly.empty() ||
      !results.empty() || surelyReturns ||
      synchronization != Synchronization::Unknown || kernel)
    nlohmann::json::to_msgpack(*this, encoded);
  return encoded;
}

Summary Summary::decode(std::string_view encoded) {
  return nlohmann::json::from_msgpack(encoded).get<Summary>();
}

} // namespace slicewise::proof
