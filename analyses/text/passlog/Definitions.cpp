#include "text/passlog/Definitions.h"

#include "support/Limits.h"
#include "support/Lines.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

namespace slicewise::text {
namespace {

struct NormalizedText {
  std::string text;
  /// The text without blanks, and with its values numbered.
  std::string shape;
  std::vector<SymbolUse> uses;
  std::vector<std::shared_ptr<const LongAlias>> aliases;
  std::vector<std::string> resources;
  std::vector<std::shared_ptr<const InlinedAlias>> inlined;
};

class DefinitionNormalizer {
public:
  explicit DefinitionNormalizer(const SyntaxTree &syntax)
      : syntax(syntax), tokens(syntax.tokens) {}

  void addAlias(TokenRange statement) {
    if (tokens.is(statement.begin + 2, "loc"))
      return;
    std::string_view name = tokens.spelling(statement.begin);
    NormalizedText value = spell({statement.begin + 2, statement.end});
    if (value.text.size() > limits::maxInlinedAliasBytes) {
      std::string own =
          name[0] +
          ("alias_" + llvm::utohexstr(llvm::xxh3_64bits(value.shape)));
      auto alias = std::make_shared<LongAlias>(
          LongAlias{own + " = " + value.text + "\n", std::move(value.aliases)});
      value = {own,
               own,
               std::move(value.uses),
               {std::move(alias)},
               std::move(value.resources),
               std::move(value.inlined)};
    } else {
      value.inlined = {std::make_shared<InlinedAlias>(
          std::string(name), value.text, std::move(value.inlined))};
    }
    aliases[name] = std::move(value);
  }

  NormalizedText spell(TokenRange range) const {
    NormalizedText result;
    result.text.reserve(tokens.span(range).size());
    llvm::DenseMap<llvm::StringRef, size_t> numbers;
    for (size_t index = range.begin; index < range.end; ++index) {
      if (tokens.is(index, "loc") && tokens.isOneOf(index + 1, "(")) {
        bool isAttribute = tokens.isOneOf(index - 1, "=,[<(");
        result.text += isAttribute ? " loc(unknown)" : "";
        index = syntax.brackets.after(index + 1) - 1;
        continue;
      }
      if (index > range.begin)
        addGapBefore(index, tokens[range.begin].indent, result.text);
      std::string_view word = tokens.spelling(index);
      TokenKind kind = tokens[index].kind;
      if (auto alias = kind == TokenKind::Attribute || kind == TokenKind::Type
                           ? aliases.find(word)
                           : aliases.end();
          alias != aliases.end()) {
        result.text += alias->second.text;
        result.shape += alias->second.shape;
        llvm::append_range(result.uses, alias->second.uses);
        llvm::append_range(result.aliases, alias->second.aliases);
        llvm::append_range(result.resources, alias->second.resources);
        llvm::append_range(result.inlined, alias->second.inlined);
        continue;
      }
      result.text += word;
      if (kind == TokenKind::Value) {
        std::string_view name = tokens.plainName(index);
        word.remove_prefix(name.size());
        result.shape +=
            '%' +
            std::to_string(
                numbers.try_emplace(name, numbers.size()).first->second) +
            '%';
      } else if (kind == TokenKind::Symbol) {
        result.uses.push_back(
            {outerSymbolOf(index), std::string(withoutQuotes(word))});
      } else if (word == "dense_resource" && index + 2 < range.end) {
        result.resources.emplace_back(tokens.spelling(index + 2));
      }
      result.shape += word;
    }
    llvm::sort(result.uses);
    result.uses.erase(llvm::unique(result.uses), result.uses.end());
    llvm::sort(result.inlined);
    result.inlined.erase(llvm::unique(result.inlined), result.inlined.end());
    return result;
  }

