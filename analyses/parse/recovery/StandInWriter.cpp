#include "parse/recovery/StandInWriter.h"

#include "parse/ForeignNames.h"
#include "parse/MutableTypes.h"
#include "parse/StandIns.h"
#include "support/Limits.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace slicewise::parse {

using namespace text;

using Kind = Statement::Kind;

std::map<size_t, Type> placeholderTypes(const Parse &probe,
                                        const Tokens &tokens) {
  std::map<size_t, Type> types;
  for (const auto &record : probe.state().getOpDefs())
    for (Value operand : record.op->getOperands())
      if (Operation *placeholder = operand.getDefiningOp();
          placeholder && !placeholder->getBlock())
        types.try_emplace(
            tokens.indexAt(probe.originOf(placeholder->getLoc()).begin),
            operand.getType());
  return types;
}

struct StandInWriter::Patch {
  Span replaced;
  std::string text;
  /// The source span that the new text maps to. It is empty for text that has
  /// no counterpart in the source.
  Span origin;
};

StandInWriter::StandInWriter(const Statements &tree, MLIRContext &context)
    : tree(tree), syntax(tree.syntax), tokens(syntax.tokens), resolver(syntax),
      context(context), keepsTypeSpellings(namesMutableType(context, tokens)),
      treatments(tree.size(), Treatment::Kept), isolated(tree.size()) {}

/// Finds the uses of the stand-ins' results. The parser matches forward
/// references by name across regions, so the probe gives each such result a
/// unique name.
void StandInWriter::resolveUses() {
  resultOfUse.clear();
  DenseSet<StringRef> names;
  for (size_t node = 0; node < tree.size(); ++node)
    if (treatments[node] == Treatment::StandIn)
      for (size_t token : tree.namesDefinedBy(node))
        names.insert(tokens.plainName(token));
  for (size_t node = 0; node < tree.size() && !names.empty(); ++node) {
    if (treatments[node] != Treatment::Kept)
      continue;
    // Definitions that shadow a result are renamed too, so that they still
    // match their uses.
    for (size_t index :
         syntax.tokensOutside(tree[node].statement.tokens, tree[node].regions))
      if (tokens.is(index, TokenKind::Value) &&
          names.contains(tokens.plainName(index)))
        if (size_t result = standInResultOf(index); result != none)
          resultOfUse[index] = result;
  }
}

/// Returns the innermost stand-in result that has the token's name, or `none`.
size_t StandInWriter::standInResultOf(size_t token) const {
  for (size_t definition = resolver.definitionOf(token); definition != none;
       definition = resolver.shadowedBy(definition)) {
    size_t owner = tree.nodeAt(definition);
    bool isResult = definition < tree[owner].statement.name;
    if (isResult && treatments[owner] == Treatment::StandIn)
      return definition;
    if (!isResult && treatments[owner] != Treatment::Kept)
      break;
  }
  return none;
}

MappedText StandInWriter::writeProbe(ArrayRef<size_t> loneUses) {
  resultTypes.clear();
  definitions.clear();
  resolveUses();
  for (size_t use : loneUses)
    resultOfUse[use] = use;
  return write(/*isProbe=*/true);
}

bool StandInWriter::learnType(size_t token, Type type) {
  unsigned number = std::min(resultNumberOf(tokens.spelling(token)),
                             limits::maxStandInResults);
  auto record = [&](SmallVectorImpl<Type> &types, bool overrides) {
    types.resize(std::max<size_t>(types.size(), number + 1));
    if (overrides || !types[number])
      types[number] = type;
  };
  // `top` becomes the outermost statement around the use that is not outside a
  // stand-in or an isolated op that contains the use.
  size_t user = tree.nodeAt(token);
  size_t top = user;
  while (tree[top].parent != none &&
         treatments[tree[top].parent] == Treatment::Kept &&
         !isolated[tree[top].parent])
    top = tree[top].parent;
  size_t barrier = tree[top].parent;
  bool isInStandIn = treatmentOf(barrier) != Treatment::Kept;

  if (auto result = resultOfUse.find(token); result != resultOfUse.end()) {
    bool isInSameScope =
        barrier == none || (tree[top].region < result->second &&
                            result->second < syntax.after(tree[top].region));
    record(resultTypes[result->second], isInSameScope);
    if (isInSameScope)
      return true;
  }
  size_t place = user;
  if (isInStandIn) {
    place = tree.nodeAt(tree[top].region + 1);
    if (tree[place].statement.kind == Kind::BlockLabel)
      ++place;
  }
  Definition &definition =
      definitions[place][withoutResultNumber(tokens.spelling(token))];
  if (definition.types.empty())
    definition.token = token;
  record(definition.types, /*overrides=*/true);
  return isInStandIn;
}

static std::string typeList(ArrayRef<Type> known, size_t count) {
  std::string list;
  llvm::raw_string_ostream out(list);
  llvm::interleaveComma(llvm::seq(count), out, [&](size_t index) {
    if (index < known.size() && known[index])
      out << standInType(known[index]);
    else
      out << "none";
  });
  return list;
}

void StandInWriter::patchDefinitions(size_t offset, const Definitions &names,
                                     std::vector<Patch> &patches) const {
  for (const auto &[name, definition] : names) {
    size_t use = tokens[definition.token].begin;
    size_t count = definition.types.size();
    patches.push_back({{offset, offset}, name.str(), {use, use + name.size()}});
    patches.push_back({{offset, offset},
                       llvm::formatv(":{0} = {1} -> ({2}) ", count, standInName,
                                     typeList(definition.types, count)),
                       {offset, offset}});
  }
}

