#include "lsp/Server.h"

#include "lsp/Backlog.h"
#include "lsp/Capabilities.h"
#include "lsp/CodeActions.h"
#include "lsp/Completion.h"
#include "lsp/Folding.h"
#include "lsp/Insight.h"
#include "lsp/Navigation.h"
#include "lsp/PendingRequests.h"
#include "lsp/Previews.h"
#include "lsp/Rename.h"
#include "lsp/Runs.h"
#include "lsp/SemanticTokens.h"
#include "lsp/Symbols.h"
#include "lsp/Workspace.h"
#include "os/Process.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/MemoryBuffer.h"

namespace slicewise::lsp {

using namespace api;
using namespace os;
using namespace verifier;
using namespace workers;

namespace {

using llvm::lsp::ErrorCode;

template <auto Compute>
ResumableWork inOneStep(OpenFile &file, const PlaceParams &params) {
  return [&file, params] {
    return llvm::formatv("{0}", Compute(file, params)).str();
  };
}

class Server {
public:
  Server(Engine &engine, const ServerOptions &options)
      : engine(engine), verifier(options.verifier, engine),
        lowering(engine, options.lowering),
        isDelimited(options.inputStyle == ServerOptions::InputStyle::Delimited),
        connection(isDelimited, options.isPretty) {
    if (options.clientProcess)
      connection.watchProcess(*options.clientProcess);
    llvm::lsp::MessageHandler &handler = connection.handlers();
    handler.notification("initialized", this, &Server::onInitialized);
    handler.notification("workspace/didChangeConfiguration", this,
                         &Server::onSettings);
    handler.notification("workspace/didChangeWatchedFiles", this,
                         &Server::onWatchedFiles);
    handler.method("initialize", this, &Server::onInitialize);
    handler.method("shutdown", this, &Server::onShutdown);
    handler.notification("$/cancelRequest", this, &Server::onCancel);
    handler.method("textDocument/diagnostic", this, &Server::onPull);
    handler.notification("textDocument/didOpen", this, &Server::onOpen);
    handler.notification("textDocument/didChange", this, &Server::onChange);
    handler.notification("textDocument/didClose", this, &Server::onClose);
    handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    handler.method("codeAction/resolve", this, &Server::onResolve);
    handler.method("textDocument/completion", this, &Server::onCompletion);
    handler.method("textDocument/definition", this,
                   &Server::answerNow<definitionAt>);
    handler.method("textDocument/documentHighlight", this,
                   &Server::answerInTurn<inOneStep<highlightsAt>>);
    handler.method("textDocument/documentSymbol", this,
                   &Server::answerInTurn<inOneStep<documentSymbolsOf>>);
    handler.method("textDocument/foldingRange", this,
                   &Server::answerInTurn<inOneStep<foldingRangesOf>>);
    handler.method("textDocument/hover", this, &Server::answerLater<hoverAt>);
    handler.method("textDocument/inlayHint", this,
                   &Server::answerLater<inlayHintsIn>);
    handler.method("textDocument/prepareRename", this,
                   &Server::answerNow<renameRangeAt>);
    handler.method("textDocument/references", this,
                   &Server::answerNow<referencesAt>);
    handler.method("textDocument/rename", this, &Server::answerLater<renameAt>);
    handler.method("textDocument/semanticTokens/full", this,
                   &Server::answerInTurn<semanticTokensOf>);
    handler.method("textDocument/semanticTokens/full/delta", this,
                   &Server::answerInTurn<semanticTokensOf>);
    handler.method("textDocument/semanticTokens/range", this,
                   &Server::answerInTurn<semanticTokensOf>);
    handler.method("workspace/executeCommand", this, &Server::onCommand);
    handler.method("workspace/symbol", this, &Server::onWorkspaceSymbol);
    handler.method("mlir/convertFromBytecode", this,
                   &Server::onConvertFromBytecode);
    handler.method("mlir/convertToBytecode", this,
                   &Server::onConvertToBytecode);
    handler.method("slicewise/previewCanonicalization", this,
                   &Server::answerLater<previewAt>);
    handler.method("textDocument/codeLens", this,
                   &Server::answerInTurn<inOneStep<runLensesOf>>);
    handler.method("slicewise/runFunction", this,
                   &Server::startTask<runFunctionOf>);
    handler.method("slicewise/compareFunctions", this,
                   &Server::startTask<compareFunctionsOf>);
  }