  /// Returns the layout that a module's own attributes give, or null.
  std::shared_ptr<const DataLayout> layoutOf(size_t module) const {
    const Statements::Node &node = syntax.statements()[module];
    DataLayout layout;
    for (size_t brace = node.statement.name; brace < node.statement.tokens.end;
         ++brace) {
      if (llvm::is_contained(node.regions, brace)) {
        brace = syntax.after(brace) - 1;
      } else if (tokens.isOneOf(brace, "{")) {
        for (TokenRange entry :
             syntax.splitAtCommas(syntax.brackets.inside(brace)))
          addToLayout(entry, layout);
      }
    }
    return layout.attributes.empty()
               ? nullptr
               : std::make_shared<DataLayout>(std::move(layout));
  }

private:
  void addToLayout(TokenRange entry, DataLayout &layout) const {
    if (!llvm::is_contained({"llvm.data_layout", "dlti.dl_spec"},
                            withoutQuotes(tokens.spelling(entry.begin))))
      return;
    NormalizedText spelling = spell(entry);
    layout.attributes +=
        (layout.attributes.empty() ? "" : ", ") + spelling.text;
    llvm::append_range(layout.aliases, spelling.aliases);
  }

  /// For the `@k` of `@m::@k` this returns "m".
  std::string outerSymbolOf(size_t symbol) const {
    bool isNested = symbol >= 3 && tokens.isOneOf(symbol - 1, ":") &&
                    tokens.isOneOf(symbol - 2, ":") &&
                    tokens.is(symbol - 3, TokenKind::Symbol);
    return std::string(isNested ? withoutQuotes(tokens.spelling(symbol - 3))
                                : "");
  }

  void addGapBefore(size_t index, size_t outerIndent, std::string &text) const {
    std::string_view gap =
        Span{tokens[index - 1].end, tokens[index].begin}.of(tokens.text());
    if (!tokens[index].startsLine) {
      text += gap;
      return;
    }
    text.append(std::max<size_t>(std::ranges::count(gap, '\n'), 1), '\n');
    text.append(tokens[index].indent -
                    std::min<size_t>(tokens[index].indent, outerIndent),
                ' ');
  }

