#pragma once

// The core language, into which every op is translated. It is in SSA form, with
// blocks that take parameters. A register holds a scalar or a short vector.
//
// Each instruction is defined for all operands: a division by 0 gives some
// number, and an access outside its storage is a fault. What MLIR leaves
// undefined is therefore spelled out. For example, `arith.divui %a, %b` becomes
//
//     tag     = MaxU a.tag, b.tag
//     Check     (tag is undefined) or (b != 0), "the divisor is 0"
//     result  = DivU a, b
//
// where a tag says whether a value is poison or unwritten; see Cell. The
// stepper and the compiler in backends/, and the prover in symbolic/, know only
// this language, and no op of MLIR.

#include "execution/runtime/Machine.h"

#include "llvm/ADT/FunctionExtras.h"

namespace slicewise::execution {

struct RegType {
  enum class Kind : std::uint8_t {
    Integer,
    /// It has 32 or 64 bits. Other floats are kept as integers.
    Float,
    /// An integer of 32 bits. Compiled code does not contain the constant ones,
    /// so that loops which differ only in their sites can share it.
    Tag,
    /// The address of some `Planes`.
    Storage,
  };

  static RegType integer(unsigned width) { return {Kind::Integer, 1, width}; }
  static RegType boolean() { return integer(1); }
  static RegType index() { return integer(64); }
  static RegType real(unsigned width) { return {Kind::Float, 1, width}; }
  static RegType tag() { return {Kind::Tag, 1, 32}; }
  static RegType storage() { return {Kind::Storage, 1, 64}; }

  RegType withLanes(unsigned count) const {
    return {kind, static_cast<std::uint8_t>(count), width};
  }
  bool isFloat() const { return kind == Kind::Float; }
  /// Whether a processor can compute with it; see WideIntegers.h for the rest.
  bool isNative() const { return width >= 1 && width <= 64; }
  bool operator==(const RegType &) const = default;

  Kind kind = Kind::Integer;
  std::uint8_t lanes = 1;
  std::uint32_t width = 64;
};

/// A final S or U says whether integers are signed or unsigned.
enum class Opcode : std::uint8_t {
  // The primitives work lane by lane, on operands with equally many lanes.
  // clang-format off
  Add, Sub, Mul, MulHighS, MulHighU, And, Or, Xor, MinS, MaxS, MinU, MaxU,
  /// A divisor of 0, or one that would overflow the quotient, counts as 1.
  DivS, DivU, RemS, RemU,
  /// An amount of the width or more counts as 0.
  Shl, ShrS, ShrU,
  Equal, NotEqual, LessS, LessU, LessEqualS, LessEqualU,
  AddOverflowsS, SubOverflowsS, MulOverflowsS, MulOverflowsU,
  CountLeadingZeros, CountTrailingZeros, CountOnes,
  /// These extend or truncate.
  ResizeS, ResizeU,
  /// These may give any NaN, so their results go through `QuietNaN` before
  /// anything else can see their bits.
  FloatAdd, FloatSub, FloatMul, FloatDiv, FloatMulAdd, FloatSqrt, FloatResize,
  /// These convert between f32 and the bits of an f16.
  FromHalf, ToHalf,
  /// Replaces each NaN with the positive quiet one that has no payload.
  QuietNaN,
  /// These are false if an operand is NaN.
  FloatEqual, FloatLess,
  IntToFloatS, IntToFloatU,
  /// These saturate, and make 0 of NaN.
  FloatToIntS, FloatToIntU,
  Bitcast, Select, Copy,
  // clang-format on

  /// Has its operand in each lane.
  Splat,
  /// Has `first + lane * stride` in each lane.
  Ramp,
  /// Has one operand for each lane, and `details` selects a lane of each.
  Pack,

  /// See Access. The results are the bits, the tags and the extra words.
  Load,
  /// The same three follow the operands of the access.
  Store,
  /// Ends the run unless its first operand is true in all lanes. The others are
  /// for the message.
  Check,
  /// Records a RunNote if its operand is true in some lane.
  Note,
  Runtime,
  Call,
  /// Lets an Observer look at the run. Its operands are the registers that the
  /// observer may read from here on. `details` has the probe's number and its
  /// level.
  Probe,

  /// Starts a block. Its results are the block's parameters.
  Label,
  Jump,
  /// Goes to one of two labels, which have no parameters.
  Branch,
  Return,
};

using RegId = std::uint32_t;
inline constexpr std::uint32_t noIndex = UINT32_MAX;

struct Instruction {
  Opcode opcode;
  llvm::SmallVector<RegId, 3> operands;
  llvm::SmallVector<RegId, 1> results;
  /// These select entries of the function's table for the opcode. A jump or a
  /// branch has its targets among `blocks`, and a note has the RunNote.
  llvm::SmallVector<std::uint32_t, 2> details;
  /// The innermost loop iteration that a fault here has to mention.
  std::uint32_t iteration = noIndex;
  /// The op that it is a part of.
  mlir::Operation *op = nullptr;
};

/// A load or a store. Each enabled lane is checked against the storage, so this
/// is the only way to memory and cannot leave it.
struct Access {
  /// With a scalar index, the lanes are `Stride` cells apart. With a vector,
  /// each lane has its own. A lane that `Mask` disables is loaded as it was
  /// before the storage was written.
  enum Operand : std::uint8_t { Base, Index, Stride, Mask, Bits, Tag, Extra };

  unsigned elementBytes() const { return cellBytes * cellsPerElement; }

