#pragma once

#include "parse/Verification.h"
#include "proof/control/Branches.h"
#include "proof/control/Exits.h"
#include "proof/control/PathCondition.h"
#include "proof/memory/Dependences.h"
#include "proof/solver/Variables.h"
#include "proof/symbolic/Layout.h"
#include "proof/symbolic/Tables.h"

#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/IntegerSet.h"

#include <unordered_map>

namespace slicewise::proof {

struct CountedLoop;

struct Extent {
  Linear size;
  /// The value whose type or defining op determines the size.
  mlir::Value origin;
};

/// Describes a unit's integers, shapes and control flow as exact formulas.
/// MLIR's ValueBounds is not enough, because a bound does not show that a value
/// is reached. Any value that the model cannot follow becomes an unknown.
/// Values and paths are computed on demand and cached. What a single op
/// computes is stated in ScalarSemantics.h and ShapeSemantics.h.
class Model {
public:
  explicit Model(const parse::ParsedUnit &unit)
      : isAbridged(unit.unit().isAbridged), branches(unit.map()),
        dependences(*this), exits(*this, unit.map()), tables(*this),
        map(unit.map()), rejections(unit.rejections()) {}
  Model(const Model &) = delete;
  Model &operator=(const Model &) = delete;

  // These three describe one launch of a kernel function. They must be called
  // before any query.
  /// Makes the function run on a grid with these six sizes, of which any may be
  /// null.
  void bindGrid(mlir::Operation *kernel,
                llvm::ArrayRef<mlir::OpFoldResult> sizes);
  void bindNumber(mlir::Value argument, const Integer &number);
  void bindExtent(mlir::Value argument, unsigned dim, const Integer &size);

  /// Returns the value of an integer or index, read as signed.
  Linear indexOf(mlir::OpFoldResult entry);
  llvm::SmallVector<Linear> resultsOf(mlir::AffineMap affineMap,
                                      mlir::ValueRange operands);
  Formula conditionOf(mlir::Value flag);
  /// Returns the size of one dimension of `shaped`, which must be ranked.
  Extent extentOf(mlir::Value shaped, unsigned dim);
  /// Returns an earlier value that is certain to have the same shape, or null.
  mlir::Value sameShapeSource(mlir::Value shaped);
  Layout layoutOf(mlir::Value buffer);
  /// Returns the number of elements in the allocation behind a memref, or
  /// nullopt if the allocation or its size is not known.
  std::optional<Extent> allocationOf(mlir::Value buffer);
  PathCondition pathTo(mlir::Operation *op);
  const PathCondition &pathTo(mlir::Block *block);
  /// Returns the innermost loop whose iterations start at the block, or null.
  const Loop *loopAt(mlir::Block *body);
  /// Returns the integer or shaped value that an unknown stands for, or null.
  mlir::Value originOf(Variable unknown) const {
    return origins.lookup(unknown);
  }

  /// Returns the dimension whose size an unknown stands for, if it is a size of
  /// a kernel function.
  std::optional<unsigned> gridDimOf(Variable unknown) const;
  /// Whether the sum fits in the type. Sums and small multiples of indices are
  /// assumed not to overflow, as they are elsewhere in MLIR.
  bool fits(const Linear &sum, mlir::Type type) const;

  /// Whether the op's accessors are safe to call.
  bool isReadable(mlir::Operation *op) const;
  /// Whether the op is a function, a module, or a foreign op that looks like a
  /// function.
  bool isFunction(mlir::Operation *op) const;
  mlir::Operation *functionAround(mlir::Operation *op) const;
  /// Whether the value is a block argument, or a name that the header of a
  /// stand-in may declare. A stand-in replaces a statement that MLIR could not
  /// read.
  bool isRegionArgument(mlir::Value value) const;
  /// For a name that a stand-in may declare, returns the value of the same name
  /// outside the stand-in, or null.
  mlir::Value namesakeOutside(mlir::Value argument) const;
  /// Whether the value is an argument of a function, and so may be anything.
  bool isInput(mlir::Value value) const;
  /// Returns the flag under which an scf.while runs its body, or null if its
  /// scf.condition cannot be read.
  mlir::Value conditionOfBody(mlir::Operation *whileLoop) const;

