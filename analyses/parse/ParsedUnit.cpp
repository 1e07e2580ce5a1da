#include "parse/ParsedUnit.h"

#include "parse/ForeignNames.h"
#include "parse/MutableTypes.h"
#include "parse/OpNames.h"
#include "parse/StandIns.h"
#include "parse/Verification.h"
#include "parse/recovery/Recovery.h"
#include "parse/upgrade/OldSyntax.h"
#include "support/Limits.h"
#include "support/Nearest.h"
#include "text/syntax/Nesting.h"
#include "text/syntax/StatementStarts.h"

#include "mlir/IR/Dominance.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace slicewise::parse {

using namespace text;

/// Whether a line starts a statement or a function in the custom form of a
/// dialect that MLIR does not have.
static bool seemsToHaveForeignOp(MLIRContext &context, const Tokens &tokens) {
  return llvm::any_of(llvm::seq(tokens.size()), [&](size_t index) {
    if (!tokens[index].startsLine)
      return false;
    size_t name = afterResultList(tokens, index).value_or(index);
    return tokens.is(name, TokenKind::Word) &&
           isQualifiedOpName(tokens, name) &&
           (name > index || symbolOfFunctionHeader(tokens, name)) &&
           !isKnownDialect(context,
                           StringRef(tokens.spelling(name)).split('.').first);
  });
}

ParsedUnit::ParsedUnit(MLIRContext &context, const Unit &unit)
    : source(unit), syntax(unit.text, Splitting::none()),
      tooDeepAt(findTooDeep(syntax)) {
  std::vector<Span> undefinedNames;
  std::vector<Problem> ofPlainParse;
  // A plain parse would only stop at the foreign op, so it is left out if the
  // recovery confirms one.
  if (!tooDeepAt && !unit.isLong() &&
      seemsToHaveForeignOp(context, syntax.tokens))
    undefinedNames = parseWithRecovery(context);
  if (dialects.empty()) {
    auto plain = std::make_unique<Parse>(
        context, MappedText::fromEdits(
                     tooDeepAt ? "?" : std::string_view(unit.text), {}));
    ofPlainParse = plain->errors();
    if (!wasRecovered) {
      parse = std::move(plain);
      if (!tooDeepAt && (!parse->module() || mayHideOldSyntax(syntax)))
        undefinedNames = parseWithRecovery(context);
    }
  }
  mayClash = (!dialects.empty() || !ofPlainParse.empty()) &&
             namesMutableType(context, syntax.tokens);
  sourceMap.emplace(syntax, *parse);
  if (module()) {
    for (Operation &op : *module().getBody())
      sortByOwner(&op);
    if (wasRecovered)
      connectStandIns();
    for (Span use : undefinedNames)
      reportUndefined(use);
  }
  std::erase_if(errors, [&](const Problem &error) {
    return !unit.owns(error.span.begin);
  });
  // Plain MLIR stops at unknown dialects and old syntax. Those are not errors
  // here, so its diagnostics would match none of ours.
  if (!dialects.empty() || !upgradeEdits.empty())
    ofPlainParse.clear();
  addMlirDiagnostics(ofPlainParse);
  findForeignDialects(context);
}

/// Records what MLIR itself reports for each error. The diagnostics from
/// parsing the unchanged text go to the errors nearest to them, and any other
/// error in MLIR's wording keeps its own message.
void ParsedUnit::addMlirDiagnostics(ArrayRef<Problem> ofPlainParse) {
  auto describe = [&](ArrayRef<Problem> problems) {
    std::vector<MlirDiagnostic> said;
    auto add = [&](bool isNote, std::string message, Span span) {
      said.push_back({isNote, std::move(message), MlirDiagnostic::Place::Text,
                      leadTo(syntax.tokens, span.begin)});
    };
    for (const Problem &problem : problems) {
      add(/*isNote=*/false, problem.messageWithoutSuggestion(), problem.span);
      for (const Note &note : problem.notes)
        add(/*isNote=*/true, note.message, note.span);
    }
    return said;
  };
  for (Problem &error : errors)
    if (error.isMlirsWording)
      error.mlirDiagnostics = describe(error);
  if (errors.empty() || ofPlainParse.size() > limits::maxPlainParseErrors)
    return;
  for (const Problem &problem : ofPlainParse)
    std::ranges::min_element(errors, {}, [&](const Problem &error) {
      return llvm::AbsoluteDifference(error.span.begin, problem.span.begin);
    })->mlirDiagnostics = describe(ofPlainParse);
}

const Rejections &ParsedUnit::rejections() const {
  if (!lazyRejections)
    lazyRejections = verifyEachOp(*this);
  return *lazyRejections;
}

void ParsedUnit::sortByOwner(Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!source.owns(map().nameSpan(op).begin)) {
      borrowed.insert(op);
      return WalkResult::advance();
    }
    if (!source.owned.front().contains(map().statementSpan(op))) {
      owned.push_back(op);
      return WalkResult::advance();
    }
    // Everything nested is owned too, and looking up each op's span would be
    // slow in a long function.
    op->walk<WalkOrder::PreOrder>(
        [&](Operation *nested) { owned.push_back(nested); });
    return WalkResult::skip();
  });
}

