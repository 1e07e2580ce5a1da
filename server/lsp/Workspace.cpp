#include "lsp/Workspace.h"

#include "config/Configuration.h"
#include "lsp/Symbols.h"
#include "workers/Limits.h"

#include "llvm/ADT/Hashing.h"

namespace slicewise::lsp {

using namespace api;
using namespace config;
using namespace document;
using namespace verifier;
using namespace workers;
using namespace std::chrono_literals;

/// Hashes everything that the diagnostics for these findings show.
static size_t digestOf(const std::vector<Finding> &findings) {
  llvm::hash_code digest = 0;
  for (const Finding &finding : findings) {
    digest = llvm::hash_combine(digest, finding.rule, finding.severity,
                                finding.message, finding.span.begin,
                                finding.span.end);
    for (const Note &note : finding.notes)
      digest = llvm::hash_combine(digest, note.message, note.span.begin,
                                  note.span.end);
  }
  return digest;
}

/// Hashes the messages of the errors, ignoring their positions.
static size_t errorDigestOf(const std::vector<Finding> &findings) {
  llvm::hash_code digest = 0;
  for (const Finding &finding : findings)
    if (finding.severity == Severity::Error)
      digest = llvm::hash_combine(digest, finding.message);
  return digest;
}

Workspace::Workspace(Engine &engine, Verifier &verifier, Connection &connection,
                     InitializeParams params, bool publishesEarly)
    : engine(engine), verifier(verifier), connection(connection),
      client(std::move(params)), publishesEarly(publishesEarly) {
  setOverrides(client.selection);
}

void Workspace::open(const TextDocument &document) {
  byUri.erase(document.uri);
  OpenFile &file =
      byUri.try_emplace(document.uri, document, client, engine).first->second;
  // An empty result hides the errors that the verifier may overrule, until it
  // answers.
  if (shownVerifierFailures.empty())
    file.document().setVerifierResult(VerifierResult());
  verify(file, 0ms);
}

void Workspace::change(const DidChangeParams &params) {
  auto found = byUri.find(params.textDocument.uri);
  if (found == byUri.end())
    return;
  found->second.change(params);
  verify(found->second, limits::pauseBeforeVerifying);
}

void Workspace::verify(OpenFile &file, std::chrono::milliseconds pause) {
  if (!verifier.appliesTo(file.document()))
    return file.document().setVerifierResult(std::nullopt);
  file.verifying = verifier.verify(
      {file.document(), pathOf(file.uri).value_or("untitled.mlir"),
       /*isSaved=*/false, pause},
      [this, &file](Outcome<VerifierResult> verifierResult) {
        takeVerifierResult(file, std::move(verifierResult));
      });
}

void Workspace::takeVerifierResult(OpenFile &file,
                                   Outcome<VerifierResult> verifierResult) {
  file.verifying.reset();
  if (!verifierResult &&
      shownVerifierFailures.insert(verifierResult.error().message).second)
    show(Severity::Error, "the verifier failed, so the errors are MLIR " +
                              std::to_string(ownMlirVersion) +
                              "'s instead: " + verifierResult.error().message);
  file.document().setVerifierResult(
      verifierResult ? std::optional(std::move(*verifierResult))
                     : std::nullopt);
  file.document().awaitFirstErrors(
      [this, &file](const Outcome<std::vector<Finding>> &findings) {
        if (!findings)
          return;
        file.hasOutdatedPull = client.supportsRefresh;
        announce(file, *findings);
      });
}

void Workspace::close(const std::string &uri) {
  complaintsByUri.erase(uri);
  if (byUri.erase(uri) && !client.pullsDiagnostics)
    connection.notify(
        "textDocument/publishDiagnostics",
        json::Object{{"uri", uri}, {"diagnostics", json::Array()}});
}

OpenFile *Workspace::find(const std::string &uri) {
  auto found = byUri.find(uri);
  if (found == byUri.end())
    return nullptr;
  catchUp(found->second);
  return &found->second;
}

json::Array Workspace::symbolsLike(llvm::StringRef query) {
  json::Array symbols;
  std::set<std::string> openPaths;
  for (OpenFile &file : files()) {
    addWorkspaceSymbols(file, query, symbols);
    openPaths.insert(pathOf(file.uri).value_or(""));
  }
  index.addMatches(query, openPaths, symbols);
  return symbols;
}

void Workspace::show(Severity severity, const std::string &message) {
  connection.notify(
      "window/showMessage",
      json::Object{{"type", static_cast<int>(severity) + 1},
                   {"message", validText("slicewise: " + message)}});
}

void Workspace::watchConfigurations() {
  if (!client.supportsWatching)
    return;
  json::Object watcher{{"globPattern", "**/" + configurationName.str()}};
  json::Object registration{
      {"id", "configuration"},
      {"method", "workspace/didChangeWatchedFiles"},
      {"registerOptions",
       json::Object{{"watchers", json::Array{std::move(watcher)}}}}};
  connection.call(
      "client/registerCapability",
      json::Object{{"registrations", json::Array{std::move(registration)}}});
}

void Workspace::reloadConfigurations() {
  for (OpenFile &file : files()) {
    if (configure(file)) {
      file.needsAnalysis = true;
      file.hasOutdatedPull = client.supportsRefresh;
    }
  }
}

void Workspace::setOverrides(RuleSelection selection) {
  auto isUnknown = [&](const std::string &name) {
    std::string error = llvm::toString(checkRuleName(name));
    if (!error.empty())
      show(Severity::Error, "in the settings: " + error);
    return !error.empty();
  };
  if (selection.select)
    std::erase_if(*selection.select, isUnknown);
  std::erase_if(selection.extendSelect, isUnknown);
  std::erase_if(selection.ignore, isUnknown);
  editorsSelection = std::move(selection);
  reloadConfigurations();
}

/// Applies the configuration to a file, and returns whether its policy has
/// changed. A document without a path uses the first workspace folder's
/// configuration. An invalid configuration is replaced by the defaults.
bool Workspace::configure(OpenFile &file) {
  Configurations configurations;
  std::optional<std::string> path = pathOf(file.uri);
  if (!path)
    path = bytecodePathOf(file.uri);
  std::optional<std::string> root = client.folderUris.empty()
                                        ? std::nullopt
                                        : pathOf(client.folderUris.front());
  const Configuration defaults;
  llvm::Expected<const Configuration &> found =
      path   ? configurations.ofFile(*path)
      : root ? configurations.ofFolder(*root)
             : defaults;
  const Configuration &configuration = found ? *found : defaults;
  std::set<std::string> complaints;
  auto complain = [&](Severity severity, const std::string &message) {
    if (message.empty())
      return;
    if (llvm::none_of(complaintsByUri, [&](const auto &entry) {
          return entry.second.contains(message);
        }))
      show(severity, message);
    complaints.insert(message);
  };
  complain(Severity::Error, llvm::toString(found.takeError()));
  complain(Severity::Warning, configuration.whyNoRuleIsOn(
                                  editorsSelection, "the editor's settings"));
  complaintsByUri[file.uri] = std::move(complaints);
  return file.document().setPolicy(configuration.policyWith(editorsSelection));
}

void Workspace::catchUp() {
  size_t remaining = 0;
  for (OpenFile &file : files()) {
    catchUp(file);
    remaining += file.document().unitsBelow(Depth::Errors) +
                 file.document().unitsBelow(Depth::Rewrites);
  }
  if (engine.startFailure() != shownStartFailure)
    show(Severity::Error, shownStartFailure = engine.startFailure());
  if (client.supportsProgress)
    progress.update(remaining);
}

void Workspace::catchUp(OpenFile &file) {
  if (!std::exchange(file.needsAnalysis, false))
    return;
  // Retry what a transient failure left unchecked. Changing the rules makes the
  // document discard its results.
  if (std::exchange(file.knownTransientFailures,
                    engine.transientFailureCount()) !=
      engine.transientFailureCount())
    file.document().setPolicy({});
  // The configuration is read on every change, since not every client watches
  // files, and none watches those above its workspace.
  configure(file);
  file.published.reset();
  file.document().analyzeInSteps([this,
                                  &file](const std::vector<Finding> &findings,
                                         bool moreFollowsSoon) {
    // If the errors are unchanged, wait for the results that follow soon,
    // since they may remove a stale warning.
    bool isNews = !moreFollowsSoon || errorDigestOf(findings) != file.errors;
    bool isComplete = file.document().unitsBelow(Depth::Rewrites) == 0;
    if ((publishesEarly && isNews) || isComplete)
      announce(file, findings);
    if (isComplete && std::exchange(file.hasOutdatedHints, false))
      connection.call("workspace/inlayHint/refresh", nullptr);
  });
}

void Workspace::announce(OpenFile &file, const std::vector<Finding> &findings) {
  file.errors = errorDigestOf(findings);
  if (client.pullsDiagnostics) {
    if (std::exchange(file.hasOutdatedPull, false))
      connection.call("workspace/diagnostic/refresh", nullptr);
  } else if (std::exchange(file.published, digestOf(findings)) !=
             file.published) {
    connection.notify("textDocument/publishDiagnostics",
                      file.publicationOf(findings));
  }
}

} // namespace slicewise::lsp
