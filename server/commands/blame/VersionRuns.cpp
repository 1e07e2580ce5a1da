#include "commands/blame/VersionRuns.h"

#include "workers/Limits.h"

namespace slicewise::commands {

using namespace api;
using namespace text;
using namespace workers;

void VersionRuns::start(const ComparedVersions &versions) {
  ComparedVersions::Key key = versions.key();
  if (known.contains(key))
    return;
  auto [job, isNew] = jobs.findOrAdd(key);
  if (!isNew)
    return;
  for (const FunctionVersion *version : {versions.before, versions.after})
    if (const std::string &op = version->function().definition->opName;
        !lowering && !runsAsFunction(op)) {
      known[key] = {.message = "slicewise cannot run " + op,
                    .hasUnsupportedOp = true};
      return;
    }
  RunSettings own = settings;
  own.searchDivisor = limits::blameSearchDivisor;
  own.leastInputs = 1;
  own.proofDivisor = limits::blameProofDivisor;
  own.wantsOnlyAgreement = versions.spansChanges;
  own.explains &= !versions.spansChanges;
  own.function = versions.before->function().definition->name;
  auto makeRequest = [before = *versions.before, after = *versions.after,
                      first = versions.first, own] {
    auto otherName = [&](const FunctionVersion *version) {
      return version && version->function().definition->name != own.function
                 ? version->function().definition->name
                 : "";
    };
    return CompareRequest{.content = before.textToRun(),
                          .after = after.textToRun(),
                          .settings = own,
                          .pairs = {0},
                          .first = first ? first->textToRun() : "",
                          .typed = before.typed ? before.typed->text() : "",
                          .afterName = otherName(&after),
                          .firstName = otherName(first.get()),
                          .typedName = otherName(before.typed.get()),
                          .keepsStages = llvm::none_of(
                              own.arguments, [](const GivenArgument &given) {
                                return given.text.starts_with('@');
                              })};
  };
  auto finish = [this, key](Outcome<CompareResult> outcome) {
    known[key] = outcome
                     ? std::move(outcome->functions[0])
                     : FunctionComparison{.message = outcome.error().message};
  };
  // A worker that has run a stage still has its results.
  Routing routing{Priority::Request, job, versions.after->fingerprint};
  if (!lowering)
    return engine.submit<CompareRequest>(makeRequest, finish, routing);
  lowering->submit(makeRequest(), finish, routing);
}

} // namespace slicewise::commands
