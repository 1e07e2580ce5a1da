#pragma once

// The float ops of a wide run; see WideFloat.h.

#include "execution/runtime/ComplexFunctions.h"
#include "execution/translate/ScalarOps.h"

namespace slicewise::execution {

/// Emits the wide form of an op that has float operands or a float result. It
/// replaces `code.isPoison` with the condition for the wide operands.
Scalar widen(Translator &in, ScalarCode &code, llvm::ArrayRef<Scalar> operands);

/// Takes the parts of the operands and their types, the first of which is that
/// of the result's two parts. See `estimateComplex`.
Scalars widenComplex(ComplexFunction function, llvm::ArrayRef<Scalar> parts,
                     llvm::ArrayRef<Element> types, bool isApproximate);

/// Where rounding could turn the condition, either operand may be the result.
Scalar widenSelect(Element type, const Scalar &condition, const Scalar &a,
                   const Scalar &b, const Scalar &chosen);

} // namespace slicewise::execution
