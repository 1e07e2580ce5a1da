#pragma once

#include "llvm/Support/JSON.h"

namespace slicewise::dap {

namespace json = llvm::json;

/// The id of an error response says what kind of error it is.
enum class ErrorKind : std::uint8_t {
  BadRequest = 1,
  Refused,
  NotStopped,
  SessionEnded
};

// None of these messages has its `seq` yet.

json::Object responseTo(const json::Object &request, json::Object body = {});
json::Object errorResponseTo(const json::Object &request, ErrorKind kind,
                             llvm::StringRef message);
json::Object eventOf(llvm::StringRef name, json::Object body = {});
/// `category` is one of the protocol's, such as "console".
json::Object outputEventOf(llvm::StringRef category, llvm::StringRef text);
std::string serialize(json::Object message);

} // namespace slicewise::dap
