#include "lsp/PlainText.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::lsp {

using llvm::StringRef;

static StringRef fenceAtStartOf(StringRef text) {
  return text.take_while([](char c) { return c == '`'; });
}

static std::string withoutCodeSpans(StringRef line) {
  std::string plain;
  while (!line.empty()) {
    plain += line.take_front(line.find('`'));
    line = line.substr(line.find('`'));
    StringRef fence = fenceAtStartOf(line);
    auto [code, rest] = line.drop_front(fence.size()).split(fence);
    plain += fence.size() > 1 ? code.trim(' ') : code;
    line = rest;
  }
  return plain;
}

std::string plainTextOf(StringRef markdown) {
  std::string plain;
  StringRef openFence;
  for (StringRef line : llvm::split(markdown, '\n')) {
    StringRef fence = fenceAtStartOf(line);
    if (!openFence.empty()) {
      if (line == openFence)
        openFence = {};
      else
        plain += line.str() + "\n";
    } else if (fence.size() >= 3 &&
               !line.drop_front(fence.size()).contains('`')) {
      openFence = fence;
    } else if (!line.starts_with("|---")) {
      plain += withoutCodeSpans(line) + "\n";
    }
  }
  return StringRef(plain).rtrim('\n').str();
}

} // namespace slicewise::lsp
