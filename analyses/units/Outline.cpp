#include "units/Outline.h"

#include "support/Lines.h"
#include "syntax/Dumps.h"
#include "units/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace slicewise {
namespace {

using Kind = OutlineItem::Kind;

class ChunkOutliner {
public:
  explicit ChunkOutliner(const Resolver &resolver)
      : resolver(resolver), syntax(resolver.syntax), tokens(syntax.tokens),
        tree(resolver.tree) {}

  std::vector<OutlineItem> outline(TokenRange chunk) {
    addAll(chunk, std::nullopt, {});
    for (auto [item, source] : llvm::zip(items, sources)) {
      item.headerDependencies =
          dependenciesOf(resolver, items, source.node, source.headerMentions);
      item.bodyDependencies =
          dependenciesOf(resolver, items, source.node, item.bodyMentions);
    }
    return std::move(items);
  }

  void outlineBody(OutlineItem &function, TokenRange body) const {
    function.constants = largeConstantsIn(tokens, body, function.span.begin);
    function.bodyMentions = mentionsIn(resolver, {body});
  }

private:
  /// Deeper containers are not split, which bounds the recursion.
  static constexpr unsigned maxContainerDepth = 32;

  struct Scope {
    unsigned depth = 0;
    /// Whether a value is defined in it or around it.
    bool hasValues = false;
  };

  struct Source {
    size_t node = 0;
    std::vector<std::string> headerMentions;
  };

  Span wholeLines(Span span) const {
    std::string_view text = tokens.text();
    return {isFirstOnLine(text, span.begin) ? startOfLine(text, span.begin)
                                            : span.begin,
            isLastOnLine(text, span.end) ? startOfNextLine(text, span.end)
                                         : span.end};
  }

  std::string nameAt(size_t index) const {
    if (tokens.is(index, TokenKind::Symbol) ||
        tokens.is(index, TokenKind::String))
      return "@" + std::string(withoutQuotes(tokens.spelling(index)));
    return std::string(tokens.spelling(index));
  }

  /// A container passes no values in, so its functions stand on their own.
  bool couldContainFunctions(const Statement &statement, size_t brace) const {
    for (size_t index = statement.tokens.begin; index < brace; ++index)
      if (tokens.is(index, TokenKind::Value))
        return false;
    return !tokens.is(brace + 1, TokenKind::Block) ||
           tokens.isOneOf(brace + 2, ":");
  }

  void addAll(TokenRange range, std::optional<size_t> parent, Scope scope) {
    std::vector<size_t> nodes = tree.nodesIn(range);
    scope.hasValues |= llvm::any_of(nodes, [&](size_t node) {
      const Statement &each = tree[node].statement;
      return each.hasResults() || (each.kind == Statement::Kind::BlockLabel &&
                                   tokens.isOneOf(each.name + 1, "("));
    });
    for (size_t node : nodes)
      if (!parent || tree[node].statement.kind != Statement::Kind::BlockLabel)
        add(node, parent, scope);
  }

  bool addContents(TokenRange body, size_t container, Scope scope) {
    addAll(body, container, {scope.depth + 1, scope.hasValues});
    bool hasFunction = std::any_of(
        items.begin() + static_cast<ptrdiff_t>(container) + 1, items.end(),
        [](const OutlineItem &item) { return item.kind == Kind::Function; });
    if (!hasFunction) {
      items.resize(container + 1);
      sources.resize(container + 1);
    }
    return hasFunction;
  }

  void add(size_t node, std::optional<size_t> parent, Scope scope) {
    const Statement &statement = tree[node].statement;
    size_t self = items.size();
    items.emplace_back();
    sources.emplace_back();
    OutlineItem item;
    item.span = wholeLines(tokens.span(statement.tokens));
    item.parent = parent;
    std::optional<size_t> symbol = syntax.symbolOf(statement);
    if (symbol && !statement.hasResults())
      item.name = nameAt(*symbol);

    const std::vector<size_t> &regions = tree[node].regions;
    if (statement.kind == Statement::Kind::Alias) {
      item.kind = Kind::Alias;
      item.name = nameAt(statement.name);
    } else if (syntax.isFunctionLike(statement)) {
      item.kind = Kind::Function;
      item.mayCapture = scope.hasValues && !resolver.isIsolated(node);
    } else if (regions.size() == 1 && scope.depth < maxContainerDepth &&
               couldContainFunctions(statement, regions[0]) &&
               addContents(syntax.brackets.inside(regions[0]), self, scope)) {
      item.kind = Kind::Container;
    }

    TokenRange body{statement.tokens.end, statement.tokens.end};
    if (!regions.empty() &&
        (item.kind == Kind::Function || item.kind == Kind::Container)) {
      size_t brace = regions.back();
      body = syntax.brackets.inside(brace);
      item.body = {tokens[brace].end, syntax.brackets.isUnpaired(brace)
                                          ? item.span.end
                                          : tokens[body.end].begin};
    }
    if (item.hasFunctionBody())
      outlineBody(item, body);
    else if (item.kind == Kind::Function || item.kind == Kind::Other)
      item.constants =
          largeConstantsIn(tokens, statement.tokens, item.span.begin);
    sources[self] = {node,
                     mentionsIn(resolver, {{statement.tokens.begin, body.begin},
                                           {body.end, statement.tokens.end}})};
    // Its own name brings in an earlier symbol that it would redefine.
    if (symbol && tokens.is(*symbol, TokenKind::String))
      sources[self].headerMentions.push_back(mentionAt(resolver, *symbol));
    items[self] = std::move(item);
  }

  const Resolver &resolver;
  const SyntaxTree &syntax;
  const Tokens &tokens;
  const Statements &tree;
  std::vector<OutlineItem> items;
  /// One for each item.
  std::vector<Source> sources;
};

} // namespace

std::vector<Chunk> outlineOf(const SyntaxTree &syntax) {
  std::string_view text = syntax.tokens.text();
  std::vector<Chunk> chunks;
  size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  for (TokenRange range : syntax.brackets.chunks()) {
    Span marker = chunks.empty() ? Span{start, start}
                                 : syntax.tokens.span(range.begin - 1);
    chunks.push_back({dumpOf(syntax, range),
                      {marker.end, syntax.tokens[range.end].begin},
                      ChunkOutliner(Resolver(syntax)).outline(range)});
  }
  return chunks;
}

void outlineBodyAgain(const SyntaxTree &syntax, const Chunk &chunk,
                      OutlineItem &function) {
  Resolver resolver(syntax);
  TokenRange body = syntax.tokens.rangeOf(*function.body);
  std::vector<std::string> before = std::move(function.bodyMentions);
  ChunkOutliner(resolver).outlineBody(function, body);
  // To look up a symbol is to read the headers of all functions.
  if (function.bodyMentions != before)
    function.bodyDependencies = dependenciesOf(
        resolver, chunk.items, resolver.tree.nodeAt(body.begin - 1),
        function.bodyMentions);
}

} // namespace slicewise
