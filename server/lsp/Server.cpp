#include "lsp/Server.h"

#include "lsp/CodeActions.h"
#include "lsp/FrameInput.h"

#include <csignal>
#include <poll.h>
#include <unistd.h>

namespace slicewise::lsp {
namespace {

using llvm::lsp::ErrorCode;
using Reply = llvm::lsp::Callback<json::Value>;

llvm::Error refusal(ErrorCode code, std::string message) {
  return llvm::make_error<llvm::lsp::LSPError>(std::move(message), code);
}

/// Answers with the converted result, or that the text has changed meanwhile.
template <typename Result, typename Convert>
Document::Callback<Result> replyWith(Reply reply, Convert convert) {
  return [reply = std::make_shared<Reply>(std::move(reply)),
          convert](std::optional<Result> result) {
    if (result)
      return (*reply)(json::Value(convert(std::move(*result))));
    (*reply)(refusal(ErrorCode::ContentModified, "the document has changed"));
  };
}

class Server {
public:
  explicit Server(Engine &engine)
      : engine(engine),
        transport(std::make_unique<FrameInput>(
                      STDIN_FILENO, [this] { return workUntilInput(); }),
                  llvm::outs()) {
    handler.method("initialize", this, &Server::onInitialize);
    handler.method("shutdown", this, &Server::onShutdown);
    handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    handler.method("slicewise/previewCanonicalization", this,
                   &Server::onPreview);
    handler.notification("textDocument/didOpen", this, &Server::onOpen);
    handler.notification("textDocument/didChange", this, &Server::onChange);
    handler.notification("textDocument/didClose", this, &Server::onClose);
  }

  int run() {
    llvm::consumeError(transport.run(handler));
    files.clear();
    llvm::outs().clear_error();
    return wasShutDown ? 0 : 1;
  }

private:
  /// Analyses start only when no message is waiting, so a burst of keystrokes
  /// costs one.
  bool workUntilInput() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 0) > 0)
      return true;
    for (auto &[uri, file] : files)
      catchUp(file);
    return engine.wait(STDIN_FILENO);
  }

  void catchUp(OpenFile &file) {
    if (!file.flush())
      return;
    for (Depth depth : {Depth::Errors, Depth::Rewrites})
      file.document().analyze(
          depth, [this, &file, depth](const auto &findings) {
            if (findings && (depth == Depth::Rewrites ||
                             !file.document().hasReached(Depth::Rewrites)))
              transport.notify("textDocument/publishDiagnostics",
                               file.publicationOf(*findings));
          });
  }

  llvm::Expected<OpenFile &> fileOf(const TextDocument &document) {
    if (!client)
      return refusal(ErrorCode::ServerNotInitialized,
                     "the server is not initialized");
    if (wasShutDown)
      return refusal(ErrorCode::InvalidRequest,
                     "the server has been shut down");
    auto found = files.find(document.uri);
    if (found == files.end())
      return refusal(ErrorCode::InvalidParams, document.uri + " is not open");
    catchUp(found->second);
    return found->second;
  }

  void onInitialize(const InitializeParams &params, Reply reply) {
    constexpr int incrementalSync = 2;
    client = params;
    reply(json::Object{
        {"serverInfo",
         json::Object{{"name", "slicewise"}, {"version", SLICEWISE_VERSION}}},
        {"capabilities",
         json::Object{
             {"positionEncoding",
              params.columns == ColumnUnit::Byte ? "utf-8" : "utf-16"},
             {"textDocumentSync",
              json::Object{{"openClose", true}, {"change", incrementalSync}}},
             {"codeActionProvider",
              json::Object{{"codeActionKinds",
                            {quickFixKind, refactorKind, canonicalizeKind,
                             fixAllKind}}}}}}});
  }

  void onShutdown(const NoParams &, Reply reply) {
    wasShutDown = true;
    files.clear();
    reply(nullptr);
  }

  void onOpen(const DocumentParams &params) {
    if (!client || wasShutDown)
      return;
    files.erase(params.textDocument.uri);
    files.try_emplace(params.textDocument.uri, params.textDocument, *client,
                      engine, selection.reported());
  }

  void onChange(const DidChangeParams &params) {
    if (auto found = files.find(params.textDocument.uri); found != files.end())
      found->second.change(params);
  }

  void onClose(const DocumentParams &params) {
    if (files.erase(params.textDocument.uri))
      transport.notify("textDocument/publishDiagnostics",
                       json::Object{{"uri", params.textDocument.uri},
                                    {"diagnostics", json::Array()}});
  }

  void onCodeAction(const CodeActionParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    findCodeActions(
        *file, params, selection,
        replyWith<json::Array>(std::move(reply),
                               [](json::Array actions) { return actions; }));
  }

  void onPreview(const PreviewParams &params, Reply reply) {
    llvm::Expected<OpenFile &> file = fileOf(params.textDocument);
    if (!file)
      return reply(file.takeError());
    std::optional<Span> place = Span{0, file->document().text().size()};
    if (params.position)
      place = file->document().functionAt(
          file->spanOf({*params.position, *params.position}).begin);
    if (!place)
      return reply(refusal(ErrorCode::RequestFailed,
                           "there is no function at this position"));
    file->document().preview(
        *place, replyWith<Response>(std::move(reply),
                                    [&open = *file](const Response &response) {
                                      return open.previewOf(response);
                                    }));
  }

  Engine &engine;
  llvm::lsp::JSONTransport transport;
  llvm::lsp::MessageHandler handler{transport};
  RuleSelection selection;
  std::optional<InitializeParams> client;
  bool wasShutDown = false;
  std::map<std::string, OpenFile> files;
};

} // namespace

int runServer(Engine &engine) {
  // An editor that goes away closes the input too, which ends the server.
  std::signal(SIGPIPE, SIG_IGN);
  return Server(engine).run();
}

} // namespace slicewise::lsp
