#pragma once

// A run keeps tensors cheaply: it shares their storage, visits them 16 lanes at
// a time, and leaves rare work to C++. A solver can follow none of that. For a
// proof, the helpers that ops are translated with therefore emit the plain
// forms of this file, in which each tensor has storage of its own, and a loop
// over elements is one step. What an op checks and computes stays the same.
//
// Only `Layout` knows the strides of storage. A proof can thus tell which
// multiple of each stride an address has, and never needs to divide by a size.

#include "execution/translate/Traversal.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace slicewise::execution {

using ModelKind = RuntimeModel::Kind;

Regs callModel(Translator &in, RuntimeModel model, RegSpan operands = {},
               llvm::ArrayRef<RegType> results = {});

/// A translation knows only one value of vscale, so it proves nothing of such
/// an op.
bool dependsOnVscale(mlir::Operation *op);

/// Tells a proof, if there is one, what other results a compiler may give an op
/// that has computed the value. `flags` has those that the core does not heed.
void noteFastMath(Translator &in, mlir::arith::FastMathFlags flags, Reg value);

/// Gives all of a storage. Only the constants among `sizes` count.
View viewOfStorage(Translator &in, Reg storage, Element element, RegSpan sizes,
                   bool isBuffer);
View allocateForProof(Translator &in, Element element, RegSpan sizes,
                      Storage::Kind kind = Storage::Kind::Value);
/// The type must be ranked, and have the identity layout.
View allocateForProof(Translator &in, mlir::Type type, RegSpan sizes,
                      Storage::Kind kind);
View dataForProof(Translator &in, mlir::Type type, Shaped data);
/// Gives a value for data that the file leaves out, which is known by its key.
View missingDataForProof(Translator &in, mlir::Type type, std::uint64_t key);

/// Whether the block can be the body of `mapForProof`: it only reads tensors,
/// and computes scalars. Unlike in `mapOver`, it may branch and fault.
bool isPlainMapBody(mlir::Block &block);
void mapForProof(Translator &in, Mapping mapping,
                 llvm::function_ref<Scalars(const Point &)> body);
/// Copies a tensor or a vector into another shape. Each group counts some
/// dimensions of the view, and those of the shape that have their elements.
using ReshapeGroups = llvm::SmallVector<std::pair<size_t, size_t>>;
View reshapeForProof(Translator &in, const View &view, RegSpan shape,
                     const ReshapeGroups &groups);
/// Like `Memory::copy`, with a check of the shapes.
void copyBufferForProof(Translator &in, const View &source, const View &target);
/// Gives whether the views have no element in common, as far as their storage
/// tells, or else have the same element at each index.
Reg areApartOrSame(const View &a, const View &b);

/// Emits a `PureCall`, an `Output` or an `EffectfulCall`.
Views callForProof(Translator &in, ModelKind kind, std::string name,
                   llvm::ArrayRef<View> operands, mlir::TypeRange results = {});
/// Takes the results of the current op, which has no effect, for an unknown
/// function of its operands and attributes.
void defineAsUnknownFunction(Translator &in);

} // namespace slicewise::execution
