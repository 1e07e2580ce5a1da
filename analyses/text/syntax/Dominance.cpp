#include "text/syntax/Dominance.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace slicewise::text {
namespace {

struct Block {
  std::vector<size_t> nodes;
  std::vector<size_t> successors;
};

std::vector<Block> blocksOf(const Resolver &resolver, TokenRange scope) {
  const Statements &tree = resolver.tree;
  std::vector<Block> blocks;
  llvm::DenseMap<llvm::StringRef, size_t> byName;
  for (size_t node : tree.nodesIn(scope)) {
    bool isLabel = tree[node].statement.kind == Statement::Kind::BlockLabel;
    if (isLabel)
      byName.try_emplace(resolver.nameOf(tree[node].statement.name),
                         blocks.size());
    if (isLabel || blocks.empty())
      blocks.emplace_back();
    blocks.back().nodes.push_back(node);
  }
  for (Block &block : blocks)
    for (size_t token : tree.ownTokens(block.nodes.back()))
      if (token > tree[block.nodes.back()].statement.name &&
          resolver.tokens.is(token, TokenKind::Block))
        if (size_t next = byName.lookup_or(resolver.nameOf(token), none);
            next != none)
          block.successors.push_back(next);
  return blocks;
}

/// Returns a path from the entry block to `goal`, or an empty one if there is
/// none.
std::vector<size_t> pathTo(const std::vector<Block> &blocks, size_t goal) {
  std::vector<size_t> cameFrom(blocks.size(), none);
  llvm::SetVector<size_t> reached;
  reached.insert(0);
  for (size_t index = 0; index < reached.size(); ++index)
    for (size_t next : blocks[reached[index]].successors)
      if (reached.insert(next))
        cameFrom[next] = reached[index];
  std::vector<size_t> path;
  if (reached.contains(goal))
    for (; goal != none; goal = cameFrom[goal])
      path.push_back(goal);
  std::ranges::reverse(path);
  return path;
}

/// Returns the dominators of `goal`: the blocks on one path to it that no other
/// path bypasses. An unreachable block gets only the entry block and itself.
std::vector<size_t> dominatorsOf(const std::vector<Block> &blocks,
                                 size_t goal) {
  std::vector<size_t> path = pathTo(blocks, goal);
  if (path.empty())
    return {0, goal};
  std::vector<size_t> stepOf(blocks.size(), none);
  for (auto [step, block] : llvm::enumerate(path))
    stepOf[block] = step;
  std::vector<bool> isSeen(blocks.size());
  std::vector<size_t> dominators;
  size_t farthest = 0;
  for (auto [step, block] : llvm::enumerate(path)) {
    if (farthest <= step)
      dominators.push_back(block);
    for (std::vector<size_t> pending{block}; !pending.empty();) {
      const Block &from = blocks[pending.back()];
      pending.pop_back();
      for (size_t next : from.successors) {
        if (stepOf[next] != none) {
          farthest = std::max(farthest, stepOf[next]);
        } else if (!isSeen[next]) {
          isSeen[next] = true;
          pending.push_back(next);
        }
      }
    }
  }
  return dominators;
}

/// Returns the statements of the scope that end before the token and dominate
/// it.
std::vector<size_t> dominatingNodes(const Resolver &resolver, TokenRange scope,
                                    size_t token) {
  const Statements &tree = resolver.tree;
  std::vector<Block> blocks = blocksOf(resolver, scope);
  size_t started =
      llvm::partition_point(
          blocks,
          [&](const Block &block) {
            return tree[block.nodes.front()].statement.tokens.begin <= token;
          }) -
      blocks.begin();
  std::vector<size_t> nodes;
  if (started > 0)
    for (size_t block : dominatorsOf(blocks, started - 1))
      llvm::copy_if(blocks[block].nodes, std::back_inserter(nodes),
                    [&](size_t node) {
                      return tree[node].statement.tokens.end <= token;
                    });
  return nodes;
}

} // namespace

std::vector<size_t> valuesAvailableAt(const Resolver &resolver, size_t token) {
  const Statements &tree = resolver.tree;
  size_t user = tree.nodeAt(token);
  std::vector<size_t> values;
  llvm::DenseSet<llvm::StringRef> names;
  auto add = [&](size_t name) {
    if (resolver.sigilOf(name) == '%' &&
        names.insert(resolver.nameOf(name)).second)
      values.push_back(name);
  };
  for (size_t node = user; node != none;) {
    for (size_t earlier :
         dominatingNodes(resolver, resolver.scopeOf(node), token))
      llvm::for_each(resolver.tree.namesDefinedBy(earlier), add);
    size_t region = tree[node].region;
    node = tree[node].parent;
    if (node == none)
      break;
    // The arguments that are written before an earlier region belong to that
    // region.
    auto own = llvm::find(tree[node].regions, region);
    size_t from = own == tree[node].regions.begin() ? 0 : *std::prev(own);
    for (size_t argument : resolver.argumentsOf(node))
      if (from < argument && argument < region)
        add(argument);
    if (resolver.isIsolated(node) || resolver.isModule(node))
      break;
  }
  llvm::sort(values);
  return values;
}

} // namespace slicewise::text
