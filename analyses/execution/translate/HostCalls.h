#pragma once

// What is rare, or works on a whole value at once, is done by C++ code of the
// runtime. It sees views as `Shaped`.

#include "execution/translate/Descriptor.h"
#include "execution/translate/Translator.h"

namespace slicewise::execution {

struct HostCall {
  Machine &machine;
  Memory &memory;
  /// A scalar is a value of rank 0, here and in `results`.
  llvm::SmallVector<Shaped, 2> views;
  IndexSpan numbers;
  llvm::SmallVector<Shaped, 1> results;
};

using HostFunction = llvm::unique_function<void(HostCall &) const>;

/// Emits a call that gets the views and the scalar registers `numbers`, and
/// that must give a value of each type.
Views callHost(Translator &in, llvm::ArrayRef<View> views, RegSpan numbers,
               mlir::TypeRange results, HostFunction body);
/// The same, for the results of the current op.
void defineByHost(Translator &in, llvm::ArrayRef<View> views, RegSpan numbers,
                  HostFunction body);

/// Records in the run that MLIR leaves open what it should compute. `why` must
/// be a literal; see `Memory::ambiguity`.
void noteAmbiguityIf(Translator &in, Reg condition, std::string_view why);

/// Appends the words of a view. A vector in registers is moved to storage.
Descriptor appendWords(Translator &in, const View &view, Regs &words);
llvm::SmallVector<RegType> wordTypesOf(const Descriptor &descriptor);
/// Reads a value of the type off the front of `words`. What the type states is
/// taken from the type, so that it is a constant.
View viewOfWords(Translator &in, mlir::Type type, RegSpan &words);
/// Makes a holder for a new value of the type.
unsigned addHolderFor(Translator &in, mlir::Type type);

} // namespace slicewise::execution
