#include "text/units/BackwardSlice.h"

#include "support/Limits.h"
#include "text/units/AffectedStatements.h"
#include "text/units/Dependencies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <deque>
#include <map>

namespace slicewise::text {
namespace {

class Slicer {
public:
  Slicer(const Resolver &resolver, size_t function)
      : resolver(resolver), tokens(resolver.tokens), tree(resolver.tree),
        names(resolver.syntax.names), function(function) {}

  /// How much of a statement the slice has, in increasing order.
  enum class Role : std::uint8_t { Elided, Context, Checked };

  void keep(size_t node, Role role) {
    auto [entry, isNew] = roles.try_emplace(node, Role::Elided);
    Role before = std::exchange(entry->second, std::max(entry->second, role));
    if (role > before)
      unvisited.push_back(node);
    if (node == function)
      return;
    llvm::ArrayRef<NameIndex::Entry> labels =
        names.labelsIn({tree[node].region + 1, startOf(node)});
    if (isNew && !labels.empty())
      keep(tree.nodeAt(labels.back().token), Role::Context);
    // An error about a terminator or an unclosed brace is reported on the
    // parent.
    size_t parent = tree[node].parent;
    if (role == Role::Checked && role > before && endsBlock(node))
      keep(parent, Role::Checked);
    else if (isNew)
      keep(parent, tree.syntax.brackets.isUnpaired(tree[node].region)
                       ? Role::Checked
                       : Role::Context);
  }

  BackwardSlice build(const Chunk &chunk) {
    while (!unvisited.empty()) {
      size_t node = unvisited.front();
      unvisited.pop_front();
      if (isFrame(tree, node))
        keepBlocksOf(node);
      keepDefinitionsFor(node);
    }
    std::vector<TokenRange> kept;
    for (auto [node, role] : roles) {
      if (role == Role::Elided)
        continue;
      for (TokenRange part : tokensOfPiece(tree, node)) {
        kept.push_back(part);
        if (role == Role::Checked)
          slice.checked.push_back(tokens.span(part));
      }
      if (isFrame(tree, node))
        for (size_t brace : tree[node].regions)
          omitFrom(brace);
    }
    sortEdits(slice.abridgement.omissions);
    slice.abridgement.dependencies = dependenciesOf(
        resolver, chunk.items, function, mentionsIn(resolver, kept));
    return std::move(slice);
  }

private:
  size_t startOf(size_t node) const {
    return tree[node].statement.tokens.begin;
  }

  bool isLabel(size_t node) const {
    return tree[node].statement.kind == Statement::Kind::BlockLabel;
  }

  bool endsBlock(size_t node) const {
    size_t next = tree[node].statement.tokens.end;
    return next >= resolver.scopeOf(node).end || isLabel(tree.nodeAt(next));
  }

  /// Returns the tokens from the region's first statement to its last.
  TokenRange contentsOf(size_t brace) const {
    size_t last = tree.lastIn(tree.syntax.brackets.inside(brace));
    return last == none ? TokenRange()
                        : TokenRange{startOf(tree.firstFrom(brace)),
                                     tree[last].statement.tokens.end};
  }

  void keepBlocksOf(size_t frame) {
    for (size_t brace : tree[frame].regions) {
      TokenRange contents = contentsOf(brace);
      if (contents.empty())
        continue;
      llvm::ArrayRef<NameIndex::Entry> labels = names.labelsIn(contents);
      size_t first = tree.firstFrom(brace);
      std::vector<size_t> skeleton;
      if (isLabel(first))
        skeleton.push_back(first);
      if (labels.size() > limits::maxBackwardSliceLabels) {
        slice.hasAllBlocks = false;
      } else {
        skeleton.push_back(tree.lastIn(contents));
        for (NameIndex::Entry entry : labels)
          if (size_t label = tree.nodeAt(entry.token); label != first)
            skeleton.insert(skeleton.end(), {label, tree[label].previous});
      }
      // A terminator is verified against the header.
      for (size_t node : skeleton)
        keep(node, roles[frame] == Role::Checked && !isLabel(node)
                       ? Role::Checked
                       : Role::Context);
    }
  }

