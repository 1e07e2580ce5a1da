#pragma once

#include "api/Debugger.h"
#include "dap/Source.h"

#include <map>

namespace slicewise::dap {

/// The breakpoints that the client has set, also before the launch.
class Breakpoints {
public:
  /// Takes the arguments of a `setBreakpoints` request, and gives the ids.
  llvm::Expected<std::vector<int64_t>> set(const json::Value &arguments);
  /// Hands those of the source to the debugger, and one more for a first stop.
  void apply(const Source &source, std::optional<Span> firstStop,
             api::Debugger &debugger);
  /// Gives the protocol's Breakpoint.
  json::Object describe(int64_t id) const;
  std::vector<int64_t> ids() const;

  /// The id of the breakpoint of a first stop, which the client does not know.
  static constexpr int64_t firstStopId = 0;

  struct Wanted {
    bool operator==(const Wanted &) const = default;

    int64_t line = 0;
    std::optional<int64_t> column;
    std::optional<std::string> condition;
    std::optional<std::string> hitCondition;
    std::optional<std::string> logMessage;
  };

private:
  struct Entry {
    json::Object source;
    Wanted wanted;
    /// It is empty until the launch.
    json::Object state;
  };

  std::map<int64_t, Entry> entries;
  int64_t lastId = firstStopId;
};

} // namespace slicewise::dap
