#pragma once

#include "commands/check/Inputs.h"
#include "parse/Dialects.h"

namespace slicewise::dap {

struct AdapterOptions {
  const parse::Dialects &dialects;
  /// The threads of a run, or 0 for one on each core.
  unsigned threads;
  /// The command of `--lower`, or empty.
  std::string lowering;
  commands::Inputs inputs;
};

/// Speaks the Debug Adapter Protocol on standard input and output, until the
/// client disconnects. Returns the exit status.
///
/// This process only frames and numbers the messages. The Session is in a
/// process of its own, so that a crash of MLIR is reported and a disconnect
/// never waits.
int runAdapter(const AdapterOptions &options);

} // namespace slicewise::dap
