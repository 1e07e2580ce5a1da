#pragma once

#include "engine/Document.h"
#include "lsp/Protocol.h"
#include "navigation/Names.h"

namespace slicewise::lsp {

/// Takes a request's result, or nothing if the text has changed first.
using Answer = Callback<json::Value>;

/// The names of a part of a file.
struct NamesInPart {
  Span inFile(Span span) const {
    return {begin + span.begin, begin + span.end};
  }

  const Names &names;
  size_t begin;
};

/// A document as the editor sees it: with a URI, a version, and positions in
/// the unit that the client counts in.
class OpenFile {
public:
  OpenFile(const TextDocument &opened, const InitializeParams &client,
           Engine &engine);

  void change(const DidChangeParams &params);

  int64_t currentVersion() const { return version; }
  Document &document() { return analyzed; }
  /// Built on first use.
  const Names &names();
  /// Those of the function there, unless the word there may be defined
  /// elsewhere. Good until the next call.
  NamesInPart namesAround(size_t offset);
  Span spanOf(Range range) const;
  size_t offsetOf(const PlaceParams &params) const {
    return lines().offsetOf(params.position.value_or(Position()),
                            client.columns);
  }
  Position positionOf(size_t offset) const {
    return lines().positionOf(offset, client.columns);
  }
  json::Value locationOf(Span span) const;
  json::Value rangeOf(Span span) const;
  json::Value diagnosticOf(const Finding &finding) const;
  json::Value diagnosticsOf(const std::vector<Finding> &findings) const;
  json::Value publicationOf(const std::vector<Finding> &findings) const;
  json::Value workspaceEditOf(const std::vector<Edit> &edits) const;

  json::Value previewOf(const Response &response) const;

  const InitializeParams &client;
  const std::string uri;
  bool needsAnalysis = true;
  /// The client must be told to pull the diagnostics again.
  bool hasOutdatedPull = false;
  /// The engine's count when the last analysis began.
  size_t knownMishaps;

private:
  const LineIndex &lines() const { return analyzed.indexedText().lines(); }

  int64_t version;
  Document analyzed;
  std::optional<Names> lazyNames;
  std::optional<Names> namesOfFunction;
};

} // namespace slicewise::lsp
