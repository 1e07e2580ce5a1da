#pragma once

#include "document/InFile.h"
#include "workers/Engine.h"

namespace slicewise {

/// A request about one unit, and the way back from the unit to the file.
template <typename Typed>
struct UnitRequest {
  Typed request;
  OriginMap origins;
  /// See Job.
  std::uint64_t subject = 0;
};

/// The requests about one text that are under way.
class Queries {
public:
  explicit Queries(Engine &engine) : engine(engine) {}
  Queries(const Queries &) = delete;
  Queries &operator=(const Queries &) = delete;
  ~Queries() { abandon(); }

  /// Gives the results in the order of the requests, with offsets of the file,
  /// or else the first error.
  template <typename Typed>
  void ask(std::vector<UnitRequest<Typed>> requests,
           Callback<std::vector<typename Typed::Result>> done);

  /// Gives each callback an error, and stops the work.
  void abandon() {
    for (const auto &query : std::exchange(queries, {}))
      query->fail(outdated());
  }

private:
  struct Query {
    virtual ~Query() = default;
    virtual void fail(const RequestError &error) = 0;
  };

  /// Keeps the query alive for its last callback, but no job of it.
  std::shared_ptr<Query> withdraw(const Query &query) {
    auto found = llvm::find_if(
        queries, [&](const auto &each) { return each.get() == &query; });
    std::shared_ptr<Query> withdrawn = std::move(*found);
    queries.erase(found);
    return withdrawn;
  }

  Engine &engine;
  std::vector<std::shared_ptr<Query>> queries;
};

template <typename Typed>
void Queries::ask(std::vector<UnitRequest<Typed>> requests,
                  Callback<std::vector<typename Typed::Result>> done) {
  using Result = typename Typed::Result;
  struct TypedQuery : Query {
    void fail(const RequestError &error) override { done(error); }

    std::vector<UnitRequest<Typed>> requests;
    Callback<std::vector<Result>> done;
    std::vector<Result> results;
    size_t answered = 0;
  };
  if (requests.empty())
    return done(std::vector<Result>());
  auto owner = std::make_shared<TypedQuery>();
  owner->results.resize(requests.size());
  owner->requests = std::move(requests);
  owner->done = std::move(done);
  queries.push_back(owner);

  // A job's callbacks run only while its owner lives.
  TypedQuery &query = *owner;
  for (size_t index = 0; index < query.requests.size(); ++index)
    engine.submit<Typed>(
        [&query, index] { return query.requests[index].request; },
        [this, &query, index](Outcome<Result> outcome) {
          if (!outcome)
            return withdraw(query)->fail(outcome.error());
          query.results[index] = std::move(*outcome);
          if constexpr (std::is_base_of_v<AnalysisResult, Result>)
            moveIntoFile(query.results[index], query.requests[index].origins);
          if (++query.answered < query.requests.size())
            return;
          std::shared_ptr<Query> alive = withdraw(query);
          query.done(std::move(query.results));
        },
        {.isUrgent = true,
         .owner = owner,
         .subject = query.requests[index].subject});
}

} // namespace slicewise
