#include "rules/Analyzer.h"

#include "rules/Checker.h"
#include "rules/FixAll.h"

namespace slicewise {

struct Analyzer::State {
  std::unique_ptr<mlir::MLIRContext> context;
  Upstream upstream;
  size_t bytesRead = 0;
};

Analyzer::Analyzer(const Dialects &dialects) : dialects(dialects) {}
Analyzer::~Analyzer() = default;

static Response check(const Request &request, mlir::MLIRContext &context,
                      Upstream &upstream, Progress &progress) {
  ParsedUnit parsed(context, request.unit);
  Response response;
  for (Report &report : Checker(parsed, request, 0, upstream, progress).run()) {
    if (!request.rules.contains(report.finding.rule))
      continue;
    for (const Proposal &proposal : report.proposals) {
      Batch alone(parsed.map());
      alone.add(proposal);
      report.finding.fixes.push_back(
          {proposal.title, proposal.safe, alone.edits()});
    }
    response.findings.push_back(std::move(report.finding));
  }
  return response;
}

Response Analyzer::answer(const Request &request, Progress &progress) {
  // A context keeps every type, attribute and location that it has seen.
  constexpr size_t bytesPerContext = size_t{16} << 20;
  if (!state || state->bytesRead > bytesPerContext) {
    state = std::make_unique<State>();
    state->context = dialects.createContext();
  }
  state->bytesRead += request.unit.text.size();
  return (request.task == Task::Fix ? fixAll : check)(
      request, *state->context, state->upstream, progress);
}

} // namespace slicewise
