#pragma once

#include "commands/audit/WeakChecks.h"
#include "document/Lowering.h"

namespace slicewise::commands {

/// What one RUN line does to one function.
struct AuditedFunction {
  Span header;
  Span runLine;
  /// The spans of its `beforeNotes` are in the test.
  api::FunctionComparison comparison;
  bool passesUnchanged = false;
};

struct AuditedTest {
  std::string path;
  std::string text;
  /// These are in the order of the text.
  std::vector<AuditedFunction> functions;
  /// Why a RUN line could not be executed, for each such line.
  std::vector<std::string> failures;
  /// Why the file has nothing to audit, or empty.
  std::string whySkipped;
};

struct AuditSettings {
  api::RunSettings runs;
  std::vector<std::string> toolFolders;
  std::chrono::seconds timeout;
};

/// Executes the RUN lines of one test in turn, and has workers compare the
/// functions that they change. It never blocks.
class TestAudit {
public:
  TestAudit(std::string path, std::string text, const AuditSettings &settings,
            workers::Engine &engine, document::Lowering &lowering);
  TestAudit(const TestAudit &) = delete;
  TestAudit &operator=(const TestAudit &) = delete;

  /// Starts what is due, and returns whether all is done.
  bool advance();
  AuditedTest takeResult();

private:
  void judge(const PassRun &run, ToolOutputs::Chunks outputs);
  void compare(const PassRun &run, const ChunkChange &chunk);

  const AuditSettings &settings;
  workers::Engine &engine;
  document::Lowering &lowering;
  AuditedTest test;
  ScriptRun shell;
  std::vector<PassRun> runs;
  size_t startedCount = 0;
  std::optional<ToolOutputs> tools;
  std::optional<api::Outcome<ToolOutputs::Chunks>> outputs;
  size_t comparisonCount = 0;
  /// For each changed function, by its header, how each RUN line checks it.
  std::map<Span, std::map<Span, CheckStrength>> strengths;
};

} // namespace slicewise::commands
