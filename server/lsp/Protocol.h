#pragma once

// The parts of LSP 3.17 that the server reads. LLVM's own structs count columns
// in bytes and refuse URIs of other schemes than `file`.

#include "document/RuleSelection.h"
#include "support/Lines.h"

#include "llvm/Support/JSON.h"

namespace slicewise::lsp {

namespace json = llvm::json;

inline constexpr int unnecessaryTag = 1;

struct Range {
  Position start;
  Position end;
};

struct NoParams {};

/// What the client has announced. Of completions and symbols, the server uses
/// only the kinds that every client knows.
struct InitializeParams {
  ColumnUnit columns = ColumnUnit::Utf16;
  bool supportsVersionedEdits = false;
  bool supportsSymbolTree = false;
  bool supportsPrepareRename = false;
  bool supportsSnippets = false;
  bool pullsDiagnostics = false;
  bool supportsRefresh = false;
  bool supportsDiagnosticVersion = false;
  bool supportsRelatedInformation = false;
  bool supportsUnnecessaryTag = false;
  bool supportsActionLiterals = false;
  bool supportsPreferredActions = false;
  bool supportsDisabledActions = false;
  bool resolvesActionEdits = false;
  bool supportsApplyEdit = false;
  bool prefersMarkdown = false;
  /// The initialization option `svgHover`.
  bool wantsImages = false;
  /// The initialization option `runLens`.
  bool wantsRunLenses = false;
  bool supportsWatching = false;
  bool supportsProgress = false;
  std::vector<std::string> tokenTypes;
  bool supportsDeclarationModifier = false;
  size_t mostFoldingRanges = SIZE_MAX;
  std::optional<int64_t> processId;
  /// Of the workspace.
  std::vector<std::string> folderUris;
  /// From the initialization options.
  RuleSelection selection;
};

struct SettingsParams {
  /// Nothing if the settings have no section `slicewise`.
  std::optional<RuleSelection> selection;
};

/// Each notification fills in the fields that it has.
struct TextDocument {
  std::string uri;
  int64_t version = 0;
  std::string text;
};

struct DocumentParams {
  TextDocument textDocument;
};

/// Of `mlir/convertToBytecode`.
struct AssembleParams {
  std::string uri;
  /// In place of the open document's.
  std::optional<std::string> text;
};

struct ContentChange {
  /// The whole text if missing.
  std::optional<Range> range;
  std::string text;
};

struct DidChangeParams {
  TextDocument textDocument;
  std::vector<ContentChange> contentChanges;
};

struct CodeActionParams {
  TextDocument textDocument;
  Range range;
  /// The kinds that the client wants; empty for those of a plain menu.
  std::vector<std::string> only;
};

/// A code action, and what its `data` says if it has no edit yet.
struct ResolveParams {
  json::Object action;
  TextDocument textDocument;
  /// Of the finding.
  std::string rule;
  Range range;
  bool isRefactoring = false;
};

/// Of any request about a document, or a place in it.
struct PlaceParams {
  TextDocument textDocument;
  std::optional<Position> position;
  std::optional<Range> range;
  bool includeDeclaration = false;
  std::string newName;
  /// What made the client ask for a completion, if the user did not.
  std::string triggerCharacter;
  /// Of the semantic tokens that the client has, if it asks for a delta.
  std::string previousResultId;
};

/// Of the requests that run functions.
struct RunParams : PlaceParams {
  /// In place of a position.
  std::string function;
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  std::optional<double> budget;
  bool allowsOpaque = false;
  /// The text to compare the document with.
  std::optional<std::string> before;
  json::Value workDoneToken = nullptr;
};

/// Of `workspace/executeCommand`, with the arguments of `applyEditCommand`.
struct CommandParams {
  std::string command;
  /// The text that the edit was made for.
  TextDocument textDocument;
  json::Value edit = nullptr;
};

struct CancelParams {
  json::Value id = nullptr;
};

struct QueryParams {
  std::string query;
};

json::Value jsonOf(Position position);
/// Nothing unless the scheme is `file`.
std::optional<std::string> pathOf(const std::string &uri);
/// The `.mlirbc` file that an editor shows as text under this URI, if any.
std::optional<std::string> bytecodePathOf(llvm::StringRef uri);
/// A message may quote a part of a character.
std::string validText(std::string_view text);

bool fromJSON(const json::Value &value, PlaceParams &params, json::Path path);
bool fromJSON(const json::Value &value, RunParams &params, json::Path path);
bool fromJSON(const json::Value &value, SettingsParams &params,
              json::Path path);
bool fromJSON(const json::Value &value, CommandParams &params, json::Path path);
bool fromJSON(const json::Value &value, ResolveParams &params, json::Path path);
bool fromJSON(const json::Value &value, CancelParams &params, json::Path path);
bool fromJSON(const json::Value &value, QueryParams &params, json::Path path);
bool fromJSON(const json::Value &value, Range &range, json::Path path);
bool fromJSON(const json::Value &value, NoParams &params, json::Path path);
bool fromJSON(const json::Value &value, InitializeParams &params,
              json::Path path);
bool fromJSON(const json::Value &value, TextDocument &document,
              json::Path path);
bool fromJSON(const json::Value &value, DocumentParams &params,
              json::Path path);
bool fromJSON(const json::Value &value, AssembleParams &params,
              json::Path path);
bool fromJSON(const json::Value &value, ContentChange &change, json::Path path);
bool fromJSON(const json::Value &value, DidChangeParams &params,
              json::Path path);
bool fromJSON(const json::Value &value, CodeActionParams &params,
              json::Path path);

} // namespace slicewise::lsp
