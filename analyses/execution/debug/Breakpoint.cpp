#include "execution/debug/Breakpoint.h"

#include "execution/observe/Summary.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

llvm::Expected<Breakpoint>
Breakpoint::make(Operation *op, const Program &program, StringRef condition,
                 StringRef count, StringRef message) {
  Breakpoint made;
  if (!condition.trim().empty()) {
    if (llvm::Error error =
            Expression::parse(condition, op, program).moveInto(made.condition))
      return error;
    if (llvm::Error error = made.condition->checkCondition())
      return error;
  }
  if (count = count.trim(); !count.empty()) {
    StringRef relation =
        count.take_while([](char c) { return StringRef("=>%").contains(c); });
    int64_t number = 0;
    if (!llvm::is_contained({"", "=", "==", ">", ">=", "%"}, relation) ||
        !llvm::to_integer(count.drop_front(relation.size()).trim(), number,
                          10) ||
        number < (relation == ">" ? 0 : 1))
      return llvm::createStringError(
          "expected a count of hits such as 5, >= 5 or % 5");
    made.hitsToSkip = relation == ">" ? number : number - 1;
    made.hitsBetween = relation.starts_with('>') ? 0
                       : relation == "%"         ? number - 1
                                                 : INT64_MAX;
  }
  while (!message.empty()) {
    size_t close = message.find('}', message.find('{'));
    auto [text, inside] = message.take_front(close).rsplit('{');
    if (close == StringRef::npos) {
      made.message.push_back({message.str()});
      break;
    }
    if (llvm::Error error =
            Expression::parse(inside, op, program)
                .moveInto(made.message.emplace_back(text.str()).value))
      return error;
    message = message.drop_front(close + 1);
  }
  return made;
}

bool Breakpoint::hit(const CallState &call) {
  if ((condition && !condition->holds(call)) || hitsToSkip-- > 0)
    return false;
  hitsToSkip = hitsBetween;
  return true;
}

Guard Breakpoint::guardIn(const Function &function, const Program &program) {
  int64_t *counter = hitsToSkip > 0 || hitsBetween > 0 ? &hitsToSkip : nullptr;
  if (condition)
    return condition->guardIn(function, program, counter);
  return {std::vector<std::vector<Guard::Test>>(1), counter};
}

std::string Breakpoint::messageIn(const CallState &call) const {
  std::string text;
  for (const Piece &piece : message) {
    text += piece.text;
    if (!piece.value)
      continue;
    llvm::Expected<Datum> datum = piece.value->evaluate(call);
    text += datum ? summaryOf(*datum, call.frame.machine.program.sites,
                              limits::maxScannedElements)
                  : "(" + llvm::toString(datum.takeError()) + ")";
  }
  return text;
}

} // namespace slicewise::execution
