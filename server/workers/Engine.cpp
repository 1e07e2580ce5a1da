#include "workers/Engine.h"

#include "api/Analyzer.h"
#include "os/Memory.h"
#include "os/Polling.h"
#include "support/Lines.h"
#include "workers/Limits.h"
#include "workers/Messages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Threading.h"

namespace slicewise::workers {

using namespace api;
using namespace os;
using namespace parse;
using namespace rules;
using namespace text;

/// Returns the variant's value if it derives from `Base`, or else null.
template <typename Base, typename Variant>
static Base *baseOf(Variant &variant) {
  return std::visit(
      []<typename Type>(Type &alternative) -> Base * {
        if constexpr (std::is_base_of_v<Base, Type>)
          return &alternative;
        return nullptr;
      },
      variant);
}

struct Engine::Attempts {
  void finish(Response response) {
    if (auto *result = baseOf<AnalysisResult>(response)) {
      if (gap)
        result->findings.push_back(*gap);
      result->crashSites = crashSites;
    }
    order.finish(std::move(response));
  }

  QueuedRequest order;
  std::vector<std::uint64_t> crashSites;
  Depth depth = Depth::Rewrites;
  /// Whether the request has already been retried at the current depth.
  bool wasRepeated = false;
  std::optional<Finding> gap;
  size_t partsTaken = 0;
};

static Service analysisService(const Dialects &dialects, unsigned threads) {
  auto analyzer = std::make_shared<Analyzer>(dialects);
  // A run must end with a message before the system runs out of memory.
  size_t runBytes = physicalMemorySize() / 4 * 3;
  Analyzer::limitRuns(threads, runBytes);
  return {[analyzer, runBytes](std::string_view message, Progress &progress,
                               Service::Sender send) {
            Request request = decodeRequest(message);
            if (std::holds_alternative<RunRequest>(request) ||
                std::holds_alternative<CompareRequest>(request))
              raiseMemoryLimit(runBytes);
            return encode(
                analyzer->answer(request, progress, [&](const Response &part) {
                  send(encode(part));
                }));
          },
          [analyzer] {
            if (analyzer->tidyUp())
              releaseFreeMemory();
          }};
}

Engine::Engine(const Dialects &dialects, unsigned workers)
    : pool(analysisService(dialects, workers),
           workers ? workers
                   : llvm::hardware_concurrency().compute_thread_count(),
           Budget()),
      dialects(&dialects) {}

Engine::Engine(Service service, unsigned workers, Budget budget)
    : pool(std::move(service), workers, budget) {}

bool Engine::elides(std::string_view op) const {
  // These ops accept a placeholder constant, and no verifier sees an op whose
  // dialect is not loaded.
  return llvm::is_contained({"arith.constant", "memref.global",
                             "ml_program.global", "tosa.const"},
                            op) ||
         (dialects && !dialects->mayInclude(op.substr(0, op.find('.'))));
}

void Engine::warmUp() {
  pool.addSpare();
  for (size_t worker = 0; worker < workerCount(); ++worker)
    submit<LoadDialectsRequest>([] { return LoadDialectsRequest(); },
                                [](const auto &) {}, {Priority::Edit});
  pool.assignJobs();
}

bool Engine::isIdle() const {
  return pool.isIdle() && llvm::all_of(watches, std::mem_fn(&Watch::isDropped));
}

bool Engine::wait(llvm::ArrayRef<int> descriptors, bool mayBlock) {
  std::erase_if(watches, std::mem_fn(&Watch::isDropped));
  if (watches.empty())
    return pool.wait(descriptors, mayBlock);
  std::vector<int> all = descriptors;
  for (const Watch &watch : watches)
    llvm::append_range(all, watch.descriptors);
  if (!pool.wait(all, mayBlock))
    return false;
  for (Watch &watch : std::exchange(watches, {})) {
    if (std::shared_ptr<void> alive = watch.owner.lock();
        alive && llvm::any_of(watch.descriptors, isReadable))
      watch.wake();
    else
      watches.push_back(std::move(watch));
  }
  return llvm::any_of(descriptors, isReadable);
}

void Engine::submit(QueuedRequest order) {
  auto attempts = std::make_shared<Attempts>();
  attempts->order = std::move(order);
  attempt(attempts);
}

void Engine::attempt(const std::shared_ptr<Attempts> &attempts) {
  auto makeMessage = [attempts] {
    Request request = attempts->order.makeRequest();
    if (auto *analysis = baseOf<Analysis>(request)) {
      llvm::append_range(analysis->crashSites, attempts->crashSites);
      analysis->depth = std::min(analysis->depth, attempts->depth);
    }
    if (auto *comparison = std::get_if<CompareRequest>(&request))
      comparison->crashSites = attempts->crashSites;
    return encode(std::move(request));
  };
  auto finish = [this,
                 attempts](const std::variant<std::string, Failure> &outcome) {
    if (const auto *failure = std::get_if<Failure>(&outcome))
      return recover(attempts, *failure);
    Response response = decodeResponse(std::get<std::string>(outcome));
    // A worker refuses an analysis only if it cannot create an MLIR context.
    if (auto *error = std::get_if<RequestError>(&response))
      if (Request request = attempts->order.makeRequest();
          baseOf<Analysis>(request))
        return recover(attempts, {Failure::Cause::NoWorker, error->message});
    attempts->finish(std::move(response));
  };
  // A retry sends the parts of the failed attempt again, so those are skipped.
  auto takePart = [attempts, count = size_t{0}](std::string_view part) mutable {
    if (++count <= attempts->partsTaken)
      return;
    attempts->partsTaken = count;
    attempts->order.routing.takePart(decodeResponse(part));
  };
  // A retry has already waited in the queue once, so it gets a higher priority.
  const Routing &routing = attempts->order.routing;
  pool.submit({makeMessage, finish, routing.owner, routing.subject, takePart,
               attempts->wasRepeated || !attempts->crashSites.empty()
                   ? Job::Form::Single
                   : routing.form},
              attempts->wasRepeated
                  ? std::min(routing.priority, Priority::Request)
                  : routing.priority);
}

static Finding describeGap(const Unit &unit, const Failure &failure) {
  static constexpr std::string_view lost[] = {
      "not checked: reading and verifying it ",
      "only checked for errors: proving its bounds ",
      "checked without hints and fixes: its dry run "};
  std::string reason =
      failure.cause == Failure::Cause::NoWorker
          ? "not checked: " + failure.what
          : std::string(lost[static_cast<size_t>(failure.depth)]) +
                failure.what;
  size_t begin =
      std::min(unit.text.find_first_not_of(" \t", unit.owned.front().begin),
               unit.text.size());
  Span firstLine{begin, std::min(endOfLine(unit.text, begin),
                                 begin + limits::maxNotAnalyzedSpanBytes)};
  return {RuleId::NotAnalyzed, Severity::Warning, "this code was " + reason,
          firstLine, firstLine};
}

void Engine::recover(const std::shared_ptr<Attempts> &attempts,
                     const Failure &failure) {
  if (failure.site != Progress::noSite &&
      attempts->crashSites.size() < limits::maxCrashSites &&
      !llvm::is_contained(attempts->crashSites, failure.site)) {
    attempts->crashSites.push_back(failure.site);
    return attempt(attempts);
  }
  using Cause = Failure::Cause;
  if (failure.cause != Cause::ProcessorTime &&
      !std::exchange(attempts->wasRepeated, true))
    return attempt(attempts);
  if (failure.cause == Cause::NoWorker)
    lastStartFailure = failure.what;
  if (failure.cause == Cause::NoWorker || failure.cause == Cause::Interruption)
    ++transientFailures;
  Request request = attempts->order.makeRequest();
  const auto *analysis = baseOf<Analysis>(request);
  if (!analysis)
    return attempts->finish(RequestError{
        RequestError::Cause::WorkerFailed,
        (failure.cause == Cause::NoWorker ? "" : "the worker process ") +
            failure.what});
  if (analysis->rules.contains(RuleId::NotAnalyzed))
    attempts->gap = describeGap(analysis->unit, failure);
  if (Depth failed = std::min(failure.depth, attempts->depth);
      failed > Depth::Errors) {
    attempts->depth = static_cast<Depth>(static_cast<int>(failed) - 1);
    attempts->wasRepeated = false;
    return attempt(attempts);
  }
  Response nothing = std::visit(
      []<typename Typed>(const Typed &) -> Response {
        return typename Typed::Result();
      },
      request);
  baseOf<AnalysisResult>(nothing)->isUnread = true;
  attempts->finish(std::move(nothing));
}

} // namespace slicewise::workers
