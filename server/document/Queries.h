#pragma once

#include "document/InFile.h"
#include "workers/Engine.h"

namespace slicewise::document {

/// A request about one unit, with the map from its offsets to the file's.
template <typename Typed>
struct UnitRequest {
  Typed request;
  OriginMap origins;
  /// See `Job::subject`.
  std::uint64_t subject = 0;
};

/// Tracks the pending worker requests about one version of a text.
class Queries {
public:
  explicit Queries(workers::Engine &engine) : engine(engine) {}
  Queries(const Queries &) = delete;
  Queries &operator=(const Queries &) = delete;
  ~Queries() { abandon(); }

  /// Passes `done` the results in the order of the requests, with file offsets,
  /// or else the first error. `takePart` gets partial results in that order
  /// too.
  template <typename Typed>
  void ask(std::vector<UnitRequest<Typed>> requests,
           api::Callback<std::vector<typename Typed::Result>> done,
           std::function<void(typename Typed::Result)> takePart = {});

  /// Gives each callback an error, and stops the work.
  void abandon() {
    for (const auto &query : std::exchange(queries, {}))
      query->fail(api::outdated());
  }

private:
  struct Query {
    virtual ~Query() = default;
    virtual void fail(const api::RequestError &error) = 0;
  };

  template <typename Typed>
  static bool isQuick(const Typed &request) {
    if constexpr (std::is_same_v<Typed, api::HoverRequest>)
      return !request.unit.isLong();
    return false;
  }

  /// Removes a query from the list. The returned pointer keeps it alive for its
  /// last callback, and dropping it cancels the query's jobs.
  std::shared_ptr<Query> withdraw(const Query &query) {
    auto found = llvm::find_if(
        queries, [&](const auto &each) { return each.get() == &query; });
    std::shared_ptr<Query> withdrawn = std::move(*found);
    queries.erase(found);
    return withdrawn;
  }

  workers::Engine &engine;
  std::vector<std::shared_ptr<Query>> queries;
};

template <typename Typed>
void Queries::ask(std::vector<UnitRequest<Typed>> requests,
                  api::Callback<std::vector<typename Typed::Result>> done,
                  std::function<void(typename Typed::Result)> takePart) {
  using Result = typename Typed::Result;
  struct TypedQuery : Query {
    void fail(const api::RequestError &error) override { done(error); }
    Result inFile(Result result, size_t index) const {
      if constexpr (std::is_base_of_v<api::AnalysisResult, Result>)
        moveIntoFile(result, requests[index].origins);
      return result;
    }
    /// Delivers the partial results that are next in order. Returns whether all
    /// requests are answered.
    bool passOnParts() {
      for (; firstOpen < answers.size(); ++firstOpen) {
        for (Result &part : std::exchange(answers[firstOpen].parts, {}))
          takePart(std::move(part));
        if (!answers[firstOpen].whole)
          return false;
      }
      return true;
    }

    struct Answer {
      std::vector<Result> parts;
      std::optional<Result> whole;
    };
    std::vector<UnitRequest<Typed>> requests;
    api::Callback<std::vector<Result>> done;
    std::function<void(Result)> takePart;
    std::vector<Answer> answers;
    size_t firstOpen = 0;
  };
  if (requests.empty())
    return done(std::vector<Result>());
  auto owner = std::make_shared<TypedQuery>();
  owner->answers.resize(requests.size());
  owner->requests = std::move(requests);
  owner->done = std::move(done);
  owner->takePart = std::move(takePart);
  queries.push_back(owner);

  // A job's callbacks run only while its owner lives.
  TypedQuery &query = *owner;
  for (size_t index = 0; index < query.requests.size(); ++index)
    engine.submit<Typed>(
        [&query, index] { return query.requests[index].request; },
        [this, &query, index](api::Outcome<Result> outcome) {
          if (!outcome)
            return withdraw(query)->fail(outcome.error());
          query.answers[index].whole = query.inFile(std::move(*outcome), index);
          if (!query.passOnParts())
            return;
          std::shared_ptr<Query> alive = withdraw(query);
          std::vector<Result> results;
          results.reserve(query.answers.size());
          for (auto &answer : query.answers)
            results.push_back(std::move(*answer.whole));
          query.done(std::move(results));
        },
        {.priority = isQuick(query.requests[index].request)
                         ? workers::Priority::Edit
                         : workers::Priority::Request,
         .owner = owner,
         .subject = query.requests[index].subject,
         .takePart = [&query, index](api::Response part) {
           query.answers[index].parts.push_back(
               query.inFile(std::get<Result>(std::move(part)), index));
           query.passOnParts();
         }});
}

} // namespace slicewise::document
