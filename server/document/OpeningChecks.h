#pragma once

#include "document/CarriedFindings.h"
#include "document/Policy.h"
#include "document/UnitResults.h"

namespace slicewise::document {

/// Finds the first errors of very long functions that have just been opened. A
/// model repeats a few layers, so its distinct statements are checked in a
/// fraction of the time that MLIR needs to parse it. Their errors are added to
/// the carried findings, until the whole function has been analyzed.
class OpeningChecks {
public:
  /// `onResult` runs inside Engine::wait.
  OpeningChecks(workers::Engine &engine, CarriedFindings &carried,
                std::function<void()> onResult)
      : engine(engine), carried(carried), onResult(std::move(onResult)) {}
  OpeningChecks(const OpeningChecks &) = delete;
  OpeningChecks &operator=(const OpeningChecks &) = delete;

  void start(const text::SyntaxTree &syntax, const text::UnitPlan &plan,
             const UnitResults &results, const Policy &policy);
  /// Cancels the running checks, and forgets the finished ones.
  void abandon() { checks.clear(); }
  /// Returns how many slots have no result yet but have had their check. It is
  /// 0 unless a check has found an error, since there is nothing to show then.
  size_t countCovered() const;

private:
  struct Check;

  void submit(const std::shared_ptr<Check> &check, const Policy &policy);
  void finish(Check &check, api::CheckResult result);

  workers::Engine &engine;
  CarriedFindings &carried;
  std::function<void()> onResult;
  std::vector<std::shared_ptr<Check>> checks;
};

} // namespace slicewise::document
