#pragma once

// This file declares the function of each rule. The main process includes it
// too, so it must not include MLIR's headers.

#include "diagnostics/Finding.h"
#include "text/lit/checks/Diagnosis.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace slicewise::text {
class LitTest;
} // namespace slicewise::text

namespace slicewise::text {
class SourceText;
} // namespace slicewise::text

namespace slicewise::rules {

class Facts;
class Sink;

struct FileFacts {
  const text::SourceText &source;
  const text::LitTest &test;
  std::span<const text::ChunkDiagnosis> diagnoses;
  /// Whether all code was read, with none skipped for a syntax error or a
  /// limit.
  bool isAllRead;
  /// The rules that have run.
  const RuleSet &rules;
  /// The names in suppression comments that have suppressed a finding.
  const std::set<Span> &usedSuppressions;
  /// The MLIR version that the project uses. `passedOver` holds the errors that
  /// are not reported because that version may accept the code.
  unsigned mlirVersion;
  std::span<const Finding> passedOver;
};

/// What one RUN line of a test does to a function.
struct AuditFacts {
  std::string name;
  Span span;
  Span runLine;
  /// How the results differ, or empty if they were not seen to.
  std::string difference;
  std::vector<Note> notes;
  bool passesUnchanged = false;
};

using CheckOfOp = void(mlir::Operation *op, const Facts &facts, Sink &sink);
using CheckOfFlow = CheckOfOp;
using CheckOfRewrite = CheckOfOp;
using CheckOfUnit = void(const Facts &facts, Sink &sink);
using CheckOfFile = void(const FileFacts &facts, std::vector<Finding> &sink);
using CheckOfAudit = void(const AuditFacts &facts, std::vector<Finding> &sink);

#define RULE(Id, name, level, Subject, traits) CheckOf##Subject check##Id;
#include "diagnostics/Rules.def"

/// Returns the rule's function, or null if its type is not `Check`.
template <typename Check>
Check *checkOf(RuleId rule) {
  auto ifOfType = []<typename Own>(Own *check) -> Check * {
    if constexpr (std::is_same_v<Own, Check>)
      return check;
    return nullptr;
  };
  static Check *const checks[] = {
#define RULE(Id, ...) ifOfType(check##Id),
#include "diagnostics/Rules.def"
  };
  return checks[static_cast<size_t>(rule)];
}

} // namespace slicewise::rules
