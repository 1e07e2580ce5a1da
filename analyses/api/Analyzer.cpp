#include "api/Analyzer.h"

#include "api/Comparing.h"
#include "api/RunnableText.h"
#include "api/Running.h"
#include "api/StatementFacts.h"
#include "fixes/apply/FixAll.h"
#include "fixes/apply/Preview.h"
#include "ide/Inspection.h"
#include "ide/RenameCheck.h"
#include "parse/Bytecode.h"
#include "parse/Diagnose.h"
#include "rules/support/Summarizer.h"
#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Parallel.h"

namespace slicewise::api {

using namespace execution;
using namespace fixes;
using namespace ide;
using namespace parse;
using namespace rules;
using namespace text;

namespace {
struct CachedParse {
  CachedParse(mlir::MLIRContext &context, Unit text)
      : unit(std::move(text)), parsed(context, unit) {}

  Unit unit;
  ParsedUnit parsed;
};
} // namespace

/// Holds one MLIR context, and answers each kind of request in it.
struct Analyzer::State {
  bool hasJustRead(const Unit &unit) const {
    return latest && latest->unit == unit;
  }
  /// Parses a unit, or reuses the last parse: an edit is followed by requests
  /// for errors, proofs, actions and hovers, all on the same text.
  const ParsedUnit &read(const Unit &unit) {
    if (!hasJustRead(unit)) {
      bytesRead += unit.text.size();
      outdated =
          std::exchange(latest, std::make_unique<CachedParse>(*context, unit));
    }
    return latest->parsed;
  }

  /// Returns whether the request needs a fresh context. A context keeps every
  /// type, attribute and location that it has seen, and the body of each named
  /// type, but making one for each unit would be slow.
  template <typename AnyRequest>
  bool isUnfitFor(const AnyRequest &request) {
    if (bytesRead > limits::maxBytesPerContext)
      return true;
    // A clash with the body of an earlier named type always shows as a parse
    // error, so parsing the unit finds it.
    if constexpr (requires { request.unit; })
      return bytesRead > 0 && !hasJustRead(request.unit) &&
             read(request.unit).mayClashWithContext();
    if constexpr (std::is_same_v<AnyRequest, CompareRequest>)
      if (request.keepsStages && !kept->isEmpty())
        return llvm::any_of(
            std::array{&request.content, &request.after, &request.first},
            [&](const std::string *source) {
              return kept->read(*context, *source).text.mayClashWithContext();
            });
    return requires { request.content; };
  }

  CheckResult answer(const CheckRequest &request, const WorkerContext &bench) {
    const Unit &unit = request.unit;
    bool isForEditor = request.detail == Detail::Coverage;
    const ParsedUnit &parsed = read(unit);
    auto isInFocus = [&](mlir::Operation *op) {
      return request.focus.empty() ||
             llvm::any_of(request.focus, [&](Span span) {
               return parsed.map().headSpan(op).touches(span);
             });
    };
    RuleRunner runner(parsed, request,
                      {.rules = request.rules,
                       .focus = isInFocus,
                       .edits = !isForEditor,
                       .solver = request.detail == Detail::ProvedEdits,
                       .coverage = isForEditor},
                      bench);
    CheckResult result = runner.check();
    if (isForEditor && (unit.isAbridged || unit.isLong()))
      addStatementFacts(runner.facts, result);
    if (request.wantsSummary && runner.facts.wantsProofs()) {
      auto [summary, sites] =
          summarize(runner.facts, runner.sink, request.callees);
      result.summary = summary.encode();
      result.summarySites = std::move(sites);
    }
    return result;
  }

  CheckResult answer(const ActionsRequest &request,
                     const WorkerContext &bench) {
    const ParsedUnit &parsed = read(request.unit);
    auto touchesCursor = [&](mlir::Operation *op) {
      return parsed.map().headSpan(op).touches(request.cursor);
    };
    RuleRunner runner(parsed, request,
                      {.rules = request.rules,
                       .focus = touchesCursor,
                       .edits = request.wantsEdits,
                       .solver = true,
                       .refactorings = request.wantsRefactorings},
                      bench);
    std::set<Span> hazards(request.hazards.begin(), request.hazards.end());
    for (mlir::Operation *op : runner.facts.parsed.ownedOps())
      if (!hazards.empty() && hazards.contains(runner.facts.map.nameSpan(op)))
        runner.sink.markHazardous(op);
    return runner.check();
  }

  FixAllResult answer(const FixAllRequest &request,
                      const WorkerContext &bench) {
    bytesRead += request.unit.text.size();
    return fixAll(request, bench);
  }

  PreviewResult answer(const PreviewRequest &request,
                       const WorkerContext &bench) {
    bytesRead += request.unit.text.size();
    return preview(request, bench);
  }

  std::string answer(const HoverRequest &request, const WorkerContext &) {
    return hoverAt(read(request.unit), request.cursor.begin);
  }

