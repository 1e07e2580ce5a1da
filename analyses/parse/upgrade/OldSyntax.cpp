#include "parse/upgrade/OldSyntax.h"

#include "parse/upgrade/Spellings.h"
#include "parse/upgrade/Tosa.h"
#include "support/Occurrences.h"
#include "text/syntax/StatementEdits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

namespace slicewise::parse {

using namespace text;

/// Returns the edits that turn `offset: 8, strides: [6, 1]` into a strided
/// layout, and drop the keyword from `!alias = type ...`.
static std::vector<Edit> upgradeTypes(const SyntaxTree &syntax) {
  const Tokens &tokens = syntax.tokens;
  std::vector<Edit> edits;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens.is(index, "type") && tokens.isOneOf(index - 1, "=") &&
        tokens.is(index - 2, TokenKind::Type) && tokens[index - 2].startsLine)
      edits.push_back({{tokens[index].begin, tokens[index + 1].begin}, ""});
    size_t list = index + 6;
    if (!tokens.is(index, "offset") || !tokens.isOneOf(index - 1, ",") ||
        !tokens.is(index + 4, "strides") || !tokens.isOneOf(list, "["))
      continue;
    std::string layout = "strided<";
    layout += tokens.span({list, syntax.after(list)}).of(tokens.text());
    if (!tokens.is(index + 2, "0"))
      layout += ", offset: " + std::string(tokens.spelling(index + 2));
    edits.push_back(replaceKeepingComments(
        tokens.text(), tokens.span({index, syntax.after(list)}), layout + ">"));
  }
  return edits;
}

static bool isOldFunction(llvm::StringRef name) {
  return name == "func" || name == "builtin.func";
}

/// Whether an op without a dialect prefix belongs to the old standard dialect,
/// rather than to the default dialect of an op around it.
static bool isOfStandardDialect(const Statements &tree, size_t node) {
  llvm::StringRef name = tree.syntax.opName(tree[node].statement);
  bool isInCoreOps = true;
  for (size_t outer = tree[node].parent; outer != Statements::none;
       outer = tree[outer].parent) {
    llvm::StringRef outerName = tree.syntax.opName(tree[outer].statement);
    llvm::StringRef dialect = outerName.split('.').first;
    if (isOldFunction(outerName))
      return true;
    if (name == "func")
      return dialect != "emitc";
    isInCoreOps &=
        llvm::is_contained({"module", "builtin", "func", "gpu", "scf", "affine",
                            "linalg", "tensor", "memref"},
                           dialect);
    if (tree.syntax.isFunctionLike(tree[outer].statement))
      break;
  }
  return isInCoreOps;
}

static void upgradeOp(UpgradeState &upgrade, size_t node) {
  const Statement &statement = upgrade.tree[node].statement;
  const SyntaxTree &syntax = upgrade.tree.syntax;
  llvm::StringRef name = syntax.opName(statement);
  // An op in generic form is upgraded only in the gpu and tosa dialects, where
  // some ops had no custom form.
  if (statement.kind != Statement::Kind::Op ||
      (!syntax.tokens.is(statement.name, TokenKind::Word) &&
       !name.starts_with("gpu.") && !name.starts_with("tosa.")))
    return;
  bool hadPrefix = name.consume_front("std.");
  const Spelling *spelling = findSpelling(name);
  bool isOfFunc = llvm::is_contained({"call", "call_indirect", "return"}, name);
  if ((!spelling && !isOfFunc) || (!hadPrefix && !name.contains('.') &&
                                   !isOfStandardDialect(upgrade.tree, node)))
    return;
  OldOp op(upgrade, node);
  if (isOfFunc) {
    // These ops may omit `func.` only directly in the body of a function.
    bool isInBody =
        isOldFunction(op.parentName()) || op.parentName() == "func.func";
    if (hadPrefix ||
        (!isInBody && name != "return" && !op.parentName().empty()))
      op.rename("func." + name.str());
    return;
  }
  if (!spelling->name.empty())
    op.rename(spelling->name);
  if (spelling->respell)
    spelling->respell(op);
}

static void removeUnusedConstants(UpgradeState &upgrade) {
  const Resolver &resolver = upgrade.resolver;
  const Tokens &tokens = resolver.tokens;
  llvm::DenseSet<size_t> dropped(llvm::from_range, upgrade.droppedUses);
  std::set<size_t> unused;
  llvm::StringSet<> names;
  for (size_t use : upgrade.droppedUses) {
    unused.insert(resolver.definitionOf(use));
    names.insert(tokens.plainName(use));
  }
  for (size_t index = 0; index < tokens.size() && !unused.empty(); ++index)
    if (tokens.is(index, TokenKind::Value) && !dropped.contains(index) &&
        names.contains(tokens.plainName(index)) &&
        resolver.definitionOf(index) != index)
      unused.erase(resolver.definitionOf(index));
  for (size_t definition : unused)
    upgrade.edits.push_back(deleteStatement(
        tokens.text(),
        tokens.span(
            upgrade.tree[upgrade.tree.nodeAt(definition)].statement.tokens)));
}

UpgradeResult upgradeOldSyntax(const SyntaxTree &syntax) {
  UpgradeState upgrade(syntax);
  upgrade.typeEdits = upgradeTypes(syntax);
  for (size_t node = 0; node < upgrade.tree.size(); ++node)
    upgradeOp(upgrade, node);
  if (upgrade.edits.empty() && upgrade.typeEdits.empty())
    return {};
  // The following run only on a text with other old syntax. Anywhere else, a
  // short slice list or an operand of lower rank is a mistake.
  for (size_t node = 0; node < upgrade.tree.size(); ++node) {
    llvm::StringRef name = syntax.opName(upgrade.tree[node].statement);
    if (name.ends_with("subview") || name.contains("subtensor") ||
        llvm::is_contained({"tensor.extract_slice", "tensor.insert_slice"},
                           name)) {
      OldOp op(upgrade, node);
      addTrailingDimensions(op);
    } else if (onceBroadcastRanks(name)) {
      OldOp op(upgrade, node);
      equalizeTosaRanks(op);
    }
  }

  removeUnusedConstants(upgrade);
  std::vector<Edit> edits = std::move(upgrade.edits);
  llvm::append_range(edits, upgrade.typeEdits);
  return {withoutNestedEdits(std::move(edits)), std::move(upgrade.rewritten)};
}

/// Whether the text has a TOSA op in an old form. Such an op can still parse,
/// since only the verifier checks its operands.
static bool hasOldTosa(const SyntaxTree &syntax) {
  if (Occurrences("tosa.", syntax.tokens.text()).offsets().empty())
    return false;
  UpgradeState upgrade(syntax);
  for (size_t node = 0; node < upgrade.tree.size() && upgrade.edits.empty();
       ++node)
    if (syntax.opName(upgrade.tree[node].statement).starts_with("tosa."))
      upgradeOp(upgrade, node);
  return !upgrade.edits.empty();
}

bool mayHideOldSyntax(const SyntaxTree &syntax) {
  const Tokens &tokens = syntax.tokens;
  Occurrences masks("masked", tokens.text());
  return llvm::any_of(masks.offsets(),
                      [&](size_t offset) {
                        size_t index = tokens.indexAt(offset);
                        return tokens.is(index, "masked") &&
                               tokens.isOneOf(index + 1, "=");
                      }) ||
         hasOldTosa(syntax);
}

} // namespace slicewise::parse
