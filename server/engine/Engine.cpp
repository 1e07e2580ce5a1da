#include "engine/Engine.h"

#include "engine/Messages.h"
#include "rules/Analyzer.h"
#include "text/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Threading.h"

namespace slicewise {

struct Engine::Attempts {
  Order order;
  std::vector<std::uint64_t> crashSites;
  Depth depth = Depth::Rewrites;
  std::optional<Finding> gap;
};

static Service analysisService(const Dialects &dialects) {
  return [analyzer = std::make_shared<Analyzer>(dialects)](
             std::string_view message, Progress &progress) {
    return encode(analyzer->answer(decodeRequest(message), progress));
  };
}

Engine::Engine(const Dialects &dialects, unsigned workers)
    : Engine(analysisService(dialects),
             workers ? workers
                     : llvm::hardware_concurrency().compute_thread_count(),
             std::chrono::seconds(10)) {}

Engine::Engine(Service service, unsigned workers,
               WorkerPool::Clock::duration patience)
    : pool(std::move(service), workers, patience) {}

void Engine::submit(Order order) {
  auto attempts = std::make_shared<Attempts>();
  attempts->order = std::move(order);
  attempt(attempts);
}

void Engine::attempt(const std::shared_ptr<Attempts> &attempts) {
  auto makeMessage = [attempts]() -> std::optional<std::string> {
    std::optional<Request> request = attempts->order.makeRequest();
    if (!request)
      return std::nullopt;
    request->crashSites = attempts->crashSites;
    request->depth = std::min(request->depth, attempts->depth);
    return encode(*request);
  };
  auto finish = [this,
                 attempts](const std::variant<std::string, Failure> &outcome) {
    if (const auto *failure = std::get_if<Failure>(&outcome))
      return recover(attempts, *failure);
    Response response = decodeResponse(std::get<std::string>(outcome));
    if (attempts->gap)
      response.findings.push_back(*attempts->gap);
    attempts->order.finish(std::move(response));
  };
  pool.submit({makeMessage, finish}, attempts->order.isUrgent);
}

static Finding describeGap(const Unit &unit, const Failure &failure) {
  static constexpr std::string_view lost[] = {
      "not checked: reading and verifying it ",
      "only checked for errors: proving its bounds ",
      "checked without hints and fixes: its dry run "};
  size_t begin =
      std::min(unit.text.find_first_not_of(" \t", unit.owned.front().begin),
               unit.text.size());
  constexpr size_t longestSpan = 200;
  Span firstLine{begin,
                 std::min(endOfLine(unit.text, begin), begin + longestSpan)};
  return {"not-analyzed",
          Severity::Warning,
          "this code was " +
              std::string(lost[static_cast<size_t>(failure.depth)]) +
              failure.what,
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
  std::optional<Request> request = attempts->order.makeRequest();
  if (!request)
    return;
  if (request->rules.contains("not-analyzed"))
    attempts->gap = describeGap(request->unit, failure);
  if (failure.depth > Depth::Errors) {
    attempts->depth = static_cast<Depth>(static_cast<int>(failure.depth) - 1);
    return attempt(attempts);
  }
  Response response{.failure = "MLIR " + failure.what};
  if (attempts->gap)
    response.findings.push_back(*attempts->gap);
  attempts->order.finish(std::move(response));
}

} // namespace slicewise
