#include "cli/ServerCommand.h"

#include "cli/CheckCommands.h"
#include "cli/Choice.h"
#include "cli/PipelineCommands.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::cli {

using namespace os;

/// Adds the options that mlir-lsp-server has too.
static void addServerOptions(CLI::App &server, lsp::ServerOptions &options) {
  addChoice<lsp::ServerOptions::InputStyle>(
      server, "--input-style", options.inputStyle, {"standard", "delimited"},
      "LSP's framing, or messages between `// -----` lines");
  addChoice<lsp::ServerOptions::LogLevel>(
      server, "--log", options.logLevel, {"verbose", "info", "error"},
      "What to write to standard error (default: error)");
  server.add_flag("--pretty", options.isPretty, "Indent the JSON that is sent");
  server.add_flag("--lit-test", options.isLitTest,
                  "Short for --input-style=delimited --pretty --log=verbose");
}

/// Adds the transport options that the LSP specification recommends.
static void addChannelOptions(CLI::App &server, Channel &channel,
                              lsp::ServerOptions &options) {
  CLI::Option *stdio = server.add_flag("--stdio")->description(
      "Use standard input and output, which is the default");
  CLI::Option *pipe = server
                          .add_option("--pipe", channel.path,
                                      "Connect to the client's Unix socket")
                          ->type_name("PATH")
                          ->excludes(stdio);
  // A client may also say `--socket --port=N`.
  server
      .add_option_function<std::vector<std::string>>(
          "--socket,--port",
          [&channel](const std::vector<std::string> &words) {
            if (!llvm::to_integer(words.back(), channel.port, 10) ||
                channel.port == 0)
              throw CLI::ValidationError("--socket",
                                         "expected a port from 1 to 65535");
          },
          "Connect to the client's TCP port on this machine")
      ->expected(0, 2)
      ->type_name("PORT")
      ->excludes(stdio)
      ->excludes(pipe);
  server
      .add_option("--clientProcessId", options.clientProcess,
                  "Exit when this process has ended")
      ->type_name("PID");
}

CLI::App &addServer(CLI::App &program, lsp::ServerOptions &options,
                    Channel &channel) {
  CLI::App &server = *program.add_subcommand(
      "server", "Speak LSP on standard input and output");
  addServerOptions(server, options);
  addChannelOptions(server, channel, options);
  addVerifierOptions(server, options.verifier);
  addLowering(server, options.lowering);
  return server;
}

} // namespace slicewise::cli
