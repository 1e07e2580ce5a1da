#pragma once

#include "api/RunRequests.h"
#include "execution/debug/Stops.h"
#include "parse/Dialects.h"

#include "llvm/Support/Error.h"

#include <functional>

namespace slicewise::api {

using execution::Resumption;
using execution::StopReason;

struct BreakpointRequest {
  std::int64_t id = 0;
  /// The breakpoint is at the first statement that has a part in this span, or
  /// else at the next one of the same function.
  Span place;
  /// Each of these may be empty; see execution::Breakpoint.
  std::string condition;
  std::string count;
  std::string message;
};

struct BreakpointPlace {
  Span statement;
  /// Says why the breakpoint is not set, or is empty.
  std::string error;
};

struct DebugStop {
  StopReason reason;
  std::vector<std::int64_t> breakpoints;
  std::optional<RunFault> fault;
};

/// A call, or one iteration of a loop.
struct DebugFrame {
  std::int64_t id;
  std::string name;
  Span statement;
};

/// A value, a part of one, or a group of values.
struct DebugVariable {
  std::string name;
  std::string value;
  std::string type;
  /// The expression that gives it, or empty.
  std::string expression;
  /// It is 0 unless the variable has children.
  std::int64_t reference = 0;
  std::int64_t namedCount = 0;
  std::int64_t indexedCount = 0;
  bool isArray = false;
  /// Where the text defines it, if it does.
  std::optional<Span> definition;
};

struct ChildRange {
  bool wantsNamed = true;
  bool wantsIndexed = true;
  std::int64_t start = 0;
  /// 0 stands for all.
  std::int64_t count = 0;
};

/// Reads a run that is stopped. Its ids and references hold only for that stop.
class DebugInspector {
public:
  DebugInspector() = default;
  DebugInspector(const DebugInspector &) = delete;
  DebugInspector &operator=(const DebugInspector &) = delete;
  virtual ~DebugInspector() = default;

  /// The innermost frame comes first.
  virtual std::vector<DebugFrame> frames() const = 0;
  virtual llvm::Expected<std::vector<DebugVariable>>
  scopes(std::int64_t frame) = 0;
  virtual llvm::Expected<std::vector<DebugVariable>>
  children(std::int64_t reference, ChildRange range) = 0;
  virtual llvm::Expected<DebugVariable> evaluate(llvm::StringRef expression,
                                                 std::int64_t frame) = 0;
  /// Gives the variable as an array of the name "value".
  virtual llvm::Expected<SavedArrays> save(std::int64_t reference,
                                           bool widens) = 0;
};

/// Runs one function under a user's control. MLIR runs in here and may crash,
/// so a program keeps this in a process of its own.
class Debugger {
public:
  struct Hooks {
    /// The run waits until this returns how it goes on.
    std::function<Resumption(const DebugStop &, DebugInspector &)> onStop;
    /// This is called many times a second while the run is not stopped.
    std::function<void()> onPulse;
    std::function<void(std::string_view)> onOutput;
    /// This gets the message of a breakpoint that only logs.
    std::function<void(const std::string &)> onMessage;
  };

  /// Fails, with the reason, if the function cannot be run.
  static llvm::Expected<std::unique_ptr<Debugger>>
  open(const parse::Dialects &dialects, RunRequest request, Hooks hooks);
  Debugger(const Debugger &) = delete;
  Debugger &operator=(const Debugger &) = delete;
  ~Debugger();

  /// The function and the arguments that it gets, and the remarks on its run.
  const RunResult &plan() const;
  /// Replaces all breakpoints. One whose id is set already keeps its count of
  /// hits.
  std::vector<BreakpointPlace>
  setBreakpoints(llvm::ArrayRef<BreakpointRequest> requests);
  void stopAtFaults(bool stops);
  /// Stops the run at its next statement.
  void pause(StopReason reason);
  /// It may be called once.
  llvm::Expected<RunResult> run();

private:
  struct State;
  explicit Debugger(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace slicewise::api