/// Parses with upgrades and stand-ins, and returns the first use of each
/// undefined name.
std::vector<Span> ParsedUnit::parseWithRecovery(MLIRContext &context) {
  auto [edits, rewritten] = upgradeOldSyntax(syntax);
  onlyRespells = llvm::none_of(
      rewritten, [&](size_t offset) { return source.owns(offset); });
  MappedText upgraded = MappedText::fromEdits(source.text, edits);
  Recovered recovered =
      edits.empty()
          ? recover(context, syntax, upgraded.origins)
          : recover(context, SyntaxTree(upgraded.text, Splitting::none()),
                    upgraded.origins);
  wasRecovered = true;
  parse = std::move(recovered.parse);
  errors = std::move(recovered.errors);
  dialects = std::move(recovered.foreignOps);
  std::erase_if(
      edits, [&](const Edit &edit) { return !source.owns(edit.span.begin); });
  upgradeEdits = std::move(edits);
  return std::move(recovered.undefinedNames);
}

/// Gives each stand-in the values that its text names as operands, and lets the
/// ops in its regions use the outer values that they capture.
void ParsedUnit::connectStandIns() {
  const Tokens &tokens = syntax.tokens;
  for (Operation *op : owned) {
    if (!isStandIn(op))
      continue;
    if (map().isWritten(op)) {
      llvm::SmallSetVector<Value, 8> operands;
      for (size_t index : map().ownTokens(op))
        if (tokens.is(index, TokenKind::Value))
          if (Value value = map().lookUp(tokens.spelling(index), op);
              value && value.getDefiningOp() != op)
            operands.insert(value);
      op->setOperands(operands.getArrayRef());
      continue;
    }
    for (Value inner : op->getResults()) {
      Value outer =
          isStandIn(op->getParentOp())
              ? map().capturedBy(op->getParentOp(), map().nameOf(inner))
              : Value();
      if (outer && outer.getType() == inner.getType())
        inner.replaceAllUsesWith(outer);
      else if (outer)
        op->insertOperands(0, outer);
    }
  }
}

void ParsedUnit::reportUndefined(Span use) {
  std::string name(use.of(source.text));
  Problem &error = errors.emplace_back(
      Problem{.message = "use of undeclared SSA value name " + name,
              .span = use,
              .isMlirsWording = true});
  if (errors.size() > limits::maxErrorsWithSuggestions)
    return;
  auto user = llvm::find_if(llvm::reverse(owned), [&](Operation *op) {
    return map().isWritten(op) && map().statementSpan(op).contains(use);
  });
  Value missing = user == owned.rend() ? Value() : map().lookUp(name, *user);
  if (!missing)
    return;

  DominanceInfo dominance;
  NearestName nearest(name, std::max<size_t>(1, name.size() / 3));
  auto consider = [&](Value value) {
    if (value.getType() != missing.getType() ||
        !dominance.properlyDominates(value, *user) ||
        (isStandIn(value.getDefiningOp()) &&
         !map().isWritten(value.getDefiningOp())))
      return;
    if (std::string candidate = map().nameOf(value);
        map().lookUp(candidate, *user) == value)
      nearest.consider(candidate);
  };
  for (Block *block = (*user)->getBlock(); block;
       block = block->getParentOp()->getBlock()) {
    for (Operation &op : llvm::reverse(*block))
      llvm::for_each(op.getResults(), consider);
    llvm::for_each(block->getArguments(), consider);
  }
  if (nearest.name().empty())
    return;
  error.suggest(nearest.name());
  Fix &fix = error.fixes.emplace_back(
      Fix{"Change to " + nearest.name(), /*safe=*/false, {}});
  for (Span place : map().usesIn(*user, missing))
    fix.edits.push_back({place, nearest.name()});
}

void ParsedUnit::findForeignDialects(MLIRContext &context) {
  for (Operation *op : owned) {
    // A foreign op in generic form becomes a stand-in if it has an error.
    StringRef name = op->getName().getStringRef();
    if (isStandIn(op) && map().isWritten(op))
      if (StringRef written = map().nameSpan(op).of(source.text);
          written.starts_with('"') && written.contains('.'))
        name = withoutQuotes(written);
    if (StringRef dialect = name.split('.').first;
        isOpaque(op) && !isKnownDialect(context, dialect))
      dialects.emplace_back(map().nameSpan(op), dialect);
  }
  for (size_t index : syntax.tokens.landmarksIn({0, syntax.tokens.size()}))
    if (std::optional<std::string> dialect =
            foreignDialectAt(context, syntax.tokens, index))
      dialects.emplace_back(syntax.tokens.span(index), std::move(*dialect));
  llvm::sort(dialects);
  llvm::StringSet<> seen;
  std::erase_if(dialects, [&](const auto &mention) {
    return !source.owns(mention.first.begin) ||
           !seen.insert(mention.second).second;
  });
}

} // namespace slicewise::parse
