#pragma once

#include "proof/symbolic/CalleeFault.h"

namespace slicewise::proof {

/// Says where the memory of a buffer comes from.
enum class Storage : std::uint8_t {
  Unknown,
  Argument,
  /// A new heap allocation, which starts uninitialized.
  Heap,
  Stack,
  Global,
  Constant,
};

/// What an op does to a buffer.
enum class BufferAction : std::uint8_t {
  Read,
  Write,
  Free,
  /// A return or a yield passes the buffer on.
  Escape,
  /// A callee reads the buffer before it has written it.
  ReadFirst,
};

/// Says how an op or a function may order the accesses of different threads.
/// Each kind includes those before it.
enum class Synchronization : std::uint8_t {
  None,
  /// It may be a barrier, at which the threads of one block wait together.
  Barrier,
  /// It may be a lock, or order any threads in any other way.
  Unknown,
};

/// The summary of a kernel is its text. Nearly every index in a kernel is a
/// product with a size or an operand of its launch, which no linear formula can
/// leave open, so each launch analyzes the kernel again with its own constants.
struct KernelText {
  /// The kernel's unit, and the begin and end of each part that it owns.
  std::string text;
  std::vector<std::pair<size_t, size_t>> owned;
  bool isExcerpt = false;
  /// The begin and end of each callee's header, and its encoded summary.
  std::vector<std::tuple<size_t, size_t, std::string>> callees;
  /// The rule and the statement's offset of each fault that the kernel has
  /// however it is launched.
  std::vector<std::pair<RuleId, size_t>> faults;
};

/// What a function's callers know of it.
struct Summary {
  /// A variable that each call binds to an argument's value or extent.
  struct Input {
    enum class Kind : std::uint8_t { Integer, Flag, Extent };

    Variable variable = 0;
    /// For a kernel, the six sizes of its launch follow its arguments.
    unsigned argument = 0;
    Kind kind = Kind::Integer;
    unsigned dim = 0;
  };
  /// An action that the function is certain to perform on an argument if `when`
  /// holds for the inputs.
  struct Effect {
    BufferAction action{};
    unsigned argument = 0;
    Formula when;
    /// The statement that performs the action, numbered as in
    /// `CalleeFault::site`.
    size_t site = 0;
  };
  struct Result {
    Storage storage = Storage::Unknown;
    /// The argument that the result is a view of, if `storage` is `Argument`.
    unsigned argument = 0;
  };

  std::string encode() const;
  static Summary decode(std::string_view encoded);

  std::vector<Variables::Entry> variables;
  std::vector<Input> inputs;
  std::vector<CalleeFault> calleeFaults;
  std::vector<Effect> effects;
  /// The positions of the buffer arguments that the function neither writes nor
  /// passes on.
  std::vector<unsigned> readOnly;
  /// The origin of each result. It is empty if none is known.
  std::vector<Result> results;
  /// Whether the function contains nothing that may end the program.
  bool surelyReturns = false;
  Synchronization synchronization = Synchronization::Unknown;
  /// Whether every call of the function runs a gpu.barrier.
  bool reachesBarrier = false;
  std::optional<KernelText> kernel;
};

} // namespace slicewise::proof
