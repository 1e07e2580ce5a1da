#include "facts/Branches.h"

#include "reading/StandIns.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace slicewise {

bool Branches::hasAllEdges(Region *region) {
  auto namesBlock = [&](Operation &op) {
    return isStandIn(&op) && map.isWritten(&op) &&
           llvm::any_of(map.ownTokens(&op), [&](size_t token) {
             return map.syntax().tokens.is(token, TokenKind::Block);
           });
  };
  auto [entry, isNew] = completeness.try_emplace(region);
  if (isNew)
    entry->second = llvm::none_of(region->getOps(), namesBlock);
  return entry->second;
}

bool Branches::isInTree(Block *block) {
  return hasAllEdges(block->getParent()) &&
         dominance.isReachableFromEntry(block);
}

Block *Branches::dominatorOf(Block *block) {
  return isInTree(block) ? dominance.getNode(block)->getIDom()->getBlock()
                         : &block->getParent()->front();
}

bool Branches::dominates(Block *earlier, Block *later) {
  return earlier == later || earlier->isEntryBlock() ||
         (isInTree(later) && dominance.dominates(earlier, later));
}

bool Branches::mayLeadTo(Block *from, Block *to) {
  return !hasAllEdges(from->getParent()) || from->isReachable(to);
}

bool Branches::alwaysFollowsDominator(Block *block) {
  return isInTree(block) &&
         postDominance.postDominates(block, dominatorOf(block));
}

SmallVector<Operation *> Branches::jumpsTo(Block *block) {
  if (!isInTree(block))
    return jumpsIn(block->getParent());
  Block *dominator = dominatorOf(block);
  llvm::SetVector<Block *> between;
  between.insert_range(block->getPredecessors());
  for (size_t next = 0; next < between.size(); ++next)
    if (between[next] != dominator)
      between.insert_range(between[next]->getPredecessors());
  return llvm::map_to_vector(between,
                             [](Block *each) { return &each->back(); });
}

SmallVector<Operation *> Branches::jumpsIn(Region *region) {
  SmallVector<Operation *> jumps;
  for (Block &block : *region)
    if (!block.empty())
      jumps.push_back(&block.back());
  return jumps;
}

} // namespace slicewise
