#include "ide/Completion.h"

#include "support/Lines.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

using Kind = Completions::Kind;

static std::vector<std::string> builtinTypes() {
  return {"tensor", "memref", "vector", "complex", "tuple", "index",
          "none",   "i1",     "i8",     "i16",     "i32",   "i64",
          "f16",    "bf16",   "f32",    "f64",     "tf32",  "f128"};
}

static std::vector<std::string> builtinAttributes() {
  return {"affine_map",     "affine_set", "array", "dense",
          "dense_resource", "false",      "loc",   "sparse",
          "strided",        "true",       "unit"};
}

Completions completionsAt(const Names &names, size_t offset) {
  const Tokens &tokens = names.syntax.tokens;
  size_t token = tokens.indexAt(offset ? offset - 1 : 0);
  bool isInToken = tokens[token].begin < offset && offset <= tokens[token].end;
  // Behind a comment's start there is nothing to complete.
  size_t gap = std::max<size_t>(token ? tokens[token - 1].end : 0,
                                startOfLine(tokens.text(), offset));
  if (!isInToken &&
      llvm::StringRef(Span{std::min(gap, offset), offset}.of(tokens.text()))
          .contains("//"))
    return {};
  Completions completions{Kind::Name, {offset, offset}, {}};
  size_t before = isInToken ? token : token - 1;
  if (isInToken && !tokens.is(token, TokenKind::Punctuation)) {
    completions.typed.begin = tokens[token].begin;
    before = token - 1;
    if (!tokens.is(token, TokenKind::Word)) {
      for (size_t definition :
           names.visibleAt(offset, tokens.spelling(token).front()))
        if (!tokens.is(definition, TokenKind::String))
          completions.words.emplace_back(
              names.spanOf(definition).of(tokens.text()));
      return completions;
    }
  }

  size_t node =
      before < tokens.size() ? names.tree.nodeAt(before) : Names::none;
  Statement statement =
      node == Names::none ? Statement() : names.tree[node].statement;
  bool startsLine =
      before >= tokens.size() ||
      llvm::StringRef(Span{tokens[before].end, offset}.of(tokens.text()))
              .find_first_of("\r\n") != llvm::StringRef::npos;
  if (tokens.is(before, "to") || tokens.is(before, "into") ||
      tokens.is(before, "->") || tokens.isOneOf(before, ":")) {
    llvm::StringRef op = names.syntax.opName(statement);
    bool isSlice =
        llvm::is_contained({"tensor.extract_slice", "memref.subview"}, op);
    completions.kind =
        isSlice && tokens.is(before, "to") ? Kind::ResultType : Kind::Type;
    completions.words = builtinTypes();
  } else if (tokens.isOneOf(before, "=") && before + 1 != statement.name) {
    completions.kind = Kind::Attribute;
    completions.words = builtinAttributes();
  } else if (startsLine || tokens.isOneOf(before, "=")) {
    completions.kind = Kind::Op;
  }
  return completions;
}

} // namespace slicewise
