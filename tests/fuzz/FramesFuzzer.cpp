// However a stream is cut into reads, it gives the same frames.

#include "Fuzzer.h"

#include "lsp/Frames.h"
#include "lsp/Protocol.h"

using namespace slicewise::lsp;

template <typename... Params>
static void decodeAsEachOf(const json::Value &value) {
  json::Path::Root root;
  std::tuple<Params...> all;
  (fromJSON(value, std::get<Params>(all), root), ...);
}

static std::vector<json::Value> framesOf(std::string_view input,
                                         size_t readSize, bool isDelimited) {
  FrameReader reader(isDelimited);
  std::vector<json::Value> frames;
  for (size_t at = 0; at < input.size(); at += readSize) {
    reader.receive(input.substr(at, readSize));
    if (at + readSize >= input.size())
      reader.finish();
    while (std::optional<Frame> frame = reader.next()) {
      if (auto *bad = std::get_if<BadFrame>(&*frame)) {
        frames.emplace_back(static_cast<int>(bad->code));
        continue;
      }
      auto &message = std::get<json::Object>(*frame);
      decodeAsEachOf<InitializeParams, SettingsParams, DidChangeParams,
                     CodeActionParams, PlaceParams>(message["params"]);
      frames.emplace_back(message.getString("method").value_or("").str());
    }
  }
  return frames;
}

void fuzz(std::string_view input) {
  input = input.substr(0, FrameReader::maxHeaderSize);
  for (bool isDelimited : {false, true})
    require(framesOf(input, input.size(), isDelimited) ==
            framesOf(input, 7, isDelimited));
}
