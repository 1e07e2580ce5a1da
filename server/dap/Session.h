#pragma once

#include "dap/Breakpoints.h"
#include "dap/StopRequests.h"
#include "os/MessageSocket.h"

namespace slicewise::dap {

/// Answers the requests of one client, and runs its function. All of it happens
/// on one thread: the requests of a run that goes on are taken between its
/// steps.
class Session {
public:
  Session(const AdapterOptions &options, const os::MessageSocket &client)
      : options(options), client(client) {}

  /// Never returns, since the adapter ends this process.
  [[noreturn]] void serve();

private:
  using Body = llvm::Expected<json::Object>;

  void send(json::Object message) const {
    client.send(serialize(std::move(message)), /*isPart=*/false);
  }
  void takeRequest();
  json::Object answer(const json::Object &request);
  Body dispatch(llvm::StringRef command, const json::Value &arguments);
  Body initialize(const json::Object &arguments);
  Body start(const json::Value &arguments);
  Body setBreakpoints(const json::Value &arguments);
  void applyBreakpoints();
  void run();
  api::Resumption waitAtStop(const api::DebugStop &stop,
                             api::DebugInspector &inspector);
  void flushOutput();

  const AdapterOptions &options;
  const os::MessageSocket &client;
  std::optional<Conventions> conventions;
  std::optional<Launch> launch;
  std::unique_ptr<api::Debugger> debugger;
  Breakpoints breakpoints;
  bool stopsAtFaults = true;
  bool isConfigured = false;
  bool hasEnded = false;
  /// It is null unless the run is stopped.
  StopRequests *stopped = nullptr;
  std::optional<api::Resumption> resumption;
  /// These must follow the response that is being made.
  std::vector<json::Object> pendingEvents;
  /// What the program has printed since the last event.
  std::string output;
};

} // namespace slicewise::dap
