#include "lsp/Server.h"

#include "lsp/CodeActions.h"

#include "lsp/Insight.h"
#include "lsp/Navigation.h"
#include "lsp/Workspace.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <list>
#include <poll.h>
#include <unistd.h>

namespace slicewise::lsp {
namespace {

using llvm::lsp::ErrorCode;
using Reply = llvm::lsp::Callback<json::Value>;

llvm::Error refusal(ErrorCode code, std::string message) {
  return llvm::make_error<llvm::lsp::LSPError>(std::move(message), code);
}

json::Value capabilitiesFor(const InitializeParams &client) {
  constexpr int incrementalSync = 2;
  json::Object capabilities{
      {"positionEncoding",
       client.columns == ColumnUnit::Byte ? "utf-8" : "utf-16"},
      {"textDocumentSync",
       json::Object{{"openClose", true}, {"change", incrementalSync}}},
      {"codeActionProvider",
       json::Object{{"codeActionKinds",
                     {quickFixKind, refactorKind, canonicalizeKind, fixAllKind,
                      upgradeKind}}}},
      {"completionProvider",
       json::Object{{"triggerCharacters", {".", "%", "^", "@", "!", "#"}}}},
      {"definitionProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"foldingRangeProvider", true},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"referencesProvider", true},
      {"renameProvider",
       client.supportsPrepareRename
           ? json::Value(json::Object{{"prepareProvider", true}})
           : true},
      {"semanticTokensProvider",
       json::Object{{"legend", semanticTokenLegend()}, {"full", true}}},
      {"workspaceSymbolProvider", true}};
  if (client.pullsDiagnostics)
    capabilities["diagnosticProvider"] = json::Object{
        {"interFileDependencies", false}, {"workspaceDiagnostics", false}};
  return capabilities;
}

class Server {
public:
  Server(Engine &engine, const ServerOptions &options)
      : engine(engine),
        isDelimited(options.inputStyle == ServerOptions::InputStyle::Delimited),
        connection(isDelimited, options.isPretty) {
    llvm::lsp::MessageHandler &handler = connection.handlers();
    handler.notification("initialized", this, &Server::onInitialized);
    handler.notification("workspace/didChangeConfiguration", this,
                         &Server::onSettings);
    handler.notification("workspace/didChangeWatchedFiles", this,
                         &Server::onWatchedFiles);
    handler.method("initialize", this, &Server::onInitialize);
    handler.method("shutdown", this, &Server::onShutdown);
    handler.notification("$/cancelRequest", this, &Server::onCancel);
    handler.method("textDocument/diagnostic", this,
                   &Server::answerLater<pullDiagnostics>);
    handler.notification("textDocument/didOpen", this, &Server::onOpen);
    handler.notification("textDocument/didChange", this, &Server::onChange);
    handler.notification("textDocument/didClose", this, &Server::onClose);
    handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    handler.method("textDocument/completion", this,
                   &Server::answerLater<completeAt>);
    handler.method("textDocument/definition", this,
                   &Server::answerNow<definitionAt>);
    handler.method("textDocument/documentHighlight", this,
                   &Server::answerNow<highlightsAt>);
    handler.method("textDocument/documentSymbol", this,
                   &Server::answerNow<documentSymbolsOf>);
    handler.method("textDocument/foldingRange", this,
                   &Server::answerNow<foldingRangesOf>);
    handler.method("textDocument/hover", this, &Server::answerLater<hoverAt>);
    handler.method("textDocument/inlayHint", this,
                   &Server::answerLater<inlayHintsIn>);
    handler.method("textDocument/prepareRename", this,
                   &Server::answerNow<renameRangeAt>);
    handler.method("textDocument/references", this,
                   &Server::answerNow<referencesAt>);
    handler.method("textDocument/rename", this, &Server::answerNow<renameAt>);
    handler.method("textDocument/semanticTokens/full", this,
                   &Server::answerNow<semanticTokensOf>);
    handler.method("workspace/symbol", this, &Server::onWorkspaceSymbol);
    handler.method("mlir/convertFromBytecode", this,
                   &Server::onConvertFromBytecode);
    handler.method("mlir/convertToBytecode", this,
                   &Server::onConvertToBytecode);
    handler.method("slicewise/previewCanonicalization", this,
                   &Server::answerLater<previewAt>);
  }

  int run() {
    engine.warmUp();
    connection.serve([this] { return workUntilInput(); },
                     [this] { finishScriptedWork(); });
    workspace.reset();
    llvm::outs().clear_error();
    return wasShutDown ? 0 : 1;
  }

private:
  /// For the current request: answers with the result, or that the text has
  /// changed meanwhile, unless the client has cancelled it by then.
  Answer answerTo(Reply reply) {
    auto pending = pendingReplies.emplace(
        pendingReplies.end(), connection.currentId(), std::move(reply));
    return [this, pending](std::optional<json::Value> result) {
      if (pending->second && result)
        pending->second(std::move(*result));
      else if (pending->second)
        pending->second(
            refusal(ErrorCode::ContentModified, "the document has changed"));
      pendingReplies.erase(pending);
    };
  }

  void onCancel(const CancelParams &params) {
    for (auto &[id, reply] : pendingReplies)
      if (reply && id == params.id)
        std::exchange(reply, nullptr)(
            refusal(ErrorCode::RequestCancelled, "the request was cancelled"));
    if (workspace && llvm::none_of(pendingReplies, [](const auto &pending) {
          return static_cast<bool>(pending.second);
        }))
      for (OpenFile &file : workspace->files())
        file.document().abandonQueries();
  }

  /// Analyses start only when no message is waiting, so a burst of keystrokes
  /// costs one.
  bool workUntilInput() {
    if (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 0) > 0)
      return true;
    if (workspace)
      workspace->catchUp();
    return engine.wait(STDIN_FILENO);
  }

  /// A test's script gets all its answers before its next message is read.
  void finishScriptedWork() {
    if (!isDelimited || !workspace)
      return;
    workspace->catchUp();
    engine.waitUntilIdle();
  }

  llvm::Error checkIsServing() const {
    if (wasShutDown)
      return refusal(ErrorCode::InvalidRequest,
                     "the server has been shut down");
    return workspace ? llvm::Error::success()
                     : refusal(ErrorCode::ServerNotInitialized,
                               "the server is not initialized");
  }

  llvm::Expected<OpenFile &> fileOf(const TextDocument &document) {
    if (llvm::Error error = checkIsServing())
      return error;
    if (OpenFile *file = workspace->find(document.uri))
      return *file;
    return refusal(ErrorCode::InvalidParams, document.uri + " is not open");
  }

  template <auto Compute>
  void answerNow(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    llvm::Expected<json::Value> result = Compute(*file, params);
    if (!result)
      return reply(refusal(ErrorCode::RequestFailed,
                           llvm::toString(result.takeError())));
    reply(std::move(result));
  }

  template <auto Start>
  void answerLater(const PlaceParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    Start(*file, params, answerTo(std::move(reply)));
  }

  void onInitialize(const InitializeParams &params, Reply reply) {
    if (workspace || wasShutDown)
      return reply(refusal(ErrorCode::InvalidRequest,
                           "the server is already initialized"));
    workspace = std::make_unique<Workspace>(engine, connection, params,
                                            /*publishesEarly=*/!isDelimited);
    reply(json::Object{
        {"serverInfo",
         json::Object{{"name", "slicewise"}, {"version", SLICEWISE_VERSION}}},
        {"capabilities", capabilitiesFor(params)}});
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
    if (workspace)
      workspace->open(params.textDocument);
  }

  void onChange(const DidChangeParams &params) {
    if (workspace)
      workspace->change(params);
  }

  void onClose(const DocumentParams &params) {
    if (workspace)
      workspace->close(params.textDocument.uri);
  }

  void onCodeAction(const CodeActionParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    findCodeActions(*file, params, workspace->overrides(),
                    answerTo(std::move(reply)));
  }

  void onWorkspaceSymbol(const QueryParams &params, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    reply(workspace->symbolsLike(params.query));
  }

  void convert(Task task, std::string content, Reply reply) {
    auto finish = [task, reply = std::make_shared<Reply>(std::move(reply))](
                      const Response &response) {
      if (!response.failure.empty())
        return (*reply)(
            refusal(ErrorCode::RequestFailed, validText(response.failure)));
      (*reply)(json::Object{{"output", task == Task::Assemble
                                           ? llvm::encodeBase64(response.text)
                                           : validText(response.text)}});
    };
    engine.submit(
        {[request =
              Request{.task = task, .unit = Unit::whole(std::move(content))}] {
           return request;
         },
         finish, /*isUrgent=*/true});
  }

  void onConvertFromBytecode(const TextDocument &params, Reply reply) {
    if (llvm::Error error = checkIsServing())
      return reply(std::move(error));
    std::optional<std::string> path = pathOf(params.uri);
    if (!path)
      return reply(
          refusal(ErrorCode::InvalidParams, params.uri + " names no file"));
    auto content = llvm::MemoryBuffer::getFile(*path);
    if (!content)
      return reply(
          refusal(ErrorCode::RequestFailed, "cannot read " + params.uri + ": " +
                                                content.getError().message()));
    convert(Task::DisassembleInFull, (*content)->getBuffer().str(),
            std::move(reply));
  }

  void onConvertToBytecode(const TextDocument &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params);
    if (!file)
      return reply(file.takeError());
    convert(Task::Assemble, file->document().text(), std::move(reply));
  }

  Engine &engine;
  bool isDelimited;
  Connection connection;
  std::list<std::pair<json::Value, Reply>> pendingReplies;
  bool wasShutDown = false;
  /// From `initialize` to `shutdown`.
  std::unique_ptr<Workspace> workspace;
};

} // namespace

int runServer(Engine &engine, ServerOptions options) {
  if (options.isLitTest)
    options = {ServerOptions::InputStyle::Delimited,
               ServerOptions::LogLevel::Verbose, /*isPretty=*/true};
  llvm::lsp::Logger::setLogLevel(
      static_cast<llvm::lsp::Logger::Level>(options.logLevel));
  // An editor that goes away closes the input too, which ends the server.
  std::signal(SIGPIPE, SIG_IGN);
  return Server(engine, options).run();
}

} // namespace slicewise::lsp
