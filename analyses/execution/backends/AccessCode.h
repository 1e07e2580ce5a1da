#pragma once

#include "execution/core/Core.h"

#include "llvm/IR/IRBuilder.h"

namespace slicewise::execution {

/// Emits LLVM IR for one load or store.
class AccessCode {
public:
  /// The operands are in the order of `Access::Operand`.
  AccessCode(const Access &access, llvm::ArrayRef<llvm::Value *> operands,
             llvm::IRBuilder<> &builder);

  /// Gives whether the limits of the storage allow all lanes. If not, the
  /// runtime must check the access before it is made.
  llvm::Value *isWithinLimits();
  /// For one cell in a parallel loop, this branches to `repeated` if the check
  /// of races would find nothing to do. It goes on in a new block otherwise.
  void skipIfRepeated(llvm::BasicBlock *repeated);
  /// Gives the bits, the tags and the extra words.
  std::array<llvm::Value *, 3> load(llvm::Type *bits);
  void store();
  /// Gives the alias class of the bits, the tags and the extra words together.
  llvm::MDNode *contentsClass() const { return aliasClass("contents"); }

private:
  /// One of the arrays of `Planes`.
  struct Plane {
    llvm::Value *start;
    /// It is null for the data, which needs none.
    llvm::Value *indexMask;
    unsigned cellBytes;
    llvm::MDNode *aliasClass;
  };

  llvm::MDNode *aliasClass(llvm::StringRef name) const;
  llvm::Value *field(llvm::Type *type, size_t offset);
  Plane dataPlane();
  Plane tagPlane();
  Plane extraPlane();
  llvm::Value *splatLike(llvm::Value *model, llvm::Value *scalar);
  llvm::Value *addressOf(const Plane &plane, llvm::Value *cell);
  llvm::Value *cellAt(unsigned lane, unsigned part);
  llvm::Value *cells(unsigned part);
  bool isContiguous(const Plane &plane, llvm::Type *type) const;
  /// These access the cell `part` of each element.
  llvm::Value *read(const Plane &plane, llvm::Type *type, unsigned part = 0);
  void write(const Plane &plane, llvm::Value *value, unsigned part = 0);

  const Access &access;
  llvm::ArrayRef<llvm::Value *> operands;
  llvm::IRBuilder<> &builder;
  llvm::Value *index;
  llvm::Value *stride;
  llvm::Value *mask;
  unsigned lanes;
  bool isMasked;
};

} // namespace slicewise::execution
