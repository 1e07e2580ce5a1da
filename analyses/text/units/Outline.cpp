#include "text/units/Outline.h"

#include "support/Lines.h"
#include "text/syntax/StatementStarts.h"
#include "text/units/Dependencies.h"
#include "text/units/EarlierOutline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace slicewise::text {
namespace {

using Kind = OutlineItem::Kind;

/// Returns the names that a statement mentions outside its body.
std::vector<std::string> mentionsAround(const Resolver &resolver, size_t node,
                                        TokenRange body) {
  TokenRange all = resolver.tree[node].statement.tokens;
  return mentionsIn(resolver, {{all.begin, body.begin}, {body.end, all.end}});
}

class ChunkOutliner {
public:
  ChunkOutliner(const Resolver &resolver, EarlierOutline &earlier)
      : resolver(resolver), syntax(resolver.syntax), tokens(syntax.tokens),
        tree(resolver.tree), earlier(earlier) {}

  std::vector<OutlineItem> outline(TokenRange chunk) {
    addAll(chunk, std::nullopt, {});
    earlier.match(items, std::move(sources));
    for (auto [index, item, node] : llvm::enumerate(items, nodes)) {
      if (earlier.carryDependencies(index, item))
        continue;
      item.headerDependencies =
          dependenciesOf(resolver, items, node, item.headerMentions);
      item.bodyDependencies =
          dependenciesOf(resolver, items, node, item.bodyMentions);
    }
    return std::move(items);
  }

private:
  /// Deeper containers are not split, which bounds the recursion.
  static constexpr unsigned maxContainerDepth = 32;

  struct Scope {
    unsigned depth = 0;
    /// Whether a value is defined in it or around it.
    bool hasValues = false;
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

  /// Whether the op passes no values into its region, so that functions in it
  /// can be parsed on their own.
  bool couldContainFunctions(const Statement &statement, size_t brace) const {
    for (size_t index = statement.tokens.begin; index < brace; ++index)
      if (tokens.is(index, TokenKind::Value))
        return false;
    return !tokens.is(brace + 1, TokenKind::Block) ||
           tokens.isOneOf(brace + 2, ":");
  }

  void addAll(TokenRange range, std::optional<size_t> parent, Scope scope) {
    std::vector<size_t> members = tree.nodesIn(range);
    scope.hasValues |= llvm::any_of(members, [&](size_t node) {
      const Statement &each = tree[node].statement;
      return each.hasResults() || (each.kind == Statement::Kind::BlockLabel &&
                                   tokens.isOneOf(each.name + 1, "("));
    });
    for (size_t node : members)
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
      nodes.resize(container + 1);
      sources.resize(container + 1);
    }
    return hasFunction;
  }

  /// Returns the item of the earlier outline that can be reused, or `none`.
  size_t sourceOf(size_t node, Span span, std::optional<size_t> parent,
                  Scope scope) const {
    size_t source = earlier.find(span);
    if (source == none)
      return none;
    const OutlineItem &item = earlier[source];
    bool hasSameParent =
        parent ? item.parent == sources[*parent] : !item.parent;
    return hasSameParent && (item.kind != Kind::Function ||
                             item.mayCapture == mayCapture(node, scope))
               ? source
               : none;
  }

  bool mayCapture(size_t node, Scope scope) const {
    return scope.hasValues && !resolver.isIsolated(node);
  }

  std::optional<Edit> abridgementOf(const Statement &statement,
                                    const OutlineItem &item) const {
    auto replace = [&](size_t begin, size_t end, std::string text) {
      return Edit{{begin - item.span.begin, end - item.span.begin},
                  std::move(text)};
    };
    size_t next = statement.name + 1;
    if (item.kind == Kind::Alias && tokens.is(next + 1, "loc") &&
        syntax.after(next + 2) == statement.tokens.end)
      return replace(tokens[next + 1].begin, tokens.span(statement.tokens).end,
                     R"(loc("elided":0:0))");
    bool hasName = tokens.is(next, TokenKind::Symbol);
    bool needsName = !llvm::is_contained({"module", "builtin.module"},
                                         tokens.spelling(statement.name));
    if (item.kind != Kind::Container || (needsName && !hasName))
      return std::nullopt;
    return replace(tokens[statement.name].end,
                   tokens[hasName ? next + 1 : next].begin,
                   needsName ? " @elided.name " : " ");
  }

