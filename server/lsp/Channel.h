#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace slicewise::lsp {

/// Where the client listens, unless it uses the server's standard streams.
struct Channel {
  /// Makes the connection standard input and output.
  llvm::Error open() const;

  /// Of a Unix domain socket.
  std::string path;
  /// On this machine.
  std::uint16_t port = 0;
};

} // namespace slicewise::lsp
