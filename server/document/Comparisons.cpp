#include "document/Comparisons.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <map>
#include <set>

namespace slicewise::document {

using namespace api;
using namespace workers;

namespace {

struct Comparisons : std::enable_shared_from_this<Comparisons> {
  explicit Comparisons(Engine &engine) : engine(engine) {}

  void submit(std::vector<size_t> pairs, Callback<CompareResult> take) {
    engine.submit<CompareRequest>(
        [self = shared_from_this(), pairs = std::move(pairs)] {
          CompareRequest batch = self->request;
          batch.pairs = pairs;
          // A listing runs nothing, and so needs no weights.
          if (pairs.empty()) {
            batch.beforeBytecode = batch.afterBytecode = {};
            for (GivenArgument &argument : batch.settings.arguments)
              argument.npy = {};
          }
          return batch;
        },
        std::move(take), routing);
  }

  void start() {
    submit({}, [self = shared_from_this()](Outcome<CompareResult> listing) {
      if (!listing)
        return self->hooks.finish(std::move(listing));
      self->result = std::move(*listing);
      std::vector<size_t> wanted;
      for (auto [pair, function] : llvm::enumerate(self->result.functions))
        if (self->isWanted(function))
          wanted.push_back(pair);
      self->total = wanted.size();
      if (wanted.empty())
        return self->conclude();
      self->distribute(wanted);
    });
  }

  bool isWanted(const FunctionComparison &function) const {
    return !hooks.isWanted || hooks.isWanted(function.replay.function);
  }

  void conclude() {
    std::erase_if(result.functions, [&](const FunctionComparison &function) {
      return !isWanted(function);
    });
    hooks.finish(error ? Outcome<CompareResult>(*error) : std::move(result));
  }

  /// Splits the functions into only a few batches per worker, since each batch
  /// has to parse both texts.
  void distribute(const std::vector<size_t> &all) {
    size_t batchCount = std::min(all.size(), 4 * engine.workerCount());
    hooks.report(done, total);
    for (size_t batch = 0; batch < batchCount; ++batch) {
      std::vector<size_t> pairs;
      for (size_t index = batch; index < all.size(); index += batchCount)
        pairs.push_back(all[index]);
      compare(pairs);
    }
  }

  void compare(const std::vector<size_t> &pairs) {
    submit(pairs,
           [self = shared_from_this(), pairs](Outcome<CompareResult> batch) {
             self->collect(pairs, std::move(batch));
           });
  }

  void collect(const std::vector<size_t> &pairs, Outcome<CompareResult> batch) {
    if (batch) {
      for (auto [pair, function] : llvm::zip(pairs, batch->functions))
        result.functions[pair] = std::move(function);
    } else if (batch.error().cause != RequestError::Cause::WorkerFailed) {
      error = batch.error();
    } else if (pairs.size() == 1) {
      result.functions[pairs[0]].message = batch.error().message;
    } else {
      auto middle = pairs.begin() + std::ssize(pairs) / 2;
      compare({pairs.begin(), middle});
      return compare({middle, pairs.end()});
    }
    done += pairs.size();
    hooks.report(done, total);
    if (done < total)
      return;
    if (std::vector<size_t> open = reliantOnFailures();
        !open.empty() && !error) {
      request.mayRelyOnCallees = false;
      done -= open.size();
      return distribute(open);
    }
    conclude();
  }

  /// Returns the functions whose comparison relied, directly or indirectly, on
  /// a callee that was not found to agree.
  std::vector<size_t> reliantOnFailures() const {
    std::set<std::string_view> agreeing;
    std::map<std::string_view, std::vector<size_t>> dependents;
    for (auto [pair, function] : llvm::enumerate(result.functions)) {
      if (function.agreement == Agreement::Agrees)
        agreeing.insert(function.replay.function);
      for (const std::string &callee : function.reliesOn)
        dependents[callee].push_back(pair);
    }
    llvm::SetVector<size_t, std::vector<size_t>> open;
    for (const auto &[callee, pairs] : dependents)
      if (!agreeing.contains(callee))
        open.insert_range(pairs);
    for (size_t next = 0; next < open.size(); ++next)
      open.insert_range(
          dependents[result.functions[open[next]].replay.function]);
    return open.takeVector();
  }

  Engine &engine;
  CompareRequest request;
  ComparisonHooks hooks;
  Routing routing;
  CompareResult result;
  std::optional<RequestError> error;
  size_t done = 0;
  size_t total = 0;
};

} // namespace

void compareTexts(Engine &engine, Lowering &lowering, CompareRequest request,
                  const ComparisonHooks &hooks, const Routing &routing) {
  request.mayRelyOnCallees = request.settings.function.empty();
  auto submit = [&engine, hooks, routing](CompareRequest runnable,
                                          Callback<CompareResult> finish) {
    auto comparisons = std::make_shared<Comparisons>(engine);
    comparisons->request = std::move(runnable);
    comparisons->hooks = hooks;
    comparisons->hooks.finish = std::move(finish);
    comparisons->routing = routing;
    comparisons->start();
  };
  lowering.around(std::move(request), submit, hooks.finish, routing);
}

} // namespace slicewise::document