  int run() {
    engine.warmUp();
    connection.serve(
        [this](llvm::ArrayRef<int> input) { return workUntilReadable(input); },
        [this] { finishScriptedWork(); });
    backlog.finish();
    pending.endAll();
    workspace.reset();
    llvm::outs().clear_error();
    llvm::errs().clear_error();
    return wasShutDown ? 0 : 1;
  }

private:
  void onCancel(const CancelParams &params) {
    backlog.cancel(params.id);
    pending.cancel(params.id);
    if (workspace && !pending.awaitsDocument())
      for (OpenFile &file : workspace->files())
        file.document().abandonQueries();
  }

  bool workUntilReadable(llvm::ArrayRef<int> descriptors) {
    if (workspace)
      workspace->catchUp();
    if (backlog.isEmpty() || engine.isCheckingEdit())
      return engine.wait(descriptors);
    backlog.advance();
    return engine.wait(descriptors, /*mayBlock=*/false);
  }

  /// In a scripted test, finishes all work before the next message is handled,
  /// so that the output is deterministic.
  void finishScriptedWork() {
    if (!isDelimited || !workspace)
      return;
    workspace->catchUp();
    backlog.finish();
    engine.waitUntilIdle();
  }

  llvm::Error checkIsServing() const {
    if (wasShutDown)
      return failure(ErrorCode::InvalidRequest,
                     "the server has been shut down");
    return workspace ? llvm::Error::success()
                     : failure(ErrorCode::ServerNotInitialized,
                               "the server is not initialized");
  }

  llvm::Expected<OpenFile &> fileOf(const TextDocument &document) {
    if (llvm::Error error = checkIsServing())
      return error;
    if (OpenFile *file = workspace->find(document.uri))
      return *file;
    return failure(ErrorCode::InvalidParams, document.uri + " is not open");
  }

  /// Returns the open file, or fails if a change to it is already queued, since
  /// that would make the answer useless.
  llvm::Expected<OpenFile &> unchangedFileOf(const TextDocument &document) {
    if (workspace && connection.isCurrentOutdated())
      return failure(ErrorCode::ContentModified, hasChanged.str());
    return fileOf(document);
  }

  template <auto Start>
  void answerInTurn(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = unchangedFileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    backlog.add(file->uri, Start(*file, params));
  }

  template <auto Compute>
  void answerNow(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    reply(Compute(*file, params));
  }

  template <auto Start>
  void answerLater(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = unchangedFileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    Start(*file, params, pending.add(std::move(reply)));
  }

  template <auto Start>
  void startTask(const RunParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    lowering.forget();
    Start(*file, params, engine, lowering,
          pending.addTask(std::move(reply), params.workDoneToken));
  }

  void onInitialize(const InitializeParams &params, Reply reply) {
    if (workspace || wasShutDown)
      return reply(failure(ErrorCode::InvalidRequest,
                           "the server is already initialized"));
    if (params.processId)
      connection.watchProcess(*params.processId);
    // The verifier's errors arrive late, and a client without refresh support
    // would not pull again, so diagnostics are pushed to it.
    InitializeParams client = params;
    client.pullsDiagnostics &= client.supportsRefresh || !verifier.isNamed();
    workspace =
        std::make_unique<Workspace>(engine, verifier, connection, client,
                                    /*publishesEarly=*/!isDelimited);
    reply(json::Object{
        {"serverInfo",
         json::Object{{"name", "slicewise"}, {"version", SLICEWISE_VERSION}}},
        {"capabilities", capabilitiesFor(client)}});
  }

  void onInitialized(const NoParams &) {
    if (workspace)
      workspace->watchConfigurations();
  }

  void onShutdown(const NoParams &, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    wasShutDown = true;
    connection.forgetCalls();
    backlog.finish();
    pending.endAll();
    workspace.reset();
    reply(nullptr);
  }

  void onSettings(const SettingsParams &params) {
    if (workspace && params.selection)
      workspace->setOverrides(*params.selection);
  }

  void onWatchedFiles(const NoParams &) {
    if (workspace)
      workspace->reloadConfigurations();
  }

