#include "text/Outline.h"

#include "text/Lines.h"
#include "text/StatementStarts.h"
#include "text/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace slicewise {
namespace {

using Kind = OutlineItem::Kind;

class ChunkOutliner {
public:
  explicit ChunkOutliner(const Syntax &syntax)
      : syntax(syntax), tokens(syntax.tokens) {}

  std::vector<OutlineItem> outline(TokenRange chunk) {
    addAll(chunk, std::nullopt, {});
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

  /// The functions of upstream that are isolated from above.
  bool isIsolated(const Statement &function) const {
    return llvm::is_contained({"func", "func.func", "builtin.func",
                               "async.func", "emitc.func", "gpu.func",
                               "llvm.func", "ml_program.func", "spirv.func",
                               "transform.named_sequence"},
                              syntax.opName(function));
  }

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

  std::vector<std::string>
  mentionsIn(std::initializer_list<TokenRange> ranges) const {
    std::vector<std::string> names;
    for (TokenRange range : ranges)
      for (size_t index = range.begin; index < range.end; ++index)
        if (tokens.is(index, TokenKind::Symbol) ||
            tokens.is(index, TokenKind::Attribute) ||
            tokens.is(index, TokenKind::Type))
          names.push_back(nameAt(index));
    llvm::sort(names);
    names.erase(llvm::unique(names), names.end());
    return names;
  }

  /// A container passes no values in, so its functions stand on their own.
  bool couldContainFunctions(const Statement &statement, size_t brace) const {
    for (size_t index = statement.tokens.begin; index < brace; ++index)
      if (tokens.is(index, TokenKind::Value))
        return false;
    return !tokens.is(brace + 1, TokenKind::Block) ||
           tokens.isOneOf(brace + 2, ":");
  }

  /// Brackets and statement ends outside a body are found without a look into
  /// it, unless it is unbalanced, or has what could start a function or a
  /// chunk, or lacks the value at which a search for `>` gives up.
  std::optional<Span> sealedLines(const Statement &function,
                                  size_t brace) const {
    TokenRange body = syntax.brackets.inside(brace);
    if (syntax.brackets.isGuessed(brace) || !tokens[body.begin].startsLine ||
        !tokens[body.end].startsLine)
      return std::nullopt;
    bool hasValue = false;
    for (size_t index = function.tokens.begin; index < body.end; ++index) {
      hasValue |= tokens.is(index, TokenKind::Value);
      if (tokens.is(index, TokenKind::ChunkMarker) ||
          tokens.is(index, TokenKind::Metadata) ||
          (index > brace && tokens[index].startsLine &&
           symbolOfFunctionHeader(tokens, index)))
        return std::nullopt;
    }
    Span lines{startOfNextLine(tokens.text(), tokens[brace].end) - 1,
               startOfLine(tokens.text(), tokens[body.end].begin) - 1};
    return hasValue ? std::optional(lines) : std::nullopt;
  }

  void addAll(TokenRange range, std::optional<size_t> parent, Scope scope) {
    std::vector<Statement> statements = syntax.statementsIn(range);
    scope.hasValues |= llvm::any_of(statements, [&](const Statement &each) {
      return each.hasResults() || (each.kind == Statement::Kind::BlockLabel &&
                                   tokens.isOneOf(each.name + 1, "("));
    });
    for (const Statement &statement : statements)
      if (!parent || statement.kind != Statement::Kind::BlockLabel)
        add(statement, parent, scope);
  }

  bool addContents(TokenRange body, size_t container, Scope scope) {
    addAll(body, container, {scope.depth + 1, scope.hasValues});
    bool hasFunction = std::any_of(
        items.begin() + static_cast<ptrdiff_t>(container) + 1, items.end(),
        [](const OutlineItem &item) { return item.kind == Kind::Function; });
    if (!hasFunction)
      items.resize(container + 1);
    return hasFunction;
  }

  void add(const Statement &statement, std::optional<size_t> parent,
           Scope scope) {
    size_t self = items.size();
    items.emplace_back();
    OutlineItem item;
    item.span = wholeLines(tokens.span(statement.tokens));
    item.parent = parent;
    std::optional<size_t> symbol = syntax.symbolOf(statement);
    if (symbol && !statement.hasResults())
      item.name = nameAt(*symbol);

    std::vector<size_t> regions = syntax.regionsOf(statement);
    if (statement.kind == Statement::Kind::Alias) {
      item.kind = Kind::Alias;
      item.name = nameAt(statement.name);
    } else if (syntax.isFunctionLike(statement)) {
      item.kind = Kind::Function;
      item.mayCapture = scope.hasValues && !isIsolated(statement);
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
      if (item.isUnit())
        item.sealed = sealedLines(statement, brace);
    }
    if (item.kind == Kind::Function || item.kind == Kind::Other)
      item.constants = largeConstantsIn(
          tokens, item.body ? body : statement.tokens, item.span.begin);
    item.headerMentions = mentionsIn({{statement.tokens.begin, body.begin},
                                      {body.end, statement.tokens.end}});
    if (item.kind == Kind::Function)
      item.bodyMentions = mentionsIn({body});
    items[self] = std::move(item);
  }

  const Syntax &syntax;
  const Tokens &tokens;
  std::vector<OutlineItem> items;
};

std::string dumpNamedBy(llvm::StringRef marker) {
  return marker.split("IR Dump ")
      .second.split(" //-----")
      .first.rtrim("* ")
      .str();
}

} // namespace

std::vector<Chunk> outlineOf(std::string_view text) {
  Syntax syntax(text);
  std::vector<Chunk> chunks;
  size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  for (TokenRange range : syntax.brackets.chunks()) {
    Span marker = chunks.empty() ? Span{start, start}
                                 : syntax.tokens.span(range.begin - 1);
    chunks.push_back({dumpNamedBy(marker.of(text)),
                      {marker.end, syntax.tokens[range.end].begin},
                      ChunkOutliner(syntax).outline(range)});
  }
  return chunks;
}

static Span statementsAround(const Syntax &syntax, Span body, Span changed) {
  const Tokens &tokens = syntax.tokens;
  Span lines{body.begin + 1, body.end + 1};
  for (size_t index = tokens.indexAt(body.begin);
       tokens[index].begin < body.end; index = syntax.brackets.after(index)) {
    if (!tokens[index].startsLine || !surelyStartsStatement(tokens, index))
      continue;
    size_t start = startOfLine(tokens.text(), tokens[index].begin);
    if (start > changed.end)
      return {lines.begin, start};
    if (start <= changed.begin)
      lines.begin = start;
  }
  return lines;
}

std::optional<Span> reoutlineBody(std::string_view text, OutlineItem &function,
                                  Span changed) {
  Syntax syntax(function.span.of(text));
  std::vector<OutlineItem> items =
      ChunkOutliner(syntax).outline({0, syntax.tokens.size()});
  if (items.size() != 1)
    return std::nullopt;
  OutlineItem &fresh = items.front();
  size_t base = function.span.begin;
  Splice intoFile{{}, base};
  if (!fresh.sealed || intoFile.moved(*fresh.sealed) != function.sealed ||
      intoFile.moved(fresh.span) != function.span ||
      fresh.name != function.name)
    return std::nullopt;
  function.bodyMentions = std::move(fresh.bodyMentions);
  function.constants = std::move(fresh.constants);
  return intoFile.moved(statementsAround(
      syntax, *fresh.sealed, {changed.begin - base, changed.end - base}));
}

} // namespace slicewise