  std::vector<std::string> answer(const ResultTypesRequest &request,
                                  const WorkerContext &) {
    bytesRead += request.unit.text.size();
    return resultTypesAt(*context, request.unit, request.cursor);
  }

  std::vector<std::string> answer(const OpNamesRequest &request,
                                  const WorkerContext &) {
    return opNamesOf(*context, request.dialect, request.isImplied);
  }

  llvm::Expected<std::monostate> answer(const RenameRequest &request,
                                        const WorkerContext &) {
    if (llvm::Error error = checkRename(*context, request.unit, request.edits))
      return error;
    return std::monostate();
  }

  Diagnosis answer(const DiagnoseRequest &request, const WorkerContext &) {
    return diagnose(*context, read(request.unit),
                    request.allowsUnregisteredDialects);
  }

  llvm::Expected<std::string> answer(const DisassembleRequest &request,
                                     const WorkerContext &) {
    bytesRead += request.content.view.size();
    return textOfBytecode(*context, request.content.view, request.form);
  }

  llvm::Expected<std::string> answer(const AssembleRequest &request,
                                     const WorkerContext &) {
    bytesRead += request.content.size();
    return bytecodeOfText(*context, request.content);
  }

  // A run leaves its arguments and results in the context, and they may be
  // large, so the next request gets a fresh context unless stages are kept.

  llvm::Expected<RunResult> answer(const RunRequest &request,
                                   const WorkerContext &bench) {
    bytesRead += limits::maxBytesPerContext + 1;
    llvm::scope_exit forget(execution::forgetSeededValues);
    return interpreting<RunResult>([&] { return runFunction(request, bench); });
  }

  llvm::Expected<NeedsLoweringRequest::Result>
  answer(const NeedsLoweringRequest &request, const WorkerContext &bench) {
    using Result = NeedsLoweringRequest::Result;
    bytesRead += request.content.size();
    return interpreting<Result>(
        [&] { return Result{needsLowering(request.content, bench)}; });
  }

  llvm::Expected<CompareResult> answer(const CompareRequest &request,
                                       const WorkerContext &bench) {
    bytesRead += request.keepsStages
                     ? request.content.size() + request.after.size()
                     : limits::maxBytesPerContext + 1;
    return interpreting<CompareResult>([&] {
      llvm::scope_exit trim([&] {
        kept->trim(request.keepsStages ? limits::maxKeptStages : 0);
        if (!request.keepsStages)
          execution::forgetSeededValues();
      });
      return compareFunctions(request, bench, *kept);
    });
  }

  std::vector<ValueType> answer(const ValueTypesRequest &request,
                                const WorkerContext &) {
    bytesRead += request.content.size();
    return RunnableText(*context, request.content).valueTypes();
  }

  static std::monostate answer(const LoadDialectsRequest &,
                               const WorkerContext &) {
    return {};
  }

  std::unique_ptr<mlir::MLIRContext> context;
  Upstream upstream;
  size_t bytesRead = 0;
  std::unique_ptr<CachedParse> latest;
  std::unique_ptr<CachedParse> outdated;
  std::unique_ptr<KeptStages> kept = std::make_unique<KeptStages>();
};

Analyzer::Analyzer(const Dialects &dialects) : dialects(dialects) {}
Analyzer::~Analyzer() = default;

void Analyzer::limitRuns(unsigned threads, size_t bytes) {
  llvm::parallel::strategy = llvm::hardware_concurrency(threads);
  execution::limitRunMemory(static_cast<int64_t>(bytes));
}

bool Analyzer::tidyUp() {
  if (!state || !state->outdated)
    return false;
  bool wasLong =
      state->outdated->unit.text.size() > limits::maxUntrimmedParseBytes;
  state->outdated.reset();
  return wasLong;
}

Response Analyzer::answer(const Request &any, Progress &progress,
                          PartSink sendPart) {
  auto answerTyped = [&]<typename Typed>(const Typed &request) -> Response {
    if (!state || state->isUnfitFor(request)) {
      state.reset();
      execution::forgetSeededValues();
      execution::forgetWideIntegers();
      auto context = dialects.createContext();
      if (!context)
        return refusal(llvm::toString(context.takeError()));
      state = std::make_unique<State>(State{std::move(*context), {}, 0});
    }
    llvm::Expected<typename Typed::Result> result = state->answer(
        request, {*state->context, state->upstream, progress, sendPart});
    // A check is cancelled when its text has changed. Another worker may take
    // the new text, and this one would then hold its parse for nothing.
    if (std::is_same_v<Typed, CheckRequest> && progress.isCancelled)
      state->outdated = std::move(state->latest);
    if (!result)
      return refusal(llvm::toString(result.takeError()));
    return std::move(*result);
  };
  return std::visit(answerTyped, any);
}

} // namespace slicewise::api