  const SyntaxTree &syntax;
  const Tokens &tokens;
  llvm::StringMap<NormalizedText> aliases;
};

} // namespace

static llvm::StringRef dialectOf(llvm::StringRef opName) {
  return opName.split('.').first;
}

bool isOfProgram(std::string_view opName) {
  return !llvm::is_contained({"pdl_interp", "shape", "transform"},
                             dialectOf(opName));
}

bool runsAsFunction(std::string_view opName) {
  return isOfProgram(opName) &&
         !llvm::is_contained({"async", "emitc", "spirv"}, dialectOf(opName));
}

/// Whether only the module can use the symbol, by its visibility or its
/// linkage.
static bool isPrivate(const SyntaxTree &syntax, const Statement &statement) {
  const Tokens &tokens = syntax.tokens;
  for (size_t index = statement.name + 1;
       index < statement.tokens.end && !tokens[index].startsLine; ++index)
    if (llvm::is_contained({"private", "nested", "internal"},
                           withoutQuotes(tokens.spelling(index))) &&
        (index == statement.name + 1 ||
         tokens.is(index - 2, "sym_visibility") ||
         tokens.is(index - 2, "#llvm.linkage")))
      return true;
  return false;
}

static bool hasBody(const SyntaxTree &syntax, const OutlineItem &item,
                    std::string_view opName) {
  // With an initializer, `llvm.mlir.global @g() {...}` looks like a function.
  return item.hasFunctionBody() && !opName.starts_with("llvm.mlir.") &&
         !syntax.tokens.rangeOf(*item.body).empty();
}

static Definition definitionOf(const SyntaxTree &syntax,
                               const DefinitionNormalizer &speller,
                               const OutlineItem &item,
                               const Statement &statement) {
  TokenRange own = statement.tokens;
  std::string footer;
  if (item.kind == OutlineItem::Kind::Container) {
    TokenRange body = syntax.tokens.rangeOf(*item.body);
    own.end = body.begin;
    footer = speller.spell({body.end, statement.tokens.end}).text + "\n";
  }
  NormalizedText spelling = speller.spell(own);
  std::string_view opName = syntax.opName(statement);
  spelling.shape += footer;
  Definition definition{.name = item.name.substr(1),
                        .opName = std::string(opName),
                        .hasBody = hasBody(syntax, item, opName),
                        .isPrivate = isPrivate(syntax, statement),
                        .isInContainer = item.parent.has_value(),
                        .text = std::move(spelling.text) + "\n",
                        .footer = std::move(footer),
                        .span = syntax.tokens.span(statement.tokens),
                        .hash = llvm::xxh3_64bits(spelling.shape),
                        .uses = std::move(spelling.uses),
                        .aliases = std::move(spelling.aliases),
                        .resources = std::move(spelling.resources),
                        .inlinedAliases = std::move(spelling.inlined)};
  std::erase(definition.uses, SymbolUse{"", definition.name});
  for (const SymbolUse &use : definition.uses)
    if (use.name != definition.name)
      definition.mentions.push_back(use.name);
  llvm::sort(definition.mentions);
  definition.mentions.erase(llvm::unique(definition.mentions),
                            definition.mentions.end());
  return definition;
}

std::vector<std::shared_ptr<const Resource>> resourcesIn(const Tokens &tokens) {
  std::vector<std::shared_ptr<const Resource>> resources;
  for (size_t section = 0; section < tokens.size(); ++section) {
    if (!tokens.is(section, TokenKind::Metadata))
      continue;
    Tokens inner(llvm::StringRef(tokens.spelling(section)).drop_front(3));
    bool isBuiltin = false;
    for (size_t key = 0; key + 2 < inner.size(); ++key) {
      if (!inner.isOneOf(key + 1, ":"))
        continue;
      llvm::StringRef value = inner.spelling(key + 2);
      if (value == "{")
        isBuiltin = inner.is(key, "builtin");
      std::string name(inner.spelling(key));
      if (isBuiltin && value.starts_with("\"0x"))
        resources.push_back(
            std::make_shared<Resource>(name,
                                       ("{-# dialect_resources: {builtin: {" +
                                        name + ": " + value + "}} #-}\n")
                                           .str(),
                                       llvm::xxh3_64bits(value)));
    }
  }
  return resources;
}

std::vector<std::shared_ptr<const Definition>>
definitionsIn(const SyntaxTree &syntax, const UnitPlan &plan) {
  using Kind = OutlineItem::Kind;
  std::vector<std::shared_ptr<const Definition>> definitions;
  for (const Chunk &chunk : plan.allChunks()) {
    DefinitionNormalizer speller(syntax);
    // These are by the index of a container's item.
    llvm::DenseMap<size_t, std::shared_ptr<const DataLayout>> layouts;
    llvm::DenseMap<size_t, std::string> gpuModules;
    for (auto [index, item] : llvm::enumerate(chunk.items)) {
      TokenRange range = syntax.tokens.rangeOf(item.span);
      if (item.kind == Kind::Alias)
        speller.addAlias(range);
      if (item.kind == Kind::Alias ||
          (item.kind != Kind::Container && item.name.empty()))
        continue;
      size_t node = syntax.statements().nodeAt(range.begin);
      const Statement &statement = syntax.statements()[node].statement;
      std::shared_ptr<const DataLayout> layout =
          item.parent ? layouts.lookup(*item.parent) : nullptr;
      if (item.kind == Kind::Container) {
        if (syntax.opName(statement) != "gpu.module" || item.name.empty()) {
          std::shared_ptr<const DataLayout> own = speller.layoutOf(node);
          layouts[index] = own ? own : layout;
          continue;
        }
        gpuModules[index] = item.name.substr(1);
      }
      Definition definition = definitionOf(syntax, speller, item, statement);
      definition.layout = std::move(layout);
      if (item.parent)
        definition.gpuModule = gpuModules.lookup(*item.parent);
      for (std::optional<size_t> outer = item.parent; outer;
           outer = chunk.items[*outer].parent, ++definition.depth)
        if (const std::string &name = chunk.items[*outer].name; !name.empty())
          definition.qualifier.insert(0, name.substr(1) + "::");
      definitions.push_back(
          std::make_shared<Definition>(std::move(definition)));
    }
  }
  return definitions;
}

} // namespace slicewise::text
