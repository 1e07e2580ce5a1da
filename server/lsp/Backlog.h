#pragma once

#include "lsp/Connection.h"

#include <deque>

namespace slicewise::lsp {

/// Does a short part of a request's work, and gives the JSON of the result
/// after the last. It is good until its document changes.
using Walk = std::function<std::optional<std::string>()>;

/// The requests that walk a whole file, which an editor sends after each key.
/// They are answered between other work, so that none holds up diagnostics.
class Backlog {
public:
  explicit Backlog(Connection &connection) : connection(connection) {}

  /// For the request that is being handled.
  void add(std::string uri, Walk walk) {
    requests.push_back(
        {connection.currentId(), std::move(uri), std::move(walk)});
  }
  bool isEmpty() const { return requests.empty(); }
  /// Goes on with the oldest.
  void advance();
  void finish() {
    while (!isEmpty())
      advance();
  }
  void cancel(const json::Value &id);
  void outdate(const std::string &uri);

private:
  struct Request {
    json::Value id;
    std::string uri;
    Walk walk;
  };

  void refuse(llvm::function_ref<bool(const Request &)> isRefused,
              llvm::lsp::ErrorCode code, llvm::StringRef message);

  Connection &connection;
  std::deque<Request> requests;
};

} // namespace slicewise::lsp
