#pragma once

// How values pass along the edges of control flow, and between functions. On
// the way, a tensor is put into row-major order, so that the code which gets it
// knows its strides.

#include "execution/translate/Translator.h"

namespace slicewise::execution {

/// Values of some types, as the parameters of a label or the carried values of
/// a loop.
class Carried {
public:
  Carried(Translator &in, mlir::TypeRange all);

  llvm::SmallVector<RegType> regTypes() const;
  /// Gives the registers of the operands, and has this hold their storage.
  Regs pass(mlir::ValueRange values);
  Regs pass(llvm::ArrayRef<View> views);
  Views viewsOf(RegSpan regs);
  /// Defines values as those that were passed.
  void receive(RegSpan regs, mlir::ValueRange values);

private:
  Regs passViews(llvm::function_ref<Views()> takeViews);

  Translator &in;
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<unsigned> holders;
};

/// A label that takes values.
class Join {
public:
  Join(Translator &in, mlir::TypeRange types)
      : carried(in, types), label(in.emit.makeLabel(carried.regTypes())),
        emit(in.emit) {}

  void jump(mlir::ValueRange values) { emit.jump(label, carried.pass(values)); }
  /// Must follow the start of the label.
  void receive(mlir::ValueRange values) {
    carried.receive(label.parameters, values);
  }
  /// Translates a region that may be empty, and jumps here with what it yields.
  void leadFrom(mlir::Region &region, Translator &in);
  /// Starts the label, whose values are the results of the current op.
  void defineResults();

  Carried carried;
  Emitter::Label label;

private:
  Emitter &emit;
};

/// Frees the stack buffers that a region makes.
class StackScope {
public:
  /// Must be made before the code of the region.
  StackScope(Translator &in, mlir::Region &region);
  /// Also checks that the values, which leave the scope, are alive.
  void end(mlir::ValueRange leaving = {}) const;

private:
  Translator &in;
  Site site;
  /// It is null if the region makes none.
  Reg height;
};

// A function takes the words of its arguments; see Descriptor. It returns those
// of its results, and then the site of the op that returned. The storage goes
// through `Machine::passed`.

llvm::SmallVector<RegType> callWordsOf(mlir::TypeRange types);
Regs passToCall(Translator &in, mlir::ValueRange values);
Regs passToCall(Translator &in, llvm::ArrayRef<Field> fields);
/// Gives a view for each field.
Views receiveViewsFromCall(Translator &in, RegSpan words,
                           mlir::TypeRange types);
void receiveFromCall(Translator &in, RegSpan words, mlir::ValueRange values);
Regs returnFromCall(Translator &in, mlir::Operation *exit,
                    const StackScope &scope);

} // namespace slicewise::execution