  unsigned cellBytes = 1;
  /// This is more than 1 in a view of bytes.
  unsigned cellsPerElement = 1;
  /// The index and the stride count bytes, and the storage may have cells of
  /// any size. It is quick only if they have `cellBytes` and the index is a
  /// multiple of that. The stride must be such a multiple.
  bool countsBytes = false;
  Site site = 0;
  /// Without this, a store leaves out the extra words.
  bool keepsExtras = false;
  /// It takes part in races as a read does.
  bool isAtomic = false;
  /// Its storage is likely to be watched for races.
  bool isInParallelLoop = false;
  /// A load from a tensor cannot fail, and is dropped if nothing uses it.
  bool mayFail = true;
};

/// Gets the operands of a check at the first lane that fails, and throws.
using Failure = llvm::unique_function<void(Machine &, IndexSpan) const>;

/// What a proof knows of a runtime function, whose C++ code it cannot read.
/// From `FastMath` on, the kinds are only in code that is translated for a
/// proof, and have no C++ code; see translate/ForProof.h. Their comments give
/// the operands in brackets.
struct RuntimeModel {
  enum class Kind : std::uint8_t {
    /// A proof must show that it is never called.
    Unknown,
    /// The results of each lane are a function of its operands. Two such
    /// functions are the same if `name` is.
    LaneFunction,
    /// Rounds a double to a whole number, with `number` as the RoundingMode.
    RoundToWhole,

    /// (float) It was computed with the `fastmath` flags in `number`.
    FastMath,
    /// (sizes) Gives new storage in row-major order, of the kind in `number`.
    Allocate,
    /// (key, sizes, and the offset and the strides unless it is row-major) The
    /// same, with any elements. They are equal if the key is. `rank` counts the
    /// sizes.
    AllocateUnknown,
    /// Gives read-only storage with `data`, of the kind in `number`.
    AllocateData,
    /// Gives the storage of the global `name`.
    FindGlobal,
    /// (storage) Gives the offset, the sizes and the strides of all of it.
    Layout,
    /// (actual, stated) Gives `stated` in place of an offset or a stride. The
    /// two lead to the same elements.
    Restate,
    /// (storage) A run may share it with a copy that the proof has made, so the
    /// proof fails if it is written or freed from now on.
    Seal,
    /// (sizes) Gives any one point of that space. The code up to `EndMap` runs
    /// for each point, and sees memory as it was before the first.
    BeginMap,
    /// (storage, offset, strides, bits, tag, extra) Writes an element for each
    /// point of the map.
    Fill,
    EndMap,
    /// (storage)
    Free,
    /// (storage) Faults if it is freed.
    CheckAlive,
    StackHeight,
    /// (height) Frees the stack buffers from that height on.
    EndScope,
    /// (any) Gives results that depend only on `name` and the operands, or
    /// faults. A storage stands for all of its elements.
    PureCall,
    /// The same, and it has an effect that must keep its place among others.
    Output,
    /// The same, and it may read and write each buffer that outside code knows.
    EffectfulCall,
    /// These surround a loop whose iterations must not race. Unless `number`
    /// is 0, a run lets them write equal values to one element.
    BeginParallel,
    /// (numbers) Starts the iteration with these numbers.
    NextIteration,
    EndParallel,
  };

  Kind kind = Kind::Unknown;
  std::string name;
  std::int64_t number = 0;
  /// These describe new storage.
  RegType cellType;
  size_t rank = 0;
  Shaped data;
  bool mayBeUndefined = false;
};

/// C++ code that the core calls. It gets all lanes of its operands, one operand
/// after another, and leaves its results in the same way.
struct RuntimeFunction {
  llvm::unique_function<void(Frame &, const std::uint64_t *, std::uint64_t *)
                            const>
      body;
  std::int64_t steps = 0;
  /// It only computes its results, on any thread, and does not throw.
  bool isPure = false;
  RuntimeModel model;
};

/// Says in a fault's notes which iteration of one of the author's loops it was
/// in.
struct IterationNote {
  std::uint32_t parent = noIndex;
  llvm::SmallVector<RegId, 2> values;
  llvm::unique_function<FaultNote(const Machine &, IndexSpan) const> describe;
};

struct CoreBlock {
  /// The index of its label, or `noIndex` if it cannot be reached.
  std::uint32_t label = noIndex;
  /// What it costs to run, apart from what the runtime spends.
  std::int64_t steps = 0;
  /// The loop that it is the header of.
  std::uint32_t loop = noIndex;
  /// Each cycle has a block that stops if the budget is spent.
  bool checksBudget = false;
};

/// The instructions from `begin` to `end`, which are entered only at the first.
struct CoreLoop {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t parent = noIndex;
  /// A loop has these if its iterations may run in any order. Its one parameter
  /// counts up to `count`, and it handles `points` elements in all.
  RegId count = noIndex;
  RegId points = noIndex;
  /// How often its body runs, if that is known before it starts.
  RegId tripCount = noIndex;

  bool isIndependent() const { return count != noIndex; }
};

class Executable;

struct Function {
  struct Register {
    RegType type;
    /// For a constant, this is where its lanes begin in `constants`.
    std::uint32_t constant = noIndex;

    bool isConstant() const { return constant != noIndex; }
  };

  llvm::ArrayRef<RegId> parameters() const { return instructions[0].results; }

  std::vector<Instruction> instructions;
  std::vector<Register> registers;
  std::vector<std::uint64_t> constants;
  std::vector<CoreBlock> blocks;
  std::vector<CoreLoop> loops;
  std::vector<Access> accesses;
  std::vector<Failure> failures;
  std::vector<RuntimeFunction> runtimeFunctions;
  std::vector<const Function *> callees;
  std::vector<IterationNote> iterations;
  /// See Frame.
  unsigned holderCount = 0;
  /// Such a function cannot be run; see RuntimeModel.
  bool isForProof = false;
  /// The backends keep here what they have made of it.
  mutable std::shared_ptr<Executable> executable;
};

} // namespace slicewise::execution
