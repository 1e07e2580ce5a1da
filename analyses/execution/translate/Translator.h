#pragma once

// Translation turns each op into core instructions; see core/Core.h. This class
// walks a function and keeps its values. The files of dialects/ say what each
// op means, with the help of the other headers of this folder.

#include "execution/translate/Fields.h"
#include "execution/translate/LastUses.h"
#include "execution/translate/ProbeEmitter.h"
#include "execution/translate/Program.h"
#include "execution/translate/TypeLayout.h"

namespace slicewise::execution {

class Translator {
public:
  Translator(Program &program, Function &function, bool isInKernel)
      : program(program), emit(function), isInKernel(isInKernel),
        parallelDepth(isInKernel ? 1 : 0) {}

  /// See `Program::functionOf`.
  void translateFunction(mlir::Operation *source);
  void translateOp(mlir::Operation *op);
  /// Translates a region whose arguments are defined. `leave` emits the code of
  /// each terminator that leaves it. If the region has several blocks, that
  /// code must end with a jump.
  void translateRegion(mlir::Region &region,
                       llvm::function_ref<void(mlir::Operation *)> leave);
  /// The same for a region of one block that yields scalars. An argument that
  /// nothing reads may be null.
  Scalars translateScalarRegion(mlir::Region &region,
                                llvm::ArrayRef<Scalar> arguments);

  // The operands of the current op.

  /// An argument that nothing reads may be left undefined.
  bool isDefined(mlir::Value value) const {
    return scalars.contains(value) || views.contains(value) ||
           fieldLists.contains(value);
  }
  Scalar scalar(mlir::Value value);
  /// A scalar is a view of rank 0.
  View view(mlir::Value value);
  /// Only an op that uses this can take a struct or an array; see Fields.h.
  Fields fields(mlir::ValueRange values);
  /// Gives the bits, after a check that they are defined. `use` is like "the
  /// condition", and must be a literal.
  Reg defined(mlir::Value value, const char *use) {
    return defined(scalar(value), value, use);
  }
  /// Only the lanes that are `enabled` are checked.
  Reg defined(const Scalar &value, mlir::Value name, const char *use,
              Reg enabled = {});
  Reg index(mlir::OpFoldResult value);
  Regs indices(mlir::ValueRange values);
  Regs indices(llvm::ArrayRef<mlir::OpFoldResult> values);
  /// Gives the sizes of a ranked type, with checked dynamic ones.
  Regs sizes(mlir::Type type, mlir::ValueRange dynamicSizes = {});

  // Its results, and the arguments of its regions.

  void define(mlir::Value value, const Scalar &scalar);
  void define(mlir::Value value, Reg bits) { define(value, Scalar::of(bits)); }
  void define(mlir::Value value, View view);
  /// These take all fields of the values, one value after another.
  void defineFields(mlir::ValueRange values, llvm::ArrayRef<Field> fields);
  void defineFields(mlir::ValueRange values, llvm::ArrayRef<View> views);
  Field fieldOf(mlir::Type type, const Scalar &scalar);
  Field fieldOf(mlir::Type type, Reg bits) {
    return fieldOf(type, Scalar::of(bits));
  }
  Field fieldOf(mlir::Type type, View view);

  // A tensor is updated in place if nothing else has its storage, so each
  // reference is given up as early as possible.

  /// Like `view`, but at the value's last use the op takes over its holder.
  View take(mlir::Value value);
  /// The same for each field of the values.
  Views takeFields(mlir::ValueRange values);
  /// Makes a holder that is emptied after the op, unless a result has it then.
  unsigned addTemporary();
  void makeTemporary(unsigned holder) { temporaries.push_back(holder); }
  bool isTemporary(unsigned holder) const {
    return llvm::is_contained(temporaries, holder);
  }
  /// Returns the temporary holders that `code` adds, which the caller empties.
  llvm::SmallVector<unsigned>
  collectTemporaries(llvm::function_ref<void()> code);

  /// Empties those holders right after the code.
  void withOwnTemporaries(llvm::function_ref<void()> code);

  /// The site of the current op.
  Site site();
  /// Must come before `site` for an op that is an atomic access.
  void markAtomic() { sites[emit.op] = program.sites.addAtomic(emit.op); }
  /// These are for the values that the op leaves undefined. The text must be a
  /// literal.
  Site poison(std::string_view why) { return program.sites.add(emit.op, why); }
  Site unwritten(std::string_view why = "nothing has written it since this") {
    return program.sites.add(emit.op, why, FaultKind::UninitializedRead);
  }
  /// Says that the current op cannot be run, because of `what` in it.
  void lack(const llvm::Twine &what = "");

  const TypeLayout &layout();

  Program &program;
  Emitter emit;
  ProbeEmitter probes{*this};
  /// Whether the function runs in the threads of a launch.
  const bool isInKernel;
  /// How many parallel loops that are watched for races are around the op.
  unsigned parallelDepth;
  /// For each loop around the op, whether this is its first iteration.
  llvm::DenseMap<mlir::Operation *, Reg> firstIterations;
  /// The indices of each structured op that is being translated.
  llvm::DenseMap<mlir::Operation *, Regs> loopIndices;
  /// For each shared output of an `scf.forall`, the tensor that gets its
  /// slices.
  llvm::DenseMap<mlir::Value, View> sharedOutputs;
  /// An f32 of a wide run, before it is packed into the parts of a scalar. The
  /// tag only says whether it is defined.
  struct WideValue {
    Reg value;
    Reg variance;
    Reg tag;
  };
  /// These are found by the registers of the packed parts.
  std::map<std::array<RegId, 3>, WideValue> wideValues;

private:
  friend class BlockTranslator;

  void dispatch(mlir::Operation *op);
  void translateDeadWork(mlir::Operation *op,
                         llvm::ArrayRef<mlir::Operation *> loops);
  /// Translates all ops but the last, and makes that the current one for
  /// `finish`.
  void translateBlock(mlir::Block &block,
                      llvm::function_ref<void(mlir::Operation *)> finish);
  bool hasKnownTerminators(mlir::Operation *op);
  void dropTemporaries();

  llvm::DenseMap<mlir::Value, Scalar> scalars;
  llvm::DenseMap<mlir::Value, View> views;
  /// This has the structs and the arrays, and each pointer once more.
  llvm::DenseMap<mlir::Value, Fields> fieldLists;
  std::optional<TypeLayout> lazyLayout;
  LastUses lastUses;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<unsigned, 2>> dropsAfter;
  llvm::SmallVector<unsigned> temporaries;
  llvm::DenseMap<mlir::Operation *, Site> sites;
};

} // namespace slicewise::execution
