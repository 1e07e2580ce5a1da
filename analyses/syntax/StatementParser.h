#pragma once

#include "syntax/SyntaxTree.h"

namespace slicewise {

/// Makes the nodes of some statements, which will be numbered from `base`.
class Statements::Parser {
public:
  Parser(const SyntaxTree &syntax, size_t base) : syntax(syntax), base(base) {}

  /// Adds siblings of `place`, whose links the first takes, up to the range's
  /// end or a statement at which `stopsAt` holds. Returns the token there.
  size_t addRun(TokenRange range, Node &place, unsigned depth,
                llvm::function_ref<bool(size_t token)> stopsAt = {});
  void addChunks();

  std::vector<Node> nodes;

private:
  const SyntaxTree &syntax;
  size_t base;
};

} // namespace slicewise
