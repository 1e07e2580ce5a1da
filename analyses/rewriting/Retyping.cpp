#include "rewriting/Retyping.h"

#include "rewriting/SliceRewrites.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace slicewise {

/// A subview's layout is made from its base's.
static std::optional<Slice> viewOf(OpOperand &use) {
  std::optional<Slice> slice = Slice::of(use.getOwner());
  return slice && slice->kind == Slice::Kind::Subview ? slice : std::nullopt;
}

/// Returns whether every user could be taken.
static bool collectUsers(Value value,
                         llvm::function_ref<bool(Operation *)> isSound,
                         llvm::SetVector<Operation *> &users) {
  constexpr size_t mostUsers = 256;
  bool tookAll = true;
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    size_t known = users.size();
    if (!isSound(user) || user->hasTrait<OpTrait::IsTerminator>() ||
        known >= mostUsers ||
        isa<SymbolUserOpInterface, RegionBranchOpInterface>(user)) {
      tookAll = false;
    } else if (users.insert(user) && viewOf(use) &&
               !collectUsers(user->getResult(0), isSound, users)) {
      while (users.size() > known)
        users.pop_back();
      tookAll = false;
    }
  }
  return tookAll;
}

SmallVector<Operation *>
usersToRetype(Value value, const SourceMap &map,
              llvm::function_ref<bool(Operation *)> isSound) {
  llvm::SetVector<Operation *> users;
  collectUsers(value, isSound, users);
  SmallVector<Operation *> outermost =
      llvm::filter_to_vector(users, [&](Operation *user) {
        return llvm::none_of(users, [&](Operation *other) {
          return other->isProperAncestor(user);
        });
      });
  llvm::sort(outermost, [&](Operation *a, Operation *b) {
    return map.nameSpan(a) < map.nameSpan(b);
  });
  return outermost;
}

/// Whether the user verifies with the type that its operand now has.
static bool adapt(OpOperand &use,
                  const std::optional<llvm::SmallBitVector> &dropped,
                  PatternRewriter &rewriter) {
  Operation *user = use.getOwner();
  if (user->getName().getStringRef() == outputsOpName)
    return false;
  if (succeeded(verify(user)))
    return true;
  std::optional<Slice> view = viewOf(use);
  return view && dropped &&
         view->baseType().getRank() == static_cast<int64_t>(dropped->size()) &&
         succeeded(changeType(user->getResult(0), view->inferPartType(*dropped),
                              rewriter));
}

LogicalResult changeType(Value result, Type type, PatternRewriter &rewriter) {
  SmallVector<std::pair<OpOperand *, std::optional<llvm::SmallBitVector>>> uses;
  for (OpOperand &use : result.getUses()) {
    std::optional<Slice> view = viewOf(use);
    uses.emplace_back(&use, view ? view->droppedDims() : std::nullopt);
  }
  Type old = result.getType();
  result.setType(type);
  Value castBack;
  for (auto &[use, dropped] : uses) {
    if (adapt(*use, dropped, rewriter))
      continue;
    if (!canCast(type, old)) {
      // Uses outside the window, if there are any, make the translation fail.
      if (use->getOwner()->getName().getStringRef() == outputsOpName)
        continue;
      return failure();
    }
    if (!castBack) {
      rewriter.setInsertionPointAfterValue(result);
      castBack = castTo(rewriter, result, old);
    }
    use->set(castBack);
  }
  return success();
}

} // namespace slicewise
