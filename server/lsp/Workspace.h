#pragma once

#include "lsp/SymbolIndex.h"
#include "lsp/WorkProgress.h"

namespace slicewise::lsp {

/// The open files. It keeps their diagnostics up to date with their texts, the
/// editor's settings and the files of configuration.
class Workspace {
public:
  /// Without `publishesEarly`, errors wait for the other findings.
  Workspace(Engine &engine, Verifier &verifier, Connection &connection,
            InitializeParams client, bool publishesEarly);

  void open(const TextDocument &document);
  void change(const DidChangeParams &params);
  void close(const std::string &uri);
  /// Null unless it is open.
  OpenFile *find(const std::string &uri);
  auto files() { return llvm::make_second_range(byUri); }
  json::Array symbolsLike(llvm::StringRef query);

  void watchConfigurations();
  void reloadConfigurations();
  /// Leaves out the names that are no rule's, and tells the user.
  void setOverrides(RuleSelection selection);
  const RuleSelection &overrides() const { return editorsSelection; }

  /// Starts on what has changed, and shows how far the work is.
  void catchUp();
  /// Tells the user.
  void show(Severity severity, const std::string &message);

private:
  void catchUp(OpenFile &file);
  bool configure(OpenFile &file);
  void verify(OpenFile &file, std::chrono::milliseconds pause);
  void takeRuling(OpenFile &file, Outcome<Ruling> ruling);
  void announce(OpenFile &file, const std::vector<Finding> &findings);

  Engine &engine;
  Verifier &verifier;
  Connection &connection;
  const InitializeParams client;
  bool publishesEarly;
  RuleSelection editorsSelection;
  WorkProgress progress{connection};
  SymbolIndex index{client, engine};
  /// What is wrong with a configuration is said once, not at each keystroke.
  std::map<std::string, std::set<std::string>> complaintsByUri;
  std::string shownStartFailure;
  std::set<std::string> shownVerifierFailures;
  std::map<std::string, OpenFile> byUri;
};

} // namespace slicewise::lsp
