#pragma once

#include "workers/Engine.h"

namespace slicewise {

/// The dialects that the command line adds.
struct DialectOptions {
  std::vector<std::string> plugins;
  std::vector<std::string> irdlFiles;

  /// Before the engine has started a worker. It has one read the IRDL files, so
  /// that a fault in them is found before any other work.
  llvm::Error load(Dialects &dialects, Engine &engine) const;
};

} // namespace slicewise
