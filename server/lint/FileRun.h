#pragma once

#include "engine/Document.h"
#include "lint/Check.h"
#include "lint/Reports.h"

namespace slicewise {

struct FileOutcome {
  CheckedFile checked;
  size_t fixCount = 0;
  /// Of the findings that remain, those that `--fix` would mend, and those that
  /// also need `--unsafe-fixes`.
  size_t fixable = 0;
  size_t unsafelyFixable = 0;
  /// The diff, or the fixed text of standard input.
  std::string output;
  /// Why the file could not be read or written.
  std::string error;
};

/// Takes one file through reading, fixing, writing and checking. It gets on
/// while the engine waits.
class FileRun {
public:
  FileRun(std::string path, const CheckOptions &options, Engine &engine,
          FileOutcome &outcome);

  bool isDone() const { return done; }

private:
  void readBytecode(std::string bytecode, Engine &engine);
  void readText(std::string text);
  void finish(std::string text, std::vector<Finding> findings);
  void applyFixes(const FixResult &result);
  void check();

  std::string path;
  const CheckOptions &options;
  FileOutcome &outcome;
  /// Kept out of the document, so that it does not count as a column.
  std::string mark;
  /// Of bytes that MLIR accepts, although they are not UTF-8.
  bool hasStrayBytes = false;
  bool wasBytecode = false;
  bool done = false;
  Document document;
};

} // namespace slicewise
