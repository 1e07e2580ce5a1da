#pragma once

#include "api/RunRequests.h"
#include "dap/Adapter.h"
#include "dap/Source.h"

namespace slicewise::dap {

/// What a `launch` request asks for.
struct Launch {
  /// Reads the files that the arguments name, and lowers the text if it needs
  /// that.
  static llvm::Expected<Launch> read(const json::Value &arguments,
                                     const AdapterOptions &options,
                                     Conventions conventions);

  api::RunRequest request;
  std::unique_ptr<Source> source;
  /// The files that have been read.
  commands::Inputs inputs;
  bool stopsOnEntry = false;
  /// The run stops when it first comes here.
  std::optional<Span> firstStop;
  bool isWithoutStops = false;
};

} // namespace slicewise::dap
