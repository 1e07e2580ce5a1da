#pragma once

#include "verifier/Verifier.h"

namespace slicewise::lsp {

struct ServerOptions {
  enum class InputStyle : std::uint8_t { Standard, Delimited };
  enum class LogLevel : std::uint8_t { Verbose, Info, Error };

  InputStyle inputStyle = InputStyle::Standard;
  LogLevel logLevel = LogLevel::Error;
  bool isPretty = false;
  /// Implies delimited input, pretty output and a verbose log.
  bool isLitTest = false;
  /// The id of a process whose end also ends the server.
  std::optional<int64_t> clientProcess;
  verifier::VerifierOptions verifier;
  /// The command of `--lower`, or empty.
  std::string lowering;
};

/// Speaks LSP on standard input and output until the client says `exit` or goes
/// away. Returns the exit status that the protocol asks for.
int runServer(workers::Engine &engine, ServerOptions options);

} // namespace slicewise::lsp
