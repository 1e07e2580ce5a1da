#include "lsp/Backlog.h"

namespace slicewise::lsp {

using llvm::lsp::ErrorCode;

void Backlog::advance() {
  if (std::optional<std::string> result = requests.front().walk()) {
    connection.reply(requests.front().id, *result);
    requests.pop_front();
  }
}

void Backlog::refuse(llvm::function_ref<bool(const Request &)> isRefused,
                     ErrorCode code, llvm::StringRef message) {
  for (const Request &request : llvm::make_filter_range(requests, isRefused))
    connection.refuse(request.id, static_cast<int>(code), message);
  std::erase_if(requests, isRefused);
}

void Backlog::cancel(const json::Value &id) {
  refuse([&](const Request &request) { return request.id == id; },
         ErrorCode::RequestCancelled, wasCancelled);
}

void Backlog::outdate(const std::string &uri) {
  refuse([&](const Request &request) { return request.uri == uri; },
         ErrorCode::ContentModified, hasChanged);
}

} // namespace slicewise::lsp
