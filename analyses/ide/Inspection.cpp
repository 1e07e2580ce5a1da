#include "ide/Inspection.h"

#include "facts/Slice.h"
#include "ide/Markdown.h"
#include "reading/OpNames.h"
#include "reading/ParsedUnit.h"
#include "reading/StandIns.h"
#include "support/Plural.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise {

static std::string describeValue(Value value, const SourceMap &map) {
  Operation *op = value.getDefiningOp();
  Operation *owner = op ? op : value.getParentBlock()->getParentOp();
  bool isUntyped = isStandIn(op) && isa<NoneType>(value.getType());
  std::string text = codeBlock(
      map.nameOf(value) +
      (isUntyped
           ? ""
           : " : " + withoutStandIns(llvm::formatv("{0}", value.getType()))));
  std::string name = inlineCode(map.nameSpan(owner).of(map.text()));
  if (!op)
    return text + llvm::formatv("Argument {0} of a block of {1}",
                                cast<BlockArgument>(value).getArgNumber(), name)
                      .str();
  if (!map.isWritten(op))
    return text;
  return text + llvm::formatv("Result {0} of {1}{2}",
                              cast<OpResult>(value).getResultNumber(), name,
                              isStandIn(op) && !isUntyped
                                  ? ", with the type that its uses demand"
                                  : "")
                    .str();
}

static std::string describeOp(Operation *op) {
  if (isStandIn(op))
    return "MLIR cannot read this op.";
  std::string generic;
  llvm::raw_string_ostream out(generic);
  op->print(out, OpPrintingFlags()
                     .printGenericOpForm()
                     .elideLargeElementsAttrs()
                     .skipRegions()
                     .useLocalScope());
  return inlineCode(op->getName().getStringRef()) + " in generic form:\n\n" +
         codeBlock(withoutStandIns(generic));
}

static std::string describeBlock(Block &block, const SourceMap &map) {
  std::string text = llvm::formatv(
      "Block {0} of {1}, with {2}",
      std::distance(block.getParent()->begin(), block.getIterator()),
      inlineCode(map.nameSpan(block.getParentOp()).of(map.text())),
      countOf(llvm::range_size(block.getPredecessors()), "predecessor"));
  for (Value argument : block.getArguments())
    text +=
        "\n\n" +
        inlineCode(map.nameOf(argument) + " : " +
                   withoutStandIns(llvm::formatv("{0}", argument.getType())));
  return text;
}

std::string hoverAt(const ParsedUnit &parsed, size_t offset) {
  const Unit &unit = parsed.unit();
  const SourceMap &map = parsed.map();
  const Tokens &tokens = map.syntax().tokens;
  size_t token = tokens.indexAt(offset);
  if (!tokens.span(token).contains(offset))
    return {};
  std::string_view spelling = tokens.spelling(token);
  if (tokens.is(token, TokenKind::Attribute) ||
      tokens.is(token, TokenKind::Type)) {
    constexpr size_t longestAlias = 2000;
    std::vector<TokenRange> definitions =
        map.aliases().definitionsFor(spelling);
    auto own = llvm::find_if(definitions, [&](TokenRange range) {
      return tokens.is(range.begin, spelling);
    });
    return own == definitions.end()
               ? ""
               : codeBlock(
                     tokens.span(*own).of(unit.text).substr(0, longestAlias));
  }

  Operation *op = nullptr;
  for (Operation *each : parsed.ownedOps())
    if (map.isWritten(each) && map.statementSpan(each).contains(offset))
      op = each;
  if (!op)
    return {};
  if (map.nameSpan(op).contains(offset))
    return describeOp(op);
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      if (map.labelSpan(&block).contains(offset))
        return describeBlock(block, map);
      for (Value argument : block.getArguments())
        if (map.definitionSpan(argument).contains(offset))
          return describeValue(argument, map);
    }
  }
  for (Block *successor : op->getSuccessors())
    if (map.labelSpan(successor).of(unit.text) == spelling)
      return describeBlock(*successor, map);
  Value value =
      tokens.is(token, TokenKind::Value) ? map.lookUp(spelling, op) : Value();
  return value ? describeValue(value, map) : "";
}

std::vector<std::string> opNamesOf(MLIRContext &context,
                                   std::string_view dialect, bool isImplied) {
  std::vector<std::string> words;
  if (isKnownDialect(context, dialect))
    for (RegisteredOperationName op : context.getRegisteredOperations())
      if (op.getDialectNamespace() == StringRef(dialect) &&
          op.getStringRef() != standInName)
        words.emplace_back(isImplied ? op.stripDialect() : op.getStringRef());
  if (isImplied)
    for (StringRef known : context.getAvailableDialects())
      if (!standInName.starts_with(known) && !llvm::is_contained(words, known))
        words.emplace_back(known);
  return words;
}

std::vector<std::string> resultTypesAt(MLIRContext &context, const Unit &unit,
                                       Span typed) {
  std::vector<std::string> types;
  // Any type of the right kind lets the op parse, and then it can be asked.
  for (const char *placeholder : {" tensor<f32>", " memref<f32>"}) {
    Unit completed = Unit::whole(applyEdits(unit.text, {{typed, placeholder}}));
    ParsedUnit parsed(context, completed);
    for (Operation *op : parsed.ownedOps()) {
      std::optional<Slice> slice =
          parsed.map().statementSpan(op).contains(typed.begin) ? Slice::of(op)
                                                               : std::nullopt;
      auto buffer = slice ? dyn_cast<MemRefType>(slice->baseType()) : nullptr;
      if (!slice || (buffer && !buffer.isStrided()) ||
          llvm::any_of(slice->literalSizes(), [](int64_t size) {
            return size < 0 && ShapedType::isStatic(size);
          }))
        continue;
      llvm::SmallBitVector dropped(slice->rank());
      types.push_back(parsed.map().spell(slice->inferPartType(dropped), op));
      for (auto [dim, size] : llvm::enumerate(slice->literalSizes()))
        dropped[dim] = size == 1;
      if (dropped.any())
        types.push_back(parsed.map().spell(slice->inferPartType(dropped), op));
      return types;
    }
  }
  return types;
}

} // namespace slicewise
