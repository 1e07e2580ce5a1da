#pragma once

#include "reading/SourceMap.h"

#include "mlir/IR/Dominance.h"

namespace slicewise {

/// How the blocks of a region lead to one another. Where a stand-in names a
/// block, the IR lacks that edge, and any block may lead to any other.
class Branches {
public:
  explicit Branches(const SourceMap &map) : map(map) {}

  bool hasAllEdges(mlir::Region *region);
  /// Whether all edges are known, and some lead to the block from the entry.
  bool isInTree(mlir::Block *block);
  /// The last block that surely runs before this one, which is no entry block.
  mlir::Block *dominatorOf(mlir::Block *block);
  bool dominates(mlir::Block *earlier, mlir::Block *later);
  bool mayLeadTo(mlir::Block *from, mlir::Block *to);
  /// Whether every path from the block's dominator comes to it.
  bool alwaysFollowsDominator(mlir::Block *block);
  /// The terminators on the paths from the block's dominator to it.
  llvm::SmallVector<mlir::Operation *> jumpsTo(mlir::Block *block);
  static llvm::SmallVector<mlir::Operation *> jumpsIn(mlir::Region *region);

private:
  const SourceMap &map;
  mlir::DominanceInfo dominance;
  mlir::PostDominanceInfo postDominance;
  llvm::DenseMap<mlir::Region *, bool> completeness;
};

} // namespace slicewise
