#pragma once

#include "api/Requests.h"

namespace slicewise::workers {

// Serializes the messages between the main process and a worker. MessagePack
// carries text as bytes, so it need not be UTF-8.

std::string encode(api::Request request);
std::string encode(api::Response response);
/// The request's `SharedBytes` point into the message.
api::Request decodeRequest(std::string_view message);
api::Response decodeResponse(std::string_view message);

} // namespace slicewise::workers
