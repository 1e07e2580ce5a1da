#pragma once

#include "reading/SourceMap.h"

#include "mlir/IR/PatternMatch.h"

namespace slicewise {

/// The users that a window needs in order to change the value's type: those
/// that verify away from their place, and their users where their own type
/// follows. In the order of the text.
llvm::SmallVector<mlir::Operation *>
usersToRetype(mlir::Value value, const SourceMap &map,
              llvm::function_ref<bool(mlir::Operation *)> isSound);

/// Changes the type of a result in a window. Uses that cannot take the new type
/// get a cast to the old one; it fails if there is no such cast.
mlir::LogicalResult changeType(mlir::Value result, mlir::Type type,
                               mlir::PatternRewriter &rewriter);

} // namespace slicewise