  /// Whether statements of the function were left out of the unit. Any stand-in
  /// and any memory may then depend on them.
  const bool isAbridged;
  /// The ops at which a proof may have failed only because statements were left
  /// out.
  llvm::DenseSet<mlir::Operation *> lackingContext;
  Variables variables;
  /// `coverageOf` has its own budget, so that an editor's queries cannot make a
  /// proof fail.
  SolverBudget coverageBudget;
  Branches branches;
  Dependences dependences;
  Exits exits;
  Tables tables;

private:
  friend class FaultDomain;

  /// Limits the depth of recursion, which would otherwise not end on a cycle of
  /// values.
  static constexpr unsigned deepestChain = 128;

  // These are defined in ModelIndices.cpp.
  Linear unknownFor(mlir::Value value, Interval range = {});
  Linear unknownGridSize(unsigned dim, mlir::Value id);
  std::optional<Linear> wrapped(const Linear &sum, mlir::Type type);
  std::optional<Linear> computeIndex(mlir::Value value);
  Linear evaluate(mlir::AffineExpr expr, unsigned dimCount,
                  mlir::ValueRange operands);
  std::optional<Formula> computeCondition(mlir::Operation *op);

  // These are defined in ModelShapes.cpp.
  std::optional<Extent> computeExtent(mlir::Value shaped, unsigned dim);
  bool isDynamicSharedMemory(mlir::Value shaped) const;
  bool keepsShape(mlir::Value yielded, mlir::Value argument);

  // These are defined in ModelLoops.cpp.
  bool enterLoop(mlir::Region &region, PathCondition &path);
  bool enterPoints(mlir::Operation *op, PathCondition &path);
  bool hasGrid(mlir::Operation *kernel) const;
  void enterThreads(mlir::Operation *op, PathCondition &path);
  bool enterCountedLoop(const CountedLoop &counted, PathCondition &path);
  std::optional<Linear> distanceOf(const CountedLoop &counted);
  void passTest(const CountedLoop &counted, mlir::Block *body,
                PathCondition &path);
  void leave(const CountedLoop &counted, PathCondition &path);
  void addLoop(Loop loop, const Linear &low, const Linear &high,
               PathCondition &path);
  void addTrips(Loop loop, const Linear &first, Cause cause,
                PathCondition &path);
  std::optional<Linear> computeCounter(mlir::BlockArgument argument);
  std::optional<Linear> computePosition(mlir::Operation *op);

  // These are defined in ModelPaths.cpp.
  void enterRegion(mlir::Region &region, PathCondition &path);
  void enterBlock(mlir::Block *block, PathCondition &path);
  void enterEdge(mlir::Block *block, PathCondition &path);
  std::optional<Formula> hasIterations(mlir::Operation *op);
  void addCondition(mlir::Value flag, bool holds, PathCondition &path);
  void addUnreadableCondition(Cause cause, PathCondition &path);

  const parse::SourceMap &map;
  const parse::Rejections &rejections;
  unsigned depth = 0;
  mlir::Operation *launchedKernel = nullptr;
  llvm::SmallVector<mlir::OpFoldResult> launchedSizes;
  llvm::DenseMap<Variable, unsigned> gridDims;
  llvm::DenseMap<mlir::Value, Linear> indices;
  llvm::DenseMap<Variable, mlir::Value> origins;
  llvm::DenseMap<mlir::Value, Formula> flags;
  /// The variables that stand for a flag which could not be followed.
  llvm::DenseSet<Variable> unreadableFlags;
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, Extent> extents;
  llvm::DenseMap<mlir::Value, mlir::Value> shapeSources;
  std::unordered_map<mlir::Block *, PathCondition> paths;
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Operation *, 0>>
      assertions;
};

} // namespace slicewise::proof
