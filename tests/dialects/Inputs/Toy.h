#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"

namespace toy {
// MLIR makes inline type ids only for classes that no other file can name.
namespace {

/// `%r = toy.even 4` gives an index, and verifies only for an even number.
class EvenOp : public mlir::Op<EvenOp, mlir::OpTrait::OneResult,
                               mlir::OpTrait::ZeroOperands> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EvenOp)
  using Op::Op;

  static llvm::StringRef getOperationName() { return "toy.even"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }

  static mlir::ParseResult parse(mlir::OpAsmParser &parser,
                                 mlir::OperationState &state) {
    mlir::IntegerAttr number;
    state.addTypes(parser.getBuilder().getIndexType());
    return parser.parseAttribute(number, state.types[0], "number",
                                 state.attributes);
  }

  // MLIR finds an op's verifier by this name.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  mlir::LogicalResult verify() {
    if ((*this)->getAttrOfType<mlir::IntegerAttr>("number").getInt() % 2 != 0)
      return emitOpError("needs an even number");
    return mlir::success();
  }
};

/// `toy.ping` and `toy.pong` take one value, and each canonicalizes to the
/// other.
template <bool IsPing>
class BallOp : public mlir::Op<BallOp<IsPing>, mlir::OpTrait::OneResult,
                               mlir::OpTrait::OneOperand> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BallOp)
  using BallOp::Op::Op;

  static llvm::StringRef getOperationName() {
    return IsPing ? "toy.ping" : "toy.pong";
  }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
};

template <bool IsPing>
struct Return : mlir::OpRewritePattern<BallOp<IsPing>> {
  explicit Return(mlir::MLIRContext *context)
      : Return::OpRewritePattern(context) {
    this->setDebugName(IsPing ? "PingToPong" : "PongToPing");
  }

  mlir::LogicalResult
  matchAndRewrite(BallOp<IsPing> op,
                  mlir::PatternRewriter &rewriter) const override {
    rewriter.replaceOp(
        op, rewriter.create(
                op.getLoc(),
                rewriter.getStringAttr(BallOp<!IsPing>::getOperationName()),
                op->getOperands(), op->getResultTypes()));
    return mlir::success();
  }
};

class ToyDialect : public mlir::Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)

  explicit ToyDialect(mlir::MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<ToyDialect>()) {
    addOperations<EvenOp, BallOp<true>, BallOp<false>>();
  }
  void getCanonicalizationPatterns(
      mlir::RewritePatternSet &patterns) const override {
    patterns.add<Return<true>, Return<false>>(getContext());
  }
  static llvm::StringRef getDialectNamespace() { return "toy"; }
};

} // namespace
} // namespace toy
