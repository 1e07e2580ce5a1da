#pragma once

#include "lsp/Connection.h"
#include "lsp/OpenFile.h"

#include <list>

namespace slicewise::lsp {

using Reply = llvm::lsp::Callback<json::Value>;

llvm::Error failure(llvm::lsp::ErrorCode code, std::string message);

/// Long work for one request, which goes on when its document changes.
struct Task {
  Answer answer;
  /// Expires when the request is cancelled. Then nothing here may be called.
  std::weak_ptr<void> owner;
  /// Takes the share that is done, from 0 to 1.
  std::function<void(double)> report;
};

/// The requests that wait for workers.
class PendingRequests {
public:
  explicit PendingRequests(Connection &connection) : connection(connection) {}

  /// For the request that is being handled: answers with the result, or the
  /// error, unless the client has cancelled it by then.
  Answer add(Reply reply, std::optional<std::string> pulledUri = {});
  /// With a token, its progress is sent to the client.
  Task addTask(Reply reply, json::Value workDoneToken);

  void cancel(const json::Value &id);
  /// Before the document is closed.
  void endPulls(const std::string &uri);
  /// Before the workspace goes.
  void endAll();
  /// Whether one of them needs a document's queries.
  bool awaitsDocument() const;

private:
  struct Request {
    json::Value id;
    /// Null once the request has been answered.
    Reply reply;
    /// The document whose diagnostics it pulls, if it does.
    std::optional<std::string> pulledUri;
    /// Only of a task. It keeps the work going.
    std::shared_ptr<json::Value> workDoneToken;
  };

  void cancelPull(Request &request, bool retrigger);
  void sendProgress(const Request &task, json::Object value);

  Connection &connection;
  std::list<Request> requests;
};

} // namespace slicewise::lsp
