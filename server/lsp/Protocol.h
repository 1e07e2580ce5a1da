#pragma once

// Declares the parts of LSP 3.17 that the server reads. LLVM's own structs are
// not used, because they count columns in bytes and accept only `file` URIs.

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

/// The capabilities and options that the client has announced. Completion and
/// symbol kinds are not recorded, since the server uses only those that every
/// client knows.
struct InitializeParams {
  ColumnUnit columns = ColumnUnit::Utf16;
  bool supportsVersionedEdits = false;
  bool supportsSymbolTree = false;
  bool supportsPrepareRename = false;
  bool supportsSnippets = false;
  bool pullsDiagnostics = false;
  bool supportsRefresh = false;
  bool supportsHintRefresh = false;
  bool supportsDiagnosticVersion = false;
  bool supportsRelatedInformation = false;
  bool supportsUnnecessaryTag = false;
  bool supportsActionLiterals = false;
  bool supportsPreferredActions = false;
  bool supportsDisabledActions = false;
  bool resolvesActionEdits = false;
  bool supportsApplyEdit = false;
  bool prefersMarkdown = false;
  /// This is set by the initialization option `svgHover`.
  bool wantsImages = false;
  /// These are set by the initialization options `runLens` and `debugLens`.
  bool wantsRunLenses = false;
  bool wantsDebugLenses = false;
  bool supportsWatching = false;
  bool supportsProgress = false;
  std::vector<std::string> tokenTypes;
  bool supportsDeclarationModifier = false;
  size_t mostFoldingRanges = SIZE_MAX;
  std::optional<int64_t> processId;
  /// The URIs of the workspace folders.
  std::vector<std::string> folderUris;
  /// The rules selected by the initialization options.
  document::RuleSelection selection;
};

struct SettingsParams {
  /// This is empty if the settings have no `slicewise` section.
  std::optional<document::RuleSelection> selection;
};

/// Covers all of LSP's text document types. Fields that a message lacks keep
/// their defaults.
struct TextDocument {
  std::string uri;
  int64_t version = 0;
  /// This points into the message, since it may be large.
  std::string_view text;
};

struct DocumentParams {
  TextDocument textDocument;
};

/// The parameters of `mlir/convertToBytecode`.
struct AssembleParams {
  std::string uri;
  /// If set, this text is converted instead of the open document.
  std::optional<std::string> text;
};

struct ContentChange {
  /// If this is missing, the change replaces the whole text.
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
  /// The kinds of action that the client asks for. If empty, it gets the
  /// default ones.
  std::vector<std::string> only;
};

/// A code action to resolve, and the fields of its `data`.
struct ResolveParams {
  json::Object action;
  TextDocument textDocument;
  /// The rule of the action's finding. It is empty if the action has no `data`.
  std::string rule;
  Range range;
  bool isRefactoring = false;
};

/// The parameters of any request about a document or a position in it.
struct PlaceParams {
  TextDocument textDocument;
  std::optional<Position> position;
  std::optional<Range> range;
  bool includeDeclaration = false;
  std::string newName;
  /// The character that triggered a completion, or empty if there was none.
  std::string triggerCharacter;
  /// Identifies the semantic tokens that the client has, if it asks for a
  /// delta.
  std::string previousResultId;
};

/// The parameters of the requests that run or compare functions.
struct RunParams : PlaceParams {
  /// Selects the function by name instead of by position.
  std::string function;
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  std::optional<double> budget;
  bool allowsOpaque = false;
  /// The text to compare the document with.
  std::optional<std::string> before;
  json::Value workDoneToken = nullptr;
};

/// The parameters of `workspace/executeCommand`, with the arguments of
/// `applyEditCommand`.
struct CommandParams {
  std::string command;
  /// The document and version that the edit was computed for.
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
/// Returns the path of a `file` URI, or nothing for any other URI.
std::optional<std::string> pathOf(const std::string &uri);
/// Returns the path of the `.mlirbc` file that an editor shows as text under
/// this URI, if any.
std::optional<std::string> bytecodePathOf(llvm::StringRef uri);
/// Replaces invalid UTF-8, which JSON cannot carry. A message may, for example,
/// quote only part of a multi-byte character.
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
