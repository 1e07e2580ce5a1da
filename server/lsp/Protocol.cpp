#include "lsp/Protocol.h"

#include "api/RunRequests.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LSP/Protocol.h"

namespace slicewise::lsp {

using namespace api;
using namespace document;

static const json::Value *find(const json::Value &root,
                               std::initializer_list<llvm::StringRef> keys) {
  const json::Value *value = &root;
  for (llvm::StringRef key : keys) {
    const json::Object *object = value ? value->getAsObject() : nullptr;
    value = object ? object->get(key) : nullptr;
  }
  return value;
}

static bool readPosition(const json::Value &range, llvm::StringLiteral key,
                         Position &position, json::Path path) {
  const json::Value *value = find(range, {key});
  if (!value) {
    path.field(key).report("missing value");
    return false;
  }
  json::ObjectMapper object(*value, path.field(key));
  return object && object.map("line", position.line) &&
         object.map("character", position.column);
}

bool fromJSON(const json::Value &value, Range &range, json::Path path) {
  return readPosition(value, "start", range.start, path) &&
         readPosition(value, "end", range.end, path);
}

bool fromJSON(const json::Value &, NoParams &, json::Path) { return true; }

static bool readSelection(const json::Value &settings, RuleSelection &selection,
                          json::Path path) {
  auto read = [&](llvm::StringLiteral key, auto &names) {
    const json::Value *list = find(settings, {key});
    return !list || list->getAsNull() ||
           fromJSON(*list, names, path.field(key));
  };
  return read("select", selection.select) &&
         read("extendSelect", selection.extendSelect) &&
         read("ignore", selection.ignore);
}

bool fromJSON(const json::Value &value, SettingsParams &params,
              json::Path path) {
  const json::Value *section = find(value, {"settings", "slicewise"});
  return !section || readSelection(*section, params.selection.emplace(), path);
}

static void readCapabilities(const json::Value &capabilities,
                             InitializeParams &params) {
  using Keys = std::initializer_list<llvm::StringRef>;
  auto supports = [&](Keys keys) {
    const json::Value *flag = find(capabilities, keys);
    return flag && flag->getAsBoolean() == true;
  };
  auto has = [&](Keys keys) {
    const json::Value *group = find(capabilities, keys);
    return group && group->getAsObject();
  };
  auto list = [&](Keys keys) {
    const json::Value *values = find(capabilities, keys);
    return values && values->getAsArray() ? *values->getAsArray()
                                          : json::Array();
  };
  auto lists = [&](Keys keys, const json::Value &wanted) {
    return llvm::is_contained(list(keys), wanted);
  };
  if (lists({"general", "positionEncodings"}, "utf-8"))
    params.columns = ColumnUnit::Byte;
  params.supportsProgress = supports({"window", "workDoneProgress"});

  params.supportsApplyEdit = supports({"workspace", "applyEdit"});
  params.supportsVersionedEdits =
      supports({"workspace", "workspaceEdit", "documentChanges"});
  params.supportsRefresh =
      supports({"workspace", "diagnostics", "refreshSupport"});
  params.supportsHintRefresh =
      supports({"workspace", "inlayHint", "refreshSupport"});
  params.supportsWatching =
      supports({"workspace", "didChangeWatchedFiles", "dynamicRegistration"});

  params.pullsDiagnostics = has({"textDocument", "diagnostic"});
  params.supportsDiagnosticVersion =
      supports({"textDocument", "publishDiagnostics", "versionSupport"});
  // Since LSP 3.18, a client that pulls diagnostics may also announce these
  // under `diagnostic`.
  for (llvm::StringRef way : {"publishDiagnostics", "diagnostic"}) {
    params.supportsRelatedInformation |=
        supports({"textDocument", way, "relatedInformation"});
    params.supportsUnnecessaryTag |=
        lists({"textDocument", way, "tagSupport", "valueSet"}, unnecessaryTag);
  }
  params.supportsActionLiterals =
      has({"textDocument", "codeAction", "codeActionLiteralSupport"});
  params.resolvesActionEdits =
      params.supportsActionLiterals &&
      supports({"textDocument", "codeAction", "dataSupport"}) &&
      lists({"textDocument", "codeAction", "resolveSupport", "properties"},
            "edit");
  params.supportsPreferredActions =
      supports({"textDocument", "codeAction", "isPreferredSupport"});
  params.supportsDisabledActions =
      params.supportsActionLiterals &&
      supports({"textDocument", "codeAction", "disabledSupport"});
  params.supportsSymbolTree = supports(
      {"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"});
  params.supportsSnippets = supports(
      {"textDocument", "completion", "completionItem", "snippetSupport"});
  params.supportsPrepareRename =
      supports({"textDocument", "rename", "prepareSupport"});
  json::Array formats = list({"textDocument", "hover", "contentFormat"});
  params.prefersMarkdown = llvm::find(formats, json::Value("markdown")) <
                           llvm::find(formats, json::Value("plaintext"));
  for (const json::Value &type :
       list({"textDocument", "semanticTokens", "tokenTypes"}))
    params.tokenTypes.emplace_back(type.getAsString().value_or(""));
  params.supportsDeclarationModifier = lists(
      {"textDocument", "semanticTokens", "tokenModifiers"}, "declaration");
  if (const json::Value *limit =
          find(capabilities, {"textDocument", "foldingRange", "rangeLimit"}))
    params.mostFoldingRanges = limit->getAsUINT64().value_or(SIZE_MAX);
}

bool fromJSON(const json::Value &value, InitializeParams &params,
              json::Path path) {
  if (const json::Value *capabilities = find(value, {"capabilities"}))
    readCapabilities(*capabilities, params);
  if (const json::Value *process = find(value, {"processId"}))
    params.processId = process->getAsInteger();
  auto wants = [&](llvm::StringRef option) {
    const json::Value *flag = find(value, {"initializationOptions", option});
    return flag && flag->getAsBoolean() == true;
  };
  params.wantsImages = params.prefersMarkdown && wants("svgHover");
  params.wantsRunLenses = wants("runLens");
  params.wantsDebugLenses = wants("debugLens");
  auto addFolder = [&](const json::Value *uri) {
    if (uri && uri->getAsString())
      params.folderUris.emplace_back(uri->getAsString().value_or(""));
  };
  if (const json::Value *folders = find(value, {"workspaceFolders"});
      folders && folders->getAsArray())
    for (const json::Value &folder : *folders->getAsArray())
      addFolder(find(folder, {"uri"}));
  if (params.folderUris.empty())
    addFolder(find(value, {"rootUri"}));
  const json::Value *options = find(value, {"initializationOptions"});
  return !options || readSelection(*options, params.selection,
                                   path.field("initializationOptions"));
}

bool fromJSON(const json::Value &value, TextDocument &document,
              json::Path path) {
  json::ObjectMapper object(value, path);
  const json::Value *text = find(value, {"text"});
  if (text && !text->getAsString()) {
    path.field("text").report("expected string");
    return false;
  }
  document.text = text ? *text->getAsString() : "";
  return object && object.map("uri", document.uri) &&
         object.mapOptional("version", document.version);
}

bool fromJSON(const json::Value &value, DocumentParams &params,
              json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("textDocument", params.textDocument);
}

bool fromJSON(const json::Value &value, AssembleParams &params,
              json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("uri", params.uri) &&
         object.map("text", params.text);
}

bool fromJSON(const json::Value &value, ContentChange &change,
              json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("range", change.range) &&
         object.map("text", change.text);
}

bool fromJSON(const json::Value &value, DidChangeParams &params,
              json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("textDocument", params.textDocument) &&
         object.map("contentChanges", params.contentChanges);
}

bool fromJSON(const json::Value &value, CodeActionParams &params,
              json::Path path) {
  json::ObjectMapper object(value, path);
  const json::Value *only = find(value, {"context", "only"});
  return object && object.map("textDocument", params.textDocument) &&
         object.map("range", params.range) &&
         (!only || only->getAsNull() ||
          fromJSON(*only, params.only, path.field("context")));
}

bool fromJSON(const json::Value &value, PlaceParams &params, json::Path path) {
  json::ObjectMapper object(value, path);
  const json::Value *position = find(value, {"position"});
  const json::Value *declaration =
      find(value, {"context", "includeDeclaration"});
  params.includeDeclaration =
      declaration && declaration->getAsBoolean() == true;
  if (const json::Value *trigger = find(value, {"context", "triggerCharacter"}))
    params.triggerCharacter = trigger->getAsString().value_or("");
  return object && object.map("textDocument", params.textDocument) &&
         object.map("range", params.range) &&
         object.mapOptional("newName", params.newName) &&
         object.mapOptional("previousResultId", params.previousResultId) &&
         (!position || position->getAsNull() ||
          readPosition(value, "position", params.position.emplace(), path));
}

bool fromJSON(const json::Value &value, RunParams &params, json::Path path) {
  json::ObjectMapper object(value, path);
  if (const json::Value *token = find(value, {"workDoneToken"}))
    params.workDoneToken = *token;
  if (!fromJSON(value, static_cast<PlaceParams &>(params), path) ||
      !object.mapOptional("function", params.function) ||
      !object.mapOptional("arguments", params.arguments) ||
      !object.mapOptional("seed", params.seed) ||
      !object.mapOptional("opaque", params.allowsOpaque) ||
      !object.map("budget", params.budget) ||
      !object.map("before", params.before))
    return false;
  if (!params.budget || isBudget(*params.budget))
    return true;
  path.field("budget").report(budgetRange);
  return false;
}

bool fromJSON(const json::Value &value, CommandParams &params,
              json::Path path) {
  json::ObjectMapper object(value, path);
  if (!object || !object.map("command", params.command))
    return false;
  const json::Value *found = find(value, {"arguments"});
  const json::Array *arguments = found ? found->getAsArray() : nullptr;
  if (!arguments || arguments->size() != 2) {
    path.field("arguments").report("expected a document and an edit");
    return false;
  }
  params.edit = arguments->back();
  return fromJSON(arguments->front(), params.textDocument,
                  path.field("arguments"));
}

bool fromJSON(const json::Value &value, ResolveParams &params,
              json::Path path) {
  if (!json::ObjectMapper(value, path))
    return false;
  params.action = *value.getAsObject();
  const json::Value *data = params.action.get("data");
  if (!data || data->getAsNull())
    return true;
  json::ObjectMapper object(*data, path.field("data"));
  return object && fromJSON(*data, params.textDocument, path.field("data")) &&
         object.map("rule", params.rule) && object.map("range", params.range) &&
         object.map("isRefactoring", params.isRefactoring);
}

bool fromJSON(const json::Value &value, CancelParams &params, json::Path) {
  if (const json::Value *id = find(value, {"id"}))
    params.id = *id;
  return true;
}

bool fromJSON(const json::Value &value, QueryParams &params, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("query", params.query);
}

json::Value jsonOf(Position position) {
  return json::Object{{"line", position.line}, {"character", position.column}};
}

std::optional<std::string> pathOf(const std::string &uri) {
  std::optional<llvm::lsp::URIForFile> place =
      llvm::expectedToOptional(llvm::lsp::URIForFile::fromURI(uri));
  return place ? std::optional(place->file().str()) : std::nullopt;
}

std::optional<std::string> bytecodePathOf(llvm::StringRef uri) {
  auto [scheme, path] = uri.split(':');
  path.consume_back(".mlir");
  if (scheme == "file" || !path.starts_with('/') || !path.ends_with(".mlirbc"))
    return std::nullopt;
  return pathOf("file:" + path.str());
}

std::string validText(std::string_view text) {
  return json::isUTF8(text) ? std::string(text) : json::fixUTF8(text);
}

} // namespace slicewise::lsp