void StandInWriter::patchStandIn(size_t node, bool hasResults,
                                 std::vector<Patch> &patches) const {
  const Statement &statement = tree[node].statement;
  Span whole = tokens.span(statement.tokens);
  Span name = tokens.span(std::min(statement.name, statement.tokens.end - 1));
  if (statement.kind == Kind::Metadata ||
      (statement.kind != Kind::Op && treatments[node] == Treatment::Nameless)) {
    patches.push_back({whole, " ", whole});
    return;
  }
  if (statement.kind == Kind::Alias) {
    std::string_view alias = name.of(tokens.text());
    patches.push_back({{name.end, whole.end},
                       " = " + (alias.front() == '#' ? standInAttribute(alias)
                                                     : "!broken.alias"),
                       name});
    return;
  }
  if (statement.kind == Kind::BlockLabel) {
    // The stand-in marks the block as different from what the source meant.
    patches.push_back({{name.end, whole.end},
                       ": " + standInName.str() + " -> ()",
                       {name.end, name.end}});
    return;
  }

  std::vector<std::string> types;
  for (auto [token, count] : tree.resultsOf(node))
    types.push_back(typeList(resultTypes.lookup(token),
                             std::min(count, limits::maxStandInResults)));
  size_t from = !hasResults
                    ? whole.begin
                    : tokens.span({statement.tokens.begin, statement.name}).end;
  patches.push_back({{from, from}, " ", {from, from}});
  patches.push_back({{from, from}, standInName.str(), name});
  for (size_t brace : tree[node].regions) {
    patches.push_back({{from, tokens[brace].begin}, " ", name});
    from = tokens[syntax.after(brace) - 1].end;
  }
  patches.push_back(
      {{from, whole.end},
       " -> (" + (hasResults ? llvm::join(types, ", ") : "") + ")",
       tokens.span(statement.tokens.end - 1)});
}

void StandInWriter::patchForeignAttributes(ArrayRef<size_t> own,
                                           std::vector<Patch> &patches) const {
  size_t resume = 0;
  for (size_t index : own) {
    if (index < resume || !foreignDialectAt(context, tokens, index))
      continue;
    resume = tokens.afterParameters(index);
    if (keepsTypeSpellings && tokens.is(index, TokenKind::Type))
      continue;
    Span span = tokens.span({index, resume});
    std::string spelling = normalSpelling(tokens, {index, resume});
    patches.push_back({span,
                       tokens.is(index, TokenKind::Type)
                           ? spelling
                           : standInAttribute(spelling),
                       span});
  }
}

void StandInWriter::patchTokens(size_t node, bool isProbe,
                                std::vector<Patch> &patches) const {
  std::vector<size_t> own =
      syntax.tokensOutside(tree[node].statement.tokens, tree[node].regions);
  patchForeignAttributes(own, patches);
  for (size_t index : own) {
    Span span = tokens.span(index);
    if (droppedTokens.contains(index)) {
      patches.push_back({span, " ", span});
    } else if (auto result = resultOfUse.find(index);
               isProbe && result != resultOfUse.end()) {
      span.end =
          span.begin + withoutResultNumber(tokens.spelling(index)).size();
      patches.push_back({span, "%$" + std::to_string(result->second), span});
    }
  }
}

MappedText StandInWriter::write(bool isProbe) const {
  std::vector<Patch> patches;
  // Inner statements come first, so that braces that are missing at the same
  // place are added innermost first.
  for (size_t node = tree.size(); node-- > 0;) {
    for (size_t brace : tree[node].regions) {
      size_t end = tokens[syntax.after(brace) - 1].end;
      if (syntax.brackets.isUnpaired(brace))
        patches.push_back(
            {{end, end}, " }", tokens.span(syntax.after(brace) - 1)});
    }
    Span whole = tokens.span(tree[node].statement.tokens);
    if (auto names = definitions.find(node); names != definitions.end())
      patchDefinitions(whole.begin, names->second, patches);
    if (treatments[node] == Treatment::Kept)
      patchTokens(node, isProbe, patches);
    else
      patchStandIn(node,
                   /*hasResults=*/!isProbe &&
                       treatments[node] == Treatment::StandIn,
                   patches);
  }
  llvm::stable_sort(patches, [](const Patch &a, const Patch &b) {
    return a.replaced < b.replaced;
  });

  MappedText text;
  size_t copied = 0;
  for (const Patch &patch : patches) {
    // Patches can overlap, since a broken attribute can seem to extend over
    // other tokens.
    if (patch.replaced.begin < copied)
      continue;
    text.copy(tokens.text(), {copied, patch.replaced.begin});
    text.substitute(patch.origin, patch.text);
    copied = patch.replaced.end;
  }
  text.copy(tokens.text(), {copied, tokens.text().size()});
  return text;
}

std::string StandInWriter::writeAlone(TokenRange range) const {
  std::vector<Patch> patches;
  patchForeignAttributes(syntax.tokensOutside(range, {}), patches);
  Span whole = tokens.span(range);
  std::vector<Edit> edits;
  edits.reserve(patches.size());
  for (Patch &patch : patches)
    edits.push_back(
        {{patch.replaced.begin, std::min(patch.replaced.end, whole.end)},
         std::move(patch.text)});
  return applyEdits(tokens.text(), whole, edits);
}

} // namespace slicewise::parse
