#pragma once

#include "engine/Document.h"
#include "lsp/Protocol.h"
#include "navigation/Names.h"

namespace slicewise::lsp {

/// Takes a request's result, or nothing if the text has changed first.
using Answer = Document::Callback<json::Value>;

/// A document as the editor sees it: with a URI, a version, and positions in
/// the unit that the client counts in.
class OpenFile {
public:
  OpenFile(const TextDocument &opened, const InitializeParams &client,
           Engine &engine, RuleSet rules);

  void change(const DidChangeParams &params);
  /// Hands the changes so far to the document, which is not done for each
  /// keystroke. Returns whether there were any.
  bool flush();

  // All of these are about the text as last flushed.
  Document &document() { return analyzed; }
  /// Built on first use.
  const Names &names();
  Span spanOf(Range range) const;
  size_t offsetOf(const PlaceParams &params) const {
    return lines.offsetOf(params.position.value_or(Position()), client.columns);
  }
  Position positionOf(size_t offset) const {
    return lines.positionOf(offset, client.columns);
  }
  json::Value locationOf(Span span) const;
  json::Value rangeOf(Span span) const;
  json::Value diagnosticOf(const Finding &finding) const;
  json::Value diagnosticsOf(const std::vector<Finding> &findings) const;
  json::Value publicationOf(const std::vector<Finding> &findings) const;
  json::Value workspaceEditOf(const std::vector<Edit> &edits) const;

  json::Value previewOf(const Response &response) const;

  const InitializeParams client;
  /// The client has pulled diagnostics before they were complete.
  bool hasPartialPull = false;

private:
  std::string uri;
  int64_t version;
  struct Draft {
    std::string text;
    int64_t version;
  };
  std::optional<Draft> draft;
  LineIndex lines{""};
  Document analyzed;
  std::optional<Names> lazyNames;
};

} // namespace slicewise::lsp
