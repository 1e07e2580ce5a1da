#include "text/passlog/FocusedDiff.h"

#include "support/Diff.h"
#include "support/Limits.h"
#include "support/Lines.h"
#include "text/passlog/Alignment.h"
#include "text/syntax/Resolver.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace slicewise::text {

/// Returns the lines of the first suspect and of the statements that it may
/// depend on, nearest first.
static llvm::SetVector<size_t> backwardSliceOf(const Suspects &suspects) {
  SyntaxTree syntax(suspects.text);
  Resolver resolver(syntax);
  const Statements &tree = resolver.tree;
  // Nothing flows into a function from the module around it.
  auto isOutermost = [&](size_t node) {
    return tree[node].parent == Statements::none ||
           syntax.isFunctionLike(tree[node].statement);
  };
  std::vector<llvm::SmallVector<size_t>> sources(tree.size());
  for (size_t node = 0; node < tree.size(); ++node) {
    std::vector<size_t> own = tree.ownTokens(node);
    bool mayWrite = !tree[node].statement.hasResults() &&
                    llvm::any_of(own, [&](size_t token) {
                      return syntax.tokens.is(token, "memref") ||
                             syntax.tokens.is(token, "!llvm.ptr");
                    });
    for (size_t token : own) {
      size_t definition = syntax.tokens.isName(token)
                              ? resolver.definitionOf(token)
                              : Resolver::none;
      if (definition == Resolver::none)
        continue;
      sources[node].push_back(tree.nodeAt(definition));
      if (mayWrite)
        sources[tree.nodeAt(definition)].push_back(node);
    }
    if (!isOutermost(node)) {
      sources[node].push_back(tree[node].parent);
      // The syntax tree does not identify terminators, so any statement without
      // results may yield the parent's results.
      if (tree[tree[node].parent].statement.hasResults() &&
          !tree[node].statement.hasResults())
        sources[tree[node].parent].push_back(node);
    }
  }
  llvm::SetVector<size_t> nodes;
  if (size_t node =
          suspects.offsets.empty()
              ? tree.size()
              : tree.nodeAt(syntax.tokens.indexAt(suspects.offsets[0]));
      node < tree.size())
    // If the function itself is the suspect, the slice starts at its last
    // statement.
    nodes.insert(isOutermost(node)
                     ? tree.nodeAt(tree[node].statement.tokens.end - 2)
                     : node);
  LineIndex index(suspects.text);
  llvm::SetVector<size_t> lines;
  for (size_t next = 0; next < nodes.size(); ++next) {
    nodes.insert_range(sources[nodes[next]]);
    lines.insert(
        index.lineOf(syntax.tokens[tree[nodes[next]].statement.name].begin));
  }
  return lines;
}

namespace {

struct DiffSide {
  DiffSide(const Suspects &suspects, std::string_view shownText)
      : slice(backwardSliceOf(suspects)) {
    for (llvm::StringRef line : llvm::split(shownText, '\n')) {
      lines.push_back(line);
      keys.push_back(line.ltrim());
    }
    LineIndex index(suspects.text);
    for (size_t offset : suspects.offsets)
      suspected.insert(index.lineOf(offset));
  }

  /// Sorts this side's differing lines into `changed` and `moved`. A line that
  /// only moved, as constants often do, is not a change.
  void findChanges(const std::vector<DiffHunk> &runs, Span DiffHunk::*own,
                   const DiffSide &other, Span DiffHunk::*others) {
    std::multiset<std::string_view> elsewhere;
    for (const DiffHunk &run : runs)
      elsewhere.insert(
          other.keys.begin() + static_cast<ptrdiff_t>((run.*others).begin),
          other.keys.begin() + static_cast<ptrdiff_t>((run.*others).end));
    for (const DiffHunk &run : runs)
      for (size_t line = (run.*own).begin; line < (run.*own).end; ++line)
        (elsewhere.extract(keys[line]) ? moved : changed).insert(line);
  }

