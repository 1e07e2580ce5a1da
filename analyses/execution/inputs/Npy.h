#pragma once

#include "execution/runtime/Element.h"
#include "execution/runtime/Shaped.h"

#include "llvm/Support/Error.h"

namespace slicewise::execution {

/// The array in a NumPy file, whose type must be that of `element`, but for its
/// sign. `owner` is like "the parameter", for a message. The attribute borrows
/// `content`, unless the elements are out of order or not aligned.
llvm::Expected<mlir::DenseResourceElementsAttr>
readNpy(llvm::StringRef content, mlir::Type element,
        llvm::StringRef owner = "the parameter");

/// Gives the content of a NumPy file. An undefined element becomes 0. With
/// `widens`, a float of fewer than 32 bits becomes a float32.
llvm::Expected<std::string> writeNpy(const Shaped &value, Element element,
                                     bool widens);

} // namespace slicewise::execution
