#include "text/units/AffectedStatements.h"

#include "support/Limits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

bool isFrame(const Statements &tree, size_t node) {
  TokenRange tokens = tree[node].statement.tokens;
  return !tree[node].regions.empty() &&
         tokens.end - tokens.begin > limits::maxWholeStatementTokens;
}

size_t enclosingPiece(const Statements &tree, size_t node) {
  while (tree[node].parent != none && !isFrame(tree, tree[node].parent))
    node = tree[node].parent;
  return node;
}

std::vector<TokenRange> tokensOfPiece(const Statements &tree, size_t node) {
  std::vector<TokenRange> parts{tree[node].statement.tokens};
  if (!isFrame(tree, node))
    return parts;
  for (size_t brace : tree[node].regions) {
    TokenRange inside = tree.syntax.brackets.inside(brace);
    size_t end = std::exchange(parts.back().end, inside.begin);
    parts.push_back({inside.end, end});
  }
  return parts;
}

bool mayCarryIndices(const Statements &tree, size_t node) {
  const Tokens &tokens = tree.syntax.tokens;
  bool hasShapedValue = false;
  for (TokenRange part : tokensOfPiece(tree, node)) {
    for (size_t token = part.begin; token < part.end; ++token) {
      if (tokens.isOneOf(token, "?*") || tokens.is(token, "index") ||
          tokens.is(token, "tensor.dim") || tokens.is(token, "tensor.rank"))
        return true;
      hasShapedValue |= tokens.is(token, "tensor");
    }
  }
  return !hasShapedValue;
}

namespace {

class AffectedSearch {
public:
  AffectedSearch(const Resolver &resolver, size_t function,
                 llvm::ArrayRef<Span> faults)
      : resolver(resolver), tokens(resolver.tokens), tree(resolver.tree),
        function(function), extent(tree[function].statement.tokens) {
    for (Span fault : faults)
      if (size_t token = tokens.indexAt(fault.begin); isInside(token))
        faulty.insert(pieceAtToken(token));
  }

  bool addEdit(Span span) {
    // The neighbouring tokens count too, because an unfinished statement
    // absorbs the start of the next one.
    TokenRange range = tokens.rangeOf(span);
    range = {range.begin - (range.begin > 0 ? 1 : 0), range.end + 1};
    if (range.end <= extent.begin || range.begin >= extent.end)
      return addNamesOutside(span);
    if (!tokens.span(extent).contains(span) && !addNamesOutside(span))
      return false;
    for (size_t token = std::max(range.begin, extent.begin);
         token < std::min(range.end, extent.end); ++token) {
      size_t piece = pieceAtToken(token);
      if (affected.insert(piece).second)
        addDefinedNames(piece);
      if (affected.size() > limits::maxEditedStatements)
        return false;
      if (!isFrame(tree, piece))
        token = tree[piece].statement.tokens.end - 1;
    }
    return true;
  }

  /// Adds a name that an edit removed. A value's name matters only if it has
  /// lost its definition.
  void addFormerName(llvm::StringRef name) {
    auto isUndefinedAt = [&](size_t piece) {
      return piece == function || resolver.lookUpValue(piece, name) == none;
    };
    if (!name.starts_with('%') || llvm::any_of(affected, isUndefinedAt))
      names.insert(name);
  }

  std::set<size_t> withUsers() {
    size_t ordinaryLeft = 12;
    size_t faultyLeft = 12;
    for (size_t token = nextMention(extent.begin); token != none;
         token = nextMention(token + 1)) {
      size_t piece = pieceAtToken(token);
      size_t &left = faulty.contains(piece) ? faultyLeft : ordinaryLeft;
      if (left > 0 && affected.insert(piece).second) {
        --left;
        if (mayCarryIndices(tree, piece))
          addDefinedNames(piece);
      }
      // The quota of ordinary users is spent, so skip to the next piece with a
      // fault.
      if (ordinaryLeft == 0) {
        auto next = faulty.upper_bound(piece);
        if (next == faulty.end() || faultyLeft == 0)
          break;
        token = std::max(token, tree[*next].statement.tokens.begin - 1);
      }
    }
    return std::move(affected);
  }

private:
  size_t nextMention(size_t from) const {
    size_t first = none;
    for (llvm::StringRef name : names)
      first = std::min(
          first, tree.syntax.names.firstMention({from, extent.end}, name));
    return first;
  }
  bool isInside(size_t token) const {
    return extent.begin <= token && token < extent.end;
  }
  size_t pieceAtToken(size_t token) const {
    return enclosingPiece(tree, tree.nodeAt(token));
  }

  void addDefinedNames(size_t piece) {
    for (size_t token : tree.namesDefinedBy(piece))
      names.insert(tokens.plainName(token));
    if (isFrame(tree, piece))
      for (size_t token : resolver.argumentsOf(piece))
        names.insert(tokens.plainName(token));
    if (piece == function)
      addOwnName(piece);
  }

  void addOwnName(size_t node) {
    const Statement &statement = tree[node].statement;
    if (statement.kind == Statement::Kind::Alias)
      names.insert(tokens.plainName(statement.name));
    else if (std::optional<size_t> symbol = tree.syntax.symbolOf(statement))
      names.insert(tokens.plainName(*symbol));
  }

  /// Adds the aliases and symbols outside the function whose definitions the
  /// edit touches. Returns false if the edit is too large.
  bool addNamesOutside(Span span) {
    TokenRange range = tokens.rangeOf(span);
    if (range.end - range.begin > limits::maxOutsideEditTokens)
      return false;
    size_t last = none;
    for (size_t token = range.begin - (range.begin > 0 ? 1 : 0);
         token <= range.end; ++token)
      if (size_t node = tree.nodeAt(token);
          !isInside(token) && std::exchange(last, node) != node)
        addOwnName(node);
    return true;
  }

  const Resolver &resolver;
  const Tokens &tokens;
  const Statements &tree;
  size_t function;
  TokenRange extent;
  std::set<size_t> faulty;
  std::set<size_t> affected;
  llvm::DenseSet<llvm::StringRef> names;
};

} // namespace

std::optional<std::set<size_t>>
affectedStatements(const Resolver &resolver, size_t function,
                   const EditsSinceCheck &edited, llvm::ArrayRef<Span> faults) {
  if (!isFrame(resolver.tree, function))
    return std::nullopt;
  AffectedSearch search(resolver, function, faults);
  for (Span span : edited.spans)
    if (!search.addEdit(span))
      return std::nullopt;
  for (const std::string &name : edited.formerNames)
    search.addFormerName(name);
  return search.withUsers();
}

} // namespace slicewise::text
