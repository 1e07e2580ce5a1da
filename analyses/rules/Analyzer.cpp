#include "rules/Analyzer.h"

#include "navigation/Inspection.h"
#include "reading/Bytecode.h"
#include "rules/Checker.h"
#include "rules/FixAll.h"
#include "rules/Preview.h"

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
  Checker checker(parsed, request, 0, upstream, progress);
  for (Report &report : checker.run()) {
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
  response.verdicts = std::move(checker.verdicts);
  return response;
}

static Response responseOf(llvm::Expected<std::string> text) {
  if (!text)
    return {.failure = llvm::toString(text.takeError())};
  return {.text = std::move(*text)};
}

Response Analyzer::answer(const Request &request, Progress &progress) {
  // A context keeps every type, attribute and location that it has seen.
  constexpr size_t bytesPerContext = size_t{16} << 20;
  if (!state || state->bytesRead > bytesPerContext) {
    state.reset();
    auto context = dialects.createContext();
    if (!context)
      return {.failure = llvm::toString(context.takeError())};
    state = std::make_unique<State>(State{std::move(*context), {}, 0});
  }
  state->bytesRead += request.unit.text.size();
  switch (request.task) {
  case Task::Check:
  case Task::Refactor:
    return check(request, *state->context, state->upstream, progress);
  case Task::Fix:
    return fixAll(request, *state->context, state->upstream, progress);
  case Task::Preview:
    return preview(request, *state->context, state->upstream, progress);
  case Task::Disassemble:
    return responseOf(textOfBytecode(*state->context, request.unit.text));
  case Task::Assemble:
    return responseOf(bytecodeOfText(*state->context, request.unit.text));
  case Task::Hover:
    return {.text =
                hoverAt(*state->context, request.unit, request.cursor.begin)};
  case Task::CompleteOp:
    return {.words = opsStartingLike(*state->context, request.unit.text)};
  case Task::CompleteResultType:
    return {.words =
                resultTypesAt(*state->context, request.unit, request.cursor)};
  case Task::LoadDialects:
    return {};
  }
  llvm_unreachable("every task is handled");
}

} // namespace slicewise
