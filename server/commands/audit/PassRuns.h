#pragma once

#include "text/lit/checks/FileCheckCall.h"

namespace slicewise::commands {

/// The part of a RUN line that gives the test to one or more `*-opt` tools.
struct PassRun {
  Span runLine;
  /// The pipeline of the tools, without redirections of their output.
  std::string command;
  /// The same with only the flags that say how to read and print IR.
  std::string commandWithoutPasses;
  /// The marker at which the first tool splits the test, or empty.
  std::string splitMarker;
  /// The call of FileCheck that gets the output, if it is a plain one.
  std::optional<text::FileCheckCall> check;
};

/// Returns the pipelines of a test that may run a pass on it, and are meant to
/// succeed.
std::vector<PassRun> passRunsOf(const text::Script &script);

} // namespace slicewise::commands
