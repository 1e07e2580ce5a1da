#include "rules/Analyzer.h"

#include "navigation/Inspection.h"
#include "reading/Bytecode.h"
#include "rules/Checker.h"
#include "rules/FixAll.h"
#include "rules/Preview.h"

#include <malloc.h>

namespace slicewise {

namespace {
struct Reading {
  Reading(mlir::MLIRContext &context, Unit text)
      : unit(std::move(text)), parsed(context, unit) {}

  Unit unit;
  ParsedUnit parsed;
};
} // namespace

struct Analyzer::State {
  bool hasJustRead(const Unit &unit) const {
    return latest && latest->unit == unit;
  }
  /// After an edit come errors, proofs, actions and hovers, all of one text.
  const ParsedUnit &read(const Unit &unit) {
    if (!hasJustRead(unit))
      outdated =
          std::exchange(latest, std::make_unique<Reading>(*context, unit));
    return latest->parsed;
  }

  std::unique_ptr<mlir::MLIRContext> context;
  Upstream upstream;
  size_t bytesRead = 0;
  std::unique_ptr<Reading> latest;
  std::unique_ptr<Reading> outdated;
};

Analyzer::Analyzer(const Dialects &dialects) : dialects(dialects) {}
Analyzer::~Analyzer() = default;

void Analyzer::tidyUp() {
  if (!state || !state->outdated)
    return;
  constexpr size_t longText = size_t{1} << 18;
  bool wasLong = state->outdated->unit.text.size() > longText;
  state->outdated.reset();
  if (wasLong)
    malloc_trim(0);
}

static Response check(const Request &request, const ParsedUnit &parsed,
                      Upstream &upstream, Progress &progress) {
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

static Response withOwnErrorsOnly(Response response) {
  std::erase_if(response.findings, [](const Finding &finding) {
    llvm::StringRef message = finding.message;
    return finding.severity != Severity::Error || finding.needsConfirmation ||
           message.contains("undeclared SSA value") ||
           message.contains("undefined block");
  });
  return response;
}

static Response responseOf(llvm::Expected<std::string> text) {
  if (!text)
    return {.failure = llvm::toString(text.takeError())};
  return {.text = std::move(*text)};
}

/// A context keeps every type, attribute and location that it has seen, and the
/// body of each named type. A new one for each unit would be slow.
bool Analyzer::needsFreshContext(const Request &request) {
  constexpr size_t bytesPerContext = size_t{16} << 20;
  if (!state || state->bytesRead > bytesPerContext)
    return true;
  switch (request.task) {
  case Task::Disassemble:
  case Task::DisassembleInFull:
  case Task::Assemble:
    return true;
  case Task::CompleteOp:
  case Task::LoadDialects:
    return false;
  default:
    // Another body for a name is always an error of the parser.
    return state->bytesRead > 0 && !state->hasJustRead(request.unit) &&
           state->read(request.unit).mayClashWithContext();
  }
}

Response Analyzer::answer(const Request &request, Progress &progress) {
  bool isReadAgain = state && state->hasJustRead(request.unit);
  if (needsFreshContext(request)) {
    isReadAgain = false;
    state.reset();
    auto context = dialects.createContext();
    if (!context)
      return {.failure = llvm::toString(context.takeError())};
    state = std::make_unique<State>(State{std::move(*context), {}, 0});
  }
  state->bytesRead += isReadAgain ? 0 : request.unit.text.size();
  switch (request.task) {
  case Task::Check:
  case Task::Refactor:
    return check(request, state->read(request.unit), state->upstream, progress);
  case Task::CheckPassage:
    return withOwnErrorsOnly(
        check(request, state->read(request.unit), state->upstream, progress));
  case Task::Fix:
    return fixAll(request, *state->context, state->upstream, progress);
  case Task::Preview:
    return preview(request, *state->context, state->upstream, progress);
  case Task::Disassemble:
  case Task::DisassembleInFull:
    return responseOf(textOfBytecode(*state->context, request.unit.text,
                                     request.task == Task::DisassembleInFull));
  case Task::Assemble:
    return responseOf(bytecodeOfText(*state->context, request.unit.text));
  case Task::Hover:
    return {.text = hoverAt(state->read(request.unit), request.cursor.begin)};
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
