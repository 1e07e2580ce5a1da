#include "document/Comparisons.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {
namespace {

struct Comparisons : std::enable_shared_from_this<Comparisons> {
  explicit Comparisons(Engine &engine) : engine(engine) {}

  void submit(std::vector<size_t> pairs, Callback<CompareResult> take) {
    engine.submit<CompareRequest>(
        [self = shared_from_this(), pairs = std::move(pairs)] {
          CompareRequest batch = self->request;
          batch.pairs = pairs;
          return batch;
        },
        std::move(take), routing);
  }

  void start() {
    submit({}, [self = shared_from_this()](Outcome<CompareResult> listing) {
      if (!listing || listing->functions.empty())
        return self->finish(std::move(listing));
      self->result = std::move(*listing);
      self->distribute();
    });
  }

  /// Each batch reads both texts, so there are few.
  void distribute() {
    size_t total = result.functions.size();
    size_t batchCount = std::min(total, 4 * engine.workerCount());
    report(0, total);
    for (size_t batch = 0; batch < batchCount; ++batch) {
      std::vector<size_t> pairs;
      for (size_t pair = batch; pair < total; pair += batchCount)
        pairs.push_back(pair);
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
    report(done, result.functions.size());
    if (done == result.functions.size())
      finish(error ? Outcome<CompareResult>(*error) : std::move(result));
  }

  Engine &engine;
  CompareRequest request;
  Callback<CompareResult> finish;
  std::function<void(size_t, size_t)> report;
  Routing routing;
  CompareResult result;
  std::optional<RequestError> error;
  size_t done = 0;
};

} // namespace

void compareTexts(Engine &engine, CompareRequest request,
                  Callback<CompareResult> finish,
                  std::function<void(size_t, size_t)> report, Routing routing) {
  auto comparisons = std::make_shared<Comparisons>(engine);
  comparisons->request = std::move(request);
  comparisons->finish = std::move(finish);
  comparisons->report = std::move(report);
  comparisons->routing = std::move(routing);
  comparisons->start();
}

} // namespace slicewise
