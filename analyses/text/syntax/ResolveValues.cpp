// Resolves values. No grammar says which names before a region are its
// arguments, so that is guessed from how they are written and from what is
// defined.

#include "text/syntax/Resolver.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

using Kind = Statement::Kind;

bool Resolver::isIsolated(size_t node) const {
  return llvm::is_contained({"func.func", "func", "builtin.func", "async.func",
                             "emitc.func", "gpu.func", "llvm.func",
                             "ml_program.func", "spirv.func",
                             "transform.named_sequence"},
                            syntax.opName(tree[node].statement));
}

size_t Resolver::argumentBefore(size_t node, size_t token,
                                llvm::StringRef name) const {
  for (size_t argument : llvm::reverse(argumentsOf(node)))
    if (argument < token && nameOf(argument) == name)
      return argument;
  return none;
}

size_t Resolver::lookUpValue(size_t node, llvm::StringRef name) const {
  for (;; node = tree[node].parent) {
    size_t parent = tree[node].parent;
    size_t found = syntax.names.definitionIn(scopeOf(node), name);
    if (found != none || parent == none)
      return found;
    found = argumentBefore(parent, tree[node].region, name);
    if (found != none || isIsolated(parent))
      return found;
  }
}

size_t Resolver::shadowedBy(size_t definition) const {
  size_t node = tree.nodeAt(definition);
  llvm::StringRef name = nameOf(definition);
  if (!llvm::is_contained(argumentsOf(node), definition)) {
    if (size_t first = syntax.names.definitionIn(scopeOf(node), name);
        first < definition)
      return first;
    size_t region = tree[node].region;
    node = tree[node].parent;
    if (node == none)
      return none;
    if (size_t argument = argumentBefore(node, region, name); argument != none)
      return argument;
  }
  return isIsolated(node) ? none : lookUpValue(node, name);
}

/// Whether no label stands between the statement and a later token of a scope
/// around it.
bool Resolver::areInOneBlock(size_t node, size_t later) const {
  TokenRange scope = scopeOf(tree.nodeAt(later));
  auto labelAfter = [labels = syntax.names.labelsIn(scope)](size_t token) {
    return std::ranges::upper_bound(labels, token, {},
                                    &NameIndex::Entry::token);
  };
  return labelAfter(tree[node].statement.name) == labelAfter(later);
}

/// Whether the value token declares an argument of the op's regions. `group` is
/// the outermost bracket around the token, or else the token itself.
bool Resolver::declaresArgument(size_t node, size_t token, size_t group) const {
  if (isIsolated(node))
    return true;
  bool isListed = tokens.isOneOf(group, "(");
  size_t behind = syntax.brackets.after(group);
  // These forms declare an argument even if it shadows an outer name. OpenMP's
  // `linear(%x = %step)` is an exception, and declares nothing.
  bool isSet =
      tokens.isOneOf(token + 1, "=") && !tokens.is(group - 1, "linear");
  bool isSignature = tokens.is(group - 1, TokenKind::Symbol) ||
                     (!tokens.is(group - 1, TokenKind::Word) &&
                      (tokens.isOneOf(behind, "{") || tokens.is(behind, "->")));
  bool isTyped = isListed && isSignature && tokens.isOneOf(token + 1, ":");
  if (isSet || isTyped || tokens.is(token - 1, "as") ||
      (isListed && tokens.is(behind, "in")))
    return true;

  size_t outer = lookUpValue(node, nameOf(token));
  if (outer == none)
    return true;
  // An op's results are not defined until its end.
  const Statement &owner = tree[tree.nodeAt(outer)].statement;
  if (outer < token)
    return outer < owner.name && token < owner.tokens.end;
  // A block further down can dominate this one.
  return (isListed && tokens.isOneOf(behind, "=")) ||
         areInOneBlock(node, outer);
}

llvm::ArrayRef<size_t> Resolver::argumentsOf(size_t node) const {
  const Statement &statement = tree[node].statement;
  const std::vector<size_t> &regions = tree[node].regions;
  if (statement.kind != Kind::Op ||
      tokens.is(statement.name, TokenKind::String) ||
      (regions.empty() &&
       (!syntax.isFunctionLike(statement) || isInFunction(node))))
    return {};
  auto [entry, isNew] = arguments.try_emplace(node);
  llvm::SmallVector<size_t> &declared = entry->second;
  if (!isNew)
    return declared;
  // These are the names declared since the last region. A second mention of one
  // is a use.
  llvm::DenseSet<llvm::StringRef> names;
  size_t end = regions.empty() ? statement.tokens.end : regions.back();
  for (size_t group = statement.name; group < end;
       group = syntax.brackets.after(group)) {
    if (llvm::binary_search(regions, group)) {
      names.clear();
      continue;
    }
    for (size_t token = group;
         token < std::min(syntax.brackets.after(group), end); ++token) {
      if (tokens.is(token, TokenKind::Value) &&
          !names.contains(nameOf(token)) &&
          declaresArgument(node, token, group)) {
        names.insert(nameOf(token));
        declared.push_back(token);
      }
    }
  }
  return declared;
}

size_t Resolver::valueDefinitionOf(size_t node, size_t token) const {
  const Statement &statement = tree[node].statement;
  if (token < statement.name || statement.kind == Kind::BlockLabel ||
      llvm::binary_search(argumentsOf(node), token))
    return token;
  llvm::StringRef name = nameOf(token);
  size_t argument = argumentBefore(node, token, name);
  if (argument != none && syntax.isFunctionLike(statement) &&
      !tokens.isOneOf(token - 1, "="))
    return argument;
  // In `args(%x = %x)`, the second is the outer one.
  size_t outer = lookUpValue(node, name);
  return outer < token || argument == none ? outer : argument;
}

} // namespace slicewise::text
