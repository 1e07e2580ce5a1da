#include "execution/compare/Closeness.h"

namespace slicewise::execution {

bool isAllowed(Cell before, Cell after, Element element,
               const FloatRule &rule) {
  if (!before.isDefined() || !after.isDefined())
    return !before.isDefined();
  if (before.bits == after.bits || !element.isFloat())
    return before.bits == after.bits;
  double old = element.toDouble(before.bits);
  double now = element.toDouble(after.bits);
  if (std::isnan(old) || std::isnan(now))
    return std::isnan(old) && std::isnan(now);
  if (rule.kind == FloatRule::Kind::Exact)
    return false;
  return old == now ||
         (rule.kind == FloatRule::Kind::Tolerance && std::isfinite(old) &&
          std::isfinite(now) &&
          std::abs(now - old) <= rule.absolute + rule.relative * std::abs(old));
}

static Closeness closenessOf(const WideFloat &format, double old, double now,
                             double error) {
  auto areSame = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  // A conversion gives infinity for a value that a wide sum keeps.
  auto overflowsTo = [&](double wide, double limit) {
    return !std::isfinite(limit) &&
           areSame(format.limitedToRange(
                       wide + std::copysign(errorFactor * error, wide)),
                   limit);
  };
  if (areSame(old, now))
    return Closeness::Close;
  if (std::isinf(error))
    return Closeness::Hidden;
  if (overflowsTo(old, now) || overflowsTo(now, old))
    return Closeness::Close;
  double distance = std::abs(now - old);
  if (!(distance <= errorFactor * error + format.tiniest / 2))
    return Closeness::Apart;
  return distance <= std::max(std::abs(old), format.leastNormal) / 128
             ? Closeness::Close
             : Closeness::Hidden;
}

Closeness closenessOf(const WideFloat *format, std::array<Cell, 2> native,
                      Cell old, Cell now) {
  if (!old.isDefined())
    return Closeness::Hidden;
  Closeness closeness =
      std::isinf(old.error()) ? Closeness::Hidden : Closeness::Apart;
  if (!format) {
    if (now.isDefined() && old.bits == now.bits)
      return Closeness::Close;
    return old.isCertain() && (now.isCertain() || !now.isDefined())
               ? Closeness::Apart
               : Closeness::Hidden;
  }
  if (now.isDefined())
    closeness = closenessOf(*format, format->read(old), format->read(now),
                            addErrors(old.error(), now.error()));
  // An approximation may rely on the rounding that a wide run leaves out.
  if (native[1].isDefined())
    for (Cell reference : {old, native[0]})
      closeness = std::min(closeness,
                           closenessOf(*format, format->read(reference),
                                       format->read(native[1]), old.error()));
  return closeness;
}

} // namespace slicewise::execution
