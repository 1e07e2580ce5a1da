#include "engine/Engine.h"

#include "engine/Messages.h"
#include "rules/Analyzer.h"
#include "text/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Threading.h"

namespace slicewise {

struct Engine::Attempts {
  void finish(Response response) {
    if (gap)
      response.findings.push_back(*gap);
    response.crashSites = crashSites;
    order.finish(std::move(response));
  }

  Order order;
  std::vector<std::uint64_t> crashSites;
  Depth depth = Depth::Rewrites;
  /// At this depth.
  bool wasRepeated = false;
  std::optional<Finding> gap;
};

static Service analysisService(const Dialects &dialects) {
  auto analyzer = std::make_shared<Analyzer>(dialects);
  return {[analyzer](std::string_view message, Progress &progress) {
            return encode(analyzer->answer(decodeRequest(message), progress));
          },
          [analyzer] { analyzer->tidyUp(); }};
}

Engine::Engine(const Dialects &dialects, unsigned workers)
    : pool(analysisService(dialects),
           workers ? workers
                   : llvm::hardware_concurrency().compute_thread_count(),
           Budget()),
      dialects(&dialects) {}

Engine::Engine(Service service, unsigned workers, Budget budget)
    : pool(std::move(service), workers, budget) {}

bool Engine::elides(std::string_view op) const {
  // No verifier sees an op whose dialect is not loaded.
  return llvm::is_contained({"arith.constant", "memref.global",
                             "ml_program.global", "tosa.const"},
                            op) ||
         (dialects && !dialects->mayInclude(op.substr(0, op.find('.'))));
}

void Engine::warmUp() {
  for (size_t worker = 0; worker < workerCount(); ++worker)
    submit({[] { return Request{.task = Task::LoadDialects}; },
            [](const Response &) {}});
  pool.assignJobs();
}

void Engine::submit(Order order) {
  auto attempts = std::make_shared<Attempts>();
  attempts->order = std::move(order);
  attempt(attempts);
}

void Engine::attempt(const std::shared_ptr<Attempts> &attempts) {
  auto makeMessage = [attempts] {
    Request request = attempts->order.makeRequest();
    llvm::append_range(request.crashSites, attempts->crashSites);
    request.depth = std::min(request.depth, attempts->depth);
    return encode(request);
  };
  auto finish = [this,
                 attempts](const std::variant<std::string, Failure> &outcome) {
    if (const auto *failure = std::get_if<Failure>(&outcome))
      return recover(attempts, *failure);
    attempts->finish(decodeResponse(std::get<std::string>(outcome)));
  };
  // A second try has had its turn in the queue.
  pool.submit(
      {makeMessage, finish, attempts->order.owner, attempts->order.subject},
      attempts->order.isUrgent || attempts->wasRepeated);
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
  constexpr size_t longestSpan = 200;
  Span firstLine{begin,
                 std::min(endOfLine(unit.text, begin), begin + longestSpan)};
  return {"not-analyzed",
          Severity::Warning,
          "this code was " + reason,
          firstLine,
          firstLine,
          {},
          {}};
}

void Engine::recover(const std::shared_ptr<Attempts> &attempts,
                     const Failure &failure) {
  constexpr size_t mostCrashSites = 64;
  if (failure.site != Progress::noSite &&
      attempts->crashSites.size() < mostCrashSites &&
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
    ++mishaps;
  if (Request request = attempts->order.makeRequest();
      request.rules.contains("not-analyzed"))
    attempts->gap = describeGap(request.unit, failure);
  if (Depth failed = std::min(failure.depth, attempts->depth);
      failed > Depth::Errors) {
    attempts->depth = static_cast<Depth>(static_cast<int>(failed) - 1);
    attempts->wasRepeated = false;
    return attempt(attempts);
  }
  attempts->finish({.failure = failure.cause == Cause::NoWorker
                                   ? failure.what
                                   : "the worker process " + failure.what});
}

} // namespace slicewise