  void onOpen(const DocumentParams &params) {
    backlog.outdate(params.textDocument.uri);
    if (workspace)
      workspace->open(params.textDocument);
  }

  void onChange(const DidChangeParams &params) {
    backlog.outdate(params.textDocument.uri);
    if (workspace)
      workspace->change(params);
  }

  void onClose(const DocumentParams &params) {
    backlog.finish();
    pending.endPulls(params.textDocument.uri);
    if (workspace)
      workspace->close(params.textDocument.uri);
  }

  void onPull(const PlaceParams &params, Reply reply) {
    if (workspace && connection.isCurrentOutdated())
      return pending.add(std::move(reply), params.textDocument.uri)(outdated());
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    pullDiagnostics(*file, params, pending.add(std::move(reply), file->uri));
  }

  void onCommand(const CommandParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    if (params.command != applyEditCommand || !file->client.supportsApplyEdit)
      return reply(failure(ErrorCode::InvalidParams,
                           "there is no command " + params.command));
    if (params.textDocument.version != file->currentVersion())
      return reply(failure(ErrorCode::ContentModified, hasChanged.str()));
    connection.call("workspace/applyEdit", json::Object{{"edit", params.edit}});
    reply(nullptr);
  }

  void onCompletion(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    completeAt(*file, params, ops, pending.add(std::move(reply)));
  }

  void onCodeAction(const CodeActionParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = unchangedFileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    findCodeActions(*file, params, *workspace, pending.add(std::move(reply)));
  }

  void onResolve(const ResolveParams &params, Reply reply) {
    // An action without data already has its edit.
    if (params.rule.empty())
      return reply(json::Object(params.action));
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    resolveCodeAction(*file, params, pending.add(std::move(reply)));
  }

  void onWorkspaceSymbol(const QueryParams &params, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    reply(workspace->symbolsLike(params.query));
  }

  template <typename Typed>
  void convert(Typed request, Reply reply) {
    auto wrap = [](const std::string &output) {
      return json::Object{{"output", std::is_same_v<Typed, AssembleRequest>
                                         ? llvm::encodeBase64(output)
                                         : validText(output)}};
    };
    engine.submit<Typed>(
        [request = std::move(request)] { return request; },
        converting<std::string>(pending.add(std::move(reply)), wrap),
        {Priority::Request});
  }

  void onConvertFromBytecode(const TextDocument &params, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    std::optional<std::string> path = pathOf(params.uri);
    if (!path)
      return reply(
          failure(ErrorCode::InvalidParams, params.uri + " names no file"));
    auto content = llvm::MemoryBuffer::getFile(*path);
    if (!content)
      return reply(
          failure(ErrorCode::RequestFailed, "cannot read " + *path + ": " +
                                                content.getError().message()));
    convert(
        DisassembleRequest{SharedBytes::owning((*content)->getBuffer().str()),
                           parse::Disassembly::WithLocations},
        std::move(reply));
  }

  void onConvertToBytecode(const AssembleParams &params, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    if (params.text)
      return convert(AssembleRequest{*params.text}, std::move(reply));
    llvm::Expected<OpenFile &> file = fileOf({params.uri});
    if (!file)
      return reply(file.takeError());
    convert(AssembleRequest{std::string(file->document().text())},
            std::move(reply));
  }

  Engine &engine;
  Verifier verifier;
  document::Lowering lowering;
  OpCatalog ops{engine};
  bool isDelimited;
  Connection connection;
  PendingRequests pending{connection};
  Backlog backlog{connection};
  bool wasShutDown = false;
  /// The workspace exists from `initialize` to `shutdown`, and is null
  /// otherwise.
  std::unique_ptr<Workspace> workspace;
};

} // namespace

int runServer(Engine &engine, ServerOptions options) {
  if (options.isLitTest) {
    options.inputStyle = ServerOptions::InputStyle::Delimited;
    options.logLevel = ServerOptions::LogLevel::Verbose;
    options.isPretty = true;
  }
  llvm::lsp::Logger::setLogLevel(
      static_cast<llvm::lsp::Logger::Level>(options.logLevel));
  // Ignoring SIGPIPE is safe: an editor that goes away also closes the input,
  // which ends the server.
  ignoreBrokenPipes();
  return Server(engine, options).run();
}

} // namespace slicewise::lsp
