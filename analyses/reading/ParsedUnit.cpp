#include "reading/ParsedUnit.h"

using namespace mlir;

namespace slicewise {

ParsedUnit::ParsedUnit(MLIRContext &context, const Unit &unit)
    : source(unit), parse(std::make_unique<Parse>(
                        context, MappedText::fromEdits(unit.text, {}))),
      sourceMap(unit.text, *parse) {
  for (Problem error : parse->errors()) {
    const Tokens &tokens = sourceMap.syntax().tokens;
    // MLIR points behind a token to say that something should follow it.
    size_t token = tokens.indexAt(error.span.begin);
    if (!tokens.span(token).contains(error.span.begin) && token > 0)
      --token;
    error.span = tokens.span(token);
    if (unit.owns(error.span.begin) && errors.empty())
      errors.push_back(std::move(error));
  }
  if (module())
    module().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (unit.owns(sourceMap.nameSpan(op).begin))
        owned.push_back(op);
    });
}

} // namespace slicewise