  void add(size_t node, std::optional<size_t> parent, Scope scope) {
    const Statement &statement = tree[node].statement;
    size_t self = items.size();
    OutlineItem item;
    item.span = wholeLines(tokens.span(statement.tokens));
    item.parent = parent;
    size_t source = sourceOf(node, item.span, parent, scope);
    items.emplace_back();
    nodes.push_back(node);
    sources.push_back(source);
    const std::vector<size_t> &regions = tree[node].regions;
    if (source != none &&
        (earlier[source].kind != Kind::Container ||
         addContents(syntax.brackets.inside(regions[0]), self, scope))) {
      items[self] = earlier.take(source);
      items[self].parent = parent;
      return;
    }
    sources[self] = none;
    std::optional<size_t> symbol = syntax.symbolOf(statement);
    if (symbol && !statement.hasResults())
      item.name = nameAt(*symbol);

    if (statement.kind == Statement::Kind::Alias) {
      item.kind = Kind::Alias;
      item.name = nameAt(statement.name);
    } else if (syntax.isFunctionLike(statement)) {
      item.kind = Kind::Function;
      item.mayCapture = mayCapture(node, scope);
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
      item.bodyMentions = mentionsIn(resolver, body);
    if (item.kind == Kind::Function || item.kind == Kind::Other)
      item.constants =
          largeConstantsIn(tokens, item.body ? body : statement.tokens,
                           item.span.begin, earlier.knownLiterals());
    item.abridgement = abridgementOf(statement, item);
    item.headerMentions = mentionsAround(resolver, node, body);
    // The item mentions its own name, so that its unit includes an earlier
    // symbol that it would redefine.
    if (symbol && tokens.is(*symbol, TokenKind::String))
      item.headerMentions.push_back(mentionAt(resolver, *symbol));
    items[self] = std::move(item);
  }

  const Resolver &resolver;
  const SyntaxTree &syntax;
  const Tokens &tokens;
  const Statements &tree;
  EarlierOutline &earlier;
  std::vector<OutlineItem> items;
  /// For each item, these hold its statement and its index in the earlier
  /// outline.
  std::vector<size_t> nodes;
  std::vector<size_t> sources;
};

} // namespace

void OutlineItem::move(Splice change) {
  span = change.moved(span);
  if (body)
    body = change.moved(*body);
}

std::vector<OutlineItem> outlineOf(const SyntaxTree &syntax, TokenRange chunk,
                                   EarlierOutline &earlier) {
  return ChunkOutliner(Resolver(syntax), earlier).outline(chunk);
}

void outlineBodyAgain(const SyntaxTree &syntax, const Chunk &chunk,
                      OutlineItem &function, Splice change) {
  Resolver resolver(syntax);
  TokenRange body = syntax.tokens.rangeOf(*function.body);
  std::set<Span> known;
  addUnchangedLiterals(function, change, known);
  function.constants =
      largeConstantsIn(syntax.tokens, body, function.span.begin, known);
  // Looking up a symbol reads the headers of all functions, so it is done only
  // if the mentions have changed.
  if (std::exchange(function.bodyMentions, mentionsIn(resolver, body)) !=
      function.bodyMentions)
    function.bodyDependencies = dependenciesOf(
        resolver, chunk.items, resolver.tree.nodeAt(body.begin - 1),
        function.bodyMentions);
}

/// Returns the statement of a function whose body starts at the offset.
static size_t nodeOfBody(const SyntaxTree &syntax, size_t offset) {
  return syntax.statements().nodeAt(syntax.tokens.indexAt(offset - 1));
}

static std::vector<std::string> headerMentionsOf(const Resolver &resolver,
                                                 size_t node) {
  return mentionsAround(
      resolver, node,
      resolver.syntax.brackets.inside(resolver.tree[node].regions.back()));
}

bool keepsSymbols(const SyntaxTree &syntax, const OutlineItem &function,
                  Splice change) {
  Resolver resolver(syntax);
  size_t node = nodeOfBody(syntax, change.moved(*function.body).begin);
  if (node == none || resolver.tree[node].regions.empty())
    return false;
  const Statement &statement = resolver.tree[node].statement;
  std::optional<size_t> symbol =
      symbolOfFunctionHeader(syntax.tokens, statement.name);
  auto symbolsAmong = [](std::vector<std::string> names) {
    std::erase_if(
        names, [](const std::string &name) { return !name.starts_with('@'); });
    return names;
  };
  return symbol && syntax.tokens[*symbol + 1].end <= change.replaced.begin &&
         symbolsAmong(headerMentionsOf(resolver, node)) ==
             symbolsAmong(function.headerMentions);
}

void outlineHeaderAgain(const SyntaxTree &syntax, const Chunk &chunk,
                        OutlineItem &function, Splice change) {
  Resolver resolver(syntax);
  size_t node = nodeOfBody(syntax, function.body->begin);
  Splice inItem{{0, change.replaced.size()}, change.inserted};
  for (LargeConstant &constant : function.constants)
    for (Span *span : {&constant.keyword, &constant.literal})
      *span = inItem.moved(*span);
  if (std::exchange(function.headerMentions,
                    headerMentionsOf(resolver, node)) !=
      function.headerMentions)
    function.headerDependencies =
        dependenciesOf(resolver, chunk.items, node, function.headerMentions);
}

} // namespace slicewise::text
