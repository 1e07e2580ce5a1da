#include "syntax/Dumps.h"

#include "llvm/ADT/StringRef.h"

namespace slicewise {

std::string dumpOf(const SyntaxTree &syntax, TokenRange chunk) {
  llvm::StringRef marker = syntax.tokens.spelling(chunk.begin - 1);
  return marker.split("IR Dump ")
      .second.split(" //-----")
      .first.rtrim("* ")
      .str();
}

} // namespace slicewise
