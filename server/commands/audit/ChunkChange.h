#pragma once

#include "commands/audit/ToolOutputs.h"

#include <map>

namespace slicewise::commands {

/// The functions of one chunk in the test and in the tool's two outputs.
class ChunkChange {
public:
  struct Function {
    /// The first line of the function, in the test.
    Span header;
    /// Its text in the two outputs. The second is empty if it is gone.
    Span unchanged;
    Span changed;
    /// Whether the passes change its own text.
    bool isChanged = false;
    /// Whether they change it, or a symbol that it needs.
    bool isAffected = false;
  };

  ChunkChange(std::string_view test, ChunkOutput output);

  /// Returns the output as it would be if the passes left this function alone.
  /// Where its aliases forbid that, they leave the whole chunk alone.
  std::string outputWithout(const Function &function) const;

  ChunkOutput output;
  /// The functions by the names that `compare` gives them, such as "f#2".
  std::map<std::string, Function> functions;
  /// Whether the chunk expects a diagnostic, and whether that is an error.
  bool hasExpectation = false;
  bool expectsError = false;
};

} // namespace slicewise::commands
