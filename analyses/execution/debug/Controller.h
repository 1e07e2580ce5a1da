#pragma once

#include "execution/debug/Breakpoint.h"
#include "execution/debug/Stops.h"

namespace slicewise::execution {

/// Decides where a run stops: at breakpoints, after steps, on a pause and at a
/// fault. The run waits while `onStop` is called.
///
/// A step ends at the next statement of one call that is nested no deeper than
/// a level. When that call returns, the step goes on in its caller. The other
/// threads of a GPU therefore run freely during a step.
class Controller : public Observer {
public:
  struct Hooks {
    std::function<void(StopReason, llvm::ArrayRef<std::int64_t> breakpoints,
                       const Fault *)>
        onStop;
    std::function<void(const std::string &)> onMessage;
  };
  struct Placed {
    std::int64_t id;
    mlir::Operation *op;
    /// Compiled code has the address of its counter.
    std::shared_ptr<Breakpoint> breakpoint;
  };

  Controller(const Program &program, Hooks hooks)
      : program(program), hooks(std::move(hooks)) {}

  void setBreakpoints(const std::vector<Placed> &placed);
  /// Stops the run at its next statement.
  void pause(StopReason reason);
  /// Says how the run goes on when `onStop` returns.
  void resume(Resumption how);
  /// The innermost call while the run is stopped, and otherwise null.
  const CallState *stoppedCall() const { return stopped; }
  /// The author's op that a call is at, or null if the call is no function of
  /// the author's.
  mlir::Operation *statementOf(const CallState &call) const;

  void reach(std::uint32_t number, const CallState &call) override;
  std::uint32_t steppedLevel(const CallState &call) const override;
  bool wantsBodyOf(mlir::Operation *op, std::int64_t points,
                   const CallState &call) const override;
  std::optional<Guard> guardOf(std::uint32_t number,
                               const Function &function) override;
  void leave(const CallState &call) override;
  void fail(const Fault &fault, const CallState &call) override;

  bool stopsAtFaults = true;

private:
  llvm::ArrayRef<Placed> breakpointsAt(std::uint32_t number) const;
  void stop(const CallState &call, StopReason reason,
            llvm::ArrayRef<std::int64_t> ids, const Fault *fault);

  const Program &program;
  Hooks hooks;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Placed, 1>> breakpoints;
  /// Code that is still running may count down one of these.
  std::vector<Placed> replaced;
  std::optional<StopReason> pendingPause;
  /// The call of the step that is under way, or null.
  const CallState *stepCall = nullptr;
  std::uint32_t stepLevel = 0;
  bool stepsInto = false;
  const CallState *stopped = nullptr;
  bool hasFailed = false;
};

} // namespace slicewise::execution
