#pragma once

#include "lsp/Protocol.h"
#include "text/syntax/Resolver.h"
#include "verifier/Verifier.h"

namespace slicewise::lsp {

/// Takes a request's result, or the error to send.
using Answer = api::Callback<json::Value>;

/// A document as the editor sees it: with a URI, a version, and positions in
/// the unit that the client counts in.
class OpenFile {
public:
  OpenFile(const TextDocument &opened, const InitializeParams &client,
           workers::Engine &engine);

  void change(const DidChangeParams &params);

  int64_t currentVersion() const { return version; }
  document::Document &document() { return analyzed; }
  /// The resolver is valid until the next change.
  const text::Resolver &resolver();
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
  /// Whether comments survive saving. They do not if the text is saved as
  /// bytecode.
  bool keepsComments() const { return !bytecodePathOf(uri); }

  const InitializeParams &client;
  const std::string uri;
  bool needsAnalysis = true;
  /// Whether the client must be told to pull the diagnostics again.
  bool hasOutdatedPull = false;
  /// Whether it must be told to ask for the inlay hints again.
  bool hasOutdatedHints = false;
  /// The label of each inlay hint that was last sent, by its statement. The
  /// statements move with the text, and an edited one loses its hint.
  std::vector<std::pair<Span, std::string>> sentHints;
  /// `published` hashes the diagnostics last published for this version of the
  /// text. `errors` hashes the errors last announced for any version.
  std::optional<size_t> published;
  size_t errors = 0;
  /// The engine's `transientFailureCount` when the last analysis began.
  size_t knownTransientFailures;
  /// The semantic tokens that were last sent for the whole file, and their
  /// result id.
  std::vector<std::uint32_t> sentTokens;
  size_t sentTokensId = 0;
  /// The pending run of the project's `*-opt` on this text, or null.
  verifier::Verifier::Job verifying;

private:
  const LineIndex &lines() const { return analyzed.sourceText().lines(); }

  int64_t version;
  document::Document analyzed;
  std::optional<text::Resolver> lazyResolver;
};

} // namespace slicewise::lsp
