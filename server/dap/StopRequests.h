#pragma once

#include "api/Debugger.h"
#include "dap/Launch.h"

namespace slicewise::dap {

/// Answers the requests that read a stopped run.
class StopRequests {
public:
  using Body = llvm::Expected<json::Object>;
  using Handler = Body (StopRequests::*)(const json::Object &arguments);

  StopRequests(const api::DebugStop &stop, api::DebugInspector &run,
               const Launch &launch)
      : stop(stop), run(run), launch(launch) {}

  /// Gives null for any other command.
  static Handler handlerOf(llvm::StringRef command);

private:
  Body stackTrace(const json::Object &arguments);
  Body scopes(const json::Object &arguments);
  Body variables(const json::Object &arguments);
  Body evaluate(const json::Object &arguments);
  Body exceptionInfo(const json::Object &arguments);
  Body inlineValues(const json::Object &arguments);
  Body saveValue(const json::Object &arguments);

  const api::DebugStop &stop;
  api::DebugInspector &run;
  const Launch &launch;
};

/// Gives a line for the fault, and one for each of its notes.
std::string describeFault(const api::RunFault &fault, const Source &source);

} // namespace slicewise::dap
