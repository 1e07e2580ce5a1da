#include "execution/debug/ExpressionParser.h"

#include "support/Nearest.h"

using namespace mlir;

namespace slicewise::execution {

namespace {

class ExpressionParser {
public:
  using Operand = Expression::Operand;
  using Comparison = Expression::Comparison;

  ExpressionParser(StringRef text, Operation *place, const Program &program)
      : rest(text), place(place), program(program) {}

  llvm::Expected<std::vector<std::vector<Comparison>>> parse() {
    std::vector<std::vector<Comparison>> alternatives;
    do {
      alternatives.emplace_back();
      do
        alternatives.back().push_back(comparison());
      while (take("&&"));
    } while (take("||"));
    if (!rest.trim().empty())
      expect("a comparison such as ==, or && or ||");
    if (!error.empty())
      return llvm::createStringError(error);
    return alternatives;
  }

private:
  bool take(StringRef symbol) {
    rest = rest.ltrim();
    return error.empty() && rest.consume_front(symbol);
  }
  void refuse(const Twine &why) {
    if (error.empty())
      error = why.str();
  }
  void expect(const Twine &what) {
    refuse("expected " + what +
           (rest.trim().empty()
                ? " at the end"
                : " at '" + rest.trim().take_front(20).str() + "'"));
  }

  Comparison comparison() {
    Comparison result{operand(/*depth=*/0)};
    for (auto [number, symbol] :
         llvm::enumerate(std::array{"==", "!=", "<=", ">=", "<", ">"}))
      if (!result.relation && take(symbol)) {
        result.relation = static_cast<Expression::Relation>(number);
        result.right = operand(/*depth=*/0);
      }
    return result;
  }

  Operand operand(unsigned depth) {
    rest = rest.ltrim();
    StringRef word = rest.take_while([](char c) {
      return llvm::isAlnum(c) || StringRef("%@#$._+-").contains(c);
    });
    if (word.empty())
      expect("a name or a number");
    rest = rest.drop_front(word.size());
    Operand result = resolve(word);
    if (constexpr unsigned mostDepth = 4;
        depth < mostDepth && result.kind != Operand::Kind::Number)
      while (take("[")) {
        do
          result.subscripts.push_back(operand(depth + 1));
        while (take(","));
        if (!take("]"))
          expect("]");
      }
    return result;
  }

  Operand resolve(StringRef word) {
    Operand result{.name = word.str()};
    auto loops = place->getParentOfType<linalg::LinalgOp>();
    if (const auto *id = llvm::find(gpuIdNames, word); id != gpuIdNames.end()) {
      result.kind = Operand::Kind::GpuId;
      result.dim = id - gpuIdNames.begin();
    } else if (word.starts_with('@')) {
      result.kind = Operand::Kind::Global;
    } else if (loops && word.starts_with('d') &&
               llvm::to_integer(word.drop_front(), result.dim, 10) &&
               result.dim < loops.getNumLoops()) {
      result.kind = Operand::Kind::LoopIndex;
      result.loops = loops;
    } else if (word == "true" || word == "false") {
      result.number = word == "true" ? 1 : 0;
    } else if (word.starts_with('%') || !llvm::to_float(word, result.number)) {
      result.kind = Operand::Kind::Value;
      result.value =
          valueNamed(word.starts_with('%') ? word.str() : "%" + word.str());
    }
    return result;
  }

  Value valueNamed(const std::string &name) {
    NearestName nearest(name, 1);
    for (Value value : valuesInScopeOf(place)) {
      std::string own = program.nameOf(value);
      if (own == name || own == name + "#0")
        return value;
      nearest.consider(own);
    }
    refuse("no value " + name + " is defined before this statement" +
           (nearest.name().empty() || name.size() < 4
                ? ""
                : "; did you mean " + nearest.name() + "?"));
    return {};
  }

  StringRef rest;
  Operation *place;
  const Program &program;
  std::string error;
};

} // namespace

llvm::Expected<std::vector<std::vector<Expression::Comparison>>>
parseComparisons(StringRef text, Operation *place, const Program &program) {
  return ExpressionParser(text, place, program).parse();
}

} // namespace slicewise::execution
