#include "execution/compare/Likeness.h"

#include "execution/compare/Closeness.h"

using namespace mlir;

namespace slicewise::execution {

using Instance = Recorder::History::Instance;

static Likeness compareInstances(const Instance &old, const Instance &now,
                                 Element element, const FloatRule &rule) {
  if (old.shape() != now.shape())
    return {Likeness::Kind::Apart, {&old, &now}, -1};
  auto forEachPair = [&](auto visit) {
    int64_t position = 0;
    if (!old.value)
      return visit(position, old.cell, now.cell);
    forEachAddress(*old.value, *now.value, [&](int64_t left, int64_t right) {
      visit(position++, old.value->get(left), now.value->get(right));
    });
  };
  double largest = 0;
  if (element.isFloat())
    forEachPair([&](int64_t, Cell before, Cell) {
      if (double number = element.toDouble(before.bits); std::isfinite(number))
        largest = std::max(largest, std::abs(number));
    });
  Likeness likeness;
  forEachPair([&](int64_t position, Cell before, Cell after) {
    if (likeness.kind == Likeness::Kind::Apart ||
        isAllowed(before, after, element, rule))
      return;
    bool isClose =
        element.isFloat() && after.isDefined() &&
        rule.kind == FloatRule::Kind::Rounding &&
        std::ldexp(
            std::abs(element.toDouble(after.bits) -
                     element.toDouble(before.bits)),
            static_cast<int>(APFloat::semanticsPrecision(element.semantics())) /
                2) <= largest;
    if (!isClose || likeness.kind == Likeness::Kind::Same)
      likeness = {isClose ? Likeness::Kind::Close : Likeness::Kind::Apart,
                  {&old, &now},
                  position};
  });
  return likeness;
}

static unsigned depthOf(Recorder::Key key) {
  auto [value, writer] = key;
  return levelOf(writer ? writer : &value.getParentBlock()->front());
}

Likeness compareHistories(const std::array<Recorder, 2> &recorders,
                          Recorder::Key before, Recorder::Key after,
                          const FloatRule &rule) {
  const Recorder::History *old = recorders[0].historyOf(before);
  const Recorder::History *now = recorders[1].historyOf(after);
  Element element(before.first.getType());
  if (!old || !now || old->instances.empty() || now->instances.empty() ||
      element.isForeign() ||
      element.type() != Element(after.first.getType()).type())
    return {Likeness::Kind::Unknown};
  bool isComplete =
      recorders[0].isComplete(before) && recorders[1].isComplete(after);
  auto [fewer, more] =
      std::minmax({old->instances.size(), now->instances.size()});
  // A value that was moved out of a loop stands for all its instances there.
  bool isMoved = depthOf(before) != depthOf(after);
  if (isMoved && fewer > 1)
    return {Likeness::Kind::Unrelated};
  Likeness likeness{isComplete && (isMoved || fewer == more)
                        ? Likeness::Kind::Same
                        : Likeness::Kind::Unknown};
  for (size_t index = 0; index < (isMoved ? more : fewer) &&
                         likeness.kind != Likeness::Kind::Apart;
       ++index)
    if (Likeness own = compareInstances(
            old->instances[index % old->instances.size()],
            now->instances[index % now->instances.size()], element, rule);
        own.kind > likeness.kind)
      likeness = own;
  return likeness;
}

} // namespace slicewise::execution
