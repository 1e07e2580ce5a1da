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
  std::vector<std::string> mentions;
  std::vector<std::shared_ptr<const LongAlias>> aliases;
  std::vector<std::string> resources;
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
               std::move(value.mentions),
               {std::move(alias)},
               std::move(value.resources)};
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
        llvm::append_range(result.mentions, alias->second.mentions);
        llvm::append_range(result.aliases, alias->second.aliases);
        llvm::append_range(result.resources, alias->second.resources);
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
        result.mentions.emplace_back(withoutQuotes(word));
      } else if (word == "dense_resource" && index + 2 < range.end) {
        result.resources.emplace_back(tokens.spelling(index + 2));
      }
      result.shape += word;
    }
    llvm::sort(result.mentions);
    result.mentions.erase(llvm::unique(result.mentions), result.mentions.end());
    return result;
  }

private:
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

static bool isPrivate(const SyntaxTree &syntax, const Statement &statement) {
  const Tokens &tokens = syntax.tokens;
  for (size_t index = statement.name + 1;
       index < statement.tokens.end && !tokens[index].startsLine; ++index)
    if (llvm::is_contained({"private", "nested"},
                           withoutQuotes(tokens.spelling(index))) &&
        (index == statement.name + 1 || tokens.is(index - 2, "sym_visibility")))
      return true;
  return false;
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
    for (const OutlineItem &item : chunk.items) {
      TokenRange range = syntax.tokens.rangeOf(item.span);
      if (item.kind == Kind::Alias)
        speller.addAlias(range);
      if (item.kind == Kind::Alias || item.kind == Kind::Container ||
          item.name.empty())
        continue;
      const Statement &statement =
          syntax.statements()[syntax.statements().nodeAt(range.begin)]
              .statement;
      NormalizedText spelling = speller.spell(statement.tokens);
      Definition definition{.name = item.name.substr(1),
                            .opName = std::string(syntax.opName(statement)),
                            .hasBody =
                                item.hasFunctionBody() &&
                                !syntax.tokens.rangeOf(*item.body).empty(),
                            .isPrivate = isPrivate(syntax, statement),
                            .isInContainer = item.parent.has_value(),
                            .text = std::move(spelling.text) + "\n",
                            .span = syntax.tokens.span(statement.tokens),
                            .hash = llvm::xxh3_64bits(spelling.shape),
                            .mentions = std::move(spelling.mentions),
                            .aliases = std::move(spelling.aliases),
                            .resources = std::move(spelling.resources)};
      std::erase(definition.mentions, definition.name);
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