  /// Adds the first few lines of `order` that are among the candidates to
  /// `shown`. Returns whether any line is shown.
  template <typename Lines>
  bool show(const std::set<size_t> &candidates, const Lines &order) {
    for (size_t line : order)
      if (shown.size() < limits::maxFocusedDiffLines &&
          candidates.contains(line) && keys[line] != "}")
        shown.insert(line);
    return !shown.empty();
  }

  /// Shows the line of `hunk` that takes the place of `otherLine`, a statement
  /// without results, if just one has the same op. The slice misses such a
  /// line, like a `return`, if it starts at an op that has not changed.
  void showCounterpart(std::string_view otherLine, Span hunk) {
    auto opOf = [](llvm::StringRef line) { return line.split(' ').first; };
    llvm::StringRef op = opOf(otherLine);
    if (op.empty() || !llvm::isAlpha(op.front()))
      return;
    llvm::SmallVector<size_t> alike;
    for (size_t line = hunk.begin; line < hunk.end; ++line)
      if (changed.contains(line) && opOf(keys[line]) == op)
        alike.push_back(line);
    if (alike.size() == 1)
      show(changed, alike);
  }

  llvm::SetVector<size_t> slice;
  std::vector<std::string_view> lines;
  std::vector<std::string_view> keys;
  std::set<size_t> suspected;
  std::set<size_t> changed;
  std::set<size_t> moved;
  std::set<size_t> shown;
};

} // namespace

std::vector<DiffLine> focusedDiff(const Suspects &before,
                                  const Suspects &after) {
  std::string renamed = withNamesOf(before.text, after.text);
  DiffSide old(before, before.text);
  DiffSide now(after, renamed);
  std::vector<DiffHunk> runs = differences(old.keys, now.keys);
  old.findChanges(runs, &DiffHunk::before, now, &DiffHunk::after);
  now.findChanges(runs, &DiffHunk::after, old, &DiffHunk::before);
  auto showChanges = [&](std::set<size_t> DiffSide::*kind, bool isSliced) {
    bool hasAny = false;
    for (DiffSide *side : {&old, &now})
      hasAny |= isSliced ? side->show(side->*kind, side->slice)
                         : side->show(side->*kind, side->*kind);
    return hasAny;
  };
  if (!showChanges(&DiffSide::changed, true) &&
      !showChanges(&DiffSide::changed, false) &&
      !showChanges(&DiffSide::moved, true))
    showChanges(&DiffSide::moved, false);
  // A side without suspects shows its part of each hunk that the other side
  // shows. A side with suspects shows only the counterparts of those lines.
  for (auto [side, other, own, others] :
       {std::tuple(&old, &now, &DiffHunk::before, &DiffHunk::after),
        std::tuple(&now, &old, &DiffHunk::after, &DiffHunk::before)})
    for (const DiffHunk &run : runs)
      for (auto shown = other->shown.lower_bound((run.*others).begin);
           shown != other->shown.end() && *shown < (run.*others).end; ++shown) {
        if (side->slice.empty())
          side->show(side->changed,
                     llvm::seq((run.*own).begin, (run.*own).end));
        else
          side->showCounterpart(other->keys[*shown], run.*own);
      }

  std::vector<DiffLine> diff;
  auto add = [&](char mark, bool isShown, std::string_view line) {
    if (isShown)
      diff.push_back(
          {mark,
           std::string(line.substr(0, limits::maxFocusedDiffLineBytes)) +
               (line.size() > limits::maxFocusedDiffLineBytes ? "..." : "")});
    else if (!diff.empty() && diff.back().mark != '.')
      diff.push_back({'.', ""});
  };
  runs.push_back({{old.lines.size(), old.lines.size()},
                  {now.lines.size(), now.lines.size()}});
  size_t from = 0;
  size_t to = 0;
  for (const DiffHunk &run : runs) {
    for (; from < run.before.begin; ++from, ++to)
      add(' ', old.suspected.contains(from) || now.suspected.contains(to),
          now.lines[to]);
    for (; from < run.before.end; ++from)
      add('-', old.shown.contains(from), old.lines[from]);
    for (; to < run.after.end; ++to)
      add('+', now.shown.contains(to), now.lines[to]);
  }
  if (!diff.empty() && diff.back().mark == '.')
    diff.pop_back();
  return diff;
}

} // namespace slicewise::text