  void keepDefinitionsFor(size_t node) {
    bool isChecked = roles[node] == Role::Checked;
    for (TokenRange part : tokensOfPiece(tree, node)) {
      for (size_t token : llvm::seq(part.begin, part.end)) {
        bool isValue = tokens.is(token, TokenKind::Value);
        if (!isValue && !tokens.is(token, TokenKind::Block))
          continue;
        size_t definition = resolver.definitionOf(token);
        // A definition needs the earlier one that it would clash with.
        if (definition == token && isValue)
          definition = isChecked ? resolver.shadowedBy(token) : token;
        else if (definition == token)
          definition = names.definitionIn(resolver.scopeOf(tree.nodeAt(token)),
                                          resolver.nameOf(token));
        else if (definition == none && isChecked)
          definition = firstMentionOf(token);
        if (definition != none)
          keepDefinition(definition, isChecked);
      }
    }
  }

  /// Returns the first mention of an undefined name before `use`, or `none`.
  /// MLIR reports the error there, unless the resolver has overlooked that it
  /// is a definition.
  size_t firstMentionOf(size_t use) const {
    return names.firstMention({startOf(function), use}, resolver.nameOf(use));
  }

  void keepDefinition(size_t token, bool isNeeded) {
    if (token < tree[function].statement.tokens.begin ||
        token >= tree[function].statement.tokens.end)
      return;
    size_t node = enclosingPiece(tree, tree.nodeAt(token));
    const Statement &statement = tree[node].statement;
    bool isWorthIt = roles.size() < limits::maxBackwardSliceStatements &&
                     tokens.span(statement.tokens).size() <=
                         limits::maxContextStatementBytes &&
                     mayCarryIndices(tree, node);
    bool isResult =
        token < statement.name && statement.name < statement.tokens.end;
    keep(node,
         isNeeded || isWorthIt || !isResult ? Role::Context : Role::Elided);
  }

  void omitFrom(size_t brace) {
    TokenRange contents = contentsOf(brace);
    size_t begin = contents.begin;
    auto omitUpTo = [&](size_t end) {
      if (begin < end)
        omitFromBlock({begin, end}, brace, /*isEntry=*/begin == contents.begin);
      begin = end;
    };
    for (NameIndex::Entry label : names.labelsIn(contents))
      omitUpTo(label.token);
    omitUpTo(contents.end);
  }

  void omitFromBlock(TokenRange block, size_t brace, bool isEntry) {
    std::vector<Edit> &omissions = slice.abridgement.omissions;
    auto omit = [&](TokenRange range, std::string_view text) {
      Span span = tokens.span(range);
      // A block that is left out whole joins the gap before it.
      if (text.empty() && !omissions.empty() && omissions.back().text.empty() &&
          omissions.back().span.end == tokens[range.begin - 1].end)
        omissions.back().span.end = span.end;
      else
        omissions.push_back({span, std::string(text)});
    };
    bool isUsed = isEntry;
    TokenRange rest = block;
    for (auto entry = roles.lower_bound(tree.firstFrom(block.begin));
         entry != roles.end() && startOf(entry->first) < block.end; ++entry) {
      auto [node, role] = *entry;
      if (tree[node].region != brace)
        continue;
      isUsed = true;
      const Statement &statement = tree[node].statement;
      if (rest.begin < statement.tokens.begin)
        omit({rest.begin, statement.tokens.begin}, "");
      if (role == Role::Elided)
        omit({statement.name, statement.tokens.end}, elidedOpName);
      rest.begin = statement.tokens.end;
    }
    if (!rest.empty())
      omit(rest, isUsed ? elidedOpName : "");
  }

  const Resolver &resolver;
  const Tokens &tokens;
  const Statements &tree;
  const NameIndex &names;
  size_t function;
  std::map<size_t, Role> roles;
  /// The queue is breadth-first, so that the nearest definitions are kept
  /// before the slice reaches its size limit.
  std::deque<size_t> unvisited;
  BackwardSlice slice;
};

} // namespace

BackwardSlice backwardSliceOf(const Resolver &resolver, const Chunk &chunk,
                              size_t function,
                              const std::set<size_t> &statements,
                              llvm::ArrayRef<size_t> context) {
  Slicer slicer(resolver, function);
  for (size_t node : statements)
    slicer.keep(node, Slicer::Role::Checked);
  for (size_t node : context)
    slicer.keep(node, Slicer::Role::Context);
  slicer.keep(function, Slicer::Role::Context);
  return slicer.build(chunk);
}

} // namespace slicewise::text
